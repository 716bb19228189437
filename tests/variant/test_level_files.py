"""Level files: each format is parsed, and a key that would be ignored is rejected."""

import json
import subprocess
import sys

import pytest
from PIL import Image

from gameplay.cli.main import main
from gameplay.variant.levels import file_formats
from gameplay.variant.problems import VariantError
from gameplay.variant.reader import parse_variants
from tests.support.boards import RED, TRAY_LEVEL, TUBES, TUBES_WIN, create_lanes_level

FIRST_LEVEL, SECOND_LEVEL = TUBES | {"name": 1}, TRAY_LEVEL | {"name": 2}
TUTORIAL_LEVEL = TUBES | {"tutorial": [{"move": TUBES_WIN[0], "text": {"en": "Go", "de": "Los"}}]}


def parse_levels(raw):
    return [entry.level for entry in parse_variants(raw)[0].custom_entries]


@pytest.fixture(params=["validate", "solve", "build"])
def get_error_line(request, tmp_path, capsys):
    """A function that runs a command on an invalid file and returns its only error line."""

    def run(raw):
        file = tmp_path / "file.json"
        file.write_text(json.dumps(raw))
        output_flags = ["--out", str(tmp_path / "out")] if request.param == "build" else []
        assert main([request.param, str(file), *output_flags]) == 2
        (line,) = capsys.readouterr().err.splitlines()
        assert "file.json" in line and not (tmp_path / "out").exists()
        return line

    return run


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        ({"game": "ball_sort", "colorCount": 4, "themeId": "ocean"}, "would ignore 'themeId'"),
        ({"colorCount": 4, "store_url": "https://example.com/a"}, "would ignore 'store_url'"),
        ({"colorCount": 4, "theme": "ocean", "game": "ball_sort"}, "would ignore 'theme'"),
        ({"colorCount": 4, "game": "arrow_pick_match"}, "would ignore 'game'"),
        ({"colorCount": 4, "levels": [TUBES]}, "would ignore 'levels'"),
        (TRAY_LEVEL | {"segmentsMode": 1}, "would ignore 'segmentsMode'"),
        ({"levels": [TUBES | {"endCard": {"afterMoves": 1}}]}, "would ignore 'endCard'"),
        ({"colorCount": 3, "containers": [[0], [1]]}, "did you mean 'tubes'?"),
        ([{"containers": [[0], [1]]}], "did you mean 'tubes'?"),
        ({"colorCount": 2, "cups": [[0, 1], [1, 0], []]}, "'cups' would be ignored, and a board"),
        ({"colorCount": 2, "x": [{"balls": ["red"]}, {"balls": []}]}, "did you mean 'tubes'?"),
        ({"colorCount": 2, "grid": ["abab", "baba", ""]}, "did you mean 'tubes'?"),
        ({"colorCount": 2, "board": "RGRG,GRGR,"}, "'board' would be ignored, and a board"),
        ({"colorCount": 2, "start": "0 1 0 1 | 1 0 1 0"}, "did you mean 'tubes'?"),
        ({"colorCount": 2, "balls": [0, 1, 0, 1, 1, 0, 1, 0]}, "did you mean 'tubes'?"),
        ({"colorCount": 2, "rows": ["red blue"] * 4}, "did you mean 'tubes'?"),
        ({"colorCount": 2, "board": {"a": [0, 1] * 2, "b": [1, 0] * 2}}, "did you mean 'tubes'?"),
        (TUBES | {"lockedTubes": [2]}, "set lock or hidden on each tube"),
        (TRAY_LEVEL | {"obstacles": [[1, 1]]}, "only a path can block another"),
        (TRAY_LEVEL | {"walls": [{"x": 1, "y": 1}]}, "only a path can block another"),
        ({"colorCount": 2, "data": {"tubes": TUBES["tubes"]}}, "'data.tubes' would be ignored"),
        ({"colorCount": 2, "rules": {"moveLimit": 2}}, "put 'maxMoves' in the level itself"),
        (TRAY_LEVEL | {"config": {"levelTime": 9}}, "'config.levelTime' would be ignored"),
        (TUBES | {"numTubes": 9}, "numTubes is 9, but the board has 4 tubes"),
        ({"colorCount": 3, "tubeCount": 9}, "tubeCount is 9, but the board has 5 tubes"),
        (TUBES | {"lives": 3}, "Ball Sort has no lives"),
        (TUBES | {"maxTurns": 2}, "did you mean 'maxMoves'?"),
        (TUBES | {"maxMove": 2}, "did you mean 'maxMoves'?"),
        (TUBES | {"maxMvoes": 2}, "did you mean 'maxMoves'?"),
        (TUBES | {"MAX-MOVES": 2}, "did you mean 'maxMoves'?"),
        (TUBES | {"move_limit": 2}, "did you mean 'maxMoves'?"),
        (TUBES | {"capacity": 9}, "did you mean 'tubeCapacity'?"),
        (TUBES | {"moves": 12}, "'moves' would be ignored; did you mean 'maxMoves'?"),
        (TUBES | {"Moves": "12"}, "did you mean 'maxMoves'?"),
        (TUBES | {"height": 9}, "'height' would be ignored; did you mean 'tubeCapacity'?"),
        ({"colorCount": 3, "height": 5}, "did you mean 'tubeCapacity'?"),
        (TRAY_LEVEL | {"leveltime": 9}, "did you mean 'levelTime'?"),
        (TRAY_LEVEL | {"background": "beach.png"}, "background must be an object"),
        (TRAY_LEVEL | {"background": {"imagekey": "beach"}}, "did you mean 'imageKey'?"),
        (
            {"version": 1, "levelTime": 2, "levels": [{"arrows": TRAY_LEVEL["arrows"]}]},
            "would be ignored here",
        ),
        ({"themeId": "ocean", "maxMoves": 2, "levels": [TUBES]}, "it belongs in a level"),
        ({"levels": [TUBES], "countdown": 30}, "unknown key 'countdown'"),
        ({"levels": [TUBES], "levelTime": 30}, "it belongs in a level"),
        ({"levels": [TUBES], "background": "a.png"}, "did you mean 'assets.background'?"),
        ({"levels": [TUBES], "version": 1, "background": {}}, "'background' would be ignored"),
        ({"colorCount": 4, "logo": "a.png", "afterMoves": 3}, "ignore 'logo', 'afterMoves'"),
        ({"levels": [TUBES], "zebra": 1}, "unknown key 'zebra'"),
        ({"version": 1, "levels": [TUBES, {"tubs": []}]}, "contains no level"),
        ({"1": TUBES, "2": {"board": []}}, "contains no level"),
        ({"level1": TUBES, "level2": {"board": []}}, "contains no level"),
        ({"1": TUBES, "2": TUBES["tubes"]}, "contains no level"),
        ({"1": TUBES, "2": "RGRG,GRGR,"}, "contains no level"),
        ([[TUBES], [{"board": []}]], "contains no level"),
        ({"easy": TUBES, "hard": {"tubs": TUBES["tubes"]}}, "did you mean 'tubes'?"),
        (
            {"easy": [TRAY_LEVEL], "hard": [{"paths": TRAY_LEVEL["arrows"]}]},
            "did you mean 'arrows'?",
        ),
        (TUBES | TRAY_LEVEL, "has the keys of two games ('tubes', 'arrows')"),
        (TRAY_LEVEL | {"colorCount": 1}, "has the keys of two games"),
        ({"colorCount": 4, "count": 5}, "'count' would be ignored"),
        ({"colorCount": 4, "fileName": "PP_{network}"}, "would ignore 'fileName'"),
        (
            TRAY_LEVEL | {"background": {"opacity": 50}},
            "opacity must be a number from 0 to 1, not 50",
        ),
        (TUBES | {"background": {"opacity": "half"}}, "opacity must be a number from 0 to 1"),
        ([TUBES, "more.json"], "is a path"),
        ({"levels": ["levels\new.json"]}, "has \\n, which JSON takes"),
        ({"game": "both", "assets": {"logo": "art\title.png"}}, "write a backslash twice"),
        ({"game": "both", "texts": "words\texts.csv"}, "write a backslash twice"),
    ],
)
def test_command_rejects_ignored_key(get_error_line, raw, cause):
    assert cause in get_error_line(raw)


