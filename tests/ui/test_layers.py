"""The default layouts, and a scene's overrides of their built-in layers."""

import io
from itertools import combinations

import pytest
from PIL import Image

from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import Z_PARTICLES, Z_SCRIM
from gameplay.ui.layers import BUILT_IN_IDS
from gameplay.ui.layout import FILL, FIT, Box, Column, Layout, Row, Viewport
from tests.support.boards import TUBES, TUBES_WIN
from tests.ui.test_brand import AD, get_displayed_text, list_shapes, skip_to_end_card
from tests.ui.test_hint_pointer import get_glove_outline
from tests.ui.test_hud import LONG_LEVEL
from tests.ui.test_layout import NOTCHED_SIZES, SIZES, is_overlapping

PHONE, SMALL_PHONE, TABLET, LANDSCAPE = (390, 844), (320, 480), (768, 1024), (844, 390)
TOOLS = ["undo", "hint", "restart"]
MAGENTA, CYAN = (255, 0, 255), (0, 255, 255)


@pytest.fixture(autouse=True)
def image_files(tmp_path):
    Image.new("RGB", (60, 60), MAGENTA).save(tmp_path / "magenta.png")
    Image.new("RGB", (60, 60), CYAN).save(tmp_path / "cyan.png")


def get_rect(game, layer_id):
    left, top, width, height = game.snapshot()["layers"][layer_id]["rect"]
    return Rect(left + width / 2, top + height / 2, width, height)


def list_visible_ids(game):
    return {name for name, layer in game.snapshot()["layers"].items() if layer["visible"]}


def get_font_size(game, text):
    return max(shape[4] for shape in list_shapes(game) if shape[0] == "text" and text in shape[1])


def test_layout_fills_free_space_and_omits_absent_boxes():
    header = Row([Box("a", 40, 20), Box("b", 30, 10), Box("c", 50, 10)], height=FIT, gap=10)
    layout = Layout(
        Column([header, Box("d", FILL, FILL, margin=(5, 10, 15, 30)), Box("e", when="!a")])
    )
    assert layout.resolve(Viewport(390, 844), {"a": 1, "b": 0, "c": 2, "d": 1, "e": 1}) == {
        "a": Rect(140, 10, 40, 20),
        "c": Rect(220, 10, 100, 10),
        "d": Rect(205, 427, 350, 804),
    }


def test_layout_shrinks_only_lengths_without_a_minimum():
    layout = Layout(Row([Box("fixed", (90, 44)), Box("a", 400), Box("b", 200)]))
    rects = layout.resolve(Viewport(390, 844), {"fixed": 1, "a": 1, "b": 1})
    assert [rects[name].width for name in ("fixed", "a", "b")] == [90, 200, 100]


@pytest.mark.parametrize("style", ["full", "overlay"])
@pytest.mark.parametrize("hide", [[], TOOLS, ["title", "undo", "hint"], ["progress", "mute"]])
def test_default_layers_stay_on_screen_without_overlap(offscreen, hide, style):
    assets = {"icon": "cyan.png", "logo": "magenta.png"}
    game = offscreen(levels=[TUBES], hide=hide, assets=assets, endCard={"style": style}, **AD)
    for screen in ("play", "endCard"):
        for viewport in SIZES + NOTCHED_SIZES:
            game.app.handle("size", *viewport)
            assert set(game.snapshot()["layers"]) == set(BUILT_IN_IDS[screen])
            safe = game.app.context.view.safe
            rects = {
                name: get_rect(game, name)
                for name in list_visible_ids(game) - {"background", "bar"}
            }
            for name, rect in rects.items():
                assert abs(rect.x - safe.x) * 2 + rect.width < safe.width + 1, (name, viewport)
                assert abs(rect.y - safe.y) * 2 + rect.height < safe.height + 1, (name, viewport)
            for first, second in combinations(rects, 2):
                assert not is_overlapping(rects[first], rects[second]), (first, second, viewport)
        skip_to_end_card(game)


def test_headline_is_larger_on_an_upright_tablet_than_on_a_phone(offscreen):
    phone, tablet = (offscreen(size, levels=[TUBES], **AD) for size in (PHONE, TABLET))
    assert get_font_size(tablet, "sort") > 1.3 * get_font_size(phone, "sort")


@pytest.mark.parametrize("size", [PHONE, SMALL_PHONE, TABLET, LANDSCAPE], ids=str)
def test_lone_mute_button_takes_no_space_from_the_board(offscreen, size):
    with_mute, without_mute = (
        offscreen(size, levels=[TUBES], hide=TOOLS + more, **AD) for more in ([], ["mute"])
    )
    assert "mute" in with_mute.snapshot()["targets"]
    assert get_rect(with_mute, "board") == get_rect(without_mute, "board")


