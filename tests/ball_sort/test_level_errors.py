import pytest

from gameplay.ball_sort import init
from gameplay.ball_sort import studio as balls
from gameplay.core.errors import InputError
from gameplay.variant.levels.unread_keys import find_ignored_key_errors
from tests.rules.boards import create_tubes_level


def test_judge_reports_every_error():
    result = balls.judge({"tubeCapacity": 2, "tubes": [["red", "#f00", "rde"], ["red"], ["rde"]]})
    assert result.flaws == (
        "tube 0 has 3 balls, and tubeCapacity is 2",
        "colour 'red' has 3 balls, not 2 (tubes 0, 1)",
    )
    assert result.reason == "it cannot be won: the balls do not fill whole tubes"


def test_judge_rejects_sorted_board():
    assert balls.judge(create_tubes_level("RRRR -")).flaws == (
        "there is nothing to play: it is sorted already",
    )


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (create_tubes_level("RB BR", 2), "one more empty tube makes it solvable"),
        (create_tubes_level("RB BR -", 2, maxMoves=2), "maxMoves is 2, and it takes 3"),
    ],
)
def test_judge_suggests_fix_for_unsolvable_board(level, expected):
    assert balls.judge(level).reason.endswith(expected)


@pytest.mark.parametrize(
    ("par", "expected"),
    [
        (1, "par is 1, but the shortest win takes 3 moves"),
        (9, "par is 9, but the shortest win takes 3 moves"),
        ("abc", "par must be an integer above 0, not 'abc'"),
        (0, "above 0, not 0"),
        (2.5, "above 0, not 2.5"),
        (True, "above 0, not True"),
    ],
)
def test_judge_rejects_incorrect_par(par, expected):
    for judge in (balls.judge, balls.solve):
        (error,) = judge(create_tubes_level("RB BR -", 2, par=par)).flaws
        assert expected in error


def test_judge_counts_par_by_move_rule():
    assert not balls.judge(create_tubes_level("RBB BRR -", 3, par="5")).flaws
    assert not balls.judge(create_tubes_level("RBB BRR -", 3, par=3, moveRule="pour")).flaws


@pytest.mark.parametrize(
    "raw_tubes",
    [
        [[1, 2, 1, 2], [2, 1, 2, 1], [0, 0, 0, 0]],
        [[1, 2, 1, 2], [2, 1, 2, 1], ["", "", "", ""]],
        [[1, 2, 1, 2], [2, 1, 2, 1], [" "] * 4, []],
        [[1, 2, 1, 2], [2, 1, 2, 1], [0] * 4, [0] * 4],
        [[1, 2, 1, -1], [2, 1, 2, -1], [1, 2, -1, -1]],
        [["-", "a", "b", "a"], ["-", "b", "a", "b"], ["-", "-", "a", "b"]],
        [["a", "b", "a", "b"], ["b", "a", "b", "a"], ["x"] * 4],
    ],
)
def test_judge_detects_padding(raw_tubes):
    result = balls.judge({"tubes": raw_tubes})
    (error,) = result.flaws
    assert "looks padded" in error and "one more" not in (result.reason or "")


def test_judge_rejects_null_padding():
    with pytest.raises(InputError, match="tube 1 looks padded"):
        balls.judge({"tubes": [[1, 1], [1, 1, None, None]]})


def test_judge_accepts_finished_tube_of_color_zero():
    assert not balls.judge({"tubes": [[1, 2, 1, 2], [2, 1, 2, 1], [0, 0, 0, 0], []]}).flaws


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"capacity": 3}, "did you mean 'tubeCapacity'"),
        ({"containers": [[1]]}, "did you mean 'tubes'"),
        ({"maxMove": 2}, "did you mean 'maxMoves'"),
        ({"moveLimit": 2}, "did you mean 'maxMoves'"),
        ({"pour": True}, "did you mean 'moveRule'"),
        ({"emptyTubeCount": 2}, "emptyTubeCount is 2, but tubes has 1 empty tube"),
        ({"colorCount": 3}, "colorCount is 3, but tubes has 2 colours"),
        ({"timeLimit": 30}, "did you mean 'levelTime'"),
        (
            {"tubes": [[1, 1], {"balls": [], "size": 1}]},
            "tube 1: 'size' would be ignored; did you mean 'capacity'",
        ),
        ({"tubes": [{"balls": [1], "is_locked": True}]}, "tube 0: 'is_locked' would be ignored"),
    ],
)
def test_ignored_key_is_reported(keys, expected):
    (message,) = find_ignored_key_errors("ball_sort", create_tubes_level("RB BR -", 2) | keys)
    assert expected in message


def test_notes_and_consistent_counts_are_accepted():
    raw_tubes = [{"id": 0, "balls": [1, 2], "capacity": "2", "locked": False}, [2], [1]]
    level = {"tubes": raw_tubes, "tubeCapacity": 2, "colorCount": 2, "emptyTubeCount": 1}
    assert find_ignored_key_errors("ball_sort", level | {"id": 3, "author": "us", "seed": 5}) == []


def test_shipped_level_has_every_rule_and_optimal_solution():
    level = {"colorCount": 6, "moveRule": "POUR", "hidden": "true", "maxMoves": "40"}
    shipped = balls.STUDIO.canonicalize(level)
    assert init(shipped).config._replace(color_count=6) == init(level).config
    assert shipped["moveRule"] == "pour" and shipped["hidden"] is True
    best = balls.STUDIO.optimize_solution(level, balls.judge(level))
    assert best.optimal and len(best.moves) == len(balls.solve(level).moves)
