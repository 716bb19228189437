"""The server options and browser launch shared by `preview` and `edit`."""

import argparse


def add_serving_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=_parse_port, default=0, metavar="N", help="default: any free port"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the URL")


def open_browser(url: str) -> None:
    """Open `url` on a background thread, since a text-mode browser would block the server."""
    import threading
    import webbrowser

    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def _parse_port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65_535:
        raise argparse.ArgumentTypeError(f"must be a number from 0 to 65535, not {text!r}")
    return int(text)
