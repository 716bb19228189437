"""Vector images of a hex nut: a bevelled prism, seen from slightly above.

A nut repeats every sixth of a turn, which `FRAME_COUNT` images cover. Their outlines are computed
once for all colours, and their shades once for all frames.
"""

import math

from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import (
    DISC_PATH,
    Paint,
    create_horizontal_gradient,
    create_path,
    create_vertical_gradient,
    darken_color,
    lighten_color,
)
from gameplay.graphics.sprites import VectorImage

type Point = tuple[float, float]

FRAME_COUNT = 4
NUT_WIDTH, NUT_HEIGHT = 136, 64  # across the corners, and along the axis
HOLE_RADIUS = 24
TILT = 0.34  # a horizontal circle's height on screen, as a fraction of its width

_TOP = -NUT_HEIGHT / 2
# The radius and y of each hexagon, from the top face to the bottom face.
_RINGS = ((58, _TOP), (68, _TOP + 8), (68, -_TOP - 8), (60, -_TOP))
_LIGHT_ANGLE = -0.55  # from the front, in radians
_outlines: list["_Outline | None"] = [None] * FRAME_COUNT


def create_ellipse(y: float, radius: float, paint: Paint, stroke: float = 0) -> Shape:
    """Return a horizontal circle on the axis, foreshortened by `TILT`."""
    return ("path", DISC_PATH, paint, stroke, 0, y, radius / 50, radius * TILT / 50)


def create_shades(color: str) -> list[str]:
    """Return 12 shades of `color`, from the darkest. Shade 6 is `color`."""
    darker = [darken_color(color, amount) for amount in (0.62, 0.44, 0.33, 0.23, 0.14, 0.06)]
    return darker + [lighten_color(color, amount) for amount in (0, 0.1, 0.22, 0.36, 0.54, 0.78)]


def draw_nut(shades: list[str], frame: int, is_on_post: bool, mark: Shape | None) -> VectorImage:
    """Draw spin frame `frame`, with `mark` on each face that is turned to the viewer.

    With `is_on_post`, the top face has a gap, through which the post behind the nut is visible.
    """
    outline = _outlines[frame] = _outlines[frame] or _Outline(frame)
    shapes = [create_path(outline.body + outline.top_faces[is_on_post], shades[0], 3)]
    for (upper_bevel, face, lower_bevel), shade, y in outline.sides:
        gradient = create_vertical_gradient(
            y - 24, y + 24, 0, shades[shade + 1], 0.45, shades[shade], 1, shades[shade - 1]
        )
        shapes += [
            create_path(lower_bevel, shades[max(0, shade - 4)]),
            create_path(face, gradient),
            create_path(upper_bevel, shades[min(11, shade + 4)]),
        ]
    top_gradient = create_horizontal_gradient(-58, 58, 0, shades[9], 1, shades[7])
    shapes += [
        create_path(outline.edges, shades[10] + "90", 2),
        create_path(outline.top_faces[is_on_post], top_gradient),
        create_path(outline.highlight, "#ffffffd0", 3),
    ]
    if is_on_post:
        shapes.append(create_path("M-27-3A27.5 10 0 1 0 27-3", shades[4], 4.5, 0, _TOP))
    else:
        shapes += [
            create_ellipse(_TOP, HOLE_RADIUS + 7, shades[4]),
            create_ellipse(_TOP + 0.5, HOLE_RADIUS + 2, shades[0]),
            create_path("M-21 1Q0-9 21 1M-15 5Q0-1 15 5", shades[3], 2, 0, _TOP),
        ]
    if mark and mark[0] == "path":
        for x, y, scale_x in outline.mark_positions:
            shapes.append(mark[:4] + (x, y, mark[6] * scale_x, mark[7]))
    elif mark:  # text cannot be foreshortened, so only the nearest face has it
        shapes.append(mark[:2] + outline.mark_positions[-1][:2] + mark[4:])
    return VectorImage(shapes, NUT_WIDTH + 6, NUT_HEIGHT + 48)


class _Outline:
    """The SVG path data of one spin frame."""

    def __init__(self, frame: int) -> None:
        # The angle of each side's normal, from the front. A side spans 30 degrees either way.
        normals = [(side + frame / FRAME_COUNT) * math.pi / 3 for side in range(-3, 3)]
        self.sides: list[tuple[list[str], int, float]] = []  # quads, shade and y; back to front
        self.mark_positions: list[tuple[float, float, float]] = []  # x, y and x scale
        self.body = self.edges = self.highlight = ""
        for normal in sorted(normals, key=lambda angle: -abs(angle - 0.01)):
            if math.cos(normal) < -0.51:  # not even its bevel is visible
                continue
            left, right = [
                [_project(ring, normal + offset) for ring in _RINGS]
                for offset in (-math.pi / 6, math.pi / 6)
            ]
            quads = [
                _format_path([left[ring], right[ring], right[ring + 1], left[ring + 1]]) + "Z"
                for ring in range(3)
            ]
            x, y = _project((59, 0), normal)
            light = math.cos(normal - _LIGHT_ANGLE)
            self.sides.append((quads, max(2, round(3.4 + 3.4 * light)), y))
            self.body += _format_path(left + right[::-1]) + _format_path([left[1], right[1]])
            if math.cos(normal - math.pi / 6) > 0.3:
                self.edges += _format_path(left[:3])
            if math.cos(normal) > 0.6:
                self.mark_positions.append((x, y, round(64 * math.cos(normal)) / 64))
            if light > 0.8:
                self.highlight += _format_path([left[1], right[1]])
        corners = [_project(_RINGS[0], normal + math.pi / 6) for normal in normals]
        self.top_faces = _format_path(corners) + "Z", _cut_post_gap(corners)


def _cut_post_gap(corners: list[Point]) -> str:
    """Return the polygon `corners`, without the hole and the strip behind it."""
    start = corners.index(min(corners))
    corners = corners[start:] + corners[: start + 1]  # from the left corner, by the front
    radius, data = HOLE_RADIUS, _format_path(corners[:4])
    for (x0, y0), (x1, y1) in zip(corners[3:], corners[4:]):
        for x in (radius, -radius):
            if x1 <= x < x0:
                if x < 0:
                    data += f"V{_TOP}A{radius} {radius * TILT} 0 0 1 {x} {_TOP}"
                data += f"L{x} {round(y0 + (y1 - y0) * (x - x0) / (x1 - x0))}"
        if not -radius <= x1 < radius:
            data += f"L{x1} {y1}"
    return data + "Z"


def _project(ring: tuple[float, float], angle: float) -> Point:
    """Return a point of `ring`, in quarter units, so that both interpreters agree on it."""
    radius, y = 4 * ring[0], 4 * ring[1]
    return round(radius * math.sin(angle)) / 4, round(y + radius * math.cos(angle) * TILT) / 4


def _format_path(points: list[Point]) -> str:
    return "M" + "L".join([f"{x} {y}" for x, y in points])
