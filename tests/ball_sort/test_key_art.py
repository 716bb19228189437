"""The art and animations of the tube keys, in every Ball Sort skin."""

import io
import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from gameplay.ball_sort.skins.balls.art import create_geometry
from gameplay.ball_sort.skins.keys.layout import KeyedLayout, list_plans
from gameplay.core.colors import PALETTE
from gameplay.core.registry import list_skins
from gameplay.graphics.rect import Rect
from gameplay.graphics.symbols import create_symbol_shape
from gameplay.packaging.bytecode.modules import collect_sources, list_optional_modules
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import AD
from gameplay.variant.reader import read_variant
from tests.ball_sort.test_skins import assert_matches_redraw, get_skin, list_visible_shapes
from tests.support.boards import TUBES
from tests.support.tube_key_boards import (
    BUFFER,
    CURTAIN,
    GIANT,
    ICE,
    KEYED_TUBES,
    KEYED_TUBES_WIN,
    POSITIONED_TUBES,
    POSITIONS,
    SORTED_CURTAIN,
    TAGGED,
)

for_every_skin = pytest.mark.parametrize("skin", [skin.name for skin in list_skins("ball_sort")])


@pytest.fixture
def open_level(offscreen):
    def open_game(skin, level=KEYED_TUBES, **keys):
        game = offscreen(levels=[level], skin=skin, autoHint=False, hide=["praise"], **keys)
        game.wait_until(lambda snapshot: snapshot["takesTaps"] and not snapshot["busy"])
        return game

    return open_game


def list_key_sprites(game, index):
    """Return the visible sprites of the decorations of tube `index`."""
    decorations = get_skin(game).tubes[index].decorations
    slots = [sprite.slot for decoration in decorations for sprite in decoration.sprites]
    return [game.host.sprites[slot] for slot in slots if slot in game.host.sprites]


def list_key_shapes(game, index):
    images = [game.host.images[sprite[0]] for sprite in list_key_sprites(game, index)]
    return [shape for image in images for shape in image[0]]


def list_key_texts(game, index):
    return [shape[1] for shape in list_key_shapes(game, index) if shape[0] == "text"]


def list_board_sprites(game):
    return tuple(sprite for sprite in game.host.describe_frame() if 10 < sprite[0] < 12)


def create_layout(area, capacities, positions=(), has_added_tube=False):
    is_giant = [capacity >= 8 for capacity in capacities]
    geometries = list(map(create_geometry, capacities, is_giant))
    widths = [geometry.width for geometry in geometries]
    plans = list_plans(list(positions), widths, is_giant, has_added_tube)
    return KeyedLayout(area, plans, lambda _: geometries, (436, 436), 1, 999)


def assert_valid_layout(layout, area):
    for index, rect in enumerate(layout.rects):
        assert abs(rect.x) * 2 + rect.width <= area.width
        assert abs(rect.y) * 2 + rect.height <= area.height
        for fraction in (-0.49, 0, 0.49):
            x, y = rect.x + fraction * rect.width, rect.y + fraction * rect.height
            assert layout.hit_test(x, y) == index
        assert any(
            shelf.inflate(0.01).contains_point(rect.x, rect.y + rect.height / 2)
            for shelf in layout.shelves
        )
    for a, b in itertools.combinations(layout.rects, 2):
        gap_x = abs(a.x - b.x) - (a.width + b.width) / 2
        assert gap_x > 0 or abs(a.y - b.y) > (a.height + b.height) / 2


AREAS = st.sampled_from([Rect(0, 0, 374, 640), Rect(0, 0, 304, 330), Rect(0, 0, 590, 374)])
CAPACITIES = st.sampled_from([1, 2, 4, 4, 4, 4, 7, 8, 16, 32])


@settings(max_examples=60, deadline=None, derandomize=True)
@given(AREAS, st.lists(CAPACITIES, min_size=1, max_size=40), st.booleans())
def test_keyed_layout_fits_unequal_tubes_without_overlap(area, capacities, has_added_tube):
    capacities = capacities + [4] * has_added_tube
    assert_valid_layout(create_layout(area, capacities, (), has_added_tube), area)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    AREAS,
    st.lists(st.tuples(st.integers(0, 12), st.integers(0, 6), CAPACITIES), min_size=1, max_size=20),
    st.booleans(),
)
def test_keyed_layout_keeps_order_of_positions_without_overlap(area, tubes, has_added_tube):
    positions, capacities = [], []
    for x, y, capacity in tubes:  # in half steps
        if all(abs(x / 2 - column) >= 1 or abs(y / 2 - row) >= 1 for column, row in positions):
            positions.append((x / 2, y / 2))
            capacities.append(capacity)
    layout = create_layout(area, capacities + [4] * has_added_tube, positions, has_added_tube)
    assert_valid_layout(layout, area)
    bases = [(round(rect.x, 3), round(rect.y + rect.height / 2, 3)) for rect in layout.rects]
    for a, b in itertools.permutations(range(len(positions)), 2):
        for axis in range(2):
            if positions[a][axis] == positions[b][axis]:
                assert bases[a][axis] == pytest.approx(bases[b][axis], abs=0.01)
            else:
                assert (positions[a][axis] < positions[b][axis]) == (
                    bases[a][axis] < bases[b][axis]
                )


