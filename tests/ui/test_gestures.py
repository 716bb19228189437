"""Taps, drags and pinches give the same result on every host."""

import pygame
import pytest

from tests.support.boards import TRAY_LEVEL, TUBES

# Cells are about 12 pixels at 390x844. Paths 0 and 1 are adjacent, and every path is free.
DENSE = {
    "row": 40,
    "col": 30,
    "lives": 3,
    "tray": False,
    "arrows": [[[2, 20], [15, 20]], [[2, 21], [15, 21]], [[0, 10], [0, 14]], [[2, 30], [15, 30]]],
}
FINGER_EVENTS = {"down": pygame.FINGERDOWN, "move": pygame.FINGERMOTION, "up": pygame.FINGERUP}

# Each step is (kind, finger_id, target, dx, dy). The last item is the set of paths removed.
GESTURES = {
    "roll onto neighbour": ([("down", 0, 1, 0, 4), ("move", 0, 1, 0, 8), ("up", 0, 1, 0, 8)], {1}),
    "roll off path": ([("down", 0, 3, 0, 7), ("move", 0, 3, 7, 14), ("up", 0, 3, 7, 14)], {3}),
    "drag along path": (
        [("down", 0, 0, 0, 0), ("move", 0, 0, -20, 0), ("up", 0, 0, -20, 0)],
        set(),
    ),
    "drag and return": (
        [("down", 0, 0, 0, 0), ("move", 0, 0, -60, 0), ("move", 0, 0, 0, 0), ("up", 0, 0, 0, 0)],
        set(),
    ),
    "small pinch": (
        [
            *[("down", 0, 0, 0, 0), ("down", 1, 3, 0, 0)],
            *[("move", 0, 0, 0, 3), ("move", 1, 3, 0, -3)],
            *[("up", 0, 0, 0, 3), ("up", 1, 3, 0, -3)],
        ],
        set(),
    ),
    "small pinch with one finger still": (
        [
            *[("down", 0, 0, 0, 0), ("down", 1, 3, 0, 0), ("move", 1, 3, 0, -6)],
            *[("up", 1, 3, 0, -6), ("up", 0, 0, 0, 0)],
        ],
        set(),
    ),
    "overlapping taps with a roll": (
        [
            *[("down", 0, 0, 0, 0), ("down", 1, 3, 0, 0), ("move", 1, 3, 0, 4)],
            *[("up", 0, 0, 0, 0), ("up", 1, 3, 0, 4)],
        ],
        {0, 3},
    ),
    "near miss": ([("down", 0, 3, 0, 14), ("up", 0, 3, 0, 14)], {3}),
    "near miss outside board": ([("down", 0, 2, -13, 0), ("up", 0, 2, -13, 0)], {2}),
    "far miss": ([("down", 0, 3, 0, 25), ("up", 0, 3, 0, 25)], set()),
}


def create_sdl_sender(game):
    """Return a function that posts SDL's touch events: finger events, plus mouse for the first."""
    mouse_finger_id = None

    def send_touch(kind, finger_id, x, y):
        nonlocal mouse_finger_id
        if kind == "down" and mouse_finger_id is None:
            mouse_finger_id = finger_id
        if finger_id == mouse_finger_id:
            if kind == "move":
                game.post(pygame.MOUSEMOTION, pos=(x, y), buttons=(1, 0, 0), touch=True)
            else:
                event_type = pygame.MOUSEBUTTONDOWN if kind == "down" else pygame.MOUSEBUTTONUP
                game.post(event_type, pos=(x, y), button=1, touch=True)
            mouse_finger_id = None if kind == "up" else finger_id
        game.post(FINGER_EVENTS[kind], finger_id=finger_id, x=x / 390, y=y / 844)
        game.step()

    return send_touch


def create_devtools_sender(game):
    session, points = game.context.new_cdp_session(game.page), {}

    def send_touch(kind, finger_id, x, y):
        points[finger_id] = {"x": x, "y": y, "id": finger_id}
        event_type = {"down": "touchStart", "move": "touchMove", "up": "touchEnd"}[kind]
        touch_points = [points.pop(finger_id)] if kind == "up" else list(points.values())
        session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": touch_points})

    return send_touch


def get_departed_paths(game):
    targets = game.wait_until_idle()["targets"]
    return {index for index in range(4) if f"path:{index}" not in targets}


def perform_gesture(game, send_touch, steps):
    targets = game.wait_until_idle()["targets"]
    for kind, finger_id, index, dx, dy in steps:
        x, y = targets[f"path:{index}"]
        send_touch(kind, finger_id, x + dx, y + dy)
    return get_departed_paths(game)


