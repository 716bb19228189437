"""`playable play`: play a variant in a desktop window."""

import argparse
import os
import tempfile
from pathlib import Path

_HEADLESS_DRIVERS = ("dummy", "offscreen")  # SDL's fallbacks when there is no display


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("variant", nargs="?", type=Path, help="a variant or a level file")
    parser.add_argument(
        "--creative", metavar="A_B", help="the matrix patches to apply (default: the first)"
    )


def run(args: argparse.Namespace) -> int:
    import asyncio

    import pygame

    from gameplay.common.files import write_tree
    from gameplay.core.errors import InputError
    from gameplay.hosts.pygame_host.desktop import DesktopHost
    from gameplay.networks.links import convert_to_web_link
    from gameplay.packaging.staging import Stager
    from gameplay.packaging.staging.build_kind import select_build_kind
    from gameplay.ui import app
    from gameplay.variant.reader import read_variant

    variant = read_variant(args.variant, args.creative)
    links = variant.store_links
    staged = Stager(variant).stage("pygame", select_build_kind(variant))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        write_tree(Path(directory), staged.files)
        try:
            host = DesktopHost(
                Path(directory), convert_to_web_link(links["android"]) if links else None
            )
        except pygame.error as error:
            raise InputError(f"cannot open a window: {error}") from None
        if "SDL_VIDEODRIVER" not in os.environ and pygame.display.get_driver() in _HEADLESS_DRIVERS:
            raise InputError("cannot open a window: there is no display")
        asyncio.run(app.run(host))
    return 0
