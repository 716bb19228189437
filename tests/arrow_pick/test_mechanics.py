"""Frozen and hidden paths, and passengers: the reader, the reducer, validation and saves."""

import json

import pytest

from gameplay import arrow_pick
from gameplay.arrow_pick import puzzle, studio
from gameplay.arrow_pick.game import GAME
from gameplay.arrow_pick.studio import STUDIO
from gameplay.arrow_pick.studio.playout import get_weighted_moves
from gameplay.arrow_pick.studio.validation.judging import create_initial_state
from gameplay.arrow_pick.unpacking import unpack
from gameplay.cli.main import main
from gameplay.core.errors import InputError
from gameplay.core.puzzle import apply_move, finish
from gameplay.design import rating
from gameplay.design.diagram import Label
from gameplay.design.losses import iter_playout_losses
from gameplay.design.tutorial import validate_with_tutorial
from gameplay.packaging.bytecode.modules import collect_sources, list_optional_modules
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import select_build_kind
from gameplay.packaging.staging.intro import find_quick_loss
from gameplay.packaging.staging.level_ids import create_level_ids
from gameplay.variant.levels.unread_keys import find_ignored_key_errors
from gameplay.variant.reader import parse_variants
from tests.rules.boards import create_lanes_level, is_solution, set_path_keys
from tests.session.support import get_level_flow, get_state
from tests.support.boards import TRAY_LEVEL

GAME_ID = "arrow_pick_match"
RED, BLUE = "#ff0000", "#0000ff"
# Path 1 blocks path 0, and the queue needs path 0 first.
BUSES = create_lanes_level("RB B", passengers=[["red", 4], ["blue", 8]], trayCapacity=2)


def play_moves(level, moves):
    state = create_initial_state(level)
    for move in moves:
        state = apply_move(puzzle, state, move)
    return state


def test_parse_level_reads_both_forms_of_paths_and_runs():
    arrows = [
        {"points": [[0, 0], [1, 0]], "color": "red", "frozen": "2", "hidden": True, "seats": 6.0},
        {"points": [[0, 1, "blue"], [1, 1]], "frozen": None},
        [[0, 2, 0], [1, 2]],
    ]
    runs = [["red", "2"], "blue", 0, ["#00F", 1]]
    level = arrow_pick.parse_level_json({"row": 3, "col": 2, "arrows": arrows, "passengers": runs})
    assert [(path.color, path.frozen, path.is_hidden, path.seats) for path in level.paths] == [
        (RED, 2, True, 6),
        (BLUE, 0, False, 4),
        ("#ff3b47", 0, False, 4),
    ]
    assert level.passengers == (RED, RED, BLUE, "#ff3b47", BLUE)


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (set_path_keys(BUSES, 1, frozen=True), "path 1: frozen must be an integer from 0 to"),
        (set_path_keys(BUSES, 1, frozen=-1), "path 1: frozen must be an integer from 0 to"),
        (set_path_keys(BUSES, 2, seats=0), "path 2: seats must be an integer from 1 to 99, not 0"),
        (set_path_keys(BUSES, 0, hidden="false"), "path 0: hidden must be true or false"),
        (BUSES | {"arrows": [{"cells": []}]}, "path 0 must be a list of points, or an object"),
        (BUSES | {"passengers": "red"}, "passengers must be a list"),
        (BUSES | {"passengers": ["red", ["red", 0]]}, "passengers, run 1: "),
        (BUSES | {"passengers": [["red", "blue"]]}, "passengers, run 0: "),
        (BUSES | {"passengers": [{"color": "red", "count": 2}]}, "passengers, run 0: "),
        (BUSES | {"passengers": [None]}, "passengers, run 0: "),
        (BUSES | {"passengers": [["red", 10**12]]}, "past the limit of 40000"),
    ],
)
def test_parse_level_rejects_malformed_keys(level, expected):
    with pytest.raises(InputError, match=expected):
        arrow_pick.parse_level_json(level)


