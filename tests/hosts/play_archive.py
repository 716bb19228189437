"""Run in an unpacked pygbag archive: starts its own main.py, and wins a level of each game."""

import runpy
import sys
from pathlib import Path

sys.path[:0] = [".", str(Path(__file__).parents[2])]

import gameplay.hosts  # noqa: E402

# The archive does not contain the test's `Player`.
gameplay.hosts.__path__.append(str(Path(__file__).parents[2] / "gameplay/hosts"))

from tests.support.window import Window  # noqa: E402

assert Path(gameplay.__file__).resolve().is_relative_to(Path.cwd().resolve())
window = Window(runpy.run_path("main.py")["main"])
for game in ("ball_sort", "arrow_pick_match"):
    window.tap(f"game:{game}")
    print(game, window.play_by_hints()["screen"])
    window.tap("next", "menu")
