"""The entry module, which the page imports to start the game."""

import gc

# Set before anything is imported. The default of 16 KB would collect in every frame.
gc.threshold(1 << 20)  # type: ignore[attr-defined]

from gameplay.hosts.canvas.host import start  # noqa: E402

start()
