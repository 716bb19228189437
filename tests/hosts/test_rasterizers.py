"""The canvas and pygame rasterise the same frames."""

import io

import numpy as np
import pygame
import pytest
from PIL import Image

from gameplay.common.files import write_tree
from gameplay.graphics.symbols import create_symbol_shape
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.surface_host import SurfaceHost
from gameplay.hosts.pygame_host.rasterizer import Rasterizer
from tests.support.boards import SKINS, TRAY_LEVEL, TRAY_WIN
from tests.support.scenes import create_full_scene

SIZE, BLOCK = (384, 672), 24
# Out of 255, in the block that differs most. Font rasterisation alone accounts for about 20.
TOLERANCE = 30


def get_max_block_difference(first, second):
    """Return the largest difference between the mean colours of corresponding blocks."""
    blocks = (first - second).reshape(SIZE[1] // BLOCK, BLOCK, SIZE[0] // BLOCK, BLOCK, 3)
    return np.abs(blocks.mean(axis=(1, 3))).max()


@pytest.fixture
def both(build, staged, tab, tmp_path):
    def open_both(**keys):
        write_tree(tmp_path / "staged", staged(**keys))
        host = SurfaceHost(tmp_path / "staged")
        host.reduced_motion = True
        page = tab(SIZE, touch=False, reduced_motion="reduce").open(build(**keys))
        return page, OffscreenPlayer(host, SIZE)

    return open_both


def capture_frames(page, player):
    page.wait_until_idle()
    player.wait_until_idle()
    player.wait(0.3)
    canvas_pixels = Image.open(io.BytesIO(page.page.screenshot())).convert("RGB")
    pygame_pixels = pygame.surfarray.array3d(player.host.render_frame()).swapaxes(0, 1)
    return np.asarray(canvas_pixels, float), pygame_pixels.astype(float)


@pytest.mark.parametrize(("game", "skin"), SKINS)
def test_hosts_render_ad_screens_alike(both, game, skin):
    ending = {"afterSeconds": 0, "afterIdleSeconds": 0, "afterMoves": 2}
    keys = {"game": game, "levelMode": 2, "storeUrl": "https://example.com/a", "autoHint": False}
    players, shots = both(**keys, endCard=ending, skin=skin), []
    for _ in range(2):
        shots.append(capture_frames(*players))
        for player in players:
            player.tap("hint")
            player.tap(*player.wait_until(lambda snapshot: snapshot["hint"])["hint"])
    for player in players:
        player.wait_for_screen("end")
    shots.append(capture_frames(*players))
    assert max(get_max_block_difference(*pair) for pair in shots) < TOLERANCE
    assert get_max_block_difference(shots[0][0], shots[1][1]) > TOLERANCE, (
        "the tolerance must detect a single move"
    )


def test_hosts_render_scene_alike(both, tmp_path):
    scene = create_full_scene(tmp_path, has_loops=False)
    del scene["play"]["hero"]["on"]["complete"]  # a timed change would race the screenshot
    ending = {"afterSeconds": 0, "afterIdleSeconds": 0}
    players = both(
        levels=[TRAY_LEVEL],
        storeUrl="https://example.com/a",
        autoHint=False,
        endCard=ending,
        scene=scene,
    )
    shots = []
    for moves in (TRAY_WIN[:1], TRAY_WIN[1:3], TRAY_WIN[3:5]):
        for player in players:
            player.play(moves)
        shots.append(capture_frames(*players))
    for player in players:
        player.play(TRAY_WIN[5:])
        player.wait_for_screen("end")
    shots.append(capture_frames(*players))
    players[0].run("playable.fireSceneEvent('lose')")
    players[1].app.handle("sceneEvent", "lose")
    shots.append(capture_frames(*players))
    assert max(get_max_block_difference(*pair) for pair in shots) < TOLERANCE
    assert get_max_block_difference(shots[-2][0], shots[-1][0]) > TOLERANCE


def test_hosts_render_menu_result_and_picker_alike(both):
    players = both(game="both", themeId="white")
    shots = [capture_frames(*players)]
    for player in players:
        player.tap("game:ball_sort")
        player.play_by_hints()
    shots.append(capture_frames(*players))
    for player in players:
        player.tap("levels")
    shots.append(capture_frames(*players))
    assert max(get_max_block_difference(*pair) for pair in shots) < TOLERANCE


@pytest.mark.parametrize("side", [4, 9, 20])
def test_rasterizer_draws_every_symbol_at_small_sizes(tmp_path, side):
    rasterizer = Rasterizer(tmp_path, {})
    marks = [
        rasterizer.rasterize([create_symbol_shape(index, "#000000", 0, 0, side)], 24, 24, 1)
        for index in range(20)
    ]
    rasterizer.close()
    assert [index for index, mark in enumerate(marks) if not mark.get_bounding_rect()] == []
