import json
from random import Random

import pytest
from PIL import Image, ImageDraw

from gameplay.arrow_pick import dispatch, find_free_paths
from gameplay.arrow_pick.studio.generator import shapes
from gameplay.arrow_pick.studio.generator.level_generator import generate_level
from gameplay.arrow_pick.studio.playout import create_playout, get_weighted_moves
from gameplay.arrow_pick.studio.validation.judging import create_initial_state
from gameplay.cli.main import main
from gameplay.core.errors import InputError
from gameplay.core.puzzle import finish
from gameplay.design import rating
from gameplay.design.difficulty import compute_difficulty
from tests.arrow_pick.level_assertions import assert_valid_generated_level, get_cell_colors
from tests.levels.brute_force import can_clear
from tests.rules.boards import create_lanes_level, create_random_arrows_level


@pytest.fixture
def generate(tmp_path, monkeypatch, capsys):
    """Return a function that runs `generate` in an empty directory, returning levels or stderr."""
    monkeypatch.chdir(tmp_path)

    def run(options):
        status = main(["generate", "arrow_pick_match", *options.split()])
        output, errors = capsys.readouterr()
        assert (status, bool(output)) in ((0, True), (2, False))
        return json.loads(output) if output else errors

    return run


def tap_path(state, path):
    return dispatch(state, {"type": "clickPath", "pathIndex": path})


@pytest.mark.parametrize("size", ["3", "3x40", "9x14", "40"])
def test_generate_no_tray_fills_board_with_uncolored_paths(generate, size):
    (level,) = generate(f"--no-tray --size {size} --lives 3 --time 200")
    assert_valid_generated_level(level)
    cells = level["row"] * level["col"]
    assert set(get_cell_colors(level).values()) == {""} and len(get_cell_colors(level)) == cells
    assert (level["lives"], level["levelTime"]) == (3, 200) and len(level["arrows"]) >= cells // 8


def test_generate_no_tray_applies_color_count(generate):
    (level,) = generate("--no-tray --colors 5")
    assert_valid_generated_level(level)
    assert len(set(get_cell_colors(level).values())) == 5


@pytest.mark.parametrize("name", shapes.SHAPE_NAMES)
def test_generate_painted_shape_uses_shape_colors(name):
    level = generate_level({"shape": name, "paint": True}, None, "1")
    assert_valid_generated_level(level)
    expected, cell_colors = (
        shapes.create_shape_mask(name, None, False, True).cell_colors,
        get_cell_colors(level),
    )
    assert cell_colors.items() <= expected.items() and len(cell_colors) > 0.99 * len(expected)
    assert level["col"] <= 30 and len(expected) > 250


@pytest.mark.parametrize("name", [*shapes.SMALL_SHAPES, "rocket"])
def test_generate_shape_with_tray_covers_every_cell(name):
    level = generate_level({"shape": name}, None, "1")
    assert_valid_generated_level(level)
    assert (
        get_cell_colors(level).keys()
        == shapes.create_shape_mask(name, None, True, False).cell_colors.keys()
    )


