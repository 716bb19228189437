"""Assertions that every built-in or generated level must satisfy."""

import json

from gameplay.assets import ASSETS
from gameplay.core.registry import detect_game
from gameplay.design.studio import get_studio
from tests.arrow_pick import level_assertions as arrow_standards
from tests.rules.boards import is_solution


def load_campaign(game_id, suffix=".json"):
    return json.loads((ASSETS / "levels" / f"{game_id}{suffix}").read_bytes())


def assert_valid_generated_level(level):
    if "arrows" in level:
        arrow_standards.assert_valid_generated_level(level)
        return
    result = get_studio(detect_game(level)).solve(level, {})
    assert result.solvable and not result.flaws, level
    assert is_solution(level, level["solution"]), level
    assert level["par"] == len(level["solution"]) == len(result.moves), level
