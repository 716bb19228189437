"""Custom layers, animations, events and bindings, judged by the drawn pixels."""

import io

import pygame
import pytest
from PIL import Image

from gameplay.common.files import write_tree
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.surface_host import SurfaceHost
from tests.support.boards import (
    BLOCKED_LEVEL,
    TRAY_LEVEL,
    TRAY_LOSS,
    TRAY_WIN,
    TUBES,
    TUBES_WIN,
)
from tests.support.scenes import FRAME_COLORS, create_box, write_scene_images

SIZE = (400, 800)
RED, GREEN, BLUE = FRAME_COLORS
YELLOW, MAGENTA = (255, 255, 0), (255, 0, 255)
BOX = create_box(0.5, 0.25, 0.5, 0.25)  # from (100, 100) to (300, 300)
RED_BOX = BOX | {"color": "#ff0000"}
AD = {"storeUrl": "https://example.com/app"}


class ScenePlayer(OffscreenPlayer):
    def get_pixel(self, x=200, y=200):
        return tuple(self.host.render_frame().get_at((x, y)))[:3]

    def get_settled_pixel(self, x=200, y=200):
        self.wait_until_idle()
        return self.get_pixel(x, y)

    def get_red_bounds(self):
        """Return the left, top, width and height of the pure red pixels."""
        mask = pygame.mask.from_threshold(self.host.render_frame(), RED, (1, 1, 1))
        rects = mask.connected_component().get_bounding_rects()
        return tuple(rects[0]) if rects else None


@pytest.fixture
def open_scene(staged, tmp_path_factory, tmp_path):
    write_scene_images(tmp_path)

    def open_player(layers, level=TUBES, reduced_motion=False, saves=None, end_card=None, **keys):
        directory = tmp_path_factory.mktemp("staged")
        scene = {"play": layers} | ({"endCard": end_card} if end_card else {})
        write_tree(directory, staged(levels=[level], autoHint=False, scene=scene, **keys))
        host = SurfaceHost(directory)
        host.reduced_motion, host.saves = reduced_motion, {} if saves is None else saves
        return ScenePlayer(host, SIZE, 0.05)

    return open_player


def test_color_layer_fills_its_snapshot_rect(open_scene):
    game = open_scene({"box": RED_BOX})
    assert game.get_red_bounds() == (100, 100, 200, 200)
    assert game.snapshot()["layers"]["box"] == {"rect": [100, 100, 200, 200], "visible": True}


@pytest.mark.parametrize(
    ("fit", "expected_pixels"),
    [
        ("contain", {(105, 200): YELLOW, (200, 155): YELLOW, (200, 175): MAGENTA}),
        ("cover", {(105, 200): MAGENTA, (200, 105): YELLOW, (200, 145): MAGENTA}),
        ("slice", {(125, 200): YELLOW, (200, 125): YELLOW, (142, 142): MAGENTA}),
    ],
)
def test_image_layer_applies_fit(open_scene, fit, expected_pixels):
    game = open_scene({"image": BOX | {"image": "wide.png", "fit": fit}})
    for point, color in expected_pixels.items():
        assert game.get_pixel(*point) == pytest.approx(color, abs=12), point
    assert game.get_pixel(95, 200) != pytest.approx(game.get_pixel(105, 200), abs=40)


def test_image_layer_with_only_width_keeps_aspect_ratio(open_scene):
    game = open_scene({"image": {"image": "wide.png", "width": 0.5}})
    assert game.snapshot()["layers"]["image"]["rect"] == [100, 350, 200, 100]


def test_layer_applies_opacity_angle_and_visible(open_scene):
    game = open_scene(
        {
            "back": BOX | {"color": "#0000ff"},
            "strip": RED_BOX | {"height": 0.025, "angle": 45, "opacity": 0.5},
            "hidden": BOX | {"color": "#00ff00", "visible": False},
        }
    )
    assert game.get_pixel(250, 250) == pytest.approx((128, 0, 127), abs=3)
    assert game.get_pixel(250, 150) == game.get_pixel(280, 200) == BLUE


