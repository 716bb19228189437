"""The art and animations of `frozen` and `hidden` paths, in every Arrow skin."""

import io

import pytest
from PIL import Image

from gameplay.arrow_pick.skins.hidden import COVER_COLOR
from gameplay.arrow_pick.skins.overlay import Z_EFFECTS
from gameplay.core.registry import list_skins
from gameplay.graphics.sprites import Z_CLIPPED
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.recording_host import RecordingHost
from gameplay.packaging.bytecode.modules import (
    CANVAS_ENTRY,
    collect_bytecode,
    list_optional_modules,
)
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import select_build_kind
from gameplay.ui.theme import ALERT_COLOR
from gameplay.variant.reader import parse_variants
from tests.support.boards import BLUE, RED

SKIN_NAMES = [skin.name for skin in list_skins("arrow_pick_match")]
# Path 3 thaws after two exits. Path 4 is hidden, and faces path 0.
LEVEL = {
    "row": 5,
    "col": 5,
    "lives": 3,
    "tray": False,
    "arrows": [
        [[4, 3, BLUE], [4, 4]],
        [[0, 0, BLUE], [1, 0]],
        [[0, 1, BLUE], [1, 1]],
        {"points": [[0, 2], [2, 2]], "color": BLUE, "frozen": 2},
        {"points": [[0, 4], [2, 4]], "color": RED, "hidden": True},
    ],
}


@pytest.fixture(params=SKIN_NAMES)
def open_game(request, staged):
    def open_level(level=LEVEL, size=(390, 844), reduced_motion=False):
        host = RecordingHost(staged(levels=[level], skin=request.param, autoHint=False))
        host.reduced_motion = reduced_motion
        game = OffscreenPlayer(host, size, 0.05)
        tap_and_wait(game)
        return game

    return open_level


def tap_and_wait(game, *names):
    for name in names:
        game.tap(name)
        game.step()
    game.wait_until_idle()


def list_board_shapes(game):
    """Return the shapes of the sprites on the board, and of the images that they stamp."""
    sprites = [sprite for sprite in game.host.sprites.values() if int(sprite[1]) == Z_CLIPPED]
    shapes = [shape for sprite in sprites for shape in game.host.images[sprite[0]][0]]
    for shape in shapes:
        shapes += game.host.images[shape[1]][0] if shape[0] == "stamp" else []
    return shapes


def get_board_texts(game):
    return {shape[1] for shape in list_board_shapes(game) if shape[0] == "text"}


def has_paint(game, color):
    return color in repr(list_board_shapes(game))


def count_effect_sprites(game):
    return sum(sprite[0] == Z_EFFECTS for sprite in game.host.describe_frame())


def get_board_frame(game):
    return [sprite for sprite in game.host.describe_frame() if int(sprite[0]) == Z_CLIPPED]


def test_ice_counts_down_shatters_and_returns_on_undo(open_game):
    game = open_game()
    assert get_board_texts(game) == {"2", "?"}
    tap_and_wait(game, "path:1")
    assert get_board_texts(game) == {"1", "?"}
    cracked_frame = get_board_frame(game)
    game.tap("path:2")
    game.step()
    assert count_effect_sprites(game) > 10
    tap_and_wait(game)
    assert (get_board_texts(game), count_effect_sprites(game)) == ({"?"}, 0)
    tap_and_wait(game, "undo")
    assert get_board_frame(game) == cracked_frame


@pytest.mark.parametrize("reduced_motion", [False, True])
def test_tap_on_ice_turns_count_red_and_moves_nothing(open_game, reduced_motion):
    game = open_game(reduced_motion=reduced_motion)
    tap_and_wait(game, "path:1")
    idle_frame = get_board_frame(game)
    game.tap("path:3")
    game.wait(0.1)
    assert has_paint(game, ALERT_COLOR) and game.host.sounds[-1][1] == "blocked"
    transforms = {sprite[2:] for sprite in get_board_frame(game)}
    assert (transforms == {sprite[2:] for sprite in idle_frame}) == reduced_motion
    tap_and_wait(game)
    assert get_board_frame(game) == idle_frame and game.snapshot()["state"]["lives"] == 3


