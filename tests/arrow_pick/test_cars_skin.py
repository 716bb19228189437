"""The `cars` skin's spacing, lead car and asphalt, and distinct colours in every Arrow skin."""

import colorsys
import math
from itertools import combinations, product

import pygame
import pytest

from gameplay.arrow_pick import parse_level_json
from gameplay.arrow_pick.level import get_matchable_colors
from gameplay.arrow_pick.skins.palette import get_color_substitutes
from gameplay.common.files import write_tree
from gameplay.core.colors import PALETTE
from gameplay.core.registry import list_skins
from gameplay.graphics.sprites import Z_CLIPPED
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.surface_host import SurfaceHost
from gameplay.hosts.pygame_host.rasterizer import Rasterizer, transform_surface
from gameplay.variant.theme import THEMES
from gameplay.variant.theme.palette import get_color_distance
from tests.support.boards import create_lanes_level

SKIN_NAMES = [skin.name for skin in list_skins("arrow_pick_match")]
# A U-turn, a staircase, and a bend directly behind the head.
WINDING_LEVEL = {
    "row": 4,
    "col": 4,
    "tray": False,
    "arrows": [[[0, 0, 0], [0, 3], [1, 3], [1, 2], [2, 2], [2, 1], [1, 1], [1, 0], [3, 0], [3, 1]]],
}


def get_skin(game):
    return game.app.navigator.get_screen().board.skin


def is_green(color):
    hue, _, saturation = colorsys.rgb_to_hls(*(value / 255 for value in bytes.fromhex(color[1:])))
    return 65 < hue * 360 < 178 and saturation > 0.3


def list_static_cars(game):
    """Return (image, x, y, degrees) of each car that the skin draws for path 0."""
    skin = get_skin(game)
    shapes = skin.style.draw_static_paths([skin.get_shape(0)], 0, 0, math.inf)
    return [shape[1:] for shape in shapes if shape[0] == "stamp"]


def test_cars_do_not_touch_at_bends_and_lead_car_is_largest(offscreen, tmp_path):
    game, rasterizer = offscreen(levels=[WINDING_LEVEL], skin="cars"), Rasterizer(tmp_path, {})
    masks = []
    for image, x, y, degrees in list_static_cars(game):
        surface = rasterizer.rasterize(*game.host.images[image][:3], 1)
        surface = transform_surface(surface, 1, 1, degrees)
        masks.append((pygame.mask.from_surface(surface, 230), surface.get_rect(center=(x, y))))
    rasterizer.close()
    assert len(masks) == 13
    for (mask, rect), (other_mask, other_rect) in combinations(masks, 2):
        for dx, dy in product((-2, 2), repeat=2):  # a gap of at least 2% of a cell
            offset = other_rect.x - rect.x + dx, other_rect.y - rect.y + dy
            assert not mask.overlap(other_mask, offset), (rect.center, other_rect.center)
    *follower_areas, lead_area = (mask.count() for mask, _ in masks)
    assert lead_area > 1.4 * max(follower_areas)


def test_moving_cars_follow_the_poses_of_the_cars_ahead(offscreen):
    game = offscreen(levels=[WINDING_LEVEL], skin="cars")
    skin, cars = get_skin(game), list_static_cars(game)
    images = {image for image, *_ in cars}
    (sprite,) = skin._detach_path(0)
    sprite.set_offset(300)
    poses = [
        (x, y, round(math.degrees(angle)) % 360)
        for image, z, x, y, _, _, angle, _ in game.host.sprites.values()
        if image in images and z > Z_CLIPPED
    ]
    _, head_x, head_y, _ = cars[-1]
    expected = [car[1:] for car in cars[3:]] + [(head_x, head_y - 100 * n, 0) for n in (1, 2, 3)]
    assert poses == [
        pytest.approx((*skin.camera.to_screen(x, y), degrees % 360)) for x, y, degrees in expected
    ]


@pytest.mark.parametrize("theme", ["midnight", "sunset", "candy"])
def test_board_is_grey_asphalt_in_every_theme(staged, tmp_path, theme):
    write_tree(tmp_path / "staged", staged(levels=[WINDING_LEVEL], skin="cars", themeId=theme))
    host = SurfaceHost(tmp_path / "staged")
    game = OffscreenPlayer(host, (390, 844))
    x, y = get_skin(game).camera.to_screen(260, 30)  # in an empty cell
    color = pygame.transform.average_color(host.render_frame(), (x - 8, y - 8, 16, 16))[:3]
    assert max(color) - min(color) < 40 and 90 < sum(color) / 3 < 160
    assert get_color_distance("#" + bytes(color).hex(), THEMES[theme]["lot"]) > 150


@pytest.mark.parametrize("skin", SKIN_NAMES)
@pytest.mark.parametrize("color_count", [11, 12])
def test_board_shows_one_green(offscreen, skin, color_count):
    colors = PALETTE[:color_count]
    game = offscreen(levels=[create_lanes_level(*sorted(colors * 3))], skin=skin)
    paints = repr(game.host.images)
    assert [color for color in PALETTE if color in paints and is_green(color)] == [PALETTE[3]]
    assert len(set(map(get_skin(game).style.get_path_color, colors))) == color_count


@pytest.mark.parametrize("color_count", range(1, len(PALETTE) + 1))
def test_color_substitutes_never_merge_two_colors(color_count):
    colors = list(PALETTE[:color_count])
    substitutes = get_color_substitutes(colors)
    assert len({substitutes.get(color, color) for color in colors}) == color_count
    assert all(is_green(color) and not is_green(substitutes[color]) for color in substitutes)


def test_color_substitutes_keep_deliberate_colors():
    green, teal, lime = PALETTE[3], PALETTE[10], PALETTE[11]
    painted_level = parse_level_json(create_lanes_level(*PALETTE[:12], tray=False))
    assert get_color_substitutes([green, teal, lime]) == {}
    assert get_color_substitutes([*PALETTE[:12], "#b81760"]) == {}
    assert get_color_substitutes(get_matchable_colors(painted_level)) == {}
    assert list(get_color_substitutes(list(PALETTE[:12]), {teal: "#123456"})) == [lime]
