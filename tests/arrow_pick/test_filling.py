from random import Random

import pytest

from gameplay.arrow_pick.studio import judge
from gameplay.arrow_pick.studio.generator.filling import fill_level
from gameplay.arrow_pick.studio.generator.level_generator import generate_level
from gameplay.core.errors import InputError
from tests.arrow_pick.level_assertions import get_cell_colors
from tests.rules.boards import create_lanes_level


def assert_valid_fill(partial_level, filled):
    result = judge(filled)
    assert result.solvable and not result.flaws, filled
    assert filled["arrows"][: len(partial_level["arrows"])] == partial_level["arrows"]


@pytest.mark.parametrize("options", [{"size": (10, 13)}, {"no-tray": True, "size": (14, 20)}])
@pytest.mark.parametrize("seed", range(15))
def test_fill_level_completes_partial_board(options, seed):
    rng, full_level = Random(seed), generate_level(options, None, str(seed))
    partial_level = full_level | {
        "arrows": rng.sample(full_level["arrows"], rng.randint(0, 8)),
        "author": "A",
    }
    filled = fill_level(partial_level, str(seed))
    assert_valid_fill(partial_level, filled)
    assert len(get_cell_colors(filled)) > 0.93 * full_level["row"] * full_level["col"]
    assert filled["author"] == "A" and "solution" not in filled
    assert any(get_cell_colors(filled).values()) is ("no-tray" not in options)


def test_fill_level_is_deterministic_per_seed():
    empty = {"row": 8, "col": 6, "arrows": []}
    assert fill_level(empty, "1") == fill_level(empty, "1") != fill_level(empty, "2")


def test_fill_level_centers_shape():
    partial_level = {"row": 40, "col": 26, "arrows": []}
    filled = fill_level(partial_level, shape="smiley", is_painted=True)
    assert_valid_fill(partial_level, filled)
    rows = {cell // 26 for cell in get_cell_colors(filled)}
    assert (min(rows), max(rows), set(get_cell_colors(filled).values())) == (7, 32, {"#ffd21f"})


def test_fill_level_leaves_cell_empty_if_covering_it_creates_cycle():
    # The head faces the cell that the path encloses.
    enclosing_path = [[3, 0], [0, 0], [0, 2], [3, 2], [3, 1], [2, 1]]
    partial_level = {"row": 3, "col": 4, "arrows": [enclosing_path]}
    assert fill_level(partial_level) == partial_level


@pytest.mark.parametrize(
    ("level", "expected_message"),
    [
        ({"row": 3, "col": 4, "arrows": [[[0, 0], [1, 0]], [[3, 0], [2, 0]]]}, "block each other"),
        ({"row": 3, "col": 4, "arrows": [[[0, 0], [1, 1]]]}, "diagonal"),
        ({"row": 99, "col": 4, "arrows": []}, "at most 40"),
        (create_lanes_level("RB"), "clear some cells"),
    ],
)
def test_fill_level_rejects_unfillable_board_with_cause(level, expected_message):
    with pytest.raises(InputError, match=expected_message):
        fill_level(level)