@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (
            set_path_keys(BUSES, 0, frozn=2),
            "path 0: 'frozn' would be ignored; did you mean 'frozen'?",
        ),
        (set_path_keys(BUSES, 0, capacity=6), "did you mean 'seats'?"),
        (set_path_keys(BUSES, 0, speed=2), "'speed' would be ignored; a path's keys are points,"),
        (set_path_keys(create_lanes_level("RRR"), 0, seats=6), "seats has no effect"),
        (set_path_keys(create_lanes_level("--"), 0, hidden=True), "hidden has no effect"),
        (set_path_keys(BUSES, 0, points=[[0, 0, "blue"], [1, 0]]), "first point would be ignored"),
        (BUSES | {"tray": False}, "passengers has no effect: tray is false"),
        (create_lanes_level("--", passengers=["red"]), "passengers has no effect: no path has"),
        (create_lanes_level("RRR", queue=["red"]), "did you mean 'passengers'?"),
    ],
)
def test_key_with_no_effect_is_an_error(level, expected):
    (error,) = find_ignored_key_errors(GAME_ID, level)
    assert expected in error


def test_path_notes_are_allowed():
    assert find_ignored_key_errors(GAME_ID, set_path_keys(BUSES, 0, id=7, note="first")) == []


def test_pick_path_reports_boardings_and_keeps_bays():
    runs = [["red", 1], ["blue", 4], ["red", 3], ["yellow", 4], ["green", 4]]
    level = create_lanes_level("B G R Y", passengers=runs)
    parking = arrow_pick.pick_path(play_moves(level, [0, 1]), 2).parking
    assert parking.arrival == (2, RED, 4, 2)
    assert parking.boardings == (((2, RED, 3, 2), 1), ((0, BLUE, 0, 0), 4), ((2, RED, 0, 2), 3))
    assert parking.vehicles == ((1, "#008000", 4, 1),)
    assert arrow_pick.pick_path(play_moves(level, [0, 1, 2]), 3).parking.arrival.bay == 0


def test_pick_path_reports_thawed_and_revealed_paths():
    level = set_path_keys(create_lanes_level("RR R"), 0, hidden=True, frozen=2)
    first = arrow_pick.pick_path(create_initial_state(level), 1)
    assert (first.revealed, first.thawed) == ((0,), ())
    assert arrow_pick.find_free_paths(first.new_state) == [2]
    assert arrow_pick.count_exits_to_thaw(first.new_state, 0) == 1
    assert arrow_pick.pick_path(first.new_state, 0).is_frozen
    assert apply_move(puzzle, first.new_state, 0) is None
    second = arrow_pick.pick_path(first.new_state, 2)
    assert (second.revealed, second.thawed) == ((), (0,))


def test_rewind_freezes_again_but_keeps_a_revealed_colour():
    level = set_path_keys(create_lanes_level("RR R"), 0, hidden=True, frozen=1)
    initial_state = create_initial_state(set_path_keys(level, 2, hidden=True))
    assert (initial_state.covered, initial_state.frozen) == (1, 1)  # path 2 starts unblocked
    state = arrow_pick.rewind(apply_move(puzzle, initial_state, 1), initial_state)
    assert (state.covered, state.frozen) == (0, 1)
    assert arrow_pick.pick_path(state, 1).revealed == ()
    assert arrow_pick.dispatch(state, {"type": "reset"}).covered == 1


def test_position_key_depends_only_on_the_parking_order_within_a_colour():
    level = create_lanes_level("R R B G", passengers=[["green", 4], ["red", 6], ["blue", 4]])
    level = set_path_keys(level, 0, seats=2)
    keys = [
        puzzle.get_position_key(play_moves(level, moves))
        for moves in ([0, 1, 2], [2, 0, 1], [1, 0, 2])
    ]
    assert keys[0] == keys[1] != keys[2]


@pytest.mark.parametrize(
    ("level", "flaws", "cause"),
    [
        (
            BUSES | {"passengers": [["red", 3], ["blue", 8], "nocolor", "lime"]},
            (
                "colour #ff0000 has 4 seats for 3 passengers (path 0)",
                "passengers: 'nocolor' is not a colour; use a CSS name or #rrggbb",
                "colour #00ff00 has 0 seats for 1 passenger (no path)",
            ),
            "#ff0000 has 4 seats for 3 passengers",
        ),
        (BUSES | {"trayCapacity": 1}, (), "the smallest solvable trayCapacity is 2"),
        (
            set_path_keys(BUSES, 1, frozen=2),
            (),
            "path 1 never thaws: its frozen count is 2, and only 1 path can leave before it",
        ),
        (set_path_keys(create_lanes_level("- -"), 0, frozen=9), (), "path 0 never thaws"),
    ],
)
def test_judge_explains_an_unwinnable_level(level, flaws, cause):
    result = studio.judge(level)
    assert (result.solvable, result.flaws) == (False, flaws)
    assert cause in result.reason


