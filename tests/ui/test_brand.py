"""A variant's custom colours, images and sounds, and its hidden UI elements."""

import json
from itertools import combinations
from random import Random

import numpy as np
import pytest
import soundfile
from PIL import Image, ImageDraw

from gameplay.arrow_pick.skins.tiles import Z_TILES
from gameplay.cli.main import main
from gameplay.core.colors import PALETTE, get_contrast
from gameplay.core.errors import InputError
from gameplay.packaging.staging import Stager, build_kind
from gameplay.variant.model import HIDEABLE_ELEMENTS
from gameplay.variant.reader import parse_variants, read_variant
from gameplay.variant.theme import THEMES
from gameplay.variant.theme.palette import (
    MIN_PIECE_DISTANCE,
    build_piece_color_map,
    get_color_distance,
    to_hls,
)
from scripts.make_examples import draw_example_files
from tests.support.boards import TRAY_LEVEL, TRAY_LOSS, TUBES, TUBES_WIN, create_lanes_level
from tests.ui.test_layout import NOTCHED_SIZES, SIZES, assert_layout_fits

AD = {"storeUrl": "https://example.com/app"}


@pytest.fixture(autouse=True)
def image_files(tmp_path):
    for name in ("logo", "icon", "card"):
        Image.new("RGB", (60, 60), "teal").save(tmp_path / f"{name}.png")


def list_shapes(game):
    host = game.host
    return [shape for sprite in host.sprites.values() for shape in host.images[sprite[0]][0]]


def get_displayed_files(game):
    return {shape[1].split(".")[0] for shape in list_shapes(game) if shape[0] == "picture"}


def get_displayed_text(game):
    return " ".join(
        shape[1] for shape in list_shapes(game) if shape[0] == "text" and shape[5] != shape[6]
    )


def skip_to_end_card(game):
    game.app.handle("skip")
    game.wait_for_screen("end")
    return game


def test_custom_button_color_replaces_default_theme_colors(offscreen):
    game = offscreen(levels=[TUBES], colors={"button": "#8a3ffc"}, **AD)
    drawn_shapes = repr(list_shapes(game))
    game.play(TUBES_WIN)
    game.wait_for_screen("won")
    drawn_shapes += repr(list_shapes(game)) + repr(list_shapes(skip_to_end_card(game)))
    assert "#8a3ffc" in drawn_shapes
    assert [key for key, color in THEMES["midnight"].items() if color in drawn_shapes] == ["accent"]


def test_theme_follows_level_and_resets_in_menu(offscreen):
    game = offscreen(game="both")
    context, visited_themes = game.app.context, set()
    levels = context.get_levels("arrow_pick_match")
    for level_index in (0, 5, 19, 0):
        game.app.flow.open_level("arrow_pick_match", level_index)
        game.wait_until_idle()
        visited_themes.add(name := levels.get_level(level_index)["theme"])
        assert THEMES[name]["top"] in repr(list_shapes(game))
        assert not any(
            THEMES[other]["top"] in repr(list_shapes(game)) for other in visited_themes - {name}
        )
    game.app.flow.open_level("arrow_pick_match", 5)
    game.wait(1)
    game.tap("menu")
    game.wait_until_idle()
    assert len(visited_themes) == 3 and context.theme.top == THEMES["midnight"]["top"]


@pytest.mark.parametrize(
    "keys",
    [
        AD,
        {"themeId": "midnight"},
        {"colors": {"cta": "red"}},
        {"canvasBgColor": "navy"},
        {"assets": {"background": "card.png"}},
    ],
)
def test_custom_theme_disables_level_themes(staged, keys):
    assert list(json.loads(staged(game="arrow_pick_match", **keys)["themes.json"])) == ["midnight"]


