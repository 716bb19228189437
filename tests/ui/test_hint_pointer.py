"""The hint pointer stays on screen, and a tap at its fingertip hits the hinted piece."""

import io
import math

import numpy as np
import pygame
import pytest
from PIL import Image, ImageDraw

from gameplay.arrow_pick.skins.path_shape import CELL_UNITS
from gameplay.graphics.sprites import Z_POINTER
from gameplay.media.image_analysis import find_fingertip
from gameplay.variant.reader import read_variant
from gameplay.video.mp4 import FRAME_RATE
from gameplay.video.plan import plan_video
from gameplay.video.recording_session import RecordingSession
from tests.support.boards import SKINS, TRAY_LEVEL, TUBES

ARROW = "arrow_pick_match"
AD = {"storeUrl": "https://example.com/app"}
SIZES = [(320, 480), (390, 844), (844, 390), (1280, 720), (300, 250)]
MARKER_COLOR = (255, 0, 255)
WAIT_FOR_PAINT = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"

# Points on the outline of `widgets.draw_hand`, from its centre. The first is the fingertip.
GLOVE_OUTLINE = [(-14, -63), (-48, -6), (47, -10), (47, 16), (43, 61), (-19, 61)]

# One-cell lanes. Only the rightmost path of a row is free, so a tap on a neighbour costs a life.
DENSE = {
    "row": 30,
    "col": 20,
    "lives": 3,
    "tray": False,
    "arrows": [[[x, y], [x + 1, y]] for y in (0, 1, 28, 29) for x in (16, 18)],
}
LEVELS = {"ball_sort": TUBES, ARROW: DENSE}


@pytest.fixture
def hand_art(tmp_path):
    """An off-centre finger with a magenta tip, inside a wide, faint shadow."""
    image = Image.new("RGBA", (200, 240), (0, 0, 0, 24))
    draw = ImageDraw.Draw(image)
    draw.rectangle((40, 130, 170, 220), "tan")
    draw.rectangle((140, 50, 164, 130), "tan")
    draw.rectangle((140, 50, 164, 62), MARKER_COLOR)
    image.save(tmp_path / "hand.png")
    return {"hand": "hand.png"}


def get_glove_outline(host):
    """Return `GLOVE_OUTLINE` in screen pixels, using the sprite transform that `host` received."""
    ((image, _, x, y, scale_x, scale_y, angle, _),) = (
        sprite for sprite in host.sprites.values() if sprite[1] == Z_POINTER
    )
    unit, rotation = host.images[image][3], complex(math.cos(angle), math.sin(angle))
    points = [complex(dx * scale_x, dy * scale_y) * unit * rotation for dx, dy in GLOVE_OUTLINE]
    return [(x + point.real, y + point.imag) for point in points]


def find_marker(pixels):
    """Return the centroid of the `MARKER_COLOR` pixels in the row-major array `pixels`."""
    rows, columns = np.nonzero(np.abs(pixels[..., :3].astype(int) - MARKER_COLOR).max(2) < 60)
    assert len(rows), "the fingertip is not visible"
    return float(columns.mean()) + 0.5, float(rows.mean()) + 0.5


def get_surface_pixels(surface):
    return pygame.surfarray.array3d(surface).swapaxes(0, 1)


def get_skin(game):
    return game.app.navigator.get_screen().board.skin


def request_hint(game):
    if not game.wait_until_idle()["hint"]:
        game.tap("hint")
    return game.wait_until(lambda snapshot: snapshot["hint"] and not snapshot["busy"])["hint"][0]


def open_level(offscreen, size, game_id, number, **keys):
    game = offscreen(size, game=game_id, **keys)
    game.app.flow.open_level(game_id, number - 1)
    game.step()
    return game


def win_by_tapping_glove(game):
    width, height = game.size
    while not game.snapshot()["state"]["win"]:
        piece, outline = int(request_hint(game).split(":")[1]), get_glove_outline(game.host)
        assert all(0 <= x <= width and 0 <= y <= height for x, y in outline)
        x, y = outline[0]
        skin = get_skin(game)
        margin = 0.4 * skin.get_pointer_rect(piece).width
        offsets = [(0, 0), (margin, 0), (-margin, 0), (0, margin), (0, -margin)]
        assert {skin.hit_test(x + dx, y + dy) for dx, dy in offsets} == {piece}
        game.tap_at(x, y)
        game.step()


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize(("game_id", "skin"), SKINS)
def test_hand_fingertip_taps_win_campaign_levels(offscreen, game_id, skin, size):
    for number in (1, 13):
        win_by_tapping_glove(open_level(offscreen, size, game_id, number, skin=skin))


@pytest.mark.parametrize("number", [304, 306, 309, 314])
def test_hand_fingertip_taps_lose_no_life_on_dense_levels(offscreen, number):
    game = open_level(offscreen, (390, 844), ARROW, number)
    lives = game.snapshot()["state"]["lives"]
    win_by_tapping_glove(game)
    assert game.snapshot()["state"]["lives"] == lives


@pytest.mark.parametrize("size", SIZES, ids=str)
@pytest.mark.parametrize("keys", [{}, AD], ids=["game", "ad"])
@pytest.mark.parametrize("game_id", LEVELS)
def test_hand_stays_on_screen_throughout_first_hint(offscreen, game_id, keys, size):
    game = offscreen(size, game=game_id, **keys)
    game.wait_until(lambda snapshot: snapshot["hint"])
    for _ in range(40):
        assert all(0 <= x <= size[0] and 0 <= y <= size[1] for x, y in get_glove_outline(game.host))
        game.step()


