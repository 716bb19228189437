"""The benchmark boards. They are fixed, so campaign or solver changes do not affect them."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gameplay.core import registry
from gameplay.core.puzzle import Move
from gameplay.core.values import Json
from gameplay.design.studio import get_studio


class SkinCase(NamedTuple):
    """One skin, with a full board to measure it on."""

    game: str
    skin: str
    default_skin: str  # of its game
    level: Json  # with its `solution`

    def get_tap_targets(self, moves: list[Move]) -> list[str]:
        """Return the names of the snapshot targets to tap for `moves`."""
        game = registry.get_game(self.game)
        controller = game.controller()
        actions = map(game.puzzle.convert_move_to_action, moves)
        pieces = [piece for action in actions for piece in controller.get_pieces_to_tap(action)]
        return [f"{controller.piece_name}:{piece}" for piece in pieces]


def get_skin_cases() -> list[SkinCase]:
    return [
        SkinCase(
            game.id, skin.name, game.skins[0].name, skin.suits | load_full_level(game.id, skin.name)
        )
        for game in registry.list_games()
        for skin in game.skins
    ]


def load_full_level(game: str, skin: str = "") -> Json:
    """Load a board of 56 balls in 16 tubes, or of 36 paths on 14x16.

    A skin with different rules has its own entry in boards.json.
    """
    boards = json.loads(Path(__file__).with_name("boards.json").read_bytes())
    return dict(boards.get(skin) or boards[game])


def create_play_variant(case: SkinCase) -> Json:
    """Return a variant that plays the board of `case`."""
    return {"levels": [case.level], "autoHint": False}


def get_move_count(snapshot: Json) -> int:
    return int(snapshot["state"].get("moves") or snapshot["state"].get("removedCount", 0))


@cache
def create_tenfold_level(game: str) -> Json:
    """Return a level of 256 balls in 70 tubes, or of 360 six-cell paths on 48x45."""
    level: Json = {"colorCount": 64, "emptyTubeCount": 6, "seed": 1}
    if game != "ball_sort":
        cells = [(x, y) for x in range(0, 48, 6) for y in range(45)]
        arrows = [[[x, y, index // 3 % 12], [x + 5, y]] for index, (x, y) in enumerate(cells)]
        level = {"row": 45, "col": 48, "arrows": arrows}
    return level | {"solution": get_studio(game).judge(level, {}).moves}
