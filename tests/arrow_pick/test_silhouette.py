"""Tests for the silhouette that is drawn under a board's paths."""

import pygame
import pytest

from gameplay.arrow_pick import parse_level_json
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS
from gameplay.arrow_pick.skins.silhouette import Silhouette
from gameplay.arrow_pick.studio.generator.level_generator import generate_level


def create_level(spans):
    """Create a level with one path per row, from `spans` of (first column, last column)."""
    arrows = [[[first, y], [last, y]] for y, (first, last) in enumerate(spans)]
    return {"row": len(spans), "col": 21, "arrows": arrows}


TRIANGLE = create_level([(10 - row, 10 + row) for row in range(1, 11)])


@pytest.mark.parametrize(
    "level",
    [
        create_level([(0, 20)] * 10),
        create_level([(y % 2 * 9, y % 2 * 9 + 2) for y in range(30)]),
        create_level([(3, 9)]),
    ],
    ids=["full", "scattered", "small"],
)
def test_silhouette_is_empty_for_board_without_shape(level):
    assert Silhouette(parse_level_json(level)).draw_rows(range(30), "#000000", 0, 0) == []


@pytest.mark.parametrize("column_count", range(12, 18))
def test_silhouette_detects_small_cat_shape(column_count):
    cat = generate_level(
        {"shape": "cat", "no-tray": True, "size": (column_count, None)}, None, "cat"
    )
    assert Silhouette(parse_level_json(cat)).draw_rows(range(30), "#000000", 0, 0)


def test_silhouette_fills_gaps_uniformly_and_persists_after_exit(window):
    game = window(levels=[TRIANGLE], themeId="paper", autoHint=False)
    camera = game.app.navigator.current.board.skin.camera

    def get_color(column, row):
        x, y = camera.to_screen(column * CELL_UNITS, row * CELL_UNITS)
        return tuple(pygame.display.get_surface().get_at((round(x), round(y))))

    game.tap("path:0")  # dismisses the hint pointer
    game.wait_until_static()
    interior_colors = {get_color(10.5, row + 0.5) for row in range(1, 8)}
    assert len(interior_colors) == 1 and get_color(1.5, 4.5) not in interior_colors
    game.tap("path:4")
    game.wait_until_static()
    assert get_color(10.5, 5) in interior_colors