def test_hidden_color_is_never_drawn_until_revealed(open_game):
    game = open_game()
    game.tap("path:4")  # it bumps into path 0
    for _ in range(20):
        game.step()
        assert "?" in get_board_texts(game)
        assert RED not in repr(game.host.images)
    game.tap("path:0")
    game.step()
    assert count_effect_sprites(game) and has_paint(game, RED)
    tap_and_wait(game, "undo")
    assert get_board_texts(game) == {"2"} and not has_paint(game, COVER_COLOR)
    tap_and_wait(game, "path:1", "restart")
    assert get_board_texts(game) == {"2", "?"} and not has_paint(game, RED)


def test_reduced_motion_thaws_and_reveals_without_particles(open_game):
    game = open_game(reduced_motion=True)
    for name in ("path:1", "path:0"):
        game.tap(name)
        game.step()
        assert count_effect_sprites(game) == 0
    assert get_board_texts(game) == set()


def test_ice_count_stays_on_its_path_when_rotated_and_zoomed(open_game):
    frozen_path = {"points": [[5, 11], [5, 9]], "color": RED, "frozen": 1}
    arrows = [frozen_path, [[0, 0, RED], [1, 0]]]
    level = {"row": 20, "col": 10, "tray": False, "turnable": True, "arrows": arrows}
    game = open_game(level, (844, 390))
    skin = game.app.navigator.get_screen().board.skin
    camera, cell_offset = skin.camera, 2 if skin.style.has_tail_badge else 1
    assert (camera.cols, camera.rows) == (20, 10)
    for _ in range(2):
        head_x, head_y = game.snapshot()["targets"]["path:0"]
        (badge,) = [sprite for sprite in get_board_frame(game) if sprite[0] > Z_EFFECTS]
        expected = (head_x - cell_offset * camera.cell_size, head_y)
        assert badge[2:4] == pytest.approx(expected, abs=0.5)
        game.app.handle("wheel", head_x, head_y, 1.5)
        game.wait(0.5)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, set()),
        ({"frozen": 1}, {"frozen", "overlay"}),
        ({"hidden": True}, {"hidden", "overlay"}),
    ],
)
def test_page_carries_only_the_overlays_that_its_levels_use(runtime, keys, expected):
    arrows = [*LEVEL["arrows"][:3], {"points": [[0, 4], [2, 4]], "color": RED} | keys]
    (variant,) = parse_variants({"levels": [LEVEL | {"arrows": arrows}]})
    modules = Stager(variant).stage("canvas", select_build_kind(variant)).modules
    files = collect_bytecode([CANVAS_ENTRY, *modules], list_optional_modules())
    names = {"frozen", "hidden", "overlay"}
    assert {name for name in names if f"gameplay/arrow_pick/skins/{name}.mpy" in files} == expected


@pytest.mark.parametrize("skin", SKIN_NAMES)
def test_browser_taps_thaw_and_reveal_paths(build, tab, skin):
    game = tab().open(build(levels=[LEVEL], skin=skin, autoHint=False))

    def count_pixels(path, predicate):
        """Count the matching pixels of the 150 by 50 that end at the head of `path`."""
        game.wait_until(lambda snapshot: snapshot["takesTaps"] and not snapshot["busy"])
        x, y = game.snapshot()["targets"][path]
        clip = {"x": x - 150, "y": y - 25, "width": 150, "height": 50}
        image = Image.open(io.BytesIO(game.page.screenshot(clip=clip))).convert("RGB")
        return sum(count for count, color in image.getcolors(1 << 16) if predicate(*color))

    def count_key_pixels():
        return (
            count_pixels("path:3", lambda *color: color == (0x14, 0x68, 0xC4)),  # the badge
            count_pixels("path:4", lambda red, green, blue: red > 200 and green + blue < 120),
        )

    game.tap("path:1", "path:3")
    badge_count, red_count = count_key_pixels()
    assert badge_count > 200 and red_count == 0 and game.snapshot()["state"]["removedCount"] == 1
    game.tap("path:0")
    badge_count, red_count = count_key_pixels()
    assert badge_count < 10 and red_count > 200
    game.tap("path:3")
    assert game.snapshot()["state"]["removedCount"] == 3
