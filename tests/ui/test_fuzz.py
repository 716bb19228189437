"""Seeded random input raises no error, and the idle frame equals a full redraw of the state."""

import random

import pytest

from gameplay.core.registry import GAME_IDS
from tests.support.boards import (
    BLOCKED_LEVEL,
    PASSENGER_LEVEL,
    SKINS,
    TRAY_LEVEL,
    TUBES,
    create_lanes_level,
)
from tests.support.scenes import create_full_scene
from tests.support.tube_key_boards import KEYED_TUBES, POSITIONED_TUBES

SIZES = [(320, 480), (390, 844), (844, 390), (1280, 720), (600, 600), (300, 250), (2, 2)]
KEYS = ["arrowleft", "arrowright", "arrowup", "arrowdown", "enter", "u", "h", "t", "m", "3", "x"]


# Two frozen paths, and two hidden ones behind them.
PATH_KEYS_LEVEL = {
    "row": 4,
    "col": 5,
    "arrows": [
        [[0, 0, 0], [2, 0]],
        [[4, 1, 0], [4, 0]],
        {"points": [[3, 2], [4, 2], [4, 3]], "color": 0, "frozen": 1},
        {"points": [[2, 2], [2, 3]], "color": 1, "frozen": 3},
        {"points": [[0, 1], [2, 1]], "color": 1, "hidden": True},
        {"points": [[0, 3], [0, 2], [1, 2]], "color": 1, "hidden": True, "frozen": 2},
    ],
}
# Short levels that together cover every rule variation.
BOARDS = {
    "ball_sort": [
        TUBES | {"maxMoves": 3},
        {"colorCount": 3, "hidden": True, "moveRule": "pour"},
        TUBES | {"hidden": True, "moveRule": "top_ball_only"},
    ],
    "arrow_pick_match": [
        TRAY_LEVEL | {"levelTime": 4},
        BLOCKED_LEVEL | {"lives": 2, "tray": False},
        create_lanes_level(None, None, None),
    ],
}
# Levels with keys, which are each played alone.
KEYED_BOARDS = {"arrow_pick_match": [PATH_KEYS_LEVEL, PASSENGER_LEVEL]}
# Levels that random input loses quickly, so that every run reaches the `lost` screen.
LOSING_BOARDS = {
    "ball_sort": TUBES | {"maxMoves": 1},
    "arrow_pick_match": TRAY_LEVEL | {"levelTime": 2},
}


def send_random_input(game, rng):
    """Send one random tap, resize, undo, key, wheel or raw pointer event."""
    snapshot, roll = game.snapshot(), rng.random()
    targets = snapshot["targets"]
    pieces = [name for name in targets if ":" in name] or list(targets)
    random_point = rng.uniform(-9, game.size[0]), rng.uniform(-9, game.size[1])
    if not snapshot["takesTaps"] and roll < 0.9:
        game.step()
    elif roll < 0.3 and "hint" in targets:
        game.tap(*(snapshot["hint"][:1] or ["hint"]))
    elif roll < 0.7:
        game.tap(rng.choice(pieces))
    elif roll < 0.78 and "undo" in targets:
        game.tap("undo")
    elif roll < 0.8:
        game.tap(rng.choice(list(targets)))
    elif roll < 0.82:
        game.resize(rng.choice(SIZES))
    elif roll < 0.88:
        game.app.handle("key", rng.choice(KEYS))
    elif roll < 0.94:
        game.tap_at(*random_point)
    elif roll < 0.95:
        game.app.handle("wheel", *random_point, rng.choice([0.5, 2]))
    else:
        game.app.handle(rng.choice(["down", "move", "up"]), *random_point, rng.randrange(2))


def wait_until_idle(game):
    game.app.handle("visible", False)  # stops the level's clock and the idle hint
    for pointer_id in range(2):
        game.app.handle("cancel", 0, 0, pointer_id)
    for _ in range(2):  # the first tap may only close a dialog, or hit the input lock
        game.tap_at(-50, -50)  # releases any button or piece
        game.step()
        game.wait_until(lambda _: game.is_idle, 60)


