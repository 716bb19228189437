"""Following only the hints wins campaign levels, from the start or after random moves."""

import random

import pytest

from gameplay import arrow_pick, ball_sort
from gameplay.core.registry import GAME_IDS


def list_legal_moves(game_id, state):
    if game_id == "ball_sort":
        return [move[:2] for move in ball_sort.find_valid_moves(state)]
    return arrow_pick.find_free_paths(state)


@pytest.mark.parametrize("random_move_count", [0, 14], ids=["from the start", "after random moves"])
@pytest.mark.parametrize("game_id", GAME_IDS)
def test_hints_win_every_tenth_campaign_level(offscreen, game_id, random_move_count):
    game, rng, undo_count = offscreen(game=game_id), random.Random(5), 0
    for level_index in range(9, 314, 10):
        game.app.flow.open_level(game_id, level_index)
        session = game.app.navigator.get_screen().session
        for _ in range(random_move_count):
            if not session.outcome:
                game.play([rng.choice(list_legal_moves(game_id, session.state))])
        assert game.play_by_hints()["level"] == level_index + 1
        undo_count += session.attempt.undo_count
    assert bool(undo_count) == bool(random_move_count)