def test_z_orders_layers_around_the_board_and_below_cta(open_scene):
    screen = create_box(0.5, 0.5, 1, 1)
    behind = open_scene({"red": screen | {"color": "#ff0000", "z": -1}}, **AD)
    layers = {"red": screen | {"color": "#ff0000", "z": 100}, "blue": screen | {"color": "#0000ff"}}
    in_front = open_scene(layers, **AD)
    in_front.play(TUBES_WIN[:1])  # also dismisses the hand
    targets = in_front.wait_until_idle()["targets"]
    assert behind.get_pixel(2, 400) == RED != behind.get_pixel(*targets["tube:1"])
    assert in_front.get_pixel(*targets["tube:1"]) == RED != in_front.get_pixel(*targets["cta"])
    assert in_front.snapshot()["state"]["moves"] == 1, "a custom layer takes no taps"


@pytest.mark.parametrize("layer_id", ["sprite", "logo"])
def test_animated_image_plays_and_loops(open_scene, layer_id):
    game, colors = open_scene({layer_id: BOX | {"image": "frames.gif"}}, **AD), []
    for _ in range(5):
        colors.append(game.get_pixel())
        game.wait(0.2)
    for color, expected in zip(colors, FRAME_COLORS * 2):
        assert color == pytest.approx(expected, abs=12)


def test_animated_image_without_loop_stops_at_its_last_frame(open_scene, tmp_path):
    first, *others = (Image.new("RGB", (40, 40), color) for color in FRAME_COLORS)
    first.save(tmp_path / "once.gif", save_all=True, append_images=others, duration=200)
    game = open_scene({"sprite": BOX | {"image": "once.gif"}})
    game.play(TUBES_WIN[:1])  # dismisses the hand
    game.wait_until(lambda _: game.is_idle)
    assert game.get_pixel() == pytest.approx(BLUE, abs=12)


def test_large_animated_image_caches_a_bounded_number_of_frames(offscreen, tmp_path):
    first, *others = (Image.new("RGB", (40, 40), (8 * index, 0, 0)) for index in range(30))
    first.save(tmp_path / "long.gif", save_all=True, append_images=others, duration=50, loop=0)
    game = offscreen(
        levels=[TUBES],
        scene={"play": {"sprite": create_box(0.5, 0.5, 1, 1) | {"image": "long.gif"}}},
    )
    files = set()
    for _ in range(60):
        game.step()
        frames = [image[0][0] for image in game.host.images.values() if image[0]]
        frames = [shape[1] for shape in frames if shape[0] == "picture"]
        files.update(frames)
        assert len(frames) <= 7
    assert len(files) == 30


@pytest.mark.parametrize("animation", ["pulse", "bob", "shake", "spin"])
def test_looping_animation_moves_without_being_busy(open_scene, animation):
    game, bounds = open_scene({"box": RED_BOX | {"animation": animation}}), set()
    game.wait(5)
    for _ in range(6):
        game.step()
        bounds.add(game.get_red_bounds())
        assert not game.snapshot()["busy"]
    assert len(bounds) > 2


@pytest.mark.parametrize("animation", ["pop", "fade"])
def test_transition_plays_once_in_and_backwards_out(open_scene, animation):
    on = {"move": {"visible": False, "animation": animation}}
    game = open_scene({"box": RED_BOX | {"animation": animation, "on": on}})
    assert game.get_pixel(105, 105) != RED and game.snapshot()["busy"]
    game.wait_until_idle()
    assert game.get_red_bounds() == (100, 100, 200, 200)
    game.play(TUBES_WIN[:1])
    assert game.get_pixel(105, 105) == RED
    assert not game.wait_until_idle()["layers"]["box"]["visible"]
    assert game.get_pixel() != RED


