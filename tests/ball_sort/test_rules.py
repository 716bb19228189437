from collections import Counter
from copy import deepcopy
from random import Random

import pytest

from gameplay import ball_sort as game
from gameplay.ball_sort import puzzle
from gameplay.core.errors import InputError
from gameplay.core.puzzle import apply_move
from tests.rules.boards import create_random_tubes_level, create_tubes_level


def test_move_ball_returns_ball_and_tubes():
    result = game.move_ball(game.init(create_tubes_level("RB -")), 0, 1)
    assert (result.ball, result.from_tube, result.to_tube) == ("blue", 0, 1)
    assert result.new_state.tubes == (("red",), ("blue",))


@pytest.mark.parametrize(
    ("notation", "rule", "count"),
    [("RBBB B", None, 1), ("RBBB B", "pour", 3), ("RBBB RB", " Pour", 2), ("BBRB -", "pour", 1)],
)
def test_move_ball_returns_moved_ball_count(notation, rule, count):
    state = game.init(create_tubes_level(notation, moveRule=rule))
    result = game.move_ball(state, 0, 1)
    assert result.count == count == len(result.new_state.tubes[1]) - len(state.tubes[1])


def test_rewind_keeps_balls_revealed():
    initial_state = game.init(create_tubes_level("RRBB BBRR -", hidden=True, moveRule="pour"))
    undone = game.rewind(
        game.add_tube(game.move_ball(initial_state, 0, 2).new_state), initial_state
    )
    assert (undone.moves, undone.tubes) == (0, initial_state.tubes + ((),))
    assert (initial_state.covered, undone.covered) == ((3, 3, 0), (1, 3, 0, 0))


def test_move_ball_raises_for_illegal_move():
    with pytest.raises(ValueError, match="from tube 0 to tube 1"):
        game.move_ball(game.init(create_tubes_level("RB R")), 0, 1)


def test_find_valid_moves_includes_ball():
    moves = game.find_valid_moves(game.init(create_tubes_level("RB B R")))
    assert moves == [(0, 1, "blue"), (1, 0, "blue")]


def test_init_treats_null_as_default():
    state = game.init(dict.fromkeys(["colorCount", "tubeCapacity", "maxMoves", "seed", "tubes"]))
    assert [len(tube) for tube in state.tubes] == [4] * 6 + [0] * 2
    assert state == game.init({})


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ({"tubes": "RB"}, "tubes must be a list"),
        ({"tubes": [[1.5]]}, "tube 0: 1.5"),
        ({"tubes": [[]] * 101}, "limit of 100"),
        ({"moveRule": "water"}, "must be top_ball_only or pour, not 'water'"),
        ({"hidden": [2, 1]}, "must be false or true"),
        ({"colorCount": 10**9}, "from 1 to 64"),
        ({"colorCount": 3, "emptyTubeCount": 0}, "no spare tube"),
        ({"colorCount": 3, "tubeCapacity": 1}, "always sorted"),
    ],
)
def test_init_rejects_invalid_config(config, expected):
    with pytest.raises(InputError, match=expected):
        game.init(config)


@pytest.mark.parametrize("seed", range(25))
def test_dispatch_preserves_invariants_in_random_play(seed):
    rng = Random(seed)
    level = create_random_tubes_level(rng, 4, 3, 2) | {"maxMoves": rng.choice([None, 8])}
    level |= {"moveRule": rng.choice([None, "pour"]), "hidden": rng.choice([True, False])}
    state = game.init(level)
    for _ in range(80):
        state_copy = deepcopy(state)
        source, target = rng.randrange(-1, 7), rng.randrange(-1, 7)
        next_state = game.dispatch(state, {"type": "move", "from": source, "to": target})
        is_listed = (source, target) in [move[:2] for move in game.find_valid_moves(state)]
        assert is_listed == game.is_valid_move(state, source, target)
        if is_listed:
            assert next_state == game.move_ball(state, source, target).new_state
        else:
            assert next_state == state._replace(last_move_rejected=True)
        assert state == state_copy
        assert Counter(sum(next_state.tubes, ())) == dict.fromkeys(range(4), 3)
        assert max(map(len, next_state.tubes)) <= 3
        for covered, was_covered, tube in zip(next_state.covered, state.covered, next_state.tubes):
            assert covered == min(was_covered, max(0, len(tube) - 1))
        state = next_state


def test_get_outcome_prefers_out_of_moves_to_deadlock():
    level = create_tubes_level("RB RG BG -", 2)
    assert puzzle.get_outcome(apply_move(puzzle, game.init(level), [0, 3])) == "deadlock"
    limited = game.init(level | {"maxMoves": 1})
    assert puzzle.get_outcome(apply_move(puzzle, limited, (0, 3))) == "out_of_moves"


def test_rewind_restores_move_count_and_keeps_added_tube():
    initial_state = game.init(create_tubes_level("RB BR -", 2))
    undone = puzzle.rewind(game.add_tube(apply_move(puzzle, initial_state, (0, 2))), initial_state)
    assert (undone.moves, undone.tubes) == (0, initial_state.tubes + ((),))


def test_get_progress_increases_from_zero_to_one():
    state, fractions = game.init(create_tubes_level("RR RR")), []
    for _ in range(2):
        fractions.append(puzzle.get_progress(state))
        state = apply_move(puzzle, state, (0, 1))
    assert [*fractions, puzzle.get_progress(state)] == [0, 0.5, 1]


def test_get_scoring_uses_par_or_solution_length():
    initial_state = game.init(create_tubes_level("RR RR"))
    assert puzzle.get_scoring(initial_state, {"par": 20})[:4] == (False, 20, 22, 30)
    assert puzzle.get_scoring(initial_state, {"solution": [[0, 1]] * 20})[:4] == (
        False,
        None,
        22,
        30,
    )
