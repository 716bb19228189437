"""Reading a variant: valid input, and the one-line errors for invalid input."""

import json
import shutil

import jsonschema
import pytest

from gameplay.assets import ASSETS
from gameplay.cli.main import main
from gameplay.variant.reader import read_variant
from gameplay.variant.schema import build_schema
from tests.support.boards import TRAY_LEVEL, TUBES

EXAMPLES = sorted((ASSETS / "variants").glob("*.json"))


def list_level_names(variant):
    return [entry.level.get("name") for entry in variant.entries]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"game": "both", "themeid": "black"}, "did you mean 'themeId'?"),
        (
            {"game": "both", "assets": {"music": "a"}},
            "'assets.music'; did you mean 'sounds.music'?",
        ),
        ({"game": "both", "texts": {"en": {"ctaa": "Go"}}}, "did you mean 'cta'?"),
        ({"game": "both", "texts": {"English": {}}}, "not a language tag"),
        ({"game": "both", "logo": "a.png"}, "did you mean 'assets.logo'?"),
        ({"game": "both", "texts": {"cn": {}}}, "use 'zh-Hans'"),
        ({"game": "ballsort"}, "did you mean 'ball_sort'?"),
        ({"name": "x"}, "needs game or levels"),
        ({"levels": []}, "levels is empty"),
        ({"levels": [{"row": 3}]}, "contains no level"),
        ({"levels": [[TRAY_LEVEL, {"arows": []}]]}, "contains no level"),
        ({"levels": ["missing.json"]}, "missing.json"),
        ({"levels": [{"arrows": [[["a", 0]]]}]}, "is not a point"),
        ({"levels": [TRAY_LEVEL], "game": "ball_sort"}, "is a level of arrow_pick_match"),
        ({"levels": [TRAY_LEVEL, TRAY_LEVEL], "levelMode": 5}, "no level has that name"),
        ({"levels": [TRAY_LEVEL | {"name": 5}] * 2, "levelMode": 5}, "several levels"),
        ({"game": "ball_sort", "levelMode": 1000}, "no level has that name"),
        ({"levels": [TUBES], "deal": {}}, "give one of them"),
        ({"game": "both", "canvasBgColor": "bleu"}, "canvasBgColor must be a colour"),
        ({"game": "both", "autoHint": "maybe"}, "true or false"),
        ({"game": "both", "segmentsMode": -1}, "an integer from 0"),
        ({"game": "both", "storeUrl": " JavaScript://a/%0aalert(1)"}, "storeUrl must be a link"),
        ({"game": "both", "storeUrl": {"ios": "data:text/html,x"}}, "storeUrl.ios must be a link"),
        ({"game": "both", "assets": {"logo": "variant.json"}}, "not a valid PNG"),
        ({"game": "both", "assets": {"bgMusic": "variant.json"}}, "not a WAV"),
        ({"game": "both", "assets": {"font": "variant.json"}}, "not a valid TTF"),
        (
            {"levels": [TRAY_LEVEL | {"background": {"dataUrl": "https://example.com/a.png"}}]},
            "dataUrl",
        ),
    ],
)
def test_invalid_variant_prints_one_line_and_exits_2(variant_file, capsys, keys, message):
    assert main(["play", str(variant_file(**keys))]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and ".json" in line


def test_unsolvable_level_exits_1_unless_allowed(variant_file, capsys, staged):
    unsolvable_level = {"tubeCapacity": 2, "tubes": [[0, 1], [1, 0]]}
    assert main(["play", str(variant_file(levels=[TUBES, unsolvable_level]))]) == 1
    assert "level 1" in (error := capsys.readouterr().err) and "allowUnwinnable" in error
    assert staged(levels=[unsolvable_level], allowUnwinnable=True)["levels/ball_sort.json"]


@pytest.mark.parametrize("color", [2845872, "0x2b6cb0", "#2B6CB0", "2b6cb0", 2845872.0])
def test_color_accepts_every_notation(staged, color):
    assert (
        json.loads(staged(levels=[TRAY_LEVEL], canvasBgColor=color)["themes.json"])["midnight"][
            "top"
        ]
        == "#2b6cb0"
    )


def test_null_key_equals_absent_key(staged):
    nulls = dict.fromkeys(build_schema()["properties"]) | {"levels": [TRAY_LEVEL, None]}
    assert staged(**nulls) == staged(levels=[TRAY_LEVEL])


def test_level_mode_selects_levels(variant_file):
    def select_level_names(**keys):
        return list_level_names(read_variant(variant_file(**keys)))

    assert select_level_names(game="arrow_pick_match") == list(range(1, 315))
    assert select_level_names(game="arrow_pick_match", levelMode="1003") == [1003]
    assert select_level_names(
        levels=[TRAY_LEVEL | {"name": "7"}, TRAY_LEVEL | {"name": 8}], levelMode=7
    ) == ["7"]
    assert select_level_names(levels=[TRAY_LEVEL | {"name": 8}], levelMode=3) == [8]


def test_read_variant_infers_games_and_resolves_relative_paths(tmp_path):
    (tmp_path / "my levels").mkdir()
    (tmp_path / "my levels/第1关.json").write_text(json.dumps([TRAY_LEVEL]), "utf-16")
    file = tmp_path / "v.json"
    file.write_text(json.dumps({"levels": ["my levels\\第1关.json", TUBES]}), "utf-8-sig")
    assert read_variant(file).games == ("ball_sort", "arrow_pick_match")


def test_deal_creates_count_distinct_boards(staged):
    lines = staged(deal={"colorCount": 3, "count": 4})["levels/ball_sort.json"]
    assert len({json.dumps(level | {"name": 0}) for level in json.loads(lines)}) == 4


def test_ad_includes_only_reachable_levels(staged):
    files = staged(levels=[TUBES, TUBES, TRAY_LEVEL], storeUrl="https://example.com/app")
    assert [name for name in files if name.startswith("levels/")] == ["levels/ball_sort.json"]


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.stem)
def test_example_matches_schema_and_is_won_by_hints(window, tmp_path, file):
    shutil.copytree(file.parent, tmp_path, dirs_exist_ok=True)
    keys = json.loads(file.read_bytes())
    jsonschema.validate(keys, build_schema())
    assert window(**keys | {"storeUrl": None}).play_by_hints()["state"]["win"]