def test_keyed_layout_centers_giant_between_rows():
    *others, giant = create_layout(Rect(0, 0, 374, 640), [4] * 8 + [16]).rects
    assert giant.x == pytest.approx(0)
    assert sum(rect.x < 0 for rect in others) == 4
    assert len({round(rect.y) for rect in others}) == 2


@for_every_skin
def test_skin_sizes_and_positions_tubes_by_their_keys(open_level, skin):
    rects = get_skin(open_level(skin, POSITIONED_TUBES)).layout.rects
    heights = [rects[index].height for index in (BUFFER, SORTED_CURTAIN, 0, GIANT)]
    assert heights == sorted(set(heights))
    columns = [(position[0], rect.x) for position, rect in zip(POSITIONS, rects, strict=True)]
    assert sorted(columns) == sorted(columns, key=lambda column: column[1])


@for_every_skin
def test_ice_counts_down_cracks_shatters_and_refreezes(open_level, skin):
    game = open_level(skin)
    assert (list_key_texts(game, ICE), len(list_key_sprites(game, ICE))) == (["3"], 2)
    game.play(KEYED_TUBES_WIN[:2])
    game.wait_until_idle()
    assert (list_key_texts(game, ICE), len(list_key_sprites(game, ICE))) == (["2"], 3)
    cracked_frame, sprite_count = list_board_sprites(game), len(game.host.sprites)
    game.play(KEYED_TUBES_WIN[2:3])
    game.wait_until(lambda _: not list_key_sprites(game, ICE))
    assert get_skin(game).tubes[TAGGED].cap_progress == 1, "the cap precedes the shatter"
    game.step()
    assert len(game.host.sprites) > sprite_count + 10
    game.wait_until_idle()
    game.tap("undo")
    game.wait_until_idle()
    assert list_board_sprites(game) == cracked_frame


@for_every_skin
def test_curtain_hides_tube_until_its_color_is_complete(open_level, skin):
    game = open_level(skin)
    tube, rect = get_skin(game).tubes[CURTAIN], get_skin(game).layout.rects[CURTAIN]
    left, right = list_key_sprites(game, CURTAIN)[:2]
    _, width, height, unit = game.host.images[left[0]]
    assert right[2] - left[2] <= width * unit and right[2] - left[2] + width * unit > rect.width
    assert height * unit > rect.height and left[1] > game.host.sprites[tube.glass.slot][1]
    game.play(KEYED_TUBES_WIN[:2])
    panel_scales = []
    while sprites := list_key_sprites(game, CURTAIN):
        panel_scales.append(sprites[0][4])
        game.step()
    assert panel_scales == sorted(panel_scales, reverse=True) and len(set(panel_scales)) > 5
    assert len(list_key_sprites(game, SORTED_CURTAIN)) == 4


@for_every_skin
def test_sorted_tube_is_capped_only_while_unlocked(open_level, skin):
    game = open_level(skin)
    tube = get_skin(game).tubes[SORTED_CURTAIN]
    assert (tube.cap_color, tube.covered) == (None, 1)
    game.play(KEYED_TUBES_WIN[:3])
    game.wait_until_idle()
    assert (tube.cap_color, tube.covered) == (PALETTE[4], 0)
    game.tap("undo")
    game.wait_until_idle()
    assert (tube.cap_color, tube.covered) == (None, 1)


@for_every_skin
def test_tags_show_color_symbol_unless_symbols_are_hidden(offscreen, skin):
    for hidden_elements in ([], ["symbols"]):
        game = offscreen(levels=[KEYED_TUBES], skin=skin, hide=hidden_elements)
        for index, color_index in ((TAGGED, 2), (GIANT, 0), (CURTAIN, 1)):
            path = create_symbol_shape(color_index, PALETTE[color_index], 0, 0, 1)[1]
            shapes = list_key_shapes(game, index)
            assert PALETTE[color_index] in str(shapes)
            assert any(shape[1] == path for shape in shapes) == (not hidden_elements)


@for_every_skin
@pytest.mark.parametrize(
    ("taps", "part_index"),
    [([ICE], 1), ([0, ICE], 1), ([CURTAIN], 3), ([GIANT], 1), ([1, GIANT], 3)],
    ids=["from_ice", "to_ice", "curtain", "receive_only", "only_color"],
)
def test_refused_tap_enlarges_only_the_forbidding_key(open_level, skin, taps, part_index):
    game = open_level(skin)
    initial_frame, enlarged_parts = list_board_sprites(game), set()
    game.tap(*[f"tube:{index}" for index in taps])
    while game.snapshot()["busy"]:
        game.step()
        for index in range(len(KEYED_TUBES["tubes"])):
            sprites = enumerate(list_key_sprites(game, index))
            enlarged_parts |= {(index, part) for part, sprite in sprites if sprite[4] > 1.15}
    assert enlarged_parts == {(taps[-1], part_index)}
    assert list_board_sprites(game) == initial_frame


