"""`playable preview`: serve the games and their ads in a phone frame, on loopback."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from gameplay.cli.serving import add_serving_options, open_browser

if TYPE_CHECKING:
    from gameplay.preview.listener import Listener


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "variant",
        nargs="?",
        type=Path,
        metavar="VARIANT",
        help="a variant or level file (default: the built-in variant, with both games)",
    )
    parser.add_argument(
        "--host",
        metavar="ADDRESS",
        help="also serve the ad on this computer's IP address, with a QR code for a phone",
    )
    add_serving_options(parser)


def run(args: argparse.Namespace) -> int:
    """Serve until interrupted. The browser starts while the server is still being imported."""
    import secrets

    from gameplay.common.files import MAX_JSON_BYTES, read_bytes
    from gameplay.preview.listener import listen_on_address, listen_on_loopback

    if args.variant:  # a missing file is an error here; an invalid one is reported in the page
        read_bytes(args.variant, MAX_JSON_BYTES)
    local_listener = listen_on_loopback(args.port)
    phone_listener = None if args.host is None else listen_on_address(args.host, args.port)
    phone_url = phone_listener and f"{phone_listener.url}{secrets.token_urlsafe(16)}/"
    print(local_listener.url, flush=True)
    if phone_url:
        _print_phone_url(phone_url)
    if not args.no_browser:
        open_browser(local_listener.url)
    _serve(args.variant, local_listener, phone_listener, phone_url)
    return 0


def _serve(
    path: Path | None,
    local_listener: Listener,
    phone_listener: Listener | None,
    phone_url: str | None,
) -> None:
    from gameplay.preview.phone import create_phone_routes
    from gameplay.preview.routes import create_preview_routes
    from gameplay.preview.selection import Selection
    from gameplay.preview.server import serve_until_interrupted, start_server
    from gameplay.preview.variants import VariantCatalog

    variants = VariantCatalog.from_path(path)
    server = start_server(local_listener, create_preview_routes(variants, phone_url))
    if phone_listener and phone_url:
        start_server(phone_listener, create_phone_routes(variants, phone_url))
    variants.get_status(Selection())  # start the first build before the page requests it
    serve_until_interrupted(server)


def _print_phone_url(phone_url: str) -> None:
    """Print `phone_url` as text and as a QR code."""
    import segno

    print(f"On a phone: {phone_url}")
    # The compact form needs Unicode block characters, which some consoles lack.
    segno.make_qr(phone_url).terminal(
        compact=sys.stdout.encoding.lower().startswith("utf"), border=2
    )
    sys.stdout.flush()
