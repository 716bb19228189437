"""Tests for the Arrow skins: animations, the lives indicator, the tray and zoom."""

import random

import pytest

from gameplay.arrow_pick import parse_level_json
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS, PathShape
from gameplay.arrow_pick.skins.tiles import Z_TILES
from gameplay.arrow_pick.studio.generator.level_generator import generate_level
from gameplay.core.colors import PALETTE
from gameplay.graphics.sprites import Z_CLIPPED
from gameplay.ui.theme import ALERT_COLOR
from tests.support.boards import BLOCKED_LEVEL, create_lanes_level

pytestmark = pytest.mark.parametrize("skin", ["cars", "lines", "buses"])

# 400 short paths that face right, so that only the last of each row is free.
LARGE_LEVEL = {
    "row": 40,
    "col": 30,
    "lives": 3,
    "arrows": [[[x, y], [x + 2, y]] for y in range(40) for x in range(0, 30, 3)],
}
BOARD_CENTER = (195, 440)


def get_skin(game):
    return game.app.navigator.current.board.skin


def get_visible_shapes(game):
    sprites = [sprite for sprite in game.host.sprites.values() if sprite[4] and sprite[7]]
    return [shape for sprite in sprites for shape in game.host.images[sprite[0]][0]]


def has_tray_warning(game):
    return any(
        shape[0] == "box" and shape[6:] == (ALERT_COLOR, 4) for shape in get_visible_shapes(game)
    )


def wait_for_animations(game):
    game.step()
    game.wait_until_idle()


@pytest.fixture
def zoomed_game(offscreen, skin):
    game = offscreen(levels=[LARGE_LEVEL], skin=skin, autoHint=False)
    wait_for_animations(game)
    assert game.app.handle("wheel", *BOARD_CENTER, 4)
    wait_for_animations(game)
    return game


def test_path_shape_passes_through_path_cells(skin):
    rng = random.Random(skin)
    for _ in range(200):
        corners = [[20, 20]]
        for _ in range(rng.randrange(6)):  # up or right, with repeated and collinear points
            step, axis = rng.randrange(3), rng.randrange(2)
            corners.append([corners[-1][0] + step * axis, corners[-1][1] + step * (1 - axis)])
        (path,) = parse_level_json({"row": 40, "col": 40, "arrows": [corners]}).paths
        shape = PathShape(path, 30)
        points = [shape.get_point(distance) for distance in range(0, shape.length + 1, CELL_UNITS)]
        assert [(y * 40 + x) / CELL_UNITS for x, y in points] == list(path.indices)


def test_blocked_path_turns_red_removes_heart_and_returns(offscreen, skin):
    game = offscreen(
        levels=[BLOCKED_LEVEL | {"lives": 3, "tray": False}], skin=skin, autoHint=False
    )

    def count_red_shapes(kind):
        return sum(shape[0] == kind and ALERT_COLOR in shape for shape in get_visible_shapes(game))

    def get_board_sprites():
        return [sprite for sprite in game.host.describe_frame() if int(sprite[0]) == Z_CLIPPED]

    before = get_board_sprites()
    assert (count_red_shapes("path"), count_red_shapes("box")) == (3, 0)
    game.tap("path:0")
    game.wait_until(lambda _: count_red_shapes("box"), 1)
    wait_for_animations(game)
    assert (count_red_shapes("path"), count_red_shapes("box"), get_board_sprites()) == (
        2,
        0,
        before,
    )


@pytest.mark.parametrize("size", [(844, 390), (1280, 720)])
def test_turnable_board_renders_as_rotated_copy_in_landscape(offscreen, skin, size):
    tall = generate_level({"size": (8, 13), "colors": 5, "lives": 9}, None, "tall")
    arrows = [[[12 - y, x, *rest] for x, y, *rest in path] for path in tall["arrows"]]
    levels = (tall | {"turnable": True}, tall | {"row": 8, "col": 13, "arrows": arrows}, tall)
    rotated, copy, upright = (offscreen(size, levels=[level], skin=skin) for level in levels)
    assert get_skin(rotated).camera.cell_size > 1.1 * get_skin(upright).camera.cell_size
    for name in ("path:14", "path:0", "path:1", "undo", "hint"):  # the first is blocked
        for game in (rotated, copy):
            game.tap(name)
        for _ in range(20):
            rotated.step()
            copy.step()
            assert rotated.host.describe_frame() == copy.host.describe_frame()
    assert (rotated.snapshot()["state"]["lives"], rotated.snapshot()["state"]["removedCount"]) == (
        8,
        1,
    )


def test_lives_indicator_shows_number_for_many_lives(offscreen, skin):
    game = offscreen(levels=[BLOCKED_LEVEL | {"lives": 40}], skin=skin)
    game.tap("path:0")
    wait_for_animations(game)
    assert "39" in game.host.get_text_lines()


@pytest.mark.parametrize(("colors", "capacity"), [(6, 12), (3, 12), (3, 7), (9, 16), (3, 6)])
def test_tray_shows_all_slots_and_warns_only_if_it_can_fill(offscreen, skin, colors, capacity):
    level = create_lanes_level(*PALETTE[:colors] * 3, trayCapacity=capacity)
    game = offscreen(levels=[level], skin=skin, autoHint=False)
    assert len(set(get_skin(game)._layout.slot_centers)) == capacity
    for count in range(1, min(capacity - 1, 2 * colors) + 1):
        game.tap(f"path:{count - 1}")
        wait_for_animations(game)
        assert has_tray_warning(game) == (count == capacity - 1 and capacity <= 2 * colors)


