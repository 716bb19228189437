import math
from copy import deepcopy
from random import Random

import pytest

from gameplay import arrow_pick as game
from gameplay.arrow_pick import puzzle
from gameplay.arrow_pick.studio.validation.judging import create_initial_state
from gameplay.core.errors import InputError
from gameplay.core.puzzle import apply_move
from tests.rules.boards import create_lanes_level, create_random_arrows_level

LEVEL = {
    "name": 7,
    "row": 4,
    "col": 5,
    "levelTime": 90,
    "arrows": [
        [[0, 0, "#ff0000"], [0, 2], [2, 2]],
        [[4, 3, "#ff0000"], [4, 1]],
        [[3, 0, "#ff0000"], [1, 0]],
    ],
}


def parse_path(points, **keys):
    return game.parse_level_json({"row": 3, "col": 3, "arrows": [points]} | keys).paths[0]


def test_parse_level_flips_y_and_lists_cells_tail_first():
    level = game.parse_level_json(LEVEL)
    assert (level.index, level.rows, level.cols, level.time_seconds) == (7, 4, 5, 90)
    assert [(path.indices, path.direction) for path in level.paths] == [
        ((15, 10, 5, 6, 7), "right"),
        ((4, 9, 14), "down"),
        ((18, 17, 16), "left"),
    ]
    assert level.paths[0].head == (2, 1)


@pytest.mark.parametrize(
    ("points", "indices", "direction"),
    [
        ([[1, 1]], (4,), "right"),
        ([[0, 0], [0, 1], [0, 1]], (6, 3), "up"),
        ([[1, 2], [5, 2]], (1, 2), "right"),
        ([[2, 0], [0, 2]], (8, 0), "left"),
        ([[0, 2], [1, 0]], (0, 7), "down"),
        ([[0, 2], [2, 2], [1, 2]], (0, 1, 2), "left"),
        ([["0", 2.0], ["1", "2", "ignored"]], (0, 1), "right"),
        ([], (), "right"),
    ],
)
def test_parse_level_accepts_irregular_paths(points, indices, direction):
    path = parse_path(points)
    assert (path.indices, path.direction) == (indices, direction)


def test_parse_level_defaults_missing_keys():
    level = game.parse_level_json({"name": "first"})
    assert (level.index, level.rows, level.cols, level.paths) == (0, 0, 0, ())
    assert parse_path([[1, 2]], row=None).head == (1, 2)


@pytest.mark.parametrize(
    "export",
    [[1, 0, 0, [], [], [[0, "seven", LEVEL]], 0], {"__type__": "JsonAsset", "json": LEVEL}],
)
def test_parse_level_unwraps_cocos_export(export):
    assert game.parse_level_json(export) == game.parse_level_json(LEVEL)


@pytest.mark.parametrize(
    ("raw", "expected_message"),
    [
        (7, "must be an object"),
        ({"arrows": 7}, "arrows must be a list"),
        ({"arrows": [7]}, "path 0 must be a list"),
        ({"arrows": [[[1]]]}, "not a point"),
        ({"arrows": [[[0, 10**9]]]}, "past the limit"),
        ({"row": 10**5, "col": 10**4, "arrows": []}, "past the limit"),
    ],
)
def test_parse_level_rejects_malformed_input_with_cause(raw, expected_message):
    with pytest.raises(InputError, match=expected_message):
        game.parse_level_json(raw)


def test_3d_helpers_convert_directions_and_coordinates():
    directions = ("down", "right", "up", "left")
    angles = [game.direction_to_angle_y(direction) for direction in directions]
    assert angles == [0, math.pi / 2, math.pi, -math.pi / 2]
    assert [game.direction_to_delta_3d(direction) for direction in directions] == [
        (0, 1),
        (1, 0),
        (0, -1),
        (-1, 0),
    ]
    assert game.parse_level_for_3d(LEVEL).paths[0].head.z == 1


def test_check_path_returns_nearest_blocker_or_exit_steps():
    state = create_initial_state(create_lanes_level("RRR"))
    assert game.check_path(state, 0) == (1, 2, None)
    assert game.check_path(apply_move(puzzle, state, 2), 1) == (None, None, 3)


@pytest.mark.parametrize("seed", range(25))
def test_dispatch_preserves_invariants_in_random_play(seed):
    rng = Random(seed)
    state = create_initial_state(
        create_random_arrows_level(rng, [0, 1, 2, 3] * 3) | {"trayCapacity": 5}
    )
    for _ in range(60):
        before, index = deepcopy(state), rng.randrange(-1, 13)
        after = game.dispatch(state, {"type": "clickPath", "pathIndex": index})
        if game.is_on_board(state, index) and not puzzle.get_outcome(state):
            assert after == game.pick_path(state, index).new_state
            assert (after.action_result == "moved") == (index in game.find_free_paths(state))
        else:
            assert after == state
        assert state == before
        state = after
        exited_colors = [
            path.color
            for path_index, path in enumerate(state.level.paths)
            if not game.is_on_board(state, path_index)
        ]
        assert len(exited_colors) == state.removed_count
        assert all(
            state.tray.count(color) == exited_colors.count(color) % 3 for color in exited_colors
        )
        assert list(state.tray) == sorted(state.tray, key=state.tray.index)


def test_rewind_keeps_time_left():
    initial_state = create_initial_state(create_lanes_level("R R R", levelTime=10))
    undone = puzzle.rewind(puzzle.tick(apply_move(puzzle, initial_state, 0), 4), initial_state)
    assert (puzzle.get_position_key(undone), puzzle.get_time_left(undone)) == (
        puzzle.get_position_key(initial_state),
        6,
    )


def test_get_progress_respects_segments_mode():
    level = create_lanes_level("R R R B B B")
    assert puzzle.get_progress(apply_move(puzzle, create_initial_state(level), 0)) == 1 / 6
    assert (
        puzzle.get_progress(apply_move(puzzle, create_initial_state(level, {"segmentsMode": 2}), 0))
        == 1 / 2
    )


def test_pick_path_reports_lost_life():
    state, lost = game.init(game.parse_level_json(create_lanes_level("RRR", lives=3))), []
    for index in (0, 0, 2, 0, 1):
        pick = game.pick_path(state, index)
        state = pick.new_state
        lost.append(pick.lost_life)
    assert (lost, state.lives) == ([True, False, False, True, False], 1)


def test_rewind_keeps_lives_and_forgiven_paths():
    initial_state = game.init(game.parse_level_json(create_lanes_level("RRR", lives=3)))
    bumped = game.pick_path(game.pick_path(initial_state, 2).new_state, 0).new_state
    undone = game.rewind(bumped, initial_state)
    assert (undone.remaining, undone.tray, undone.lives) == (initial_state.remaining, (), 2)
    assert not game.pick_path(undone, 0).lost_life
    assert game.pick_path(undone, 1).lost_life


@pytest.mark.parametrize(
    ("level", "has_tray"),
    [
        (create_lanes_level("R R R"), True),
        (create_lanes_level("R R R", tray=False), False),
        (create_lanes_level("- -", tray=True), False),
    ],
)
def test_parse_level_detects_tray(level, has_tray):
    assert game.parse_level_json(level).has_tray is has_tray
