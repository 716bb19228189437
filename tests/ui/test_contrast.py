"""Text has sufficient contrast with any colours and images that a variant sets."""

from random import Random

import pygame
import pytest
from PIL import Image

from gameplay.common.files import write_tree
from gameplay.core.colors import get_contrast, lerp_color
from gameplay.graphics.sprites import Z_HUD, Z_SCRIM
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.surface_host import SurfaceHost
from gameplay.packaging.staging.themes import create_custom_theme
from gameplay.ui.theme import Theme
from gameplay.variant.reader import parse_variants
from gameplay.variant.theme import THEMES
from tests.support.boards import TRAY_LEVEL, TUBES, TUBES_WIN

COLOR_KEYS = ("button", "cta", "panel", "accent", "text", "outline")


def generate_theme_keys(rng):
    def generate_color():
        return f"#{rng.randrange(1 << 24):06x}"

    theme_keys = {"colors": {name: generate_color() for name in COLOR_KEYS if rng.random() < 0.5}}
    others = {
        "themeId": rng.choice(list(THEMES)),
        "canvasBgColor": generate_color(),
        "uiBarBgColor": generate_color(),
    }
    return theme_keys | {key: value for key, value in others.items() if rng.random() < 0.4}


def get_text_contrast(text_style, background_color):
    return get_contrast(text_style[0], text_style[1] or background_color)


def test_contrast_matches_wcag_values():
    assert get_contrast("#000000", "#ffffff") == pytest.approx(21)
    assert get_contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.01)


def test_text_styles_contrast_with_their_backgrounds():
    rng = Random(1)
    for _ in range(400):
        theme_keys = generate_theme_keys(rng)
        theme = Theme(
            create_custom_theme(parse_variants({"levels": [TUBES], **theme_keys})[0].keys)
        )
        for background_color in (theme.top, theme.bottom):
            for text_style in (
                theme.caption_style,
                theme.heading_style,
                theme.outlined_style,
                (theme.text, None),
            ):
                assert get_text_contrast(text_style, background_color) >= 4.5, theme_keys
        assert get_contrast(theme.bar_text, theme.bar) >= 4.5, theme_keys
        for background_color in (theme.button, theme.cta, theme.panel, theme.accent):
            assert (
                get_text_contrast(theme.get_plain_style(background_color), background_color) >= 4.5
            ), theme_keys
            assert (
                get_text_contrast(theme.get_label_style(background_color), background_color) >= 3
            ), theme_keys
        for name in ("button", "cta", "panel", "accent"):
            assert getattr(theme, name) == theme_keys["colors"].get(name, getattr(theme, name))
        assert theme.caption_style[0] == theme_keys["colors"].get("text", theme.caption_style[0]), (
            theme_keys
        )


class TextlessHost(SurfaceHost):
    """Renders everything but text, so that a frame has the background colour under each line."""

    def __init__(self, directory):
        super().__init__(directory)
        self.text_shapes, self.sprite_positions = {}, {}

    def create_image(self, shapes, width, height, unit):
        image = super().create_image(
            [shape for shape in shapes if shape[0] != "text"], width, height, unit
        )
        self.text_shapes[image] = [(shape, unit) for shape in shapes if shape[0] == "text"]
        return image

    def set_sprite(self, slot, image, z, x, y, *rest):
        super().set_sprite(slot, image, z, x, y, *rest)
        self.sprite_positions[slot] = (image, z, x, y)

    def remove_sprite(self, slot):
        super().remove_sprite(slot)
        self.sprite_positions.pop(slot, None)

    def find_min_contrast(self, min_z):
        """Return the lowest contrast ratio of the text at `min_z` or above, and that text."""
        screenshot, ratios = self.render_frame(), []
        for image, z, x, y in self.sprite_positions.values():
            for (_, text, dx, dy, _, color, outline_color, _), unit in self.text_shapes[image] * (
                z >= min_z
            ):
                background_color = (
                    "#"
                    + bytes(screenshot.get_at((int(x + dx * unit), int(y + dy * unit)))[:3]).hex()
                )
                if color != outline_color:  # otherwise it is the next line's shadow
                    ratios.append(
                        (get_text_contrast((color, outline_color), background_color), text)
                    )
        return min(ratios)


