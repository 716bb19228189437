"""Unread keys, the proof of a stated par, and the failure lines of `--json`."""

import json
from pathlib import Path

import pytest

from gameplay.ball_sort.studio.validation import judging, solving
from gameplay.core.errors import OperationError
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import AD, CAMPAIGN
from gameplay.variant.reader import parse_variants
from tests.support.boards import TRAY_LEVEL, TUBES

LARGE_DEAL = {"colorCount": 14, "tubeCapacity": 5, "emptyTubeCount": 3, "seed": 1}
COMMANDS = ["validate", "solve", "rate"]


def write_json(value):
    Path("a.json").write_text(json.dumps(value))


def parse_lines(stdout):
    return [json.loads(line) for line in stdout.splitlines()]


def stage_levels(raw_variant, kind=AD):
    staged = Stager(parse_variants(raw_variant)[0]).stage("canvas", kind, has_sound=False)
    return json.loads(staged.files["levels/ball_sort.json"])


def add_tube_keys(**keys):
    first_tube, *other_tubes = TUBES["tubes"]
    return TUBES | {"tubes": [{"balls": first_tube, **keys}, *other_tubes]}


def add_point_items(point_index, *items):
    arrows = json.loads(json.dumps(TRAY_LEVEL["arrows"]))
    arrows[0][point_index] += items
    return TRAY_LEVEL | {"arrows": arrows}


@pytest.mark.parametrize("command", ["validate", "build --network meta"])
def test_par_below_shortest_win_is_rejected_on_large_board(playable, command):
    write_json({"colorCount": 30, "emptyTubeCount": 4, "seed": 1, "par": 3})
    status, stdout, stderr = playable(f"{command} a.json")
    assert status == 1 and "par is 3, but no win is that short" in stdout + stderr


def test_par_beyond_quick_budget_is_proved_with_full_budget(monkeypatch):
    level = {"colorCount": 8, "seed": 2}
    par = len(judging.solve(level).moves)
    monkeypatch.setattr(judging, "_PAR_BUDGET", 8)
    assert not judging.optimize_solution(level, judging.judge(level)).optimal
    (shipped,) = stage_levels(level | {"par": par})
    assert shipped["par"] == len(shipped["solution"]) == par
    for incorrect_par in (par - 1, par + 1):
        assert judging.judge(level | {"par": incorrect_par}).flaws


def test_undecided_par_is_reported_and_not_shipped(playable, monkeypatch, caplog):
    monkeypatch.setattr(solving, "BUDGET", 3000)
    monkeypatch.setattr(judging, "_PAR_BUDGET", 3000)
    par = len(judging.solve(LARGE_DEAL).moves)
    write_json(level := LARGE_DEAL | {"par": par})
    expected = f"par {par} is not proved, so no build has it"
    assert playable("validate a.json")[:2] == (0, f"a.json: level 0: valid ({expected})\n")
    assert parse_lines(playable("solve a.json --json")[1])[0]["warnings"] == [expected]
    assert "par" not in stage_levels(level)[0]
    assert caplog.messages == [f"playable: level 0: {expected}"]


def test_ad_validates_only_shipped_levels():
    raw_variant = {"levels": [TUBES, {"tubes": [[1], []]}], "endCard": {"afterLevels": 1}}
    assert len(stage_levels(raw_variant)) == 1
    with pytest.raises(OperationError, match="level 1"):
        stage_levels(raw_variant, kind=CAMPAIGN)