def test_reduced_motion_stops_loops_and_frames_but_not_events(open_scene):
    on = {"move": {"color": "#0000ff", "seconds": 1}}
    layers = {
        "box": RED_BOX | {"animation": "spin", "on": on, "bind": {"progress": {"x": [0.5, 0.8]}}},
        "frames": create_box(0.1, 0.6) | {"image": "frames.gif"},
    }
    game = open_scene(layers, TRAY_LEVEL, reduced_motion=True)
    game.wait(0.25)
    assert game.get_red_bounds() == (100, 100, 200, 200)
    assert game.get_pixel(40, 480) == pytest.approx(RED, abs=12)
    game.play([0])
    assert game.snapshot()["layers"]["box"]["rect"][0] == 120 and game.get_pixel() == BLUE
    game.wait(1.2)
    assert game.get_pixel() == RED


def test_hidden_ad_freezes_animations_and_timed_changes(open_scene):
    on = {"start": {"color": "#ff0000", "seconds": 1}, "idle": {"color": "#00ff00"}}
    game = open_scene({"box": BOX | {"color": "#0000ff", "animation": "bob", "on": on}}, **AD)
    game.wait(0.2)
    game.app.handle("visible", False)
    bounds = game.get_red_bounds()
    game.wait(10)
    assert game.is_idle and game.get_red_bounds() == bounds is not None
    game.app.handle("visible", True)
    game.wait(1)
    assert game.get_pixel() == BLUE


def create_event_layers(events, **keys):
    """Return one hidden layer per event, which that event shows."""
    return {
        event: RED_BOX | {"visible": False, "on": {event: {"visible": True} | keys}}
        for event in events
    }


def list_visible(game, events):
    layers = game.snapshot()["layers"]
    return [event for event in events if layers[event]["visible"]]


BOARD_EVENTS = ["start", "move", "progress25", "progress50", "complete", "progress75", "win"]


def test_events_follow_moves_undo_restart_and_resize(open_scene):
    game = open_scene(create_event_layers(BOARD_EVENTS), TRAY_LEVEL)
    counts = [1, 2, 3, 5, 5, 6, 7]  # of `BOARD_EVENTS`, by the number of moves
    for move_count, move in enumerate(TRAY_WIN[:5]):
        assert list_visible(game, BOARD_EVENTS) == BOARD_EVENTS[: counts[move_count]]
        game.play([move])
    game.resize((800, 400))
    assert list_visible(game, BOARD_EVENTS) == BOARD_EVENTS[:6]
    game.tap("restart")
    assert list_visible(game, BOARD_EVENTS) == ["start"]
    for move_count in reversed(range(6)):  # the first undo restores the restarted attempt
        game.tap("undo")
        assert list_visible(game, BOARD_EVENTS) == BOARD_EVENTS[: counts[move_count]]
    game.play(TRAY_WIN)
    assert list_visible(game, BOARD_EVENTS) == BOARD_EVENTS


def test_restored_save_keeps_lasting_changes_and_replays_no_timed_one(open_scene):
    layers = create_event_layers(["progress50"]) | create_event_layers(["complete"], seconds=9)
    layers["strip"] = RED_BOX | {"bind": {"progress": {"x": [0, 1]}}}
    game = open_scene(layers, TRAY_LEVEL, saves=(saves := {}))
    game.play(TRAY_WIN[:3])
    assert list_visible(game, ["progress50", "complete"]) == ["progress50", "complete"]
    game.app.handle("visible", False)
    restored = open_scene(layers, TRAY_LEVEL, saves=saves)
    assert list_visible(restored, ["progress50", "complete"]) == ["progress50"]
    assert restored.snapshot()["layers"]["strip"]["rect"][0] == 100


def test_complete_fires_for_each_exit_without_a_tray(open_scene):
    game = open_scene(create_event_layers(["complete"]), TRAY_LEVEL | {"tray": False})
    game.play([0])
    assert list_visible(game, ["complete"]) == ["complete"]