@for_every_skin
def test_receive_only_tube_stays_on_its_shelf_during_undo(open_level, skin):
    game = open_level(skin)
    glass_slot = get_skin(game).tubes[GIANT].glass.slot
    initial_sprite = game.host.sprites[glass_slot]
    game.play(KEYED_TUBES_WIN[:1])
    game.tap("undo")
    while game.snapshot()["busy"]:
        game.step()
        assert game.host.sprites[glass_slot] == initial_sprite
    assert_matches_redraw(game)


@for_every_skin
def test_reduced_motion_opens_locks_without_intermediate_frames(open_level, skin):
    game = open_level(skin)
    game.app.context.animator.reduced_motion = True
    for move in KEYED_TUBES_WIN[:3]:
        game.play([move])
        frame = list_board_sprites(game)
        game.wait(1)
        assert list_board_sprites(game) == frame
    assert not any(list_key_sprites(game, index) for index in (ICE, CURTAIN, SORTED_CURTAIN))
    assert_matches_redraw(game)


@for_every_skin
@pytest.mark.parametrize("level", [KEYED_TUBES, POSITIONED_TUBES], ids=["rows", "positions"])
def test_locks_converge_to_state_after_rapid_moves_and_undo(open_level, skin, level):
    game, rng = open_level(skin, level), random.Random(1)
    for round_index in range(20):
        for _ in range(rng.randrange(1, 12)):
            move_count = len(game.app.navigator.current.board.session.attempt.history)
            if move_count == len(KEYED_TUBES_WIN) - 1 or (move_count and rng.random() < 0.45):
                game.tap("undo")
            else:
                game.play([KEYED_TUBES_WIN[move_count]])
            game.wait(rng.choice([0, 0, 0.05, 0.3, 0.6, 0.9]))
        if round_index == 10:
            game.tap("addTube")
        assert_matches_redraw(game)


@for_every_skin
def test_keys_use_custom_tube_and_piece_images(open_level, tmp_path, skin):
    jar = Image.new("RGBA", (80, 240))
    ImageDraw.Draw(jar).line([(5, 0), (5, 235), (75, 235), (75, 0)], "white", 8)
    jar.save(tmp_path / "jar.png")
    Image.new("RGB", (20, 20), "red").save(tmp_path / "piece.png")
    game = open_level(skin, assets={"tube": "jar.png", "pieces": ["piece.png"]})
    assert ("picture", "pieces0.png") in [shape[:2] for shape in list_key_shapes(game, GIANT)]
    tube_shapes = [shape for shape in list_visible_shapes(game, "picture") if "tube" in shape[1]]
    assert len({shape[5] for shape in tube_shapes}) >= 3, "each capacity has its own height"
    game.play(KEYED_TUBES_WIN[:-1])
    assert_matches_redraw(game)


@pytest.mark.parametrize(("level", "expected"), [(TUBES, False), (KEYED_TUBES, True)])
def test_ad_carries_key_art_only_if_a_level_has_keys(variant_file, level, expected):
    variant = read_variant(variant_file(levels=[level], storeUrl="https://example.com/app"))
    modules = Stager(variant).stage("canvas", AD, has_sound=False).modules
    paths = collect_sources(modules, list_optional_modules())
    assert ("gameplay/ball_sort/skins/keys/art.py" in paths) == expected


@for_every_skin
def test_page_is_won_by_real_taps_on_board_with_every_key(build, tab, skin):
    game = tab().open(build(levels=[POSITIONED_TUBES], skin=skin, autoHint=False))

    def count_cloth_pixels(index):
        """Count the cream-coloured pixels around the centre of tube `index`."""
        x, y = game.wait_until_idle()["targets"][f"tube:{index}"]
        clip = {"x": x - 30, "y": y - 40, "width": 60, "height": 80}
        image = Image.open(io.BytesIO(game.page.screenshot(clip=clip))).convert("RGB")
        return sum(red > green > blue + 10 > 170 for red, green, blue in image.get_flattened_data())

    game.tap(f"tube:{ICE}", f"tube:{CURTAIN}", f"tube:{GIANT}")
    assert count_cloth_pixels(CURTAIN) > 1000
    game.play(KEYED_TUBES_WIN[:3])
    assert count_cloth_pixels(CURTAIN) < 50
    game.play(KEYED_TUBES_WIN[3:])
    assert game.wait_for_screen("won")["state"]["moves"] == len(KEYED_TUBES_WIN)