@pytest.mark.parametrize("size", [PHONE, SMALL_PHONE, LANDSCAPE], ids=str)
@pytest.mark.parametrize("keys", [{}, AD], ids=["game", "ad"])
def test_praise_covers_no_piece_or_button(offscreen, keys, size):
    game = offscreen(size, levels=[LONG_LEVEL], **keys)
    game.play(range(6))
    game.wait(0.8)
    ((image, _, x, y, *_),) = (s for s in game.host.sprites.values() if s[1] == Z_PARTICLES + 1)
    shapes, width, _, _ = game.host.images[image]
    praise = Rect(x, y, width, shapes[0][4])
    assert not is_overlapping(praise, get_rect(game, "board"))
    targets = game.app.navigator.get_screen().list_targets()
    assert not [name for name, rect in targets if is_overlapping(praise, rect)]


def test_headline_returns_after_praise_and_survives_a_resize_during_it(offscreen):
    game = offscreen(levels=[LONG_LEVEL], autoHint=False, **AD)

    def is_headline_displayed():
        x, y, _, _ = get_rect(game, "headline")
        sprites = [s for s in game.host.describe_frame() if s[0] < Z_PARTICLES]
        return any(abs(sprite[2] - x) + abs(sprite[3] - y) < 0.1 for sprite in sprites)

    game.play(range(6))
    game.wait(0.8)
    assert not is_headline_displayed()
    game.wait(1)
    assert is_headline_displayed()
    game.play(range(6, 9))
    game.wait(0.8)
    game.resize(LANDSCAPE)
    assert is_headline_displayed()


@pytest.mark.parametrize("size", [SMALL_PHONE, (360, 560), TABLET, (480, 320)], ids=str)
@pytest.mark.parametrize("keys", [{}, AD], ids=["game", "ad"])
def test_hand_covers_no_button_or_other_tube(offscreen, keys, size):
    game = offscreen(size, game="ball_sort", **keys)
    hinted_name = game.wait_until(lambda snapshot: snapshot["hint"])["hint"][0]
    outline = get_glove_outline(game.host)
    assert {
        name
        for name, rect in game.app.navigator.get_screen().list_targets()
        if any(rect.inflate(-4).contains_point(x, y) for x, y in outline)
    } == {hinted_name}


def test_override_changes_only_its_keys_in_its_orientation(offscreen):
    scene = {"play": {"board": {"portrait": {"y": 0.6, "height": 0.4}}}}
    default, game = (offscreen(levels=[TUBES], **AD, **keys) for keys in ({}, {"scene": scene}))
    for player in (default, game):
        player.app.handle("size", 390, 844, 44, 0, 0, 0)
    assert get_rect(game, "board") == get_rect(default, "board")._replace(y=524, height=320)
    assert get_rect(game, "cta") == get_rect(default, "cta")
    game.play(TUBES_WIN)
    assert game.snapshot()["state"]["win"]
    for player in (default, game):
        player.resize(LANDSCAPE)
    assert game.snapshot()["layers"] == default.snapshot()["layers"]


@pytest.mark.parametrize("size", [PHONE, SMALL_PHONE, TABLET], ids=str)
@pytest.mark.parametrize("hide", [[], TOOLS])
def test_buttons_move_above_an_enlarged_install_button(offscreen, hide, size):
    cta = {"portrait": {"x": 0.5, "y": 0.9, "width": 0.9, "height": 0.14}}
    game = offscreen(size, levels=[TUBES], hide=hide, scene={"play": {"cta": cta}}, **AD)
    expected_rect = (size[0] * 0.5, size[1] * 0.9, size[0] * 0.9, size[1] * 0.14)
    assert game.host.cta_rect == pytest.approx(expected_rect)
    for first, second in combinations(list_visible_ids(game) - {"background", "bar"}, 2):
        assert not is_overlapping(get_rect(game, first), get_rect(game, second)), (first, second)


def test_invisible_button_is_laid_out_like_a_hidden_one(offscreen):
    hidden = offscreen(levels=[TUBES], hide=["hint"], **AD)
    invisible = offscreen(levels=[TUBES], scene={"play": {"hint": {"visible": False}}}, **AD)
    assert "hint" not in invisible.snapshot()["targets"]
    assert invisible.host.describe_frame() == hidden.host.describe_frame()


def test_button_takes_taps_only_once_an_event_shows_it(offscreen):
    undo = {"visible": False, "on": {"move": {"visible": True}}}
    game = offscreen(levels=[TUBES], scene={"play": {"undo": undo}}, **AD)
    initial_state = game.snapshot()["state"]
    assert "undo" not in game.snapshot()["targets"]
    game.play(TUBES_WIN[:1])
    game.tap("undo")
    assert game.snapshot()["state"]["tubes"] == initial_state["tubes"]


def test_play_logo_is_shown_only_where_it_is_placed(offscreen):
    scene = {"play": {"logo": {"portrait": {"y": 0.25}}}}
    game = offscreen(levels=[TUBES], assets={"logo": "magenta.png"}, scene=scene, **AD)
    assert "logo" in list_visible_ids(game) and get_rect(game, "logo").y == 211
    game.resize(LANDSCAPE)
    assert "logo" not in list_visible_ids(game)


