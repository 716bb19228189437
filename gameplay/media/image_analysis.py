"""Measures custom art: the interior of a container, the base of a post, and a hand's fingertip."""

import io
import re
from typing import NamedTuple

from PIL import Image

from gameplay.core.errors import InputError

_MAX_POINTS_PER_SIDE = 28
_NECK_WIDTH_RATIO = 0.55  # the neck, rows narrower than this fraction of the widest, stays empty
_TRANSPARENT_RUN = re.compile(rb"(?<=\xff)\0+(?=\xff)")


class ContainerInterior(NamedTuple):
    """The geometry of a container image, in units of 1% of the interior's width.

    The origin is at the interior's horizontal centre and the image's vertical centre.
    """

    center_x: float  # of the image
    width: float  # of the image
    height: float
    bottom: float
    max_fill_y: float  # the highest fill level
    opening_half_width: float
    outline: list[tuple[float, float]]


class _Row(NamedTuple):
    y: int
    left: int
    right: int


def find_container_interior(data: bytes, name: str) -> ContainerInterior:
    """Measure the transparent region between the walls of the container image `data`.

    Raises `InputError`, prefixed with `name`, if there is none.
    """
    alpha = Image.open(io.BytesIO(data)).convert("RGBA").getchannel("A")
    rows = _find_interior_rows(alpha)
    if len(rows) < alpha.height / 4:
        raise InputError(
            f"{name} has no transparent interior: draw the container upright, with opaque walls, "
            "and leave the area between them transparent"
        )
    left, right = min(row.left for row in rows), max(row.right for row in rows)
    scale, center_x = 100 / (right - left), (left + right) / 2
    top, bottom = rows[0].y, rows[-1].y + 1
    max_width = max(row.right - row.left for row in rows)
    neck_bottom = next(
        row.y for row in rows if row.right - row.left >= _NECK_WIDTH_RATIO * max_width
    )
    max_fill_y = min(max(neck_bottom, top + (bottom - top) * 0.12), (top + bottom) / 2)
    opening_row = rows[len(rows) // 16]

    def normalize_point(x: float, y: float) -> tuple[float, float]:
        return round((x - center_x) * scale, 1), round((y - alpha.height / 2) * scale, 1)

    # Extend the outline one pixel under the walls and up through any rim, to avoid a seam.
    outline_rows = [
        rows[0]._replace(y=0),
        *_simplify_outline(rows),
        rows[-1]._replace(y=bottom + 1),
    ]
    outline = [normalize_point(row.left - 1, row.y) for row in outline_rows]
    outline += [normalize_point(row.right + 1, row.y) for row in reversed(outline_rows)]
    return ContainerInterior(
        normalize_point(alpha.width / 2, 0)[0],
        round(alpha.width * scale, 1),
        round(alpha.height * scale, 1),
        normalize_point(0, bottom)[1],
        normalize_point(0, max_fill_y)[1],
        round((opening_row.right - opening_row.left) / 2 * scale, 1),
        outline,
    )


def _find_interior_rows(alpha: Image.Image) -> list[_Row]:
    """Return the interior's horizontal extent in each row of `alpha`, top to bottom.

    A row split by a highlight is merged. A row hidden by a label is omitted.
    """
    opaque_threshold = 0.6 * max(alpha.tobytes())
    walls = alpha.point(lambda value: 255 * (value > opaque_threshold)).tobytes()
    width = alpha.width
    gaps = [
        [
            _Row(y, *gap.span())
            for gap in _TRANSPARENT_RUN.finditer(walls[y * width : (y + 1) * width])
        ]
        for y in range(alpha.height)
    ]
    # Keep only the gaps that overlap the widest gap, which excludes the hole in a handle.
    widest_gap = max(
        (gap for row in gaps for gap in row), key=lambda span: span.right - span.left, default=None
    )
    rows = []
    for row in gaps:
        overlapping = [
            span
            for span in row
            if widest_gap and span.left < widest_gap.right and span.right > widest_gap.left
        ]
        if overlapping:
            rows.append(overlapping[0]._replace(right=overlapping[-1].right))
    return rows


def _simplify_outline(rows: list[_Row]) -> list[_Row]:
    """Return at most `_MAX_POINTS_PER_SIDE` of `rows` that approximate the outline.

    Ramer-Douglas-Peucker: start with the first and last rows, and repeatedly add the row that
    deviates most, until the deviation is at most one pixel.
    """
    kept_indexes = [0, len(rows) - 1]

    def get_deviation(index: int, start_index: int, end_index: int) -> float:
        row, first, last = rows[index], rows[start_index], rows[end_index]
        fraction = (row.y - first.y) / (last.y - first.y)
        return max(
            abs(first[field] + (last[field] - first[field]) * fraction - row[field])
            for field in (1, 2)
        )

    while len(kept_indexes) < _MAX_POINTS_PER_SIDE:
        spans = zip(kept_indexes, kept_indexes[1:])
        deviations = [
            (get_deviation(index, start, end), index)
            for start, end in spans
            for index in range(start + 1, end)
        ]
        max_deviation, index = max(deviations, default=(0, 0))
        if max_deviation <= 1:
            break
        kept_indexes = sorted([*kept_indexes, index])
    return [rows[index] for index in kept_indexes]


_BASE_WIDTH_RATIO = 1.5  # a base is at least this many times as wide as its post


def find_post_base(data: bytes) -> float:
    """Return the height of the base of the post image `data`, as a fraction of the image's.

    The base starts at the first row of the lowest third that is much wider than the median row.
    """
    alpha = Image.open(io.BytesIO(data)).convert("RGBA").getchannel("A")
    threshold, width, height = max(alpha.tobytes()) // 2, alpha.width, alpha.height
    opaque = alpha.point(lambda level: level > threshold).tobytes()
    row_widths = [opaque.count(1, y * width, (y + 1) * width) for y in range(height)]
    min_width = _BASE_WIDTH_RATIO * sorted(row_widths)[height // 2]
    base_rows = (y for y in range(height - height // 3, height) if row_widths[y] > min_width)
    return round(1 - next(base_rows, height) / height, 3)


_FINGERTIP_HEIGHT_RATIO = 0.04  # the fingertip's height, as a fraction of the image's


def find_fingertip(data: bytes) -> tuple[float, float]:
    """Return the centre of the topmost opaque pixels, as fractions of the width and height.

    A shadow or glow can extend above them. The opacity threshold is half of the image's maximum
    alpha, so a translucent hand also works.
    """
    alpha = Image.open(io.BytesIO(data)).convert("RGBA").getchannel("A")
    threshold = max(alpha.tobytes()) // 2
    opaque = alpha.point(lambda level: 255 * (level > threshold))
    top = (opaque.getbbox() or (0, 0))[1]
    box = opaque.crop(
        (0, top, opaque.width, top + 1 + int(opaque.height * _FINGERTIP_HEIGHT_RATIO))
    ).getbbox()
    x = (box[0] + box[2]) / 2 / opaque.width if box else 0.5
    return round(x, 3), round(top / opaque.height, 3)