def test_lose_lasts_until_undo(open_scene):
    game = open_scene(create_event_layers(["lose", "win"]), TRAY_LEVEL)
    game.play(TRAY_LOSS)
    game.wait_for_screen("lost")
    assert list_visible(game, ["lose", "win"]) == ["lose"]
    game.tap("undo")
    assert list_visible(game, ["lose", "win"]) == []


def test_timed_change_reverts_to_lasting_one_and_plays_its_sound_once(open_scene):
    on = {
        "start": {"color": "#0000ff"},
        "mistake": {"color": "#00ff00", "seconds": 1, "sound": "win"},
    }
    layers = {name: RED_BOX | {"on": on} for name in ("first", "second")}
    game = open_scene(layers, BLOCKED_LEVEL | {"tray": False, "lives": 3})
    game.tap("path:0")
    game.wait(0.8)
    game.resize(SIZE)
    assert game.get_pixel() == GREEN
    game.wait(0.3)
    assert game.get_pixel() == BLUE
    assert [sound for _, sound in game.host.sounds].count("win") == 1


def test_idle_fires_once_in_each_pause(open_scene):
    game, times = open_scene(create_event_layers(["idle"], seconds=1)), []
    for half_seconds in range(1, 25):
        game.wait(0.5)
        if half_seconds == 14:
            game.tap_at(1, 400)
        if half_seconds % 2 and list_visible(game, ["idle"]):
            times.append(half_seconds / 2)
    assert times == [3.5, 10.5]


def test_fill_binding_eases_from_the_bottom_and_follows_undo(open_scene):
    game = open_scene({"box": RED_BOX | {"bind": {"progress": {"fill": [1, 0]}}}}, TRAY_LEVEL)
    game.play(TRAY_WIN[:3])
    game.wait(0.1)
    assert 100 < game.get_red_bounds()[1] < 200
    game.wait_until_idle()
    assert game.get_red_bounds() == (100, 200, 200, 100)
    game.tap("undo", "undo", "undo")
    game.wait_until_idle()
    assert game.get_red_bounds() == (100, 100, 200, 200)


def test_fill_binding_spans_a_contained_image(open_scene):
    layer = BOX | {"image": "wide.png", "bind": {"progress": {"fill": [0.25, 1]}}}
    game = open_scene({"back": RED_BOX, "image": layer})
    assert game.get_pixel(200, 223) == RED
    assert game.get_pixel(200, 227) == pytest.approx(MAGENTA, abs=12)


@pytest.mark.parametrize(
    ("level", "keys"),
    [(TRAY_LEVEL | {"levelTime": 20}, {}), (TRAY_LEVEL, AD | {"endCard": {"afterSeconds": 20}})],
    ids=["levelTime", "afterSeconds"],
)
def test_time_binding_follows_the_clock_beside_a_loop(open_scene, level, keys):
    layers = {
        "box": RED_BOX | {"bind": {"time": {"y": [0.25, 0.75]}}},
        "loop": create_box(0.1, 0.1) | {"color": "#0000ff", "animation": "spin"},
    }
    game = open_scene(layers, level, **keys)
    game.play([0])
    game.wait(10)
    assert game.snapshot()["layers"]["box"]["rect"][1] == pytest.approx(300, abs=6)
    assert not game.snapshot()["busy"]


def test_fail_intro_drives_the_scene_and_leaves_it_reset(open_scene):
    game = open_scene(create_event_layers(["move", "lose"]), TRAY_LEVEL, intro="fail", **AD)
    game.wait_until(lambda snapshot: snapshot["layers"]["lose"]["visible"])
    game.tap_at(1, 400)
    assert list_visible(game, ["move", "lose"]) == []
    game.play([0])
    assert list_visible(game, ["move", "lose"]) == ["move"]


def test_event_changes_z(open_scene):
    layers = {"red": RED_BOX | {"on": {"move": {"z": 2}}}, "blue": BOX | {"color": "#0000ff"}}
    game = open_scene(layers)
    assert game.get_pixel(105, 105) == BLUE
    game.play(TUBES_WIN[:1])
    assert game.get_settled_pixel(105, 105) == RED