def iter_theme_keys():
    background = {"imageKey": "picture"}
    yield {
        "themeId": "white",
        "levels": [TUBES | {"background": background}],
        "assets": {"images": {"picture": "dark.png"}},
    }
    yield {
        "assets": {"background": "pale.png", "endCard": "pale.png"},
        "storeUrl": "https://a.example",
    }
    yield {"themeId": "paper", "assets": {"background": "dark.png", "winPanel": "dark.png"}}
    for seed in range(8):
        card = {"style": "overlay" if seed % 4 == 1 else "full"}
        ad = {"storeUrl": "https://a.example", "endCard": card} if seed % 2 else {}
        yield generate_theme_keys(Random(seed)) | ad


@pytest.mark.parametrize("theme_keys", list(iter_theme_keys()))
def test_rendered_text_contrasts_with_background(staged, tmp_path, theme_keys):
    Image.new("RGB", (8, 8), "#101018").save(tmp_path / "dark.png")
    Image.new("RGB", (8, 8), "#fafaf0").save(tmp_path / "pale.png")
    write_tree(tmp_path / "staged", staged(**{"levels": [TUBES]} | theme_keys))
    host = TextlessHost(tmp_path / "staged")
    game = OffscreenPlayer(host, (320, 480), 0.1)

    def assert_readable(screen):
        game.wait_for_screen(screen)
        game.wait_until_idle()
        ratio, text = host.find_min_contrast(Z_SCRIM if screen == "won" else 0)
        assert ratio >= 3, (screen, text)

    assert_readable("play")
    if "storeUrl" not in theme_keys:
        game.tap("settings")
        assert_readable("settings")
        game.tap("back")
    game.play(TUBES_WIN)
    game.wait_for_screen("won")
    if "storeUrl" in theme_keys:
        game.tap("next")
    assert_readable("end" if "storeUrl" in theme_keys else "won")


@pytest.mark.parametrize(
    "theme_keys", [{"themeId": "desert"}, {"themeId": "paper", "colors": {"accent": "#ffffff"}}]
)
@pytest.mark.parametrize("level", [TUBES, TRAY_LEVEL])
def test_hint_outline_contrasts_with_background(offscreen, theme_keys, level):
    def get_board_colors():
        sprites = [
            sprite for sprite in game.host.sprites.values() if sprite[1] < Z_HUD and sprite[4]
        ]
        shapes = [shape for sprite in sprites for shape in game.host.images[sprite[0]][0]]
        return {part for shape in shapes for part in shape if str(part)[0] == "#"}

    game = offscreen(levels=[level], **theme_keys)
    game.wait_until(lambda snapshot: snapshot["hint"])
    highlighted_colors, theme = get_board_colors(), game.app.context.theme
    game.app.navigator.get_screen().board.skin.highlight_pieces([])
    outline = [color for color in highlighted_colors - get_board_colors() if len(color) == 7]
    assert (
        max(get_contrast(color, lerp_color(theme.top, theme.bottom, 0.5)) for color in outline)
        > 1.3
    )


@pytest.mark.parametrize("accent", ["#fff6c8", "#c8f6ff"])
def test_low_contrast_accent_is_not_drawn_on_paper_theme(staged, tmp_path, accent):
    theme_keys = {"themeId": "paper", "colors": {"accent": accent}}
    write_tree(tmp_path / "staged", staged(levels=[TUBES] * 3, **theme_keys))
    host = SurfaceHost(tmp_path / "staged")
    game = OffscreenPlayer(host, (320, 480), 0.1)

    def count_accent_pixels():
        game.wait(5)
        return pygame.mask.from_threshold(host.render_frame(), accent, (1, 1, 1)).count()

    game.tap("levels")
    assert count_accent_pixels() == 0
    game.tap("level:1")
    game.play_by_hints()
    assert count_accent_pixels() == 0
