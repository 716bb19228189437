"""One `Option` record gives the parser, schema, flag and form field of the generate operation."""

import argparse
import json
from pathlib import Path

import pytest
from PIL import Image

from gameplay.cli.generate import _add_flag
from gameplay.common.reporting import Notice, Progress
from gameplay.core.errors import InputError
from gameplay.core.game import Option
from gameplay.core.registry import GAME_IDS
from gameplay.design.generation import (
    DIFFICULTY,
    GenerationRequest,
    generate_levels,
    get_generator_options,
)
from gameplay.design.options import create_schema, parse_value, parse_values
from gameplay.editor.forms.controls import describe_option
from gameplay.editor.forms.generator_form import describe_generator_fields, generate_level

BOOLEAN = Option("trail", True, "Draw a trail.")
INTEGER = Option("max-moves", 3, "At most 100% of par.", 1, 9)
SEED = Option("seed", 0, "", -(2**63), 2**63)
CHOICE = Option("rule", None, "", choices=("oneBall", "pour"))
SIZE = Option("size", None, "", 3, 40, value_type="size")
SHAPE = Option("shape", None, "", choices=("heart",), value_type="shape")


def create_request(game_id, raw_values, level_count=1):
    values = parse_values(get_generator_options(game_id), raw_values)
    return GenerationRequest(game_id, values, 7, level_count)


@pytest.mark.parametrize(
    ("option", "raw_value", "expected"),
    [
        (BOOLEAN, " False", False),
        (BOOLEAN, 1, True),
        (INTEGER, "1", 1),
        (INTEGER, 9.0, 9),
        (SEED, str(2**63 - 1), 2**63 - 1),
        (DIFFICULTY, "Hard", 0.8),
        (DIFFICULTY, "0", 0),
        (DIFFICULTY, "0.25", 0.25),
        (DIFFICULTY, "0.1..0.8", (0.1, 0.8)),
        (DIFFICULTY, "Hard .. 0", (0.8, 0)),
        (CHOICE, " ONEBALL ", "oneBall"),
        (SIZE, 8, (8, None)),
        (SIZE, "8 × 12", (8, 12)),
        (SHAPE, "Heart", "heart"),
        (SHAPE, "logo.png", Path("logo.png")),
    ],
)
def test_parse_value_accepts_valid_value(option, raw_value, expected):
    value = parse_value(option, raw_value)
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("option", "raw_value"),
    [
        (BOOLEAN, "yes"),
        *((INTEGER, raw_value) for raw_value in (0, 10, 2.5, True, "", "nan", "9" * 5000, [3])),
        *(
            (DIFFICULTY, raw_value)
            for raw_value in (-0.1, 1.1, "inf", "harder", "0..2", "0.1..", "0...8", "0..1..1")
        ),
        (CHOICE, "pou"),
        *((SIZE, raw_value) for raw_value in ("2", "8x41", "8x", "x8", "8x8x8")),
        (SHAPE, "hart"),
    ],
    ids=lambda value: value.key if isinstance(value, Option) else repr(value)[:10],
)
def test_parse_value_rejects_invalid_value_with_fields(option, raw_value):
    with pytest.raises(InputError, match=f"^--{option.key} must be ") as raised:
        parse_value(option, raw_value)
    assert (raised.value.code, raised.value.key_path) == ("invalid_value", (option.key,))


@pytest.mark.parametrize(
    ("option", "expected_schema", "expected_control"),
    [
        (BOOLEAN, {"type": "boolean"}, "switch"),
        (INTEGER, {"type": "integer", "minimum": 1, "maximum": 9}, "number"),
        (DIFFICULTY, {"type": "number", "minimum": 0, "maximum": 1}, "choice"),
        (CHOICE, {"type": "string", "enum": ["oneBall", "pour"]}, "choice"),
        (SIZE, {"type": "string"}, "text"),
    ],
)
def test_option_derives_schema_and_control(option, expected_schema, expected_control):
    assert create_schema(option) == expected_schema
    assert describe_option(option)["kind"] == expected_control


def test_option_derives_flag_and_help():
    options, parser = (BOOLEAN, INTEGER), argparse.ArgumentParser()
    for option in options:
        _add_flag(parser, option)
    assert parse_values(options, vars(parser.parse_args([]))) == {"trail": True, "max-moves": 3}
    arguments = parser.parse_args(["--no-trail", "--max-moves", "9"])
    assert parse_values(options, vars(arguments)) == {"trail": False, "max-moves": 9}
    assert "at most 100% of par (default: 3)" in parser.format_help()


@pytest.mark.parametrize("game_id", GAME_IDS)
def test_generator_form_has_a_field_for_each_flag(playable, capsys, game_id):
    with pytest.raises(SystemExit):
        playable(f"generate {game_id} --help")
    lines = capsys.readouterr().out.splitlines()
    flag_keys = {line.split()[0].strip("-,") for line in lines if line.startswith("  --")}
    field_keys = {field["keyPath"][0] for field in describe_generator_fields(game_id)}
    assert flag_keys == field_keys | {"count", "seed", "exclude", "out", "force"}


def test_generate_gives_same_level_in_command_and_editor(playable):
    command = "generate ball_sort --colors 3 --slack 0 --pour --difficulty easy --seed 7"
    (expected,) = json.loads(playable(command)[1])
    for key in ("name", "solution", "difficulty"):
        del expected[key]
    form_values = {"colors": "3", "slack": 0, "pour": True, "difficulty": "easy", "max-moves": ""}
    assert generate_level("ball_sort", form_values, "7") == expected


def test_generate_levels_reports_progress_and_missed_difficulty(capsys):
    events = []
    request = create_request("arrow_pick_match", {"colors": 1, "difficulty": "hard"}, 2)
    assert [level["name"] for level in generate_levels(request, events.append)] == [1, 2]
    *progress_events, notice = events
    assert progress_events[0] == Progress("Making levels", 0, 2)
    assert progress_events[-1] == Progress("Making levels", 2, 2)
    assert isinstance(notice, Notice) and notice.message.values["missed_count"] == 2
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("level_count", [1, 2])
def test_generate_levels_keeps_error_fields_from_worker(level_count):
    request = create_request("ball_sort", {"max-moves": 9, "slack": 1}, level_count)
    with pytest.raises(InputError, match=r"^give --max-moves or --slack, not both$") as raised:
        list(generate_levels(request))
    assert (raised.value.code, raised.value.key_path) == ("conflicting_options", ("max-moves",))


@pytest.mark.parametrize(
    ("form_values", "expected_message"),
    [
        ({"no-tray": True, "trap": True}, "Trap needs a tray"),
        ({"no-tray": True, "tray": 5}, "Tray size is for a board with a tray, and No tray or"),
        ({"time": 1}, "raise Seconds"),
        ({"lives": "--tray"}, "Lives must be an integer from 1 to 99, not '--tray'"),
        ({"difficulty": "harder"}, "Difficulty must be a number from 0 to 1, or one of easy"),
        ({"shape": "logo.png"}, "Shape must be one of anchor"),
        ({"colours": 3}, "no option 'colours'"),
    ],
)
def test_editor_generator_names_options_by_label(
    tmp_path, monkeypatch, form_values, expected_message
):
    monkeypatch.chdir(tmp_path)
    Image.radial_gradient("L").save("logo.png")
    with pytest.raises(InputError) as raised:
        generate_level("arrow_pick_match", form_values, "1")
    assert expected_message in str(raised.value)
