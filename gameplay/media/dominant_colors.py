"""Finds the dominant colours of a logo or piece image, to derive a variant's colours."""

import math
from collections import Counter
from typing import NamedTuple

from PIL import Image

from gameplay.media.image_decoder import decode_image
from gameplay.media.quality import cache_thread_safe

Rgb = tuple[int, ...]

_SAMPLE_SIZE = 96  # the longer side, in pixels, after downsampling
_MAX_SHADE_DISTANCE = 56  # colours closer than this in RGB are grouped together
_MIN_FRACTION = 0.02  # rarer colours are antialiasing or noise
_WHITE = (255, 255, 255)


class DominantColor(NamedTuple):
    color: str  # "#rrggbb": the group's most frequent shade, so a flat brand colour is exact
    fraction: float  # of the counted pixels, from 0 to 1


@cache_thread_safe(48)
def find_dominant_colors(data: bytes, name: str) -> list[DominantColor]:
    """Return the dominant colours of the image `data`, largest fraction first.

    Transparent pixels and a white background are excluded. Raises `InputError`, prefixed with
    `name`.
    """
    image = decode_image(data, name, 4 * _SAMPLE_SIZE)
    image = image.crop(image.getchannel("A").getbbox())
    has_white_background = _has_white_background(image)
    image.thumbnail((_SAMPLE_SIZE, _SAMPLE_SIZE), Image.Resampling.NEAREST, reducing_gap=None)
    groups = _group_shades(image)
    if has_white_background and len(groups) > 1:
        groups = Counter(
            {rgb: count for rgb, count in groups.items() if not _is_similar(rgb, _WHITE)}
        )
    pixel_count = groups.total()
    return [
        DominantColor(f"#{bytes(rgb).hex()}", count / pixel_count)
        for rgb, count in groups.most_common()
        if count >= pixel_count * _MIN_FRACTION or count == max(groups.values())
    ]


def _group_shades(image: Image.Image) -> Counter[Rgb]:
    """Count the opaque pixels by colour, merging similar shades into the most frequent one."""
    pixels = zip(*(band.tobytes() for band in image.split()))
    counts = Counter(pixel[:3] for pixel in pixels if pixel[3] >= 128)
    groups: Counter[Rgb] = Counter()
    for rgb, count in counts.most_common():
        group_color = next((color for color in groups if _is_similar(color, rgb)), rgb)
        groups[group_color] += count
    return groups


def _has_white_background(image: Image.Image) -> bool:
    corners = [image.crop((x, y, x + 1, y + 1)) for x, y in _get_corners(image)]
    return all(_is_similar(tuple(corner.tobytes()), (*_WHITE, 255)) for corner in corners)


def _get_corners(image: Image.Image) -> list[tuple[int, int]]:
    return [(x, y) for x in (0, image.width - 1) for y in (0, image.height - 1)]


def _is_similar(color: Rgb, other_color: Rgb) -> bool:
    return math.dist(color, other_color) < _MAX_SHADE_DISTANCE
