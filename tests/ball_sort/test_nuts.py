"""What is particular to the `nuts` skin. test_skins.py covers what it shares with the others."""

import io
import json
from itertools import pairwise

import pytest
from PIL import Image, ImageDraw

from gameplay.ball_sort.skins.nuts.nut_art import FRAME_COUNT, NUT_WIDTH
from gameplay.core.errors import InputError
from tests.support.environment import ROOT
from tests.support.tab import LANDSCAPE, PORTRAIT

LEVEL = {"tubes": [[0, 1, 2, 2], [1, 0, 0, 1], [1, 0], [2, 2], []], "moveRule": "pour"}


@pytest.fixture
def open_level(offscreen):
    def open_game(level=LEVEL, **keys):
        game = offscreen(levels=[level], skin="nuts", autoHint=False, **keys)
        game.frame_seconds = 1 / 60
        game.wait_until(lambda snapshot: snapshot["takesTaps"] and not snapshot["busy"])
        return game, game.app.navigator.current.board.skin

    return open_game


def record_frames(game, read_frame):
    frames = []
    while game.snapshot()["busy"]:
        game.step()
        frames.append(read_frame())
    return frames


def write_post(path, base_height):
    image = Image.new("RGBA", (100, 300))
    ImageDraw.Draw(image).rectangle((40, 0, 59, 299), "white")
    image.paste("white", (0, 300 - base_height, 100, 300))
    image.save(path)


def test_lifted_nut_spins_through_every_frame_and_clears_the_post(open_level):
    game, skin = open_level()
    bolt = skin.tubes[2]
    nut = bolt.nuts[-1]
    game.tap("tube:2")
    frames = record_frames(game, lambda: (nut.y, int(nut.spin % 1 * FRAME_COUNT)))
    heights, spin_frames = map(list, zip(*frames))
    assert heights == sorted(heights, reverse=True) and len(set(spin_frames)) == FRAME_COUNT
    assert spin_frames[-1] == 0 and nut.y + nut.style.height / 2 < -bolt.geometry.height / 2


def test_poured_nuts_never_overlap_on_a_post(open_level):
    game, skin = open_level(
        {"tubeCapacity": 8, "tubes": [[1] + [0] * 7, [0] + [1] * 7, []]} | {"moveRule": "pour"}
    )
    nuts = skin.tubes[0].nuts[1:]
    game.tap("tube:0", "tube:2")

    def list_gaps():
        return [
            upper - lower
            for bolt in skin.tubes
            for lower, upper in pairwise(
                sorted(
                    nut.y
                    for nut in nuts
                    if nut.anchor_bolt is bolt and nut.y > -bolt.geometry.height / 2
                    if not nut.is_flying
                )
            )
        ]

    gaps = [gap for frame in record_frames(game, list_gaps) for gap in frame]
    assert min(gaps) == pytest.approx(nuts[0].style.height)
    assert skin.tubes[2].nuts == nuts[::-1]


def test_completed_bolt_tightens_from_the_bottom_and_gets_a_cap(open_level):
    game, skin = open_level()
    bolt = skin.tubes[3]
    game.tap("tube:0", "tube:3")
    game.wait_until(lambda _: bolt.cap_color)
    frames = record_frames(game, lambda: [bool(nut.spin) for nut in bolt.nuts])
    start_frames = [is_spinning.index(True) for is_spinning in zip(*frames)]
    assert all(lower < upper for lower, upper in pairwise(start_frames))
    assert not any(frames[-1]) and bolt.cap.slot in game.host.sprites
    assert {"screw", "drop", "match"} <= {sound for _, sound in game.host.sounds}


def test_repeated_move_draws_no_new_image(open_level):
    game, skin = open_level()
    image_counts = []
    for _ in range(4):
        for targets in (("tube:1", "tube:4"), ("undo",)):
            game.tap(*targets)
            game.wait_until_idle()
        image_counts.append(len(skin.group._images))
    assert image_counts[-1] == image_counts[-2]


