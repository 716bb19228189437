"""Colour bands stay horizontal in a rotated path, on both hosts."""

import io
import json
import math

import pygame
import pytest
from PIL import Image

from gameplay.assets import ASSETS
from gameplay.graphics.shapes import WHITE, create_box, create_path
from gameplay.hosts.offscreen.surface_host import SurfaceHost
from gameplay.packaging.pages.payload import get_host_constants

BLACK, RED, BLUE = (0, 0, 0), (255, 0, 0), (0, 0, 255)
BACKGROUND = [[create_box(0, 0, 200, 200, 0, "#000000")], 200, 200, 1]
SQUARE = [[create_path("M-60-60H60V60H-60Z", WHITE)], 122, 122, 1]
# Rotated 45 degrees: red from 30 px above its centre, and blue from 20 px below with a sag of 12.
TRANSFORM = [2, 100, 100, 1, 1, math.pi / 4, 1, 0xFF0000, -30, 0, 0x0000FF, 20, 12]
EXPECTED = {
    **{(x, 67): BLACK for x in (55, 100, 145)},
    **{(x, 72): RED for x in (55, 100, 145)},
    **{(100, 129): RED, (100, 135): BLUE, (100, 180): BLUE, (50, 132): BLUE},
    **{(25, 75): BLACK, (150, 160): BLACK},
}
PAGE = """<link rel="icon" href="data:,"><body style="margin:0"><canvas></canvas>
<script type="module">
import { createCompositor } from "./compositor.js";
const [constants, background, square, pose] = %s;
const compositor = createCompositor(document.querySelector("canvas"), {}, constants);
const createImage = ([shapes, ...size]) => compositor.createImage(JSON.stringify(shapes), ...size);
compositor.resize(200, 200, 1);
compositor.setSprite(1, createImage(background), 1, 100, 100, 1, 1, 0, 1);
const liquid = createImage(square);
compositor.setSprite(2, liquid, ...pose.slice(0, 7), 0xff0000, -50, 0, 0x0000ff, 20, -9);
compositor.render(0); // so that the next call redraws only the changed bands
compositor.setSprite(2, liquid, ...pose);
window.drawn = compositor.render(0);
</script>"""


def test_bands_stay_horizontal_on_pygame():
    host = SurfaceHost(ASSETS)
    host.resize(200, 200)
    host.set_sprite(1, host.create_image(*BACKGROUND), 1, 100, 100, 1, 1, 0, 1)
    host.set_sprite(2, host.create_image(*SQUARE), *TRANSFORM)
    image = Image.frombytes("RGB", (200, 200), pygame.image.tobytes(host.render_frame(), "RGB"))
    assert_as_expected(image)


def test_bands_stay_horizontal_on_canvas(tab):
    page_tab, site = tab((200, 200)), "https://bands.example/"
    page_tab.responses[site] = {
        "body": PAGE % json.dumps([get_host_constants(), BACKGROUND, SQUARE, TRANSFORM]),
        "content_type": "text/html",
    }
    for script in (ASSETS.parent / "gameplay/hosts/canvas/js").glob("*.js"):
        page_tab.responses[site + script.name] = {"path": script}
    page_tab.page.goto(site)
    page_tab.page.wait_for_function("window.drawn")
    assert_as_expected(Image.open(io.BytesIO(page_tab.page.screenshot())).convert("RGB"))


def assert_as_expected(image):
    for point, color in EXPECTED.items():
        assert image.getpixel(point) == pytest.approx(color, abs=4), point
