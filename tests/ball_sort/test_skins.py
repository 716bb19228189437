"""The output of the Ball Sort skins, read from the recording host."""

import json
import math
import random

import pytest
from PIL import Image, ImageDraw

from gameplay.ball_sort.skins.tube_layout import TubeLayout
from gameplay.ball_sort.skins.water import art
from gameplay.ball_sort.skins.water.bottle import create_surface_function
from gameplay.core.colors import PALETTE
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import Z_BOARD
from tests.support.boards import SKINS

for_every_skin = pytest.mark.parametrize("skin", ["balls", "water", "nuts"])
TUBES = [[0, 1, 2, 2], [1, 0, 3, 2], [3, 3, 1, 0], [2, 0, 1, 3], [], []]
LEVEL = {"tubes": TUBES, "moveRule": "pour"}


@pytest.fixture
def open_level(offscreen):
    def open_game(skin, level=LEVEL, **keys):
        game = offscreen(levels=[level], skin=skin, autoHint=False, **keys)
        game.wait_until(lambda snapshot: snapshot["takesTaps"] and not snapshot["busy"])
        return game

    return open_game


def get_skin(game):
    return game.app.navigator.current.board.skin


def list_visible_shapes(game, kind):
    """Return the shapes of `kind`, once per visible sprite that contains them."""
    images = [game.host.images[sprite[0]][0] for sprite in game.host.sprites.values() if sprite[7]]
    return [shape for shapes in images for shape in shapes if shape[0] == kind]


def list_tube_sprites(game):
    return tuple(sprite for sprite in game.host.describe_frame() if 10 < sprite[0] < 12)


def assert_matches_redraw(game):
    game.wait_until_idle()
    played = game.host.describe_frame()
    game.resize(game.size)
    game.wait_until_idle()
    assert played == game.host.describe_frame()


def test_surface_function_matches_submerged_area():
    geometry, rng = art.create_geometry(400), random.Random(1)
    top = (geometry.fill_top - geometry.height / 2) / 2
    points = [
        (x + 0.5, y + 0.5)
        for x in range(-50, 50)
        for y in range(int(top), int(geometry.fill_bottom))
    ]
    for _ in range(12):
        angle, fill_fraction = rng.uniform(-1.85, 1.85), rng.random()
        surface_y, sin, cos = (
            create_surface_function(geometry, angle)(fill_fraction),
            math.sin(angle),
            math.cos(angle),
        )
        submerged_count = sum(x * sin + y * cos > surface_y for x, y in points)
        assert submerged_count / (
            100 * (geometry.fill_bottom - geometry.fill_top)
        ) == pytest.approx(fill_fraction, abs=0.01)


def test_pour_transfers_liquid_monotonically_and_stays_on_screen(open_level):
    game = open_level("water")
    source, target = get_skin(game).tubes[0], get_skin(game).tubes[4]
    game.tap("tube:0", "tube:4")
    frames = []
    while game.snapshot()["busy"]:
        game.step()
        frames.append((source.amount, target.amount, abs(source.angle), source.center[0]))
    source_amounts, target_amounts, tilts, positions = map(list, zip(*frames))
    assert source_amounts == sorted(source_amounts, reverse=True) and target_amounts == sorted(
        target_amounts
    )
    assert len(set(target_amounts)) > 6 and (source_amounts[-1], target_amounts[-1]) == (2, 2)
    assert all(tilt > 1 for amount, tilt in zip(source_amounts, tilts) if 2 < amount < 4)
    assert min(positions) > 0 and max(positions) < game.size[0]
    assert "pour" in [sound for _, sound in game.host.sounds]


def test_concurrent_pours_use_opposite_sides(open_level):
    game = open_level("water")
    first, second = get_skin(game).tubes[:2]
    game.tap("tube:0", "tube:4", "tube:1", "tube:4")
    assert game.snapshot()["state"]["moves"] == 2
    game.wait_until(lambda _: 2 < first.amount < 4 and 3 < second.amount < 4)
    assert first.angle * second.angle < -1
    assert_matches_redraw(game)


@for_every_skin
@pytest.mark.parametrize("seed", range(6))
def test_skin_converges_to_state_after_rapid_input(open_level, skin, seed):
    game, rng = open_level(skin, LEVEL | {"hidden": True}), random.Random(seed)
    for _ in range(120):
        game.tap(rng.choice(["undo", "addTube"] + [f"tube:{index}" for index in range(6)] * 2))
        if rng.random() < 0.3:
            game.step()
    game.tap_at(-9, -9)
    game.wait_until(lambda snapshot: not snapshot["busy"], 4)
    assert_matches_redraw(game)


@for_every_skin
def test_skin_draws_question_mark_per_covered_piece(open_level, skin):
    game = open_level(skin, LEVEL | {"hidden": True})
    for taps, covered in (((), 12), (("tube:0", "tube:4"), 10), (("undo",), 10)):
        game.tap(*taps)
        assert sum(game.wait_until_idle()["state"]["covered"]) == covered
        assert [shape[1] for shape in list_visible_shapes(game, "text")].count("?") == covered