def test_piece_colors_stay_distinct():
    rng = Random(5)
    for _ in range(60):
        distinct_colors = []
        for _ in range(rng.randint(1, 24)):
            color = rng.choice([f"#{rng.randrange(1 << 24):06x}", rng.choice(PALETTE)])
            distinct_colors += [color] * all(
                get_color_distance(color, other) >= MIN_PIECE_DISTANCE for other in distinct_colors
            )
        pieces, reserved_colors = distinct_colors[:20], distinct_colors[:1] * rng.randrange(2)
        color_map = build_piece_color_map(pieces, reserved_colors)
        colors = [color_map.get(color, color) for color in PALETTE]
        assert colors[len(reserved_colors) : len(pieces)] == pieces[len(reserved_colors) :]
        assert (
            min(get_color_distance(*pair) for pair in combinations(colors + reserved_colors, 2))
            >= MIN_PIECE_DISTANCE
        )


def write_piece_images(tmp_path, *fill_colors):
    for number, fill_color in enumerate(fill_colors):
        image = Image.new("RGBA", (60, 60))
        ImageDraw.Draw(image).ellipse((5, 5, 55, 55), fill_color)
        image.save(tmp_path / f"fruit{number}.png")
    return {"pieces": [f"fruit{number}.png" for number in range(len(fill_colors))]}


def test_water_color_matches_piece_image_hue(offscreen, tmp_path):
    fill_colors = ["#6a2c91", "#80c018", "#fb8500"]
    game = offscreen(
        deal={"colorCount": 3}, skin="water", assets=write_piece_images(tmp_path, *fill_colors)
    )
    for fill_color, color in zip(fill_colors, PALETTE):
        displayed_color = game.app.context.get_piece_color(color)
        assert to_hls(displayed_color)[0] == pytest.approx(to_hls(fill_color)[0], abs=0.01)
        assert get_color_distance(displayed_color, fill_color) >= MIN_PIECE_DISTANCE


@pytest.mark.parametrize("third_color", ["#d82828", "#20e02030"])
def test_similar_or_translucent_piece_images_keep_default_palette(offscreen, tmp_path, third_color):
    game = offscreen(
        levels=[TUBES], assets=write_piece_images(tmp_path, "#e02020", "#2040e0", third_color)
    )
    assert not game.app.context.settings.piece_colors


def test_explicit_piece_colors_override_image_colors(offscreen, tmp_path):
    keys = {
        "assets": write_piece_images(tmp_path, "red", "blue"),
        "colors": {"pieces": ["#abcdef"]},
    }
    assert offscreen(levels=[TUBES], **keys).app.context.get_piece_color(PALETTE[0]) == "#abcdef"


def test_panel_color_stays_saturated_for_orange_button(offscreen):
    panel = offscreen(levels=[TUBES], colors={"button": "#fb8500"}).app.context.theme.panel
    assert to_hls(panel)[2] > 0.5


@pytest.mark.parametrize("custom_color", ["#112233", 0x112233])
def test_piece_colors_stay_distinct_from_custom_level_color(offscreen, custom_color):
    level = {"tubeCapacity": 2, "tubes": [[0, custom_color], [custom_color, 0], [1, 1], []]}
    context = offscreen(levels=[level], colors={"pieces": ["#112234", "#abcdef"]}).app.context
    assert (
        get_color_distance(context.get_piece_color(PALETTE[0]), context.get_piece_color("#112233"))
        >= MIN_PIECE_DISTANCE
    )
    assert context.get_piece_color(PALETTE[1]) == "#abcdef"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"colors": {"pieces": ["red", "#fe0101"]}}, "could not tell apart"),
        ({"colors": {"buton": "red"}}, "did you mean 'button'"),
        ({"hide": ["move"]}, "did you mean 'moves'"),
        ({"assets": {"sounds": {"wins": "a.wav"}}}, "did you mean 'win'"),
        ({"assets": {"sounds": {"win": "logo.png"}}}, "assets.sounds.win"),
        ({"endCard": {"style": "over"}}, "overlay"),
    ],
)
def test_invalid_brand_key_raises_descriptive_error(staged, keys, message):
    with pytest.raises(InputError, match=message):
        staged(levels=[TUBES], **keys)