@pytest.mark.parametrize("store_url", [None, "https://example.com/app"], ids=["game", "ad"])
@pytest.mark.parametrize(("game_id", "skin"), SKINS)
def test_random_input_keeps_frame_consistent_with_state(offscreen, game_id, skin, store_url):
    campaign = offscreen(game=game_id, skin=skin, storeUrl=store_url)
    custom = offscreen(
        levels=BOARDS[game_id], skin=skin, storeUrl=store_url, endCard={"onLoss": False}
    )
    # Random play rarely returns to the first level after a win, so it is also played alone.
    single_level = offscreen(levels=BOARDS[game_id][:1], skin=skin)
    losing = offscreen(levels=[LOSING_BOARDS[game_id]], skin=skin, allowUnwinnable=True)
    keyed = [offscreen(levels=[level], skin=skin) for level in KEYED_BOARDS.get(game_id, [])]
    rng, screens = random.Random(1), set()
    for input_count, game in (
        (1000 if store_url else 3000, campaign),
        (2000, custom),
        (300, single_level),
        (100, losing),
        *((600, game) for game in keyed),
    ):
        for iteration in range(input_count):
            send_random_input(game, rng)
            for _ in range(rng.choice([0, 0, 1, 1, 3, 8])):
                game.step()
            screens.add(game.snapshot()["screen"])
            if iteration % 25 == 0:
                wait_until_idle(game)
                incremental_frame, image_count = game.host.describe_frame(), len(game.host.images)
                game.resize(game.size)  # forces a full redraw from the state
                wait_until_idle(game)
                assert incremental_frame == game.host.describe_frame(), iteration
                assert image_count < len(game.host.images) + 150, "images are leaking"
                game.app.handle("visible", True)
    assert screens >= {"play", "won", "lost", "end" if store_url else "levels"}


@pytest.mark.parametrize("level", [KEYED_TUBES, POSITIONED_TUBES], ids=["rows", "positions"])
@pytest.mark.parametrize("skin", [skin for game_id, skin in SKINS if game_id == "ball_sort"])
def test_random_input_keeps_tube_keys_consistent_with_state(offscreen, skin, level):
    game, rng, lock_counts = offscreen(levels=[level], skin=skin), random.Random(5), set()
    for iteration in range(400):
        send_random_input(game, rng)
        for _ in range(rng.choice([0, 0, 1, 1, 3, 8])):
            game.step()
        if state := game.snapshot()["state"]:
            lock_counts.add(sum(state["locked"]))
        if iteration % 20 == 0:
            wait_until_idle(game)
            incremental_frame = game.host.describe_frame()
            game.resize(game.size)
            wait_until_idle(game)
            assert incremental_frame == game.host.describe_frame(), iteration
            game.app.handle("visible", True)
    assert lock_counts >= {0, 2, 3}


def redraw_with_new_scene(game):
    """Redraw from the session alone, with a scene that has seen none of the earlier events."""
    layers = game.app.navigator.current.layers
    if layers and layers.scene:
        old_scene = layers.scene
        layers.scene = type(old_scene)(game.app.context, old_scene._screen, old_scene._level_flow)
    game.resize(game.size)


@pytest.mark.parametrize("store_url", [None, "https://example.com/app"], ids=["game", "ad"])
@pytest.mark.parametrize("game_id", GAME_IDS)
def test_random_input_keeps_scene_consistent_with_state(offscreen, tmp_path, game_id, store_url):
    scene = create_full_scene(tmp_path, has_loops=False, is_ad=bool(store_url))
    game = offscreen(
        levels=BOARDS[game_id], storeUrl=store_url, endCard={"onLoss": False}, scene=scene
    )
    rng, labels = random.Random(3), set()
    for iteration in range(1200):
        send_random_input(game, rng)
        for _ in range(rng.choice([0, 0, 1, 1, 3, 8])):
            game.step()
        labels |= game.host.get_text_lines()
        if iteration % 15 == 0:
            wait_until_idle(game)
            incremental_frame, image_count = game.host.describe_frame(), len(game.host.images)
            redraw_with_new_scene(game)
            wait_until_idle(game)
            assert incremental_frame == game.host.describe_frame(), iteration
            assert image_count < len(game.host.images) + 150, "images are leaking"
            game.app.handle("visible", True)
    assert labels >= {"Help", "Go on", "Saved", "Oh"}


def test_random_input_with_looping_scene_leaks_no_images(offscreen, tmp_path):
    scene = create_full_scene(tmp_path, is_ad=False)
    game, rng = offscreen(levels=BOARDS["arrow_pick_match"], scene=scene), random.Random(4)
    for _ in range(600):
        send_random_input(game, rng)
        game.wait(rng.choice([0, 0.05, 0.4]))
        assert all(sprite[0] in game.host.images for sprite in game.host.sprites.values())
        assert len(game.host.images) < 200


@pytest.mark.parametrize("has_scene", [False, True], ids=["plain", "scene"])
@pytest.mark.parametrize("game_id", GAME_IDS)
def test_incremental_redraw_matches_full_redraw(window, tmp_path, game_id, has_scene):
    scene = create_full_scene(tmp_path, has_loops=False, is_ad=False) if has_scene else None
    game = window((320, 480), game=game_id, levelMode=2, autoHint=False, scene=scene)
    rng = random.Random(2)
    for _ in range(60):
        targets = game.snapshot()["targets"]
        game.tap(rng.choice([name for name in targets if name not in ("mute", "hint")]))
        game.step(rng.choice([0, 2, 6]))
    game.tap_at(0, 0)
    game.wait_until_static()
    incremental_frame = game.read_pixels()
    game.resize((320, 480))
    game.wait_until_static()
    assert incremental_frame == game.read_pixels()
