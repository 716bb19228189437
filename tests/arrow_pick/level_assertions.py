"""Assertions that every built-in or generated Arrow level must pass."""

from collections import Counter

from gameplay.arrow_pick import parse_level_json
from gameplay.arrow_pick.blocking import get_exit_lane
from gameplay.arrow_pick.studio import judge
from gameplay.arrow_pick.studio.validation.keys import find_ignored_settings
from gameplay.core.colors import PALETTE
from tests.rules.boards import is_solution


def assert_valid_generated_level(level):
    result, board = judge(level), parse_level_json(level)
    assert result.solvable and not result.flaws and not list(find_ignored_settings(level)), level
    assert is_solution(level, level["solution"]), level
    colors = Counter(path.color for path in board.paths)
    if board.has_tray:
        assert set(colors.values()) == {3} and colors.keys() <= set(PALETTE[:12]), level
    else:
        assert level["tray"] is False and len(colors) <= 12
    for path in board.paths:
        assert len(path.indices) > 1 and set(get_exit_lane(board, path)).isdisjoint(path.indices), (
            level
        )


def get_cell_colors(level):
    """Return the colour of each covered cell by index, or "" if its path is uncoloured."""
    return {
        cell: path.color or "" for path in parse_level_json(level).paths for cell in path.indices
    }