@pytest.mark.parametrize(
    "metadata",
    [
        {"moves": 0},
        {"moves": 30, "maxMoves": 30},
        {"height": TUBES["tubeCapacity"]},
        {"height": 1920},
        {"height": "tall"},
    ],
)
def test_level_accepts_moves_and_height_without_effect(metadata):
    assert parse_levels(TUBES | metadata) == [TUBES | metadata]


def test_level_accepts_metadata_keys():
    metadata = {"id": 3, "author": "Studio", "level": 3, "speed": 2, "minMoves": 4, "maxMove": None}
    metadata |= {"filename": "3.json", "icon": "star", "style": "easy"}
    metadata |= {"game": "ball_sort", "theme": None, "capacity": TUBES["tubeCapacity"]}
    metadata |= {"tubeCount": 4, "meta": {"seed": 9, "colorCount": 2}, "moves": TUBES_WIN}
    assert parse_levels(TUBES | metadata) == [TUBES | metadata]
    dealt_level = {"colorCount": 3, "tags": ["easy", "warm"], "solution": [[0, 3], [1, 4]]}
    dealt_level |= {"made": "2020-12-01", "author": "Coco", "stars": [9, 9, 12, 12], "walls": []}
    assert parse_levels(dealt_level) == [dealt_level]


@pytest.mark.parametrize(
    "pack",
    [
        {"version": 1, "levels": [FIRST_LEVEL, SECOND_LEVEL]},
        {
            "formatVersion": "2.0",
            "createdAt": "2026-01-01",
            "seed": 7,
            "levels": [FIRST_LEVEL, SECOND_LEVEL],
        },
        {"meta": {"by": "Studio"}, "levels": {"a": FIRST_LEVEL, "b": SECOND_LEVEL}},
        {"1": FIRST_LEVEL, "2": SECOND_LEVEL},
        {"10": SECOND_LEVEL, "9": FIRST_LEVEL},
        {"version": 1, "10": SECOND_LEVEL, "9": FIRST_LEVEL, "11": None},
        {"stats": {"lines": 3, "paths": ["art"]}, "easy": FIRST_LEVEL, "hard": SECOND_LEVEL},
        {"easy": [FIRST_LEVEL], "hard": [SECOND_LEVEL], "revision": 3},
        {"data": {"levels": [{"id": 1, "board": FIRST_LEVEL}, {"id": 2, "board": SECOND_LEVEL}]}},
    ],
)
def test_pack_loads_directly_and_from_variant(pack, tmp_path):
    (tmp_path / "pack.json").write_text(json.dumps(pack))
    assert (
        parse_levels(pack)
        == parse_levels({"levels": str(tmp_path / "pack.json")})
        == [FIRST_LEVEL, SECOND_LEVEL]
    )


