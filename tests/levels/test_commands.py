import json
from pathlib import Path

import pytest
from PIL import Image

from gameplay.arrow_pick.studio.playout import create_playout as arrow_player
from gameplay.ball_sort.studio.playout import create_playout as ball_player
from gameplay.ball_sort.studio.validation import solving
from gameplay.cli import level_processing
from gameplay.common import parallel
from gameplay.design.difficulty import compute_difficulty
from tests.arrow_pick.level_assertions import get_cell_colors
from tests.levels.level_assertions import assert_valid_generated_level
from tests.rules.boards import create_lanes_level, create_tubes_level, is_solution
from tests.support.boards import TRAY_LEVEL, TUBES

VALID_LEVEL = create_lanes_level("RB BR RB")
UNSOLVABLE_LEVEL = create_tubes_level("RB BR", 2)


def write_json(name, value, encoding="utf-8"):
    Path(name).write_text(json.dumps(value, indent=1), encoding, newline="\r\n")


def parse_json_lines(output):
    return [json.loads(line) for line in output.splitlines()]


def test_validate_reports_each_level(playable):
    write_json("a.json", [VALID_LEVEL, UNSOLVABLE_LEVEL])
    status, output, _ = playable("validate a.json --json")
    valid_line, unsolvable_line = parse_json_lines(output)
    assert status == 1 and valid_line == {"file": "a.json", "level": 0, "valid": True, "errors": []}
    assert (unsolvable_line["level"], unsolvable_line["valid"]) == (
        1,
        False,
    ) and "cannot be won" in unsolvable_line["errors"][0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_solve_reads_common_encodings_and_file_names(playable, encoding):
    write_json("nível [1] 关.json", VALID_LEVEL, encoding)
    write_json("my ad.json", {"levels": ["nível [1] 关.json"]}, encoding)
    status, output, _ = playable("solve --json", "nível [1] 关.json", "my ad.json")
    assert status == 0 and [
        is_solution(VALID_LEVEL, line["moves"]) for line in parse_json_lines(output)
    ] == [True, True]


@pytest.mark.parametrize("command", ["validate", "solve"])
def test_command_continues_after_unreadable_file_or_level(playable, command):
    write_json("a.json", [{"arrows": 7}, VALID_LEVEL])
    status, output, errors = playable(f"{command} missing.json a.json")
    assert status == 2 and output.startswith("a.json: level 1: ")
    missing, unreadable = errors.splitlines()
    assert "missing.json" in missing and "a.json: level 0: arrows must be a list" in unreadable


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "empty"),
        (json.dumps(VALID_LEVEL)[:40], "ends too soon"),
        ("[" * 100_000, "nested"),
        ('{"row": NaN, "col": 3, "arrows": []}', "NaN"),
        ('{"row": 100000, "col": 10000, "arrows": []}', "limit of 256"),
        ('{"row": 9, "col": 9, "arrows": [[[0, 0], [0, 1000000000]]]}', "limit of 10000"),
    ],
    ids=["empty", "truncated", "deep", "nan", "billion cells", "far point"],
)
def test_validate_reports_malformed_file_in_one_line(playable, text, expected):
    Path("a.json").write_text(text)
    status, output, errors = playable("validate a.json")
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert "a.json" in errors and expected in errors


def test_solve_returns_shortest_solution_or_fails(playable):
    level = create_tubes_level("RB BR -", 2)
    write_json("a.json", [level, UNSOLVABLE_LEVEL])
    status, output, _ = playable("solve a.json --json")
    solvable_line, unsolvable_line = parse_json_lines(output)
    assert len(solvable_line["moves"]) == 3 and is_solution(level, solvable_line["moves"])
    assert (status, unsolvable_line["solvable"], unsolvable_line["moves"]) == (1, False, [])