def test_judge_reports_a_cycle_of_frozen_paths_as_a_cycle():
    level = {"row": 1, "col": 4, "arrows": [[[0, 0], [1, 0]], [[3, 0], [2, 0]]]}
    assert (
        "paths 0 and 1 block each other" in studio.judge(set_path_keys(level, 0, frozen=1)).reason
    )


def test_level_ids_depend_on_each_key_but_not_on_its_spelling():
    def get_level_id(level):
        (variant,) = parse_variants({"levels": [level]})
        return create_level_ids(GAME_ID, variant.entries, {})[0][0]

    plain = create_lanes_level("RB B")
    levels = [plain, BUSES, BUSES | {"passengers": [["blue", 8], ["red", 4]]}]
    levels += [
        set_path_keys(BUSES, 0, **keys) for keys in ({"frozen": 1}, {"hidden": True}, {"seats": 5})
    ]
    assert len(set(map(get_level_id, levels))) == len(levels)
    assert get_level_id(set_path_keys(plain, 0, frozen=0, hidden=False)) == get_level_id(plain)
    respelled = set_path_keys(BUSES, 0, seats=4) | {"passengers": ["red", ["#f00", 3], ["blue", 8]]}
    assert get_level_id(respelled) == get_level_id(BUSES)


def test_identity_does_not_depend_on_the_order_of_a_path_object():
    level = STUDIO.canonicalize(set_path_keys(BUSES, 0, frozen=1, hidden=True))
    first, *others = level["arrows"]
    reordered = level | {"arrows": [dict(reversed(first.items())), *others]}
    assert json.dumps(GAME.get_identity(reordered)) == json.dumps(GAME.get_identity(level))


@pytest.mark.parametrize("keys", [{}, {"frozen": 1, "hidden": True, "seats": 2}])
def test_pack_and_canonicalize_keep_every_key(keys):
    arrows = [[[0, y, "#ff3b47"], [1, y]] for y in range(2)]
    level = {"row": 2, "col": 2, "arrows": arrows, "passengers": [[0, 8]], "solution": [0, 1]}
    level = set_path_keys(level, 1, **keys) if keys else level
    assert unpack(STUDIO.pack(level)) == level
    canonical = STUDIO.canonicalize(level)
    assert arrow_pick.parse_level_json(canonical) == arrow_pick.parse_level_json(level)


@pytest.mark.parametrize(
    ("tutorial", "expected"),
    [([1, 0], None), ([2], "no win is left"), ([0], "not a legal move")],
)
def test_tutorial_is_checked_against_the_queue(tutorial, expected):
    flaws = validate_with_tutorial(GAME_ID, BUSES | {"tutorial": tutorial}, {}).flaws
    assert [expected in flaw for flaw in flaws] == ([True] if expected else [])


def test_traps_and_planned_losses_follow_the_queue():
    assert finish(rating.traps(BUSES)).moves == [2]
    losses = list(iter_playout_losses(GAME_ID, create_initial_state(BUSES), 5))
    assert {tuple(loss.moves) for loss in losses} == {(1, 2), (2, 1)}
    assert {puzzle.get_outcome(loss.state) for loss in losses} == {"tray_full"}


def test_casual_player_unblocks_only_a_visible_vehicle():
    assert finish(rating.difficulty(BUSES)) < 0.2
    assert finish(rating.difficulty(set_path_keys(BUSES, 0, hidden=True))) > 0.4


def test_casual_player_never_taps_a_frozen_path():
    arrows = [[[0, 0], [1, 0]], [[6, 0], [7, 0]]]
    level = set_path_keys({"row": 1, "col": 8, "arrows": arrows, "lives": 1}, 0, frozen=1)
    assert get_weighted_moves(create_initial_state(level)) == [(1, 1)]
    assert finish(rating.difficulty(level)) == 0
    assert finish(rating.traps(level)).moves == []