def test_pack_metadata_is_not_checked_per_level(monkeypatch):
    checked_keys = []
    monkeypatch.setattr(
        file_formats, "is_effective_override", lambda _, word, __: checked_keys.append(word)
    )
    pack = {
        "level1": FIRST_LEVEL,
        "about1": "short",
        "level2": SECOND_LEVEL,
        "about2": "long",
        "seed": 7,
    }
    assert file_formats.extract_levels(pack) == [FIRST_LEVEL, SECOND_LEVEL] and set(
        checked_keys
    ) == {"seed"}


def test_pack_numeric_key_becomes_level_name():
    (variant,) = parse_variants({"levels": {"1": TUBES, "2": TRAY_LEVEL}, "levelMode": 2})
    assert variant.games == ("arrow_pick_match",)


def test_validate_continues_after_rejected_level(variant_file, capsys):
    file = variant_file(levels=[TUBES | {"maxMove": 1}, TUBES])
    assert main(["validate", str(file), "--json"]) == 2
    lines = capsys.readouterr().out.splitlines()
    assert [json.loads(line)["valid"] for line in lines] == [False, True]


def test_image_key_is_case_insensitive_and_must_exist(staged, tmp_path):
    Image.new("RGB", (8, 8), "teal").save(tmp_path / "beach.png")

    def stage(key):
        level = TRAY_LEVEL | {"background": {"imageKey": key}}
        return staged(levels=[level], assets={"images": {"beach": "beach.png"}})

    assert any(name.startswith("pictures/") for name in stage("Beach"))
    with pytest.raises(VariantError, match="'beech' is not in assets.images; did you mean 'beach'"):
        stage("beech")


