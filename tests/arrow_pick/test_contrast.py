"""Paths have enough contrast on every theme, for any path colour."""

from itertools import combinations

import pytest

from gameplay.arrow_pick.skins.path_shape import CELL_UNITS
from gameplay.arrow_pick.studio.generator.level_generator import generate_level
from gameplay.common.files import write_tree
from gameplay.core.colors import PALETTE, get_contrast
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.surface_host import SurfaceHost
from gameplay.variant.theme import THEMES
from gameplay.variant.theme.palette import MIN_PIECE_DISTANCE, get_color_distance
from tests.support.boards import create_lanes_level

STYLES = [{"themeId": name} for name in THEMES] + [
    {"themeId": "desert", "hide": ["frame"]},
    {"themeId": "aurora", "hide": ["frame"]},
    {"canvasBgColor": "#777777"},
    {"canvasBgColor": "#2b8cff", "hide": ["frame"]},
]
COLORS = [*PALETTE, "#ffffff", "#000000", "#777777", "#f8f5ee", "#1d1c55"]


@pytest.fixture
def render(staged, tmp_path):
    """Return a function that renders a level and returns a `get_color(column, row)` sampler."""

    def render_level(level, **variant_keys):
        write_tree(tmp_path / "staged", staged(levels=[level], skin="lines", **variant_keys))
        host = SurfaceHost(tmp_path / "staged", 2)
        game = OffscreenPlayer(host, (390, 844))
        game.app.navigator.get_screen().board.skin.highlight_pieces([])
        camera, surface = game.app.navigator.get_screen().board.skin.camera, host.render_frame()

        def get_color(column, row):
            x, y = camera.to_screen(column * CELL_UNITS, row * CELL_UNITS)
            return "#" + bytes(surface.get_at((int(2 * x), int(2 * y)))[:3]).hex()

        return get_color

    return render_level


@pytest.mark.parametrize("column_count", [10, 20], ids=["plain", "silhouette"])
@pytest.mark.parametrize("style", STYLES, ids=str)
def test_line_contrast_is_at_least_3(render, style, column_count):
    arrows = [[[0, row, color], [9, row]] for row, color in enumerate(COLORS)]
    level = {"row": len(COLORS), "col": column_count, "tray": False, "arrows": arrows}
    get_color = render(level, **style)
    ratios = [
        get_contrast(get_color(2, row), get_color(2, row + 0.4)) for row in range(len(COLORS))
    ]
    assert min(ratios) >= 2.95  # the host rounds each channel when it blends


def test_painted_rocket_contrast_is_at_least_3_on_paper(offscreen):
    level = generate_level({"shape": "rocket", "paint": True}, None, "1")
    host = offscreen(levels=[level], themeId="paper").host
    shapes = [shape for image in host.images.values() for shape in image[0]]
    line_colors = {shape[2] for shape in shapes if shape[0] == "path" and 18 < shape[3] <= 32}
    assert len(line_colors) >= 3
    assert min(get_contrast(color, THEMES["paper"]["lot"]) for color in line_colors) >= 3


@pytest.mark.parametrize("theme", ["paper", "midnight"])
def test_matched_colors_stay_distinct_without_symbols(render, theme):
    get_color = render(
        create_lanes_level(*sorted(PALETTE[:12] * 3)), themeId=theme, hide=["symbols"]
    )
    head_colors = [get_color(1.05, row) for row in range(3, 36, 3)]
    assert (
        min(get_color_distance(*pair) for pair in combinations(head_colors, 2))
        > 2 * MIN_PIECE_DISTANCE
    )
