"""Extracts the silhouette and the main colours from an image."""

from collections import Counter
from functools import lru_cache
from math import dist
from pathlib import Path

from PIL import Image, ImageChops, ImageOps, ImageStat

from gameplay.common.files import read_bytes
from gameplay.common.reporting import LocatedMessage
from gameplay.core.errors import InputError
from gameplay.media.image_decoder import decode_image

# Pixel rows, top first. Background is None; foreground is `#rrggbb`, or "" unless `is_painted`.
type Silhouette = list[list[str | None]]
type _Rgb = tuple[int, ...]

MAX_BYTES = 16_000_000
_MAX_COLORS = 12
_MAX_SIDE = 200  # pixels; well above any board's size in cells
_MERGE_DISTANCE = 56  # colours closer than this in RGB are merged
_CHROMA_THRESHOLD = 28  # a Cb or Cr difference from the background above this is foreground
_MIN_COLOR_FRACTION = 0.002  # a colour in a smaller fraction of pixels is antialiasing


def read_silhouette(path: Path, is_painted: bool = False) -> Silhouette:
    """Return the cropped foreground of the image at `path`, with colours if `is_painted`.

    The foreground is the opaque pixels or, in an opaque image, those that differ from the corners.
    """
    return _decode_silhouette(read_bytes(path, MAX_BYTES), str(path), is_painted)


@lru_cache(maxsize=1)  # every level of a batch reads the same image
def _decode_silhouette(data: bytes, name: str, is_painted: bool) -> Silhouette:
    image = decode_image(data, name, _MAX_SIDE)
    foreground_mask = _compute_foreground_mask(image, is_painted)
    bounds = foreground_mask.getbbox()
    if bounds is None:
        reason = "the image is blank; draw the shape on a plain background"
        raise InputError(LocatedMessage(name, reason))
    foreground_mask = foreground_mask.crop(bounds)
    foreground_mask.thumbnail((_MAX_SIDE, _MAX_SIDE))
    colors = _list_pixels(image.resize(foreground_mask.size, Image.Resampling.NEAREST, bounds))
    pixels = [
        color if mask_value > 127 else None
        for color, mask_value in zip(colors, foreground_mask.tobytes())
    ]
    hex_colors = _quantize_colors([pixel for pixel in pixels if pixel]) if is_painted else {}
    return _split_rows(
        [hex_colors.get(pixel, "") if pixel else None for pixel in pixels], foreground_mask.width
    )


def _split_rows(pixels: list[str | None], width: int) -> Silhouette:
    return [pixels[start : start + width] for start in range(0, len(pixels), width)]


def _list_pixels(image: Image.Image) -> list[_Rgb]:
    data = image.convert("RGB").tobytes()
    return list(zip(data[0::3], data[1::3], data[2::3]))


def _compute_foreground_mask(image: Image.Image, is_painted: bool) -> Image.Image:
    alpha = image.getchannel("A")
    minimum, maximum = ImageStat.Stat(alpha).extrema[0]
    if 2 * minimum < maximum:
        return alpha.point(lambda value: 255 * (2 * value > maximum))
    corner_points = [(x, y) for x in (0, image.width - 1) for y in (0, image.height - 1)]
    corners = [_list_pixels(image.crop((x, y, x + 1, y + 1)))[0] for x, y in corner_points]
    background_color = _find_background_color(corners)
    if background_color is None and is_painted:
        return Image.new("L", image.size, 255)
    grey = ImageOps.autocontrast(image.convert("L"))
    minimum, maximum = ImageStat.Stat(grey).extrema[0]
    light_mask = grey.point(lambda value: 255 * (minimum < maximum and value > 127))
    foreground_mask = (
        ImageOps.invert(light_mask)
        if sum(light_mask.getpixel(point) == 255 for point in corner_points) >= 2
        else light_mask
    )
    return (
        ImageChops.lighter(foreground_mask, _compute_chroma_mask(image, background_color))
        if background_color
        else foreground_mask
    )


def _find_background_color(corners: list[_Rgb]) -> _Rgb | None:
    """Return the colour that three of `corners` share, else a white corner's, else None."""
    shared = [
        corner
        for corner in corners
        if sum(dist(corner, other) < _MERGE_DISTANCE for other in corners) > 2
    ]
    white = [corner for corner in corners if dist(corner, (255, 255, 255)) < _MERGE_DISTANCE]
    return next(iter(shared + white), None)


def _compute_chroma_mask(image: Image.Image, background_color: _Rgb) -> Image.Image:
    """Return a mask of the pixels whose chroma differs from `background_color`.

    This finds shapes that lightness alone misses, such as yellow on white.
    """
    background = Image.new("RGB", image.size, background_color).convert("YCbCr")
    _, blue, red = ImageChops.difference(image.convert("RGB").convert("YCbCr"), background).split()
    difference = ImageChops.lighter(blue, red)
    return difference.point(lambda value: 255 * (value > _CHROMA_THRESHOLD))


def _quantize_colors(pixels: list[_Rgb]) -> dict[_Rgb, str]:
    """Map each colour in `pixels` to the nearest of up to `_MAX_COLORS` frequent, distinct ones."""
    counts = Counter(pixels)
    groups: dict[_Rgb, list[_Rgb]] = {}  # similar colours, most frequent first
    for color, _ in counts.most_common():
        groups.setdefault(tuple(channel // 24 for channel in color), []).append(color)
    counted_groups = [(sum(counts[color] for color in group), group) for group in groups.values()]
    palette: list[_Rgb] = []
    for count, (color, *_) in sorted(counted_groups, reverse=True):
        is_new = all(dist(color, other) >= _MERGE_DISTANCE for other in palette)
        if (
            is_new
            and len(palette) < _MAX_COLORS
            and (count > _MIN_COLOR_FRACTION * len(pixels) or not palette)
        ):
            palette.append(color)
    hex_colors = {}
    for group in groups.values():
        nearest = min((dist(group[0], color), color) for color in palette)[1]
        hex_colors.update(dict.fromkeys(group, f"#{bytes(nearest).hex()}"))
    return hex_colors