def test_solve_reports_whether_solution_is_optimal(playable, monkeypatch):
    monkeypatch.setattr(solving, "BUDGET", 3000)
    large = {"colorCount": 14, "tubeCapacity": 5, "emptyTubeCount": 3, "seed": 1}
    write_json("a.json", [VALID_LEVEL, create_tubes_level("RB BR -", 2), large])
    status, output, _ = playable("solve a.json --json")
    assert status == 0 and [line["optimal"] for line in parse_json_lines(output)] == [
        True,
        True,
        False,
    ]
    assert playable("solve a.json")[1].count("not proved shortest") == 1


def test_solve_reports_level_errors(playable):
    write_json("a.json", {"tubeCapacity": 2, "tubes": [["red"], ["red."]]})
    assert "colour 'red.' has 1 ball, not 2" in " ".join(
        json.loads(playable("solve a.json --json")[1])["errors"]
    )


def test_solve_applies_variant_segments_mode(playable):
    write_json("ad.json", {"segmentsMode": 2, "levels": [VALID_LEVEL]})
    assert len(json.loads(playable("solve ad.json --json")[1])["moves"]) == 2


def test_solve_writes_diagram_per_level(playable):
    write_json(
        "a.json",
        [
            VALID_LEVEL,
            create_tubes_level("RB BR -", 2),
            UNSOLVABLE_LEVEL,
            {"arrows": [[[5, 5, "red"], [-9, 2]]]},
        ],
    )
    playable("solve a.json --picture out/a.png")
    for number in range(4):
        with Image.open(f"out/a-{number}.png") as image:
            assert (255, 0, 0) in [color for _, color in image.getcolors(1 << 24)]


@pytest.mark.parametrize(
    "options",
    [
        "ball_sort",
        "ball_sort --colours 9 --capacity 5 --spare 1",
        "ball_sort --colors 2 --capacity 2",
        "ball_sort --colors 8 --max-moves 6",
        "ball_sort --slack 2",
        "ball_sort --pour --hidden --slack 1",
        "ball_sort --pour --colors 8 --spare 1 --max-moves 12",
        "arrow_pick_match",
        "arrow_pick_match --size 3",
        "arrow_pick_match --colors 12 --tray 3 --time 60",
        "arrow_pick_match --shape ring --size 11",
    ],
)
def test_generate_is_valid_and_deterministic(playable, options):
    status, output, progress = playable(f"generate {options} --count 3 --seed 5")
    levels = json.loads(output)
    assert status == 0 and "Making levels: 3 of 3" in progress and levels[0] != levels[1]
    for level in levels:
        assert_valid_generated_level(level)
    assert playable(f"generate {options} --seed 5 --out one.json")[0] == 0
    assert json.loads(Path("one.json").read_text()) == levels[:1]


@pytest.mark.parametrize("target", [0.1, 0.7])
@pytest.mark.parametrize(
    ("game", "create_playout"), [("ball_sort", ball_player), ("arrow_pick_match", arrow_player)]
)
def test_generate_meets_target_difficulty(playable, game, create_playout, target):
    for level in json.loads(
        playable(f"generate {game} --colors 8 --count 3 --difficulty {target}")[1]
    ):
        assert level["difficulty"] == pytest.approx(target, abs=0.051)
        assert compute_difficulty(create_playout(level), 400) == pytest.approx(target, abs=0.15)


def test_generate_warns_of_missed_difficulty(playable):
    status, _, errors = playable("generate arrow_pick_match --colors 1 --difficulty hard")
    assert status == 0 and "missed difficulty 0.8" in errors


def test_generate_fills_arrow_board_densely(playable):
    for level in json.loads(playable("generate arrow_pick_match --size 13x15 --count 4")[1]):
        assert (level["col"], level["row"]) == (13, 15) and len(
            get_cell_colors(level)
        ) > 0.95 * 13 * 15