@pytest.mark.parametrize("name", HIDEABLE_ELEMENTS)
@pytest.mark.parametrize("keys", [{}, AD], ids=["game", "ad"])
def test_hide_removes_each_element(offscreen, name, keys):
    def play_and_capture(**hidden):
        game = offscreen(levels=[create_lanes_level(0, 0, 0, 1, 1, 1, 2, 2, 2)], **keys, **hidden)
        game.play(range(6))
        game.wait(0.8)
        # The board grows into the freed space, and may then need more tiles.
        tiles = {sprite[0] for sprite in game.host.sprites.values() if sprite[1] == Z_TILES}
        return game, repr([image[0] for key, image in game.host.images.items() if key not in tiles])

    game, hidden = play_and_capture(hide=[name])
    assert name not in game.snapshot()["targets"]
    assert len(hidden) < len(play_and_capture()[1])


@pytest.mark.parametrize("keys", [{}, AD], ids=["game", "ad"])
def test_hide_never_shrinks_board_or_breaks_layout(offscreen, keys):
    def get_board_area(game):
        board = game.app.navigator.get_screen().board.skin.area
        return board.width * board.height

    rng, baseline = Random(3), offscreen(levels=[TUBES], assets={"icon": "icon.png"}, **keys)
    for hide in [list(HIDEABLE_ELEMENTS), *(rng.sample(HIDEABLE_ELEMENTS, 5) for _ in range(5))]:
        game = offscreen(levels=[TUBES], hide=hide, assets={"icon": "icon.png"}, **keys)
        for viewport in SIZES + NOTCHED_SIZES:
            assert_layout_fits(game, viewport)
            baseline.app.handle("size", *viewport)
            assert get_board_area(game) >= get_board_area(baseline)
            is_portrait = not game.app.context.view.is_landscape
            # The settings button keeps its column.
            if len(hide) == len(HIDEABLE_ELEMENTS) and (keys or is_portrait):
                assert get_board_area(game) > get_board_area(baseline)


def test_hidden_praise_is_omitted_from_bundle():
    def stage(**keys):
        return Stager(parse_variants({"levels": [TUBES], **AD, **keys})[0]).stage(
            "canvas", build_kind.AD
        )

    default, hidden = stage(), stage(hide="praise")
    assert set(default.modules) - set(hidden.modules) == {"gameplay.ui.screens.praise"}
    assert "praise1" in default.texts["ja"] and "praise1" not in hidden.texts["ja"]


def test_dead_end_restarts_when_recovery_buttons_are_hidden(offscreen):
    level = {"tubeCapacity": 3, "tubes": [[2, 0, 1], [1, 0, 0], [2, 1, 2], []]}
    hide = ["undo", "hint", "restart"]
    game = offscreen(levels=[level], hide=hide, endCard={"onLoss": False}, **AD)
    initial_state = game.snapshot()["state"]
    game.play([(0, 3)])
    game.wait_until(lambda snapshot: snapshot["notice"] == "deadEnd", 2)
    assert "No way forward" in get_displayed_text(game) and "undo" not in get_displayed_text(game)
    game.wait_until(lambda snapshot: snapshot["state"] == initial_state, 4)


@pytest.mark.parametrize("style", ["full", "overlay"])
@pytest.mark.parametrize(
    ("assets", "is_named"),
    [
        ({}, True),
        ({"icon": "icon.png"}, True),
        ({"logo": "logo.png", "endCard": "card.png"}, False),
        ({"logo": "logo.png", "icon": "icon.png"}, False),
    ],
)
def test_end_card_shows_images_and_omits_name_with_logo(offscreen, style, assets, is_named):
    game = offscreen(name="Acme", levels=[TUBES], assets=assets, endCard={"style": style}, **AD)
    assert get_displayed_files(game) == {"icon"} & set(assets)
    skip_to_end_card(game)
    assert (
        get_displayed_files(game) == set(assets)
        and ("Acme" in get_displayed_text(game)) == is_named
    )
    for viewport in SIZES + NOTCHED_SIZES:
        assert_layout_fits(game, viewport)


