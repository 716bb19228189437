"""End-to-end tests that custom images and fonts reach the screen."""

import base64
import io
import json

import pytest
from PIL import Image

from tests.media.samples import encode_image
from tests.support.boards import TRAY_LEVEL


@pytest.fixture
def image_asset_keys(tmp_path):
    """Variant keys: a white backdrop, a 50% opaque black level background and a green car."""
    Image.new("RGB", (30, 30), "white").save(tmp_path / "back.webp", lossless=True)
    Image.new("RGB", (60, 60), "#008000").save(tmp_path / "car.png")
    data_url = (
        "data:image/png;base64," + base64.b64encode(encode_image(Image.new("L", (9, 9)))).decode()
    )
    level = TRAY_LEVEL | {"background": {"imageKey": "own", "dataUrl": data_url, "opacity": 0.5}}
    return {"levels": [level], "assets": {"background": "back.webp", "entitySprite": "car.png"}}


def assert_assets_visible(image, targets):
    assert image.getpixel((2, 835)) == pytest.approx((128, 128, 128), abs=3)
    x, y = targets["path:4"]
    cell = abs(targets["path:3"][1] - y)
    assert image.getpixel((x - cell - cell // 3, y)) == pytest.approx((0, 0, 240), abs=12)


def test_pygame_host_draws_custom_images(window, image_asset_keys):
    game = window(**image_asset_keys)
    assert_assets_visible(
        Image.frombytes("RGB", (390, 844), game.read_pixels()), game.snapshot()["targets"]
    )


def test_canvas_host_draws_custom_images(build, tab, image_asset_keys):
    game = tab().open(build(**image_asset_keys))
    targets = game.wait_until_idle()["targets"]
    assert_assets_visible(Image.open(io.BytesIO(game.page.screenshot())).convert("RGB"), targets)


def test_custom_font_covers_characters_missing_from_display_font(window, staged):
    import pygame

    font = pygame.__path__[0] + "/" + pygame.font.get_default_font()
    keys = {"levels": [TRAY_LEVEL], "texts": {"ru": {"moves": "Ходы"}}, "assets": {"font": font}}
    assert "Ходы" in window(host_attributes={"languages": ["ru"]}, **keys).texts
    assert "Ходы" in json.loads(staged(**keys)["catalog.json"])["ru"].values()