@pytest.mark.parametrize(
    ("file_name", "background"), [("a.png", (0, 0, 0, 0)), ("a.png", "white"), ("a.jpg", "white")]
)
def test_generate_painted_image_keeps_light_and_dark_colors(generate, file_name, background):
    image = Image.new("RGB" if background == "white" else "RGBA", (400, 400), background)
    for left, color in ((50, "#ffe000"), (150, "#102060"), (250, "#ff0000")):
        ImageDraw.Draw(image).rectangle((left, 100, left + 99, 299), color)
    image.save(file_name)
    (level,) = generate(f"--no-tray --shape {file_name} --paint --size 12")
    assert_valid_generated_level(level)
    cell_colors = get_cell_colors(level)
    assert (level["col"], level["row"], len(cell_colors), len(set(cell_colors.values()))) == (
        12,
        8,
        96,
        3,
    )
    for cell, color in cell_colors.items():
        expected = bytes.fromhex(("ffe000", "102060", "ff0000")[cell % 12 // 4])
        tolerance = 6 if file_name == "a.jpg" else 0
        assert list(bytes.fromhex(color[1:])) == pytest.approx(list(expected), abs=tolerance)


def test_generate_painted_image_without_background_covers_board(generate):
    image = Image.new("RGB", (90, 60), "blue")
    image.paste("red", (45, 0, 90, 60))
    image.save("flag.png")
    (level,) = generate("--shape flag.png --paint --size 6")
    assert get_cell_colors(level) == {
        cell: ("#0000ff", "#ff0000")[cell % 6 // 3] for cell in range(24)
    }


@pytest.mark.parametrize("target", [0.1, 0.8])
def test_generate_lines_difficulty_is_stable_over_more_playouts(generate, target):
    for level in generate(f"--no-tray --lives 3 --difficulty {target} --count 2"):
        assert level["difficulty"] == pytest.approx(target, abs=0.051)
        assert compute_difficulty(create_playout(level), 400) == pytest.approx(target, abs=0.15)


def test_playout_mistakes_increase_with_blocker_gap():
    def measure_difficulty(gap, **keys):
        ends = ((0, 1), (gap + 2, gap + 3))
        paths = [[[tail, y], [head, y]] for y in range(30) for tail, head in ends]
        return compute_difficulty(create_playout({"row": 30, "col": 12, "arrows": paths, **keys}))

    assert measure_difficulty(0, lives=1) == measure_difficulty(6) == 0
    assert (
        0
        < measure_difficulty(1, lives=1)
        < measure_difficulty(6, lives=1)
        > measure_difficulty(6, lives=3)
    )


def test_playout_follows_match_capacity_and_segments_rules():
    assert compute_difficulty(create_playout(create_lanes_level("RRR RRR RRR"))) == 0
    assert compute_difficulty(create_playout(create_lanes_level("RBG", trayCapacity=3))) == 1
    assert (
        compute_difficulty(
            create_playout(create_lanes_level("RBG", trayCapacity=3), {"segmentsMode": 3})
        )
        == 0
    )


def find_losing_moves(level):
    return finish(rating.traps(level)).moves


@pytest.mark.parametrize("options", [{}, {"colors": 3, "tray": 4}, {"shape": "heart", "tray": 5}])
def test_generate_trap_makes_highest_weight_move_lose(options):
    level = generate_level(options | {"trap": True}, None, "1")
    assert_valid_generated_level(level)
    state = create_initial_state(level)
    max_weight = max(weight for _, weight in get_weighted_moves(state))
    bait = [path for path, weight in get_weighted_moves(state) if weight == max_weight]
    assert 0 < len(bait) < len(find_free_paths(state)) and set(bait) <= set(
        find_losing_moves(level)
    )
    assert not any(can_clear(tap_path(state, path)) for path in bait)


def test_rating_traps_matches_brute_force():
    rng, trap_count = Random(0), 0
    for _ in range(150):
        keys = {"trayCapacity": 4, "lives": rng.randint(1, 2), "tray": rng.random() < 0.8}
        level = create_random_arrows_level(rng, [0, 1, 2] * 3) | keys
        state = create_initial_state(level)
        if can_clear(state):
            assert find_losing_moves(level) == [
                path for path in range(9) if not can_clear(tap_path(state, path))
            ]
            trap_count += bool(set(find_losing_moves(level)) & set(find_free_paths(state)))
    assert trap_count


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [
        ("--paint", "add --shape"),
        ("--shape cat --paint --colors 3", "not both"),
        ("--no-tray --tray 5", "--tray is for"),
        ("--no-tray --difficulty hard", "add --lives"),
        ("--lives 0", "from 1 to 99"),
        ("--time 2", "raise --time"),
        ("--no-tray --shape key --size 3x3", "too thin"),
    ],
)
def test_generate_reports_unsatisfiable_options_in_one_line(generate, options, expected_message):
    message = generate(options)
    assert expected_message in message and message.count("\n") == 1


@pytest.mark.parametrize(
    ("options", "expected_message"),
    [({"no-tray": True}, "needs a tray"), ({"colors": 3}, "raise --colors")],
)
def test_generate_level_rejects_impossible_trap(options, expected_message):
    with pytest.raises(InputError, match=expected_message):
        generate_level(options | {"trap": True}, None, "1")