def test_custom_pieces_stack_by_their_height_on_the_custom_post(open_level, tmp_path):
    write_post(tmp_path / "post.png", 60)
    for name, height in (("thin", 20), ("thick", 60)):
        Image.new("RGB", (NUT_WIDTH, height), "red").save(tmp_path / f"{name}.png")
    level = {"tubeCapacity": 3, "tubes": [[0, 1, 0], [1, 1, 0], []]}
    game, skin = open_level(level, assets={"tube": "post.png", "pieces": ["thin.png", "thick.png"]})
    bolt = skin.tubes[0]
    base_y = bolt.geometry.height * (0.5 - 60 / 300)
    assert [base_y - nut.y for nut in bolt.nuts] == pytest.approx([10, 50, 90])
    depths = {"tube": [], "pieces": []}
    for image, z, *_ in game.host.sprites.values():
        for kind, file_name, *_ in game.host.images[image][0][:1]:
            if kind == "picture":
                depths[file_name.removesuffix(".png").rstrip("01")].append(z)
    assert (len(depths["tube"]), len(depths["pieces"])) == (3, 6)
    assert max(depths["tube"]) < min(depths["pieces"])


def test_covered_custom_pieces_do_not_reveal_their_height(open_level, tmp_path):
    for name, height in (("thin", 20), ("thick", 60)):
        Image.new("RGB", (NUT_WIDTH, height), "red").save(tmp_path / f"{name}.png")
    level = {"tubeCapacity": 3, "tubes": [[0, 0, 1], [1, 1, 0], []], "hidden": True}
    _, skin = open_level(level, assets={"pieces": ["thin.png", "thick.png"]})
    first, second = ([nut.y for nut in bolt.nuts[:2]] for bolt in skin.tubes[:2])
    assert first == second


def test_post_image_needs_no_interior_only_with_nuts(staged, tmp_path):
    write_post(tmp_path / "post.png", 0)
    keys = {"levels": [LEVEL], "assets": {"tube": "post.png"}}
    assert json.loads(staged(skin="nuts", **keys)["tube.json"]) == 0
    with pytest.raises(InputError, match="no transparent interior"):
        staged(skin="balls", **keys)


def test_texts_name_no_tube_or_ball_in_any_language():
    game_texts, skin_texts = (
        json.loads((ROOT / "gameplay/ball_sort" / name).read_bytes())
        for name in ("texts.json", "skins/nuts/texts.json")
    )
    assert all(list(skin_texts[key]) == list(game_texts[key]) for key in skin_texts)
    words = ("tube", "ball ", "balls", "pour ", "glass")
    english = [texts["en"].lower() for texts in (game_texts | skin_texts).values()]
    assert [text for text in english if any(word in text for word in words)] == []


@pytest.mark.parametrize("size", [PORTRAIT, LANDSCAPE])
def test_taps_on_drawn_nuts_win_a_level_in_a_browser(build, tab, size):
    level = {"tubeCapacity": 2, "tubes": [[0, 1], [1], [0]], "tutorial": []}
    game = tab(size).open(build(levels=[level], skin="nuts", autoHint=False))
    game.wait_until(lambda snapshot: snapshot["takesTaps"] and not snapshot["busy"])

    def find_nuts(channel):
        """Return a pixel of the leftmost and of the rightmost red (0) or blue (2) nut."""
        image = Image.open(io.BytesIO(game.page.screenshot())).convert("RGB")
        left, top, width, height = map(int, game.snapshot()["layers"]["board"]["rect"])
        points = [
            (x, y)
            for y in range(top, top + height, 4)
            for x in range(left, left + width, 4)
            if (pixel := image.getpixel((x, y)))[channel] > 240 and pixel[2 - channel] < 80
            if abs(pixel[1] - (59, 0, 140)[channel]) < 12
        ]
        points.sort(key=lambda point: point[::-1] if size == PORTRAIT else point)
        return points[0], points[-1]

    blue_points, red_points = find_nuts(2), find_nuts(0)
    for point in (*blue_points, *red_points):
        game.tap_at(*point)
        game.wait_until_idle()
    assert game.wait_for_screen("won")["skin"] == "nuts"