@pytest.mark.parametrize("keys", [{}, AD], ids=["game", "ad"])
def test_notice_is_displayed_in_an_invisible_headline(offscreen, keys):
    scene = {"play": {"headline": {"visible": False}}}
    level = {"tubeCapacity": 3, "tubes": [[0, 1, 2], [2, 2, 0], [0, 1, 1], []]}
    game = offscreen(levels=[level], scene=scene, **keys)
    assert "sort" not in get_displayed_text(game) and "Fill" not in get_displayed_text(game)
    game.play([(0, 3)])
    notice = game.wait_until(lambda snapshot: snapshot["notice"])["notice"]
    assert game.app.context.get_text(notice).split()[0] in get_displayed_text(game)


@pytest.mark.parametrize("style", ["full", "overlay"])
def test_text_overrides_replace_the_default_texts(offscreen, style):
    scene = {
        "play": {"headline": {"text": "Rescue"}, "cta": {"text": "Get"}, "undo": {"text": "Oops"}},
        "endCard": {
            name: {"text": name.upper()} for name in ("title", "headline", "replay", "cta")
        },
    }
    game = offscreen(levels=[TUBES], scene=scene, endCard={"style": style}, **AD)
    assert {"Rescue", "Get", "Oops"} <= game.host.get_text_lines()
    assert "sort" not in get_displayed_text(game)
    assert skip_to_end_card(game).host.get_text_lines() == {"TITLE", "HEADLINE", "REPLAY", "CTA"}


@pytest.mark.parametrize("style", ["full", "overlay"])
def test_ad_with_no_levels_is_only_its_end_card(offscreen, style):
    game = offscreen(levels=[TUBES], endCard={"afterLevels": 0, "style": style}, **AD)
    snapshot = game.snapshot()
    assert snapshot["screen"] == "end" and snapshot["takesTaps"]
    assert set(snapshot["targets"]) == {"cta", "mute"}
    assert game.host.cta_rect == pytest.approx(tuple(get_rect(game, "cta")), abs=0.02)


def test_final_board_keeps_the_play_scene(offscreen):
    scene = {"play": {"board": {"y": 0.6, "height": 0.4}, "cat": {"image": "cyan.png", "y": 0.2}}}
    game = offscreen(levels=[TUBES], scene=scene, **AD)
    rects = {name: get_rect(game, name) for name in ("background", "board", "cta", "cat")}
    game.app.handle("endCard", False)
    game.app.handle("skip")
    game.wait_for_screen("finished")
    assert {name: get_rect(game, name) for name in list_visible_ids(game)} == rects


def test_art_on_built_in_layers_is_drawn_and_tapped_in_browser(build, tab):
    def get_pixel(layer_id, x_fraction):
        left, top, width, height = page.snapshot()["layers"][layer_id]["rect"]
        page.page.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        image = Image.open(io.BytesIO(page.page.screenshot(scale="css"))).convert("RGB")
        point = left + width * x_fraction, top + height / 2
        return point, image.getpixel(point)

    face = {"image": "magenta.png", "fit": "slice"}
    scene = {
        "play": {
            "bar": {"image": "cyan.png", "fit": "cover"},
            "undo": face | {"x": 0.2, "y": 0.2, "width": 0.3},
            "cta": face | {"portrait": {"width": 0.9}},
        }
    }
    page = tab().open(build(levels=[TUBES], autoHint=False, scene=scene, **AD))
    page.play(TUBES_WIN[:1])
    page.wait_until_idle()
    assert get_pixel("bar", 0.02)[1] == pytest.approx(CYAN, abs=8)
    assert get_pixel("cta", 0.05)[1] == pytest.approx(MAGENTA, abs=8)
    point, color = get_pixel("undo", 0.1)
    assert color == pytest.approx(MAGENTA, abs=8)
    page.tap_at(*point)
    assert page.snapshot()["state"]["tubes"][2] == []


@pytest.mark.parametrize("size", [PHONE, SMALL_PHONE, LANDSCAPE], ids=str)
@pytest.mark.parametrize("moved_id", ["cta", "replay"])
def test_end_card_buttons_leave_the_space_of_a_placed_one(offscreen, moved_id, size):
    x, y, _, _ = get_rect(skip_to_end_card(offscreen(size, levels=[TUBES], **AD)), "mute")
    scene = {"endCard": {moved_id: {"x": x / size[0] - 0.1, "y": y / size[1]}}}
    game = skip_to_end_card(offscreen(size, levels=[TUBES], scene=scene, **AD))
    for first, second in combinations(("cta", "replay", "mute"), 2):
        assert not is_overlapping(get_rect(game, first), get_rect(game, second)), (first, second)


@pytest.mark.parametrize(
    ("layer", "has_card"), [({}, True), ({"on": {"win": {"image": "magenta.png"}}}, False)]
)
def test_result_leaves_custom_layers_undimmed(offscreen, layer, has_card):
    scene = {"play": {"cat": {"image": "cyan.png", "y": 0.2} | layer}}
    game = offscreen(levels=[TUBES], scene=scene, **AD)
    game.play(TUBES_WIN)
    assert ("next" in game.wait_for_screen("won")["targets"]) == has_card
    game.wait(1)
    assert Z_SCRIM not in {sprite[0] for sprite in game.host.describe_frame()}
    game.wait_for_screen("end", 2)
