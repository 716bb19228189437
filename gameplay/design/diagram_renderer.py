"""Renders a `Diagram` as a PNG."""

import io
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from gameplay.design.diagram import (
    BACKGROUND_COLOR,
    Box,
    Diagram,
    DiagramShape,
    Label,
    Point,
    Polyline,
)

_PIXELS_PER_UNIT = 48  # reduced if the image would exceed `_MAX_IMAGE_SIDE`
_MAX_IMAGE_SIDE = 3000
_OVERSAMPLE = 2  # Pillow does not antialias shapes
_MARGIN = 0.6
_TITLE_HEIGHT = 1.2
_MIN_WIDTH = 10


def render_png(diagram: Diagram, title: str) -> bytes:
    """Return a PNG of `diagram`, with `title` above it."""
    width = max(diagram.width, _MIN_WIDTH, len(title) * 0.23) + 2 * _MARGIN
    height = diagram.height + _TITLE_HEIGHT + 2 * _MARGIN
    scale = _OVERSAMPLE * min(_PIXELS_PER_UNIT, _MAX_IMAGE_SIDE / max(width, height))
    image = Image.new("RGB", (round(width * scale), round(height * scale)), BACKGROUND_COLOR)
    renderer = _ShapeRenderer(image, scale, ((width - diagram.width) / 2, _MARGIN + _TITLE_HEIGHT))
    for shape in [Label((diagram.width / 2, -0.9), title, 0.42), *diagram.shapes]:
        renderer.draw(shape)
    data = io.BytesIO()
    image.reduce(_OVERSAMPLE).save(data, "PNG")
    return data.getvalue()


class _ShapeRenderer:
    def __init__(self, image: Image.Image, scale: float, origin: Point) -> None:
        self._draw = ImageDraw.Draw(image)
        self._scale = scale
        self._origin = origin

    def draw(self, shape: DiagramShape) -> None:
        if isinstance(shape, Label):
            font = _load_font(max(1, round(shape.size * self._scale)))
            self._draw.text(self._to_pixels(shape.center), shape.text, shape.color, font, "mm")
        elif isinstance(shape, Polyline):
            line = [self._to_pixels(point) for point in shape.points]
            self._draw.line(line, shape.color, round(shape.width * self._scale))
            for point in shape.points:
                self.draw(Box(point, shape.width, shape.width, shape.width / 2, shape.color))
        else:
            x, y = self._to_pixels(shape.center)
            dx, dy = (max(0, side * self._scale / 2 - 0.5) for side in (shape.width, shape.height))
            corners = (x - dx, y - dy, x + dx, y + dy)
            self._draw.rounded_rectangle(corners, shape.radius * self._scale, shape.color)

    def _to_pixels(self, point: Point) -> Point:
        origin_x, origin_y = self._origin
        return (origin_x + point[0]) * self._scale, (origin_y + point[1]) * self._scale


@cache
def _load_font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