@pytest.mark.parametrize("name", GESTURES)
def test_gesture_sends_expected_paths_on_pygame(window, name):
    game, (steps, expected) = window(levels=[DENSE]), GESTURES[name]
    assert perform_gesture(game, create_sdl_sender(game), steps) == expected


def test_gesture_sends_expected_paths_in_browser(build, tab):
    game = tab().open(build(levels=[DENSE]))
    send_touch, results = create_devtools_sender(game), {}
    # Overlapping taps must end within 0.5 s, which only a fixed clock guarantees.
    gestures = {name: GESTURES[name] for name in GESTURES if "overlapping" not in name}
    for name, (steps, _) in gestures.items():
        results[name] = perform_gesture(game, send_touch, steps)
        game.tap("restart")
    assert results == {name: expected for name, (_, expected) in gestures.items()}


def test_finger_that_replaces_mouse_finger_taps_once(window):
    game = window(host_attributes={"has_touch_screen": True}, levels=[TUBES])
    send_touch, tube_center = create_sdl_sender(game), game.snapshot()["targets"]["tube:0"]
    send_touch("down", 0, 200, 150)
    send_touch("down", 1, 250, 150)
    game.wait(1)
    send_touch("up", 0, 200, 150)
    send_touch("down", 2, *tube_center)
    send_touch("up", 2, *tube_center)
    assert game.app.navigator.get_screen().board.controller.selected == 0


def test_drag_at_pan_limit_sends_no_path(offscreen):
    game = offscreen(levels=[DENSE])
    assert game.app.handle("wheel", *game.snapshot()["targets"]["path:2"], 3)
    game.app.navigator.get_screen().zoom(0, 0, 1, 900, 0)
    x, y = game.wait_until_idle()["targets"]["path:2"]
    for kind, dx in (("down", -8), ("move", 8), ("up", 8)):
        game.app.handle(kind, x + dx, y)
    assert game.wait_until_idle()["targets"]["path:2"] == [x, y]


@pytest.mark.parametrize(("delay", "expected"), [(0.1, {0}), (0.4, {0}), (0.6, {0, 1})])
def test_tap_on_departed_path_reaches_neighbour_only_after_double_tap_timeout(
    offscreen, delay, expected
):
    game = offscreen(levels=[DENSE])
    head = game.snapshot()["targets"]["path:0"]
    game.tap_at(*head)
    game.wait(delay)
    game.tap_at(*head)
    assert get_departed_paths(game) == expected


def test_near_miss_hits_last_path_of_level_314(offscreen):
    game = offscreen(game="arrow_pick_match")
    game.app.flow.open_level("arrow_pick_match", 313)
    game.step()
    *moves, last_path = game.app.navigator.get_screen().session.level["solution"]
    game.play(moves)
    game.wait(0.6)
    x, y = game.snapshot()["targets"][f"path:{last_path}"]
    skin = game.app.navigator.get_screen().board.skin
    offsets = [(7, 0), (-7, 0), (0, 7), (0, -7), (10, 10)]
    assert {skin.hit_test(x + dx, y + dy) for dx, dy in offsets} == {last_path}
    game.tap_at(x + 7, y + 7)
    assert game.snapshot()["state"]["win"]


def test_roll_across_tube_boundary_taps_pressed_tube(offscreen):
    game = offscreen(levels=[TUBES])
    game.tap("tube:0")
    (left, y), (right, _) = (game.snapshot()["targets"][name] for name in ("tube:2", "tube:3"))
    for kind, dx in (("down", -2), ("move", 2), ("up", 2)):
        game.app.handle(kind, (left + right) / 2 + dx, y)
    assert [len(tube) for tube in game.app.navigator.get_screen().session.state.board] == [
        1,
        2,
        1,
        0,
    ]


@pytest.mark.parametrize("skin", ["cars", "lines", "buses"])
@pytest.mark.parametrize("moves", [[], [3]])
def test_restart_resets_zoom(offscreen, skin, moves):
    game = offscreen(levels=[DENSE], skin=skin)
    initial_targets = game.wait_until_idle()["targets"]
    game.play(moves)
    assert game.app.handle("wheel", 100, 300, 3)
    game.tap("restart")
    assert game.wait_until_idle()["targets"] == initial_targets


def test_page_cancels_touchmove_on_canvas_but_not_on_install_button(build, tab):
    game = tab().open(build(levels=[TRAY_LEVEL], storeUrl="https://example.com/app"))
    game.wait_for("document.querySelector('button')")
    is_cancelled = """selector => !document.querySelector(selector).dispatchEvent(
        new TouchEvent("touchmove", {bubbles: true, cancelable: true}))"""
    assert [game.page.evaluate(is_cancelled, tag) for tag in ("canvas", "button")] == [True, False]