def test_overlay_end_card_keeps_board_visible(offscreen):
    game = skip_to_end_card(offscreen(levels=[TUBES], endCard={"style": "overlay"}, **AD))
    for viewport in SIZES:
        game.app.handle("size", *viewport)
        card = game.app.navigator.get_screen()
        install, skin = card.find_button("cta").rect, card.play_screen.board.skin
        assert skin.area.inflate(8).contains_point(*skin.list_pieces()[0][1][:2]) and PALETTE[
            0
        ] in repr(list_shapes(game))
        assert not skin.area.inflate(install.height).contains_point(install.x, install.y)


@pytest.mark.parametrize(
    ("moves", "headline"), [(range(6), "Yes"), (TRAY_LOSS, "No"), ([0], "Maybe")]
)
def test_end_card_headline_follows_outcome(offscreen, moves, headline):
    texts = {"en": {"endTitle": "Maybe", "endTitleWon": "Yes", "endTitleLost": "No"}}
    game = offscreen(levels=[TRAY_LEVEL], texts=texts, **AD)
    game.play(moves)
    game.wait_for_screen("end", 30)
    assert game.host.get_text_lines() & {"Yes", "No", "Maybe"} == {headline}


@pytest.mark.parametrize(("host", "suffix"), [("canvas", "mp3"), ("pygame", "ogg")])
def test_custom_sound_replaces_default(variant_file, tmp_path, host, suffix):
    def stage_sounds(**assets):
        variant = read_variant(variant_file(levels=[TUBES], assets=assets))
        files = Stager(variant).stage(host, build_kind.AD).files
        return {name: data for name, data in files.items() if name.startswith("sounds/")}

    soundfile.write(tmp_path / "ding.wav", np.sin(np.arange(8000) / 9) / 2, 44_100)
    default_sounds, custom_sounds = stage_sounds(), stage_sounds(sounds={"win": "ding.wav"})
    assert [name for name in custom_sounds if custom_sounds[name] != default_sounds[name]] == [
        f"sounds/win.{suffix}"
    ]
    assert (
        stage_sounds(sounds={"music": "ding.wav"})
        == stage_sounds(bgMusic="ding.wav")
        != default_sounds
    )
    with pytest.raises(InputError, match="remove one of them"):
        stage_sounds(sounds={"music": "ding.wav"}, bgMusic="ding.wav")


@pytest.mark.parametrize(
    "fill_color", ["#000000", "#14203c", "#ffffff", "#ffe9f0", "#8a3ffc", "#ffd400"]
)
def test_new_from_logo_selects_contrasting_background(tmp_path, monkeypatch, fill_color):
    monkeypatch.chdir(tmp_path)
    logo = Image.new("RGBA", (90, 60))
    ImageDraw.Draw(logo).ellipse((5, 5, 85, 55), fill_color)
    logo.save("logo.png")
    (tmp_path / "ads").mkdir()
    assert main(["new", "ads/acme", "--from", "logo.png"]) == 0
    staged = Stager(read_variant(tmp_path / "ads/acme.json")).stage("pygame", build_kind.AD)
    assert "logo" in staged.settings.images and get_contrast(fill_color, staged.theme.top) >= 3
    assert get_color_distance(staged.theme.button, staged.theme.cta) > 100


def test_new_from_invalid_image_writes_nothing(tmp_path, capsys):
    (tmp_path / "notes.png").write_text("notes")
    assert main(["new", str(tmp_path / "acme"), "--from", str(tmp_path / "notes.png")]) == 2
    assert "notes.png" in capsys.readouterr().err and not list(tmp_path.glob("*.json"))


def test_example_art_matches_generator_script():
    assert [
        path for path, text in draw_example_files().items() if path.read_text("utf-8") != text
    ] == []