@pytest.mark.parametrize("size", [(320, 480), (844, 390), (1280, 720)], ids=str)
@pytest.mark.parametrize(
    "corners",
    [
        [[6, 0], [6, 6]],
        [[6, 12], [6, 6]],
        [[0, 6], [6, 6]],
        [[12, 6], [6, 6]],
        [[10, 6], [10, 0]],
        [[6, 6], [6, 12]],
        [[7, 0], [7, 4], [6, 4], [6, 0]],
        [[5, 2], [5, 6], [6, 6]],
        [[8, 3], [6, 3], [6, 0], [5, 0]],
    ],
    ids=str,
)
def test_hand_avoids_hinted_path_and_install_button(offscreen, size, corners):
    game = offscreen(size, levels=[{"row": 13, "col": 13, "arrows": [corners]}], **AD)
    request_hint(game)
    screen, outline = game.app.navigator.get_screen(), get_glove_outline(game.host)
    mask = Image.new("1", size)
    ImageDraw.Draw(mask).polygon(outline, 1)
    for cell in screen.session.state.level.paths[0].indices[:-1]:
        assert not mask.getpixel(
            get_skin(game).camera.to_screen(cell % 13 * CELL_UNITS, cell // 13 * CELL_UNITS)
        )
    assert not any(screen.find_button("cta").rect.contains_point(*point) for point in outline)


@pytest.mark.parametrize("opacity", [255, 100])
def test_find_fingertip_ignores_shadow(opacity):
    image, file = Image.new("RGBA", (100, 200), (0, 0, 0, 24)), io.BytesIO()
    image.paste((200, 150, 100, opacity), (20, 50, 40, 200))
    image.save(file, "png")
    assert find_fingertip(file.getvalue()) == (0.3, 0.25)


def test_hand_fingertip_stays_on_path_head_in_every_frame(offscreen):
    game = offscreen(levels=[DENSE])
    name = request_hint(game)
    head_center = game.snapshot()["targets"][name]
    for _ in range(80):
        assert get_glove_outline(game.host)[0] == pytest.approx(head_center, abs=1)
        game.step()


def test_hand_follows_zoom(offscreen):
    game = offscreen(levels=[DENSE | {"arrows": [[[5, 15], [9, 15]]]}])
    name = request_hint(game)
    assert game.app.handle("wheel", 170, 400, 3)
    assert get_glove_outline(game.host)[0] == pytest.approx(game.snapshot()["targets"][name], abs=1)


@pytest.mark.parametrize("size", [(390, 844), (1280, 720)], ids=str)
def test_intro_fingertip_is_on_each_tapped_piece(offscreen, size):
    ad = offscreen(size, levels=[TRAY_LEVEL], intro="fail", **AD)
    board, taps = ad.app.navigator.get_screen()._intro.board, []
    apply_tap = board.tap

    def record_tap(piece):
        taps.append((get_glove_outline(ad.host)[0], board.skin.get_pointer_rect(piece)[:2]))
        apply_tap(piece)

    board.tap = record_tap
    ad.wait_until(lambda _: len(taps) == 3)
    for fingertip, head_center in taps:
        assert fingertip == pytest.approx(head_center, abs=1)


def win_by_tapping_marker(game, locate_marker):
    for _ in range(8):
        if not game.snapshot()["state"]["win"]:
            request_hint(game)
            game.tap_at(*locate_marker())
    state = game.wait_until_idle()["state"]
    assert (state["win"], state.get("lives", 3)) == (True, 3)


@pytest.mark.parametrize("size", [(390, 844), (1280, 720)], ids=str)
@pytest.mark.parametrize(("game_id", "skin"), SKINS)
def test_custom_hand_fingertip_taps_win_on_pygame(window, hand_art, game_id, skin, size):
    traits = {"reduced_motion": True}
    game = window(size, traits, levels=[LEVELS[game_id]], skin=skin, assets=hand_art)

    def locate_marker():
        game.step(2)
        return find_marker(get_surface_pixels(pygame.display.get_surface()))

    win_by_tapping_marker(game, locate_marker)


@pytest.mark.parametrize(("game_id", "skin"), SKINS)
def test_custom_hand_fingertip_taps_win_in_browser(build, tab, hand_art, game_id, skin):
    page = build(levels=[LEVELS[game_id]], skin=skin, assets=hand_art)
    for size in ((390, 844), (1280, 720)):
        game = tab(size, reduced_motion="reduce").open(page)

        def locate_marker(game=game):
            game.run(WAIT_FOR_PAINT)
            return find_marker(np.asarray(Image.open(io.BytesIO(game.page.screenshot()))))

        win_by_tapping_marker(game, locate_marker)


@pytest.mark.parametrize("size", [(400, 710), (710, 400)], ids=str)
@pytest.mark.parametrize("game_id", LEVELS)
def test_video_fingertip_is_drawn_at_each_tap(variant_file, hand_art, game_id, size):
    variant = read_variant(variant_file(levels=[LEVELS[game_id]], assets=hand_art))
    recording, distances = RecordingSession(variant, size, None), []
    plans = plan_video(variant, "win", 12, recording.validation_cache)
    with recording.open_ad(plans) as playback:
        board = playback.player.app.navigator.current.board
        apply_tap = board.tap

        def record_tap(piece):
            fingertip = find_marker(get_surface_pixels(playback.host.render_frame()))
            distances.append(math.dist(fingertip, board.skin.get_pointer_rect(piece)[:2]))
            apply_tap(piece)

        board.tap = record_tap
        for _ in playback.iter_frames(12 * FRAME_RATE):
            pass
    assert len(distances) >= 6 and max(distances) < 4
