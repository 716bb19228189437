"""Tube keys in the reader, the reducer's events, the hint search, validation and the tools."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from gameplay import ball_sort
from gameplay.ball_sort import puzzle
from gameplay.ball_sort.controller import TubeController
from gameplay.ball_sort.solver.keyed import search_keyed_board
from gameplay.ball_sort.studio import STUDIO
from gameplay.ball_sort.studio.validation.causes import list_unwinnable_causes
from gameplay.ball_sort.studio.validation.counts import can_fill_tubes
from gameplay.core.errors import InputError
from gameplay.core.puzzle import finish
from gameplay.core.registry import unpack_level
from gameplay.design.diagram import Label
from gameplay.design.difficulty import compute_difficulty
from gameplay.variant.levels.unread_keys import find_ignored_key_errors
from tests.ball_sort.keyed_boards import (
    KEYED_LEVEL,
    KEYED_WIN,
    count_shortest_win,
    create_random_keyed_level,
)
from tests.rules.boards import is_solution


def create_level(*tubes, capacity=2, **keys):
    return {"tubeCapacity": capacity, "tubes": list(tubes), **keys}


def create_tube(*balls, **keys):
    return {"balls": list(balls), **keys}


def apply_moves(level, moves):
    state = ball_sort.init(level)
    for move in moves:
        state = ball_sort.move_ball(state, *move).new_state
    return state


@pytest.fixture(scope="module")
def solved_levels():
    """Random levels, each with its state and the length of its shortest win or None."""
    levels = [create_random_keyed_level(Random(seed)) for seed in range(400)]
    states = map(ball_sort.init, levels)
    return [(level, state, count_shortest_win(state)) for level, state in zip(levels, states)]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"capacity": 0}, "capacity must be an integer from 1 to 32, not 0"),
        ({"buffer": "maybe"}, "buffer must be false or true, not 'maybe'"),
        ({"receiveOnly": 2}, "receiveOnly must be false or true, not 2"),
        ({"onlyColor": ["red"]}, "onlyColor must be an integer, a name or a hex colour"),
        ({"lock": True}, 'lock must be either {"tubes": N} or {"color": C}, not True'),
        ({"lock": {"tubes": 1, "color": 0}}, "lock must be either"),
        ({"lock": {"colour": 0}}, "lock must be either"),
        ({"lock": {"tubes": -1}}, "lock.tubes must be an integer from 0 to 100, not -1"),
        ({"lock": {"color": " "}}, "lock.color must be an integer, a name or a hex colour"),
        ({"hidden": 1.5}, "hidden must be an integer from 0 to 32, not 1.5"),
    ],
)
def test_reader_rejects_malformed_key(keys, expected):
    with pytest.raises(InputError) as error:
        ball_sort.init(create_level([0], create_tube(0, **keys)))
    assert str(error.value).startswith("tube 1: " + expected)


@pytest.mark.parametrize("seconds", [-1, "soon", 1e9, [60], True])
def test_reader_rejects_malformed_level_time(seconds):
    with pytest.raises(InputError, match="levelTime must be a number of seconds"):
        ball_sort.init(create_level([0], [0], levelTime=seconds))


def test_reader_requires_position_on_all_tubes_or_none():
    with pytest.raises(InputError, match="tube 1 has no position"):
        ball_sort.init(create_level(create_tube(0, position=[0, 0]), [0]))


def test_canonical_level_normalizes_keys_and_drops_defaults():
    level = create_level(
        create_tube(0, capacity="2", buffer=False, hidden=0, lock=None, id=4),
        create_tube(0, capacity=3.0, receiveOnly="TRUE", lock={"tubes": "1", "color": None}),
        {"capacity": 1, "buffer": True},
        levelTime="7.5",
    )
    assert find_ignored_key_errors("ball_sort", level) == []
    assert STUDIO.canonicalize(level) == create_level(
        [0],
        create_tube(0, capacity=3, receiveOnly=True, lock={"tubes": 1}),
        create_tube(capacity=1, buffer=True),
        levelTime=7.5,
    )


def test_canonical_level_has_same_state(solved_levels):
    for level, state, _ in solved_levels:
        assert ball_sort.init(STUDIO.canonicalize(level)) == state


def test_move_reports_opened_tubes_and_undo_locks_them():
    before = apply_moves(KEYED_LEVEL, KEYED_WIN[:1])
    event = puzzle.step(before, puzzle.convert_move_to_action(KEYED_WIN[1])).event
    assert event.opened == (3,) and not any(event.new_state.locked)
    assert ball_sort.rewind(event.new_state, before).locked == before.locked


@pytest.mark.parametrize(
    ("move", "reason", "blocking_tube"),
    [
        ((3, 4), puzzle.LOCKED, 3),
        ((0, 3), puzzle.LOCKED, 3),
        ((5, 4), puzzle.RECEIVE_ONLY, 5),
        ((0, 5), puzzle.ONLY_COLOR, 5),
        ((0, 1), "", None),
    ],
)
def test_rejection_names_blocking_key(move, reason, blocking_tube):
    transition = puzzle.step(ball_sort.init(KEYED_LEVEL), puzzle.convert_move_to_action(move))
    assert transition.event == (*move, reason, blocking_tube)


@pytest.mark.parametrize("index", [3, 5])
def test_controller_does_not_select_locked_or_receive_only_tube(index):
    controller, state = TubeController(), apply_moves(KEYED_LEVEL, KEYED_WIN[:1])
    assert controller.press(state, index) == {"type": "move", "from": index, "to": index}
    assert controller.selected is None


def test_position_key_distinguishes_open_lock():
    level = create_level([0], [0], create_tube(1, lock={"tubes": 1}), [1])
    initial_state, state = ball_sort.init(level), apply_moves(level, [(0, 1), (1, 0)])
    assert state.board == initial_state.board
    assert puzzle.get_position_key(state) != puzzle.get_position_key(initial_state)


def test_hint_search_matches_brute_force(solved_levels):
    verdicts = Counter()
    for level, state, move_count in solved_levels:
        result = finish(puzzle.search(state))
        assert result.solvable == (move_count is not None), level
        verdicts[result.solvable, state.config.pours] += 1
        if move_count:
            assert is_solution(level, result.moves), level
            assert len(finish(puzzle.search(state, move_count)).moves) == move_count, level
            assert finish(puzzle.search(state, move_count - 1)).solvable is False, level
    assert len(verdicts) == 4 and min(verdicts.values()) > 50


def test_hint_search_is_undecided_past_its_budget():
    state = ball_sort.init(KEYED_LEVEL)
    search = search_keyed_board(state.board, state.specs, state.locked, False, None, 2)
    assert finish(search).solvable is None


def test_static_checks_never_reject_solvable_board(solved_levels):
    findings = Counter()
    for level, state, move_count in solved_levels:
        codes = {cause.message.code for cause in list_unwinnable_causes(state)}
        codes |= {"dead_end"} if puzzle.is_dead_end(state) else set()
        findings.update(codes)
        if move_count is not None:
            assert not codes and puzzle.get_state_lower_bound(state) <= move_count, level
    assert {"dead_end", "stuck_balls", "color_count", "lock_count", "lock_color"} <= {*findings}


def test_dead_end_includes_moves_back_and_forth():
    tubes = [0, 1, 1], [0, 1], create_tube(0, 0, 1, 0, capacity=4)
    state = ball_sort.init(create_level(*tubes, [0, 1, 0], [1, 0, 0], capacity=3))
    assert ball_sort.find_valid_moves(state) and puzzle.is_dead_end(state)
    assert not puzzle.is_dead_end(ball_sort.add_tube(state))


def test_can_fill_tubes_matches_every_assignment():
    rng, verdicts = Random(1), Counter()
    for _ in range(300):
        specs = [{"capacity": rng.randint(1, 4)} for _ in range(5)]
        for spec in specs:
            spec |= rng.choice([{}, {}, {}, {"buffer": True}, {"onlyColor": rng.randrange(3)}])
        counts = [rng.randint(1, 5) for _ in range(3)]
        balls = [color for color, count in enumerate(counts) for _ in range(count)]
        tubes = [create_tube(*balls, capacity=32, buffer=True), *(create_tube(**s) for s in specs)]
        options = [
            [None] + [color for color in range(3) if spec.get("onlyColor", color) == color]
            if "buffer" not in spec
            else [None]
            for spec in specs
        ]
        expected = any(
            all(
                sum(spec["capacity"] for spec, other in zip(specs, colors) if other == color)
                == count
                for color, count in enumerate(counts)
            )
            for colors in product(*options)
        )
        state = ball_sort.init({"tubes": tubes})
        assert can_fill_tubes(state.board, state.specs) == expected, tubes
        verdicts[expected] += 1
    assert min(verdicts[True], verdicts[False]) > 30


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (
            create_level([0, 1], [1, 0], create_tube(0, capacity=4), []),
            "the balls do not fill whole tubes: colour 0 has 3 balls, "
            "and the tubes that can end with it hold 2 or 4 (tubes 0, 1, 2)",
        ),
        (
            create_level([0, 1], create_tube(1, 0, buffer=True)),
            "the balls do not fill whole tubes: each colour fits some tubes, "
            "but there are too few of those for all colours",
        ),
        (
            create_level([0, 1], create_tube(1, 0, receiveOnly=True), []),
            "no ball can leave tube 1, and it holds more than one colour",
        ),
        (
            create_level([0, 1], create_tube(1, 0, lock={"color": 1}), []),
            "tube 1 never unlocks: no tube of colour 1 can be completed first",
        ),
        (
            create_level([0], [0], create_tube(1, lock={"tubes": 2}), [1]),
            "tube 2 never unlocks: it needs 2 complete tubes, and at most 1 can be",
        ),
        (
            KEYED_LEVEL | {"levelTime": 1},
            "levelTime is 1, which allows 4 moves at 0.25 seconds each",
        ),
    ],
)
def test_judge_names_cause_of_well_formed_unwinnable_level(level, expected):
    result = STUDIO.judge(level, {})
    assert (result.flaws, result.solvable) == ((), False)
    assert result.reason == "it cannot be won: " + expected


@pytest.mark.parametrize(
    "level", [KEYED_LEVEL | {"levelTime": 1.25}, create_level([0, 1], [1, 0], [0, 0], [])]
)
def test_judge_accepts_valid_level(level):
    result = STUDIO.judge(level, {})
    assert not result.flaws and not result.warnings and is_solution(level, result.moves)


def test_judge_reports_overfull_and_overlapping_tubes_with_key_paths():
    level = create_level(
        create_tube(0, 0, capacity=1, position=[0.1, 0]),
        create_tube(position=[1.1, 0]),
        create_tube(position=[2, 0.5]),
    )
    assert [(error.code, error.key_path) for error in STUDIO.judge(level, {}).flaws] == [
        ("overfull_tube", ("tubes", 0)),
        ("overlapping_tubes", ("tubes", 2, "position")),
    ]


def test_judge_warns_of_pixel_positions_and_absent_colors():
    level = create_level(
        create_tube(0, position=[0, 0]),
        create_tube(0, position=[120, 0]),
        create_tube(onlyColor="rde", position=[240, 0]),
    )
    result = STUDIO.judge(level, {})
    assert result.solvable and not any(spec.position for spec in ball_sort.init(level).specs)
    assert result.warnings == (
        "tube 1: position [120, 0] is not [x, y] from 0 to 40, "
        "so the tubes are laid out automatically",
        "tube 2: onlyColor is 'rde', which no ball has",
    )


def test_playout_ends_and_wins_only_solvable_boards(solved_levels):
    win_count = solvable_count = 0
    for level, _, move_count in solved_levels:
        is_won = compute_difficulty(STUDIO.create_playout(level, {}), 5) < 1
        assert not is_won or move_count is not None, level
        win_count, solvable_count = win_count + is_won, solvable_count + (move_count is not None)
    assert win_count > 0.75 * solvable_count


def test_pack_round_trips_clock_and_repeated_color():
    level = create_level([0, 1], [1, 0], [0, 0], [], levelTime=30)
    level["solution"] = [[0, 3], [1, 0], [1, 3]]
    assert unpack_level("ball_sort", STUDIO.pack(level)) == level


def test_pack_leaves_level_with_tube_keys_whole():
    level = KEYED_LEVEL | {"solution": KEYED_WIN}
    assert STUDIO.pack(level) == level


def test_diagram_labels_keys_and_opening_move():
    shapes = STUDIO.create_diagram(KEYED_LEVEL, KEYED_WIN).shapes
    texts = {shape.text for shape in shapes if isinstance(shape, Label)}
    assert {"lock B", "buffer", "only A", "fixed", "opens 3"} <= texts