def test_diagram_shows_the_keys_and_the_queue():
    level = set_path_keys(BUSES, 0, frozen=11, hidden=True, seats=17)
    shapes = STUDIO.create_diagram(level, ()).shapes
    texts = [shape.text for shape in shapes if isinstance(shape, Label)]
    assert texts[-8:] == ["17", "11", "?", "4", "4", "12 passengers, front first", "4", "8"]


def test_saved_board_restores_the_queue_and_revealed_colours(offscreen):
    level = create_lanes_level(
        "RB B G", passengers=[["green", 2], ["red", 4], ["blue", 8], ["green", 2]]
    )
    storage, level = {}, set_path_keys(level, 0, hidden=True, frozen=3)
    game = offscreen(saves=storage, levels=[level])
    game.play([3, 1])
    game.tap("undo")
    game.wait_until_idle()
    reopened = offscreen(saves=storage, levels=[level])
    assert (get_state(reopened)["passengersLeft"], get_state(reopened)["freeSeats"]) == (14, [2])
    state = get_level_flow(reopened).session.state
    assert (state.covered, state.frozen) == (0, 1)


@pytest.mark.parametrize(
    "options",
    [
        "--passengers --frozen 3 --hidden 4",
        "--passengers --tray 4 --trap --frozen 1 --hidden 1",
        "--passengers --shape heart --colors 5 --difficulty easy --frozen 2 --hidden 2",
        "--colors 6 --tray 5 --frozen 4 --hidden 3",
        "--colors 6 --tray 4 --trap --frozen 2 --hidden 1",
        "--no-tray --colors 3 --size 8 --lives 2 --frozen 2 --hidden 2",
    ],
)
def test_generate_gives_valid_levels_with_the_requested_keys(options, tmp_path):
    file, argv = tmp_path / "levels.json", options.split()
    assert main(["generate", GAME_ID, *argv, "--out", str(file)]) == 0
    assert main(["validate", str(file)]) == 0
    (level,) = json.loads(file.read_bytes())
    state = create_initial_state(level)
    assert is_solution(level, level["solution"])
    assert state.frozen.bit_count() == int(argv[argv.index("--frozen") + 1])
    assert state.covered.bit_count() == int(argv[argv.index("--hidden") + 1])
    assert "--trap" not in argv or finish(rating.is_trap(GAME_ID, state))


@pytest.mark.parametrize("seed", range(5))
def test_generated_lot_is_dense_with_short_straight_vehicles(seed):
    level = arrow_pick.parse_level_json(
        STUDIO.generator.generate({"passengers": True}, None, str(seed))
    )
    assert {(len(path.points), len(path.indices), path.seats) for path in level.paths} <= {
        (2, 2, 4),
        (2, 3, 6),
        (2, 4, 8),
    }
    assert sum(len(path.indices) for path in level.paths) >= 0.95 * level.rows * level.cols
    assert len({path.direction for path in level.paths}) == 4


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--passengers --no-tray", "--passengers needs a tray"),
        ("--no-tray --hidden 2", "--hidden covers colours: add --colors"),
        ("--colors 2 --frozen 6", "lower --frozen or --hidden"),
        ("--passengers --size 3 --colors 9", "cannot have 9 colours"),
    ],
)
def test_generate_rejects_impossible_options(options, expected, capsys):
    assert main(["generate", GAME_ID, *options.split()]) == 2
    assert expected in capsys.readouterr().err


@pytest.mark.parametrize("has_passengers", [True, False])
def test_page_carries_the_passenger_solver_only_if_a_level_needs_it(has_passengers):
    (variant,) = parse_variants({"levels": [BUSES if has_passengers else TRAY_LEVEL]})
    staged = Stager(variant).stage("pygame", select_build_kind(variant))
    sources = collect_sources(staged.modules, list_optional_modules())
    assert ("gameplay/arrow_pick/passenger_solver.py" in sources) == has_passengers


def test_fail_intro_fills_the_tray_with_vehicles():
    (variant,) = parse_variants({"levels": [BUSES], "intro": "fail"})
    state = play_moves(BUSES, find_quick_loss(variant, variant.entries[0]))
    assert (puzzle.get_outcome(state), state.tray) == ("tray_full", (BLUE, BLUE))
