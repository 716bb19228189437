from random import Random

import pytest

from benchmarks.plain_astar import find_min_move_count
from gameplay.ball_sort import studio


@pytest.mark.parametrize("move_rule", ["top_ball_only", "pour"])
def test_plain_astar_agrees_with_solver(move_rule):
    rng, move_counts = Random(1), set()
    for _ in range(40):
        balls = rng.sample([0, 1, 2, 3] * 3, 12)
        tubes = [balls[start : start + 3] for start in range(0, 12, 3)] + [[]]
        solution = studio.solve({"tubes": tubes, "tubeCapacity": 3, "moveRule": move_rule})
        expected = len(solution.moves) if solution.solvable else None
        assert find_min_move_count(tubes, 3, move_rule == "pour") == expected
        move_counts.add(expected)
    assert None in move_counts and len(move_counts) > 3
