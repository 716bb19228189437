"""The canvas host: MicroPython's side of the page. The other side is `js/`."""