def test_mute_takes_taps_while_the_scene_shows_the_outcome(open_scene):
    game = open_scene(create_event_layers(["win"]), **AD)
    game.play(TUBES_WIN)
    game.wait_for_screen("won")
    game.tap("mute")
    assert (game.snapshot()["screen"], game.snapshot()["muted"]) == ("won", True)


def test_end_card_receives_the_outcome(open_scene):
    game = open_scene({}, end_card=create_event_layers(["start", "win", "lose"]), **AD)
    game.play(TUBES_WIN)
    game.wait_for_screen("end")
    assert list_visible(game, ["start", "win", "lose"]) == ["start", "win"]


def test_scene_event_previews_without_changing_the_board(open_scene):
    layer = RED_BOX | {"on": {"lose": {"color": "#0000ff"}}, "bind": {"progress": {"x": [0.5, 1]}}}
    game = open_scene({"box": layer})
    state = game.snapshot()["state"]
    for event in ("lose", "progress25"):
        game.app.handle("sceneEvent", event)
    assert game.get_settled_pixel(340, 200) == BLUE and game.snapshot()["state"] == state
    game.app.handle("sceneEvent", "start")
    game.wait_until_idle()
    assert game.get_red_bounds() == (100, 100, 200, 200)


def test_built_in_layer_transforms_all_its_sprites(open_scene):
    backdrop = create_box(0.5, 0.5, 1, 1) | {"color": "#ff0000", "z": -1}
    game = open_scene({"back": backdrop, "board": {"on": {"move": {"opacity": 0}}}}, skin="water")
    point = game.snapshot()["targets"]["tube:1"]
    assert game.get_pixel(*point) != RED
    game.play(TUBES_WIN[:1])
    assert game.get_settled_pixel(*point) == RED


def test_bound_button_is_tapped_where_it_is_drawn(open_scene):
    cta = create_box(0.5, 0.9, 0.5, 0.08) | {"bind": {"progress": {"y": [0.8, 0.95]}}}
    game = open_scene({"cta": cta | {"image": "green.png", "fit": "cover"}}, **AD)
    game.wait(0.2)
    assert game.snapshot()["targets"]["cta"] == [200, 640]
    assert game.host.cta_rect[:2] == pytest.approx((200, 640))
    assert game.get_pixel(110, 640) == pytest.approx(GREEN, abs=12)
    game.tap_at(200, 720)
    assert "cta" not in [event for _, event in game.host.events]
    game.tap_at(200, 640)
    assert game.host.events[-1][1] == "cta"


def test_page_animates_scene_and_follows_real_taps(build, tab, tmp_path):
    write_scene_images(tmp_path)
    layers = {
        "back": BOX | {"color": "#0000ff"},
        "flood": RED_BOX | {"bind": {"progress": {"fill": [1, 0]}}},
        "sprite": create_box(0.85, 0.25) | {"image": "frames.gif", "animation": "bob"},
    }
    ending = {"afterSeconds": 0, "afterIdleSeconds": 0}
    page = tab(SIZE).open(build(levels=[TRAY_LEVEL], scene={"play": layers}, endCard=ending, **AD))

    def read_pixels(*points):
        image = Image.open(io.BytesIO(page.page.screenshot())).convert("RGB")
        return [image.getpixel(point) for point in points]

    page.play(TRAY_WIN[:3])
    page.wait_until_idle()
    assert read_pixels((110, 199), (110, 200)) == [BLUE, RED]
    page.tap("restart")
    page.wait_until_idle()
    assert read_pixels((110, 100), (110, 199)) == [RED, RED]
    dominant_channels = set()

    def has_shown_every_frame(_):
        [pixel] = read_pixels((340, 200))
        dominant_channels.add(pixel.index(max(pixel)))
        return len(dominant_channels) == len(FRAME_COLORS)

    page.wait_until(has_shown_every_frame, 60)
