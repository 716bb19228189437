"""The platforms that the game runs on: pygame-ce, and a canvas under MicroPython."""