def test_new_writes_valid_variant_and_never_overwrites(tmp_path, capsys):
    assert main(["new", str(tmp_path / "summer")]) == 0
    file, written_schema = (
        tmp_path / "summer.json",
        json.loads((tmp_path / "variant.schema.json").read_bytes()),
    )
    jsonschema.validate(json.loads(file.read_bytes()), written_schema)
    assert read_variant(file).games == ("ball_sort",)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"game": "both", "themeID": "black"}, written_schema)
    file.write_text("mine")
    assert main(["new", str(file)]) == 2
    assert file.read_text() == "mine"


def test_validate_reports_missing_asset_and_misspelled_level_key(variant_file, capsys):
    file = variant_file(levels=[TUBES | {"max_moves": 3}], assets={"logo": "nope.png"})
    assert main(["validate", str(file)]) == 2
    level_error, error = capsys.readouterr().err.splitlines()
    assert "did you mean 'maxMoves'?" in level_error and "assets.logo" in error


def test_generate_accepts_identical_batch_but_not_a_variant(variant_file, tmp_path):
    argv = ["generate", "ball_sort", "--colors", "2", "--out"]
    assert [main([*argv, str(tmp_path / "batch.json")]) for _ in range(2)] == [0, 0]
    file = variant_file(game="both")
    assert main([*argv, str(file)]) == 2
    assert json.loads(file.read_text()) == {"game": "both"}


def test_new_replaces_different_schema_only_with_force(tmp_path):
    file = tmp_path / "variant.schema.json"
    assert [main(["new", str(tmp_path / name)]) for name in "ab"] == [0, 0]
    file.write_text('{"title": "Mine"}')
    assert main(["new", str(tmp_path / "c")]) == 0
    assert (file.read_text(), (tmp_path / "c.json").exists()) == ('{"title": "Mine"}', True)
    assert main(["new", str(tmp_path / "a"), "--force"]) == 0
