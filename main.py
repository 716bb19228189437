# /// script
# dependencies = [
#  "pygame-ce",
# ]
# ///
"""Both games, in a desktop window or, packed by pygbag, in a browser."""

import asyncio
import sys

import pygame  # noqa: F401  pygbag looks for this line, and scans no other module

from gameplay.assets import ASSETS
from gameplay.ui.app import run


async def main() -> None:
    if sys.platform == "emscripten":
        from gameplay.hosts.pygame_host.browser import BrowserHost

        with BrowserHost(ASSETS) as host:
            await run(host)
    else:
        from gameplay.hosts.pygame_host.desktop import DesktopHost

        await run(DesktopHost(ASSETS))


if __name__ == "__main__":
    asyncio.run(main())