def test_image_key_without_images_warns(variant_file, capsys):
    assert main(["validate", str(variant_file(**TRAY_LEVEL, background={"imageKey": "bg_1"}))]) == 0
    assert "'bg_1' is not shown" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        ({"levels": [TUBES], "segmentsMode": 2}, "segmentsMode has no effect"),
        ({"levels": [TUBES], "assets": {"entitySprite": "a.png"}}, "entitySprite has no effect"),
        ({"levels": [TRAY_LEVEL], "assets": {"cap": "a.png"}}, "cap has no effect"),
        ({"levels": [TUBES], "tutorialLock": True}, "no level has a tutorial"),
        ({"levels": [TUTORIAL_LEVEL], "texts": {"en": {}}}, "tutorial's de text is not shown"),
        ({"levels": [TUTORIAL_LEVEL], "texts": {"de-AT": {}}}, None),
        ({"levels": [TUTORIAL_LEVEL]}, None),
        ({"levels": [TUBES], "segmentsMode": 0, "assets": {"pieces": ["a.png"]}}, None),
        ({"levels": [TUBES, TRAY_LEVEL], "segmentsMode": 2, "assets": {"cap": "a.png"}}, None),
        ({"levels": [TUBES | {"tutorial": TUBES_WIN[:1]}], "tutorialLock": True}, None),
    ],
)
def test_validate_warns_of_unused_key(variant_file, tmp_path, capsys, keys, warning):
    Image.new("RGB", (9, 9), "red").save(tmp_path / "a.png")
    assert main(["validate", str(variant_file(**keys))]) == 0
    output = capsys.readouterr().err
    assert warning in output if warning else not output


def test_validate_accepts_key_used_by_one_creative(variant_file, capsys):
    games = {"sort": {"levels": [TUBES]}, "jam": {"levels": [TRAY_LEVEL]}}
    assert main(["validate", str(variant_file(segmentsMode=2, matrix={"kind": games}))]) == 0
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "cause"),
    [({"jp": "行く"}, "use 'ja'"), ("x" * 201, "at most 200"), ({"en": "Go", "de": None}, None)],
)
def test_validate_and_build_agree_on_tutorial_text(variant_file, tmp_path, capsys, text, cause):
    file = str(variant_file(**TUBES, tutorial=[{"move": TUBES_WIN[0], "text": text}]))
    for argv in (["validate"], ["build", "--network", "meta", "--out", str(tmp_path)]):
        assert main([*argv, file]) == (2 if cause else 0)
        output = capsys.readouterr().err
        assert cause in output if cause else not output


def test_validate_rejects_unplayable_intro(variant_file, tmp_path, capsys):
    (tmp_path / "next.json").write_text(json.dumps({"game": "ball_sort", "intro": "fail"}))
    file = variant_file(levels=[create_lanes_level(RED, RED, RED)], intro="fail")
    assert main(["validate", str(file), str(tmp_path / "next.json")]) == 1
    output = capsys.readouterr()
    assert "next.json: 314 built-in levels: valid" in output.out
    assert output.err.count("needs a first board that can be lost") == 1


def test_level_file_loads_without_pydantic(variant_file):
    code = "import sys; from gameplay.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    argv = [sys.executable, "-c", code, "validate", str(variant_file(**TUBES))]
    output = subprocess.run(argv, capture_output=True, text=True, check=True).stdout.split()
    assert "valid" in output and "pydantic" not in output