@for_every_skin
def test_rejected_target_shakes_before_selection(open_level, skin):
    game, reference_game = open_level(skin), open_level(skin)
    tube = get_skin(game).tubes[2]
    height = (lambda: tube.dy) if skin == "water" else (lambda: getattr(tube, skin)[-1].y)
    rest_y = height()
    game.tap("tube:0", "tube:2")
    game.wait_until(lambda _: tube.shake_offset)
    while tube.is_shaking:
        assert height() == rest_y
        game.step()
    reference_game.tap("tube:2")
    game.wait_until_idle(), reference_game.wait_until_idle()
    assert height() < rest_y and list_tube_sprites(game) == list_tube_sprites(reference_game)


@for_every_skin
def test_added_tube_slides_in_and_reuses_sprites(open_level, skin):
    game = open_level(skin)
    tubes = get_skin(game).tubes
    slots, rows = [tube.glass.slot for tube in tubes], [tube.y > 420 for tube in tubes]
    game.tap("addTube")
    assert tubes[-1].x > game.size[0]
    game.wait_until_idle()
    assert set(slots) <= set(game.host.sprites) and tubes[-1].x < game.size[0]
    assert [tube.y > 420 for tube in tubes[:-1]] == rows
    assert_matches_redraw(game)


@for_every_skin
def test_hint_highlights_only_its_tubes(open_level, skin):
    game = open_level(skin)
    game.tap("hint")
    hint = game.wait_until(lambda snapshot: snapshot["hint"])["hint"]
    highlighted = [tube for tube in get_skin(game).tubes if tube.halo.slot in game.host.sprites]
    assert {f"tube:{tube.index}" for tube in highlighted} == set(hint)


@for_every_skin
def test_reduced_motion_move_has_no_intermediate_frames(open_level, skin):
    game, frames = open_level(skin), set()
    game.app.context.animator.reduced_motion = True
    game.tap("tube:0", "tube:4")
    for _ in range(6):
        frames.add(list_tube_sprites(game))
        game.step()
    assert len(frames) == 1
    assert_matches_redraw(game)


@pytest.mark.parametrize("size", [(374, 640), (304, 330), (590, 374)])
@pytest.mark.parametrize("heights", [(436, 436), (360, 550)], ids=["balls", "water"])
def test_tube_layout_fits_and_fills_area(size, heights):
    area = Rect(0, 0, *size)
    for count in range(3, 101):
        layout = TubeLayout(area, count, count % 2 == 0, 126, *heights, 1, 999)
        positions = layout.rects
        assert [layout.hit_test(rect.x, rect.y) for rect in positions] == list(range(count))
        width = max(abs(rect.x) * 2 + rect.width for rect in positions) / area.width
        height = max(abs(rect.y) * 2 + rect.height for rect in positions) / area.height
        assert width <= 1 and height <= 1 and width * height > 0.44, count


@for_every_skin
def test_skin_draws_custom_piece_tube_and_cap_images(open_level, tmp_path, skin):
    jar = Image.new("RGBA", (80, 240))
    ImageDraw.Draw(jar).line([(5, 0), (5, 235), (75, 235), (75, 0)], "white", 8)
    jar.save(tmp_path / "jar.png")
    for name in ("cap", "a", "b"):
        Image.new("RGB", (20, 20), "red").save(tmp_path / f"{name}.png")
    level = {"tubeCapacity": 2, "tubes": [[1, 1], ["teal", 7], [7, "teal"], []]}
    game = open_level(
        skin, level, assets={"tube": "jar.png", "cap": "cap.png", "pieces": ["a.png", "b.png"]}
    )
    files = sorted(shape[1].removesuffix(".png") for shape in list_visible_shapes(game, "picture"))
    assert files == ["cap"] + ["pieces0"] * 2 + ["pieces1"] * 2 + ["tube"] * 4
    assert get_skin(game).piece_images == {PALETTE[1]: "pieces1", "#008080": "pieces0"}
    game.tap("tube:1", "tube:3")
    assert_matches_redraw(game)


@for_every_skin
def test_skin_applies_brand_colors_and_hides_shelves(open_level, skin):
    default_game = open_level(skin)
    branded = open_level(
        skin, colors={"pieces": ["#123456", "#fa0", "#0af", "#f0a"]}, hide=["frame"]
    )
    for game, is_default in ((default_game, True), (branded, False)):
        described = str(game.host.images) + str(game.host.sprites)
        assert ("#123456" in described or str(0x123456) in described) != is_default
        assert any(sprite[0] == Z_BOARD for sprite in game.host.describe_frame()) == is_default


@pytest.mark.parametrize(("game_id", "skin"), SKINS)
def test_ad_bundles_every_played_sound(offscreen, game_id, skin):
    game = offscreen(game=game_id, skin=skin, storeUrl="https://example.com/a", levelMode=3)
    for _ in range(3):
        game.tap("hint")
        game.tap(*game.wait_until(lambda snapshot: snapshot["hint"])["hint"])
        game.wait_until_idle()
    played = {sound for _, sound in game.host.sounds}
    assert len(played) > 1 and all(game.host.read_asset(f"sounds/{sound}.ogg") for sound in played)


def test_ad_sound_and_title_depend_on_skin(staged):
    for skin, title in (("balls", "Ball Sort"), ("water", "Water Sort"), ("nuts", "Nut Sort")):
        files = staged(levels=[{"tubes": TUBES}], skin=skin, storeUrl="https://example.com/a")
        assert ("sounds/pour.ogg" in files) == (skin == "water")
        assert json.loads(files["catalog.json"])["en"]["title"] == title
