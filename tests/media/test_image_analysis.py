"""Tests for `find_container_interior`."""

import io

import pytest
from PIL import Image, ImageDraw

from gameplay.core.errors import InputError
from gameplay.media.image_analysis import find_container_interior

# The interior spans x = 10 to 110, and its bottom is at y = 290.
WALLS = [(0, 0, 9, 299), (110, 0, 119, 299), (0, 290, 119, 299)]


def draw_container(*boxes, width=120, background=(0, 0, 0, 0)):
    image, file = Image.new("RGBA", (width, 300), background), io.BytesIO()
    for box in boxes:
        ImageDraw.Draw(image).rectangle(box, "white")
    image.save(file, "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        draw_container(*WALLS),
        draw_container(*WALLS, background=(255, 255, 255, 90)),
        draw_container(*WALLS, (0, 0, 119, 5)),
        draw_container(*WALLS, (0, 120, 119, 170)),
        draw_container(*WALLS, (20, 60, 26, 250)),
        draw_container(
            *WALLS, (160, 80, 169, 200), (120, 80, 169, 89), (120, 191, 169, 200), width=170
        ),
    ],
    ids=["plain", "tinted", "rim", "label", "highlight", "handle"],
)
def test_find_container_interior_returns_region_between_walls(data):
    interior = find_container_interior(data, "jar.png")
    assert {x for x, _ in interior.outline} == {-51, 51}
    assert (interior.bottom, interior.opening_half_width, interior.height) == (140, 50, 300)
    assert interior.center_x - interior.width / 2 == -60


def test_find_container_interior_excludes_neck_from_fill_level():
    interior = find_container_interior(
        draw_container(*WALLS, (0, 0, 39, 89), (80, 0, 119, 89)), "flask.png"
    )
    assert (interior.max_fill_y, interior.opening_half_width) == (-60, 20)
    assert {(21, -61), (51, -60)} <= set(interior.outline)


@pytest.mark.parametrize("boxes", [[], [(0, 0, 119, 299)], [WALLS[0]], [(0, 0, 119, 280), *WALLS]])
def test_find_container_interior_rejects_image_without_interior(boxes):
    with pytest.raises(InputError, match="jar.png has no transparent interior"):
        find_container_interior(draw_container(*boxes), "jar.png")