def test_trail_option_disables_trail(offscreen, skin):
    def count_trail_sprites(has_trail):
        game = offscreen(levels=[BLOCKED_LEVEL], skin=skin, shouldDrawEliminationTrail=has_trail)
        game.tap("path:1")
        game.step()
        return sum(Z_CLIPPED < sprite[0] < Z_TILES for sprite in game.host.describe_frame())

    assert count_trail_sprites(True) > count_trail_sprites(False) == 0


def test_tap_repaints_only_nearby_tiles(offscreen, skin):
    game = offscreen(levels=[LARGE_LEVEL], skin=skin, autoHint=False)
    game.tap("path:9")
    wait_for_animations(game)
    existing_images = set(game.host.images)
    game.tap("path:209")
    game.step()
    new_images = [image for key, image in game.host.images.items() if key not in existing_images]
    assert 0 < sum(width * height * unit**2 for _, width, height, unit in new_images) < 200 * 200


def test_wheel_is_not_consumed_at_zoom_limits(offscreen, skin, zoomed_game):
    assert not offscreen(levels=[BLOCKED_LEVEL], skin=skin).app.handle("wheel", *BOARD_CENTER, 2)
    results = [
        zoomed_game.app.handle("wheel", *BOARD_CENTER, factor) for factor in (9, 2, 0.01, 0.5)
    ]
    assert results == [True, False, True, False]


def test_zoom_keeps_anchor_point_and_rerenders_tiles_unscaled(offscreen, skin):
    game = offscreen(levels=[LARGE_LEVEL], skin=skin, autoHint=False)
    position = game.snapshot()["targets"]["path:123"]
    game.app.handle("wheel", *position, 3)
    wait_for_animations(game)
    assert game.snapshot()["targets"]["path:123"] == pytest.approx(position, abs=2)
    tiles = [sprite for sprite in game.host.describe_frame() if sprite[0] == Z_TILES]
    assert {sprite[4:6] for sprite in tiles} == {(1, 1)} and len(tiles) < 50


def test_drag_pans_without_picking_and_resize_keeps_view(zoomed_game):
    x, y = zoomed_game.snapshot()["targets"]["path:204"]
    for kind, shift in (("down", 0), ("move", 30), ("move", 60), ("up", 60)):
        zoomed_game.app.handle(kind, x + shift, y)
    zoomed_game.resize((844, 390))
    zoomed_game.resize((390, 844))
    snapshot = zoomed_game.snapshot()
    assert (
        snapshot["targets"]["path:204"] == [x + 60, y] and snapshot["state"]["actionResult"] is None
    )


def test_tap_outside_viewport_is_ignored(zoomed_game):
    left, top, right, _ = zoomed_game.host.clip_edges
    for x in range(round(left), round(right), 9):
        zoomed_game.tap_at(x, top - 3)
    assert zoomed_game.snapshot()["state"]["actionResult"] is None


def test_hint_pans_into_view_on_every_request(zoomed_game):
    for _ in range(2):
        zoomed_game.app.navigator.current.zoom(0, 0, 1, 900, 0)
        zoomed_game.tap("hint")
        (name,) = zoomed_game.wait_until(lambda snapshot: snapshot["hint"])["hint"]
    zoomed_game.tap(name)
    assert zoomed_game.snapshot()["state"]["removedCount"] == 1


def test_keyboard_picks_path_outside_viewport(zoomed_game):
    for key in ["arrowright"] * 10 + ["enter"]:
        zoomed_game.app.handle("key", key)
    assert "path:399" not in zoomed_game.snapshot()["targets"]


def test_zoom_changes_no_pixel_outside_viewport(window, skin):
    game = window(levels=[LARGE_LEVEL], skin=skin, autoHint=False)
    game.tap("path:9")  # dismisses the initial hint pointer
    game.wait_until_static()
    view, before = get_skin(game).camera.viewport.inflate(1), game.read_pixels()
    game.app.handle("wheel", *BOARD_CENTER, 4)
    game.wait_until_static()
    after, size = game.read_pixels(), len(before) // (390 * 844)
    changed = {
        offset // size for offset in range(0, len(before), 7) if before[offset] != after[offset]
    }
    assert len(changed) > 5000 and all(
        view.contains_point(offset % 390, offset // 390) for offset in changed
    )


def test_browser_pinch_zooms_without_picking(build, tab, skin):
    game = tab(ratio=2).open(build(levels=[LARGE_LEVEL], skin=skin, autoHint=False))
    game.tap("path:9")  # dismisses the initial hint pointer
    before = game.wait_until(lambda snapshot: snapshot["takesTaps"] and not snapshot["busy"])[
        "targets"
    ]
    cdp_session = game.context.new_cdp_session(game.page)
    view = {"x": 0, "y": 0, "width": 390, "height": 135}
    header_screenshot = game.page.screenshot(clip=view)

    def dispatch_touch(kind, *points):
        touch_points = [{"x": x, "y": y, "id": name} for name, (x, y) in enumerate(points)]
        cdp_session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touch_points})

    (x, y), (other_x, _) = before["path:204"], before["path:205"]
    dispatch_touch("touchStart", (x, y))
    dispatch_touch("touchStart", (x, y), (other_x, y))
    for spread in range(6, 61, 6):
        dispatch_touch("touchMove", (x - spread, y), (other_x + spread, y))
    dispatch_touch("touchEnd")
    snapshot = game.wait_until_idle()
    assert snapshot["targets"]["path:205"][0] - snapshot["targets"]["path:204"][0] > 2 * (
        other_x - x
    )
    assert (snapshot["state"]["removedCount"], snapshot["state"]["lives"]) == (1, 3)
    assert game.page.screenshot(clip=view) == header_screenshot
    game.tap("path:204")
    assert game.snapshot()["state"]["lives"] == 2