@pytest.mark.parametrize(
    ("mode", "background_color", "foreground_color"),
    [
        ("RGBA", (0, 0, 0, 0), "black"),
        ("RGB", "white", "gold"),
        ("L", 0, 255),
        ("I;16", 60000, 900),
    ],
)
def test_generate_fills_silhouette(playable, mode, background_color, foreground_color):
    image = Image.new(mode, (120, 120), background_color)
    for bar in ((10, 10, 49, 109), (10, 70, 109, 109)):
        image.paste(
            Image.new(mode, (bar[2] - bar[0] + 1, bar[3] - bar[1] + 1), foreground_color), bar[:2]
        )
    image.save("ell.png")
    (level,) = json.loads(playable("generate arrow_pick_match --shape ell.png --size 10")[1])
    assert get_cell_colors(level).keys() == {
        cell for cell in range(100) if cell % 10 < 4 or cell >= 60
    }


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("ball_sort --colors 99", "from 2 to 20"),
        ("ball_sort --count 0", "--count"),
        ("ball_sort --difficulty 50", "from 0 to 1"),
        ("ball_sort --max-moves 9 --slack 1", "not both"),
        ("arrow_pick_match --size 4x4 --colors 12", "do not fit"),
        ("arrow_pick_match --size 4x", "--size"),
        ("arrow_pick_match --shape hart", "heart"),
        ("arrow_pick_match --shape blank.png", "blank"),
        ("arrow_pick_match --shape cut.png", "not a valid PNG"),
    ],
)
def test_generate_reports_invalid_option_in_one_line(playable, options, expected):
    Image.new("RGB", (90, 90), "white").save("blank.png")
    Path("cut.png").write_bytes(Path("blank.png").read_bytes()[:60])
    status, output, errors = playable(f"generate {options}")
    assert (status, output, errors.count("\n")) == (2, "", 1) and expected in errors


@pytest.mark.parametrize(
    ("line", "expected"), [("biuld", "build"), ("generate balsort", "ball_sort")]
)
def test_cli_suggests_nearest_name_for_typo(playable, capsys, line, expected):
    with pytest.raises(SystemExit):
        playable(line)
    assert f"you meant '{expected}'" in capsys.readouterr().err


def test_validate_summarizes_built_in_levels_in_one_line(playable):
    write_json("all.json", {"game": "arrow_pick_match"})
    write_json("one.json", {"game": "ball_sort", "skin": "water", "levelMode": 3})
    write_json("own.json", {"levels": [VALID_LEVEL, VALID_LEVEL]})
    status, output, _ = playable("validate all.json one.json own.json")
    assert status == 0 and output.splitlines() == [
        "all.json: 314 built-in levels: valid",
        "one.json: 1 built-in level: valid",
        "own.json: level 0: valid",
        "own.json: level 1: valid (duplicate of level 0)",
    ]


def test_validate_identifies_invalid_built_in_level(playable, monkeypatch):
    monkeypatch.setattr(solving, "_is_provably_unwinnable", lambda _: True)
    write_json("a.json", {"game": "both", "levelMode": 3})
    status, output, _ = playable("validate a.json")
    error_line, summary_line = output.splitlines()
    assert status == 1 and error_line.startswith("a.json: level 0 (name 3): it cannot be won")
    assert summary_line == "a.json: 1 built-in level: valid"


@pytest.mark.parametrize("argv", [["validate"], ["validate", "--json"], ["solve"], ["rate"]])
def test_parallel_report_matches_serial_report(playable, monkeypatch, tmp_path, argv):
    unsolvable, unreadable = {"tubes": [[1, 2], [2, 1]], "tubeCapacity": 2}, {"tubes": 7}
    (tmp_path / "mixed.json").write_text(
        json.dumps([TUBES, unsolvable, unreadable, TRAY_LEVEL] * 3)
    )
    monkeypatch.setattr(parallel, "count_cpus", lambda: 3)
    reports = []
    for seconds in (3600, 0):
        monkeypatch.setattr(level_processing, "_MIN_PARALLEL_SECONDS", seconds)
        reports.append(playable(*argv, str(tmp_path / "mixed.json")))
    status, output, errors = reports[0]
    assert status == 2 and output.count("\n") >= 9 and errors.count("\n") == 3
    assert reports[1] == reports[0]