@pytest.mark.parametrize("command", [*COMMANDS, "build"])
@pytest.mark.parametrize(
    ("level", "expected"),
    [
        (add_tube_keys(only_colour="red"), "tube 0: 'only_colour'"),
        (add_tube_keys(accepts=0), "tube 0: 'accepts'"),
        (add_tube_keys(curtain=True), "tube 0: 'curtain'"),
        (add_tube_keys(type="frozen"), "tube 0: 'type'"),
        (add_tube_keys(canPour=False), "tube 0: 'canPour'"),
        (TUBES | {"ice": [1]}, "'ice'"),
        (TUBES | {"locks": {"2": "red"}}, "'locks'"),
        (TRAY_LEVEL | {"tunnels": [{"x": 1, "y": 1}]}, "'tunnels'"),
        (TRAY_LEVEL | {"background": {"layers": [1]}}, "'background.layers'"),
        (add_point_items(0, "frozen"), "path 0: the extra items of a point"),
        (add_point_items(-1, {"ice": 2}), "path 0: the extra items of a point"),
        ([{"id": 1, "board": TRAY_LEVEL, "tunnels": [[1, 1]]}], "'tunnels'"),
    ],
)
def test_unread_rule_is_rejected(playable, command, level, expected):
    write_json(level)
    status, stdout, stderr = playable(f"{command} a.json")
    assert (status, stdout) == (2, "") and f"{expected} would be ignored" in stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_unread_scalar_is_reported_with_result(playable, command):
    write_json([TUBES | {"ice": 2, "tunnels": [], "stars": [3, 5], "author": "Studio"}, TUBES])
    status, stdout, _ = playable(f"{command} a.json")
    first_line, second_line = stdout.splitlines()
    assert status == 0 and first_line.endswith(" (unread keys 'ice', 'tunnels', 'stars')")
    assert "unread" not in second_line
    lines = parse_lines(playable(f"{command} a.json --json")[1])
    assert [line.get("unreadKeys") for line in lines] == [["ice", "tunnels", "stars"], None]


def test_build_names_unread_scalar_once(playable):
    write_json([TUBES | {"ice": 2}] * 3)
    status, _, stderr = playable("build a.json --network meta")
    assert status == 0 and stderr.count("unread") == 1
    assert "a.json: level 0 and 2 more: unread key 'ice'" in stderr


@pytest.mark.parametrize(
    "keys",
    [{"type": "normal"}, {"tubeType": "Default"}, {"x": 1, "y": 2}, {"pos": {"x": 1, "y": 2}}],
)
def test_ordinary_tube_type_and_notes_are_accepted(playable, keys):
    write_json(add_tube_keys(**keys))
    assert playable("validate a.json") == (0, "a.json: level 0: valid\n", "")


def test_unread_tube_key_error_suggests_meta(playable):
    write_json(add_tube_keys(sprite="jar"))
    assert 'move it under "meta"' in playable("validate a.json")[2]


def test_notes_are_neither_rejected_nor_named(playable):
    notes = {"tags": ["easy"], "meta": {"ice": [1]}, "_comment": "draft", "ID": 4, "ice": None}
    write_json(add_tube_keys(id=0, name="left", locked=False, curtain=None) | notes)
    assert playable("validate a.json") == (0, "a.json: level 0: valid\n", "")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("validate", {"valid": False}),
        ("solve", {"solvable": None, "moves": [], "optimal": None}),
        (
            "rate",
            {"skill": "average", "traps": []}
            | dict.fromkeys(("difficulty", "margin", "expectedAttempts", "par")),
        ),
    ],
)
def test_json_has_line_for_unreadable_level_and_file(playable, command, expected):
    write_json([{"arrows": 7}, TUBES])
    status, stdout, _ = playable(f"{command} a.json missing.json --json")
    level_line, valid_line, file_line = parse_lines(stdout)
    errors = ["arrows must be a list, not 7"]
    assert level_line == {"file": "a.json", "level": 0, **expected, "errors": errors}
    assert "missing.json" in file_line.pop("errors")[0]
    assert file_line == {"file": "missing.json", "level": None, **expected}
    assert (status, valid_line["level"]) == (2, 1)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"assets": {"logo": "logo.png"}}, "assets.logo: logo.png"),
        ({"texts": "words.csv"}, "words.csv"),
        ({"themeId": "oshen"}, "did you mean 'ocean'"),
    ],
)
def test_validate_json_reports_variant_error(playable, keys, expected):
    write_json({"levels": [TUBES]} | keys)
    status, stdout, _ = playable("validate a.json --json")
    last_line = parse_lines(stdout)[-1]
    assert (status, last_line["level"], last_line["valid"]) == (2, None, False)
    assert expected in last_line["errors"][0]
