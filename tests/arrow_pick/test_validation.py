from random import Random

import pytest

from gameplay.arrow_pick import parse_level_json, studio
from gameplay.arrow_pick.studio.validation.dependency_cycles import find_dependency_cycles
from gameplay.arrow_pick.studio.validation.errors import find_level_errors
from gameplay.arrow_pick.studio.validation.judging import create_initial_state
from gameplay.arrow_pick.studio.validation.keys import canonicalize_level, find_ignored_settings
from gameplay.cli.main import main
from tests.rules.boards import create_lanes_level, create_random_arrows_level


def test_judge_reports_every_error_in_file_coordinates():
    paths = [[[0, 0, "red"], [0, 5]], [[1, 0, "red"], [2, 1]], [[2, 3, "bleu"], [0, 3]], [[3, 0]]]
    assert studio.judge({"row": 4, "col": 4, "arrows": paths}).flaws == (
        "path 0, point 1: [0, 5] is off the board (x is 0 to 3, y is 0 to 3)",
        "path 1, point 1: the segment from [1, 0] to [2, 1] is diagonal",
        "paths 0 and 2 share 1 cell: [0, 3]",
        "colour #ff0000 has 2 paths, not a multiple of 3 (paths 0 and 1)",
        "path 2: 'bleu' is not a colour; use a CSS name or #rrggbb",
        "colour bleu has 1 path, not a multiple of 3 (path 2)",
        "path 3: no colour, though other paths have one",
    )


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ({"levelTime": "1:30"}, "levelTime must be a number of seconds, not '1:30'"),
        ({"row": None}, "row is missing"),
        ({"col": 2.5}, "col must be an integer above 0, not 2.5"),
        ({"trayCapacity": "big"}, "trayCapacity must be an integer above 0, not 'big'"),
        ({"lives": 0}, "lives must be an integer from 1 to 99, not 0"),
        ({"lives": True}, "lives must be an integer from 1 to 99, not True"),
        ({"turnable": 1}, "turnable must be true or false, with no quotes, not 1"),
        ({"tray": "no"}, "tray must be true or false, with no quotes, not 'no'"),
        (
            {"tray": 5},
            "tray must be true or false, with no quotes, not 5; its size is trayCapacity",
        ),
        ({"arrows": [[]]}, "there is nothing to play: arrows lists no path"),
    ],
)
def test_judge_reports_value_that_parser_would_default(keys, error):
    assert studio.judge(create_lanes_level("R R R") | keys).flaws == (error,)


@pytest.mark.parametrize(
    "level",
    [
        create_lanes_level("RRR RRR"),
        create_lanes_level("-- -"),
        create_lanes_level("RRR", levelTime=-1),
        create_lanes_level("RB -", tray=False, lives="3"),
    ],
)
def test_judge_accepts_optional_level_features(level):
    result = studio.judge(level)
    assert result.solvable and not result.flaws


def test_level_errors_and_cycles_include_paths_and_cells():
    arrows = [[[0, 0], [1, 0]], [[4, 0], [3, 0]], [[0, 1], [2, 1]], [[2, 2], [2, 1], [5, 1]]]
    level = {"row": 3, "col": 5, "arrows": arrows}
    errors = find_level_errors(level, parse_level_json(level)) + find_dependency_cycles(
        create_initial_state(level)
    )
    assert [(error.paths, error.cells) for error in errors] == [
        ((3,), ((5, 1),)),
        ((2, 3), ((2, 1),)),
        ((0, 1), ((3, 0), (1, 0))),
    ]


@pytest.mark.parametrize(
    ("seconds", "segments", "solvable"),
    [(0.2, 0, False), (1.49, 0, False), (1.5, 0, True), (0.5, 2, True), (0.4, 2, False)],
)
def test_judge_requires_quarter_second_per_tap(seconds, segments, solvable):
    result = studio.judge(
        create_lanes_level("RRR BBB", levelTime=seconds), {"segmentsMode": segments}
    )
    assert result.solvable is solvable
    assert solvable or f"levelTime is {seconds}" in result.reason


@pytest.mark.parametrize(
    ("level", "expected_message"),
    [
        (create_lanes_level("--", trayCapacity=4), "trayCapacity has no effect"),
        (create_lanes_level("--", tray=True), "no path has a colour"),
        (create_lanes_level("RRR", maxMoves=3), "maxMoves has no effect"),
        (create_lanes_level("RRR", par=1), "which is 3"),
        (create_lanes_level("RRR", matchCount=4), "always match in threes"),
        ({"row": 1, "col": 2, "arrows": [[[0, 0], [1, 0, "red"]]]}, "path 0: a colour counts only"),
    ],
)
def test_find_ignored_settings_reports_ineffective_key(level, expected_message):
    (message,) = find_ignored_settings(level)
    assert expected_message in message


def test_find_ignored_settings_allows_harmless_keys():
    assert not list(
        find_ignored_settings(
            create_lanes_level("RRR", tray=False, trayCapacity=4, matchCount=3, par=3, author="me")
        )
    )


def test_canonicalize_level_normalizes_values_and_points():
    arrows = [[["0", 0.0, " RED"], [1, 0, 5], [2, 0], [2, 0], [2, 1]], None, [[0, 1, 1]]]
    level = {"row": "2", "col": 3.0, "arrows": arrows, "lives": "3", "tray": False, "id": 7}
    assert canonicalize_level(level | {"levelTime": 0}) == {
        "row": 2,
        "col": 3,
        "tray": False,
        "lives": 3,
        "arrows": [[[0, 0, "#ff0000"], [2, 0], [2, 1]], [], [[0, 1, "#2b8cff"]]],
    }


def test_canonicalize_level_preserves_state_and_solution():
    rng = Random(0)
    for _ in range(100):
        level = create_random_arrows_level(rng, [0, 1, 2] * 3) | {"trayCapacity": rng.randint(3, 7)}
        level["arrows"][0] += level["arrows"][0][-2:-1]  # the path reverses onto itself
        original, canonicalized = (
            create_initial_state(level),
            create_initial_state(canonicalize_level(level)),
        )
        assert original._replace(level=None) == canonicalized._replace(level=None)
        assert studio.judge(level).moves == studio.judge(canonicalize_level(level)).moves


@pytest.mark.parametrize(
    ("paths", "expected_message"),
    [
        ([[[index // 256, index % 256]] for index in range(2001)], "2,001 paths"),
        ([[[0, y], [255, y]] for y in range(65)], "16,640 cells"),
    ],
)
def test_build_rejects_valid_level_over_page_limits(paths, expected_message, variant_file, capsys):
    level = {"row": 256, "col": 256, "arrows": paths}
    variant_path = variant_file(levels=[level])
    assert main(["validate", str(variant_path)]) == 0
    assert (
        main(
            [
                "build",
                str(variant_path),
                "--network",
                "html",
                "--out",
                str(variant_path.parent / "out"),
            ]
        )
        == 2
    )
    assert expected_message in capsys.readouterr().err
    assert studio.STUDIO.get_size_error(level | {"arrows": paths[1:]}) is None
