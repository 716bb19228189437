"""Draws paths as rounded strokes. With a tray, a bead on the tail shows the colour's symbol."""

from gameplay.arrow_pick.level import Level, get_path_colors
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS, PathShape
from gameplay.arrow_pick.skins.path_sprite import PathSprite
from gameplay.arrow_pick.skins.style import PathStyle
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import create_box, create_disc, create_path
from gameplay.graphics.sprites import SpriteGroup, VectorImage
from gameplay.graphics.symbols import create_symbol_shape
from gameplay.ui.context import Context

_TAIL_OVERHANG = 24  # distance from the line's start to the tail cell's centre


class LinesStyle(PathStyle):
    corner_radius, head_length = 34, 38

    def __init__(self, context: Context, group: SpriteGroup, level: Level, unit: float) -> None:
        super().__init__(context, group, level, unit)
        # An even pixel width is symmetric about the cell's centre, which keeps edges sharp.
        width_step = 2 * context.host.get_pixel_size() / unit
        target_width = 25 if get_path_colors(level) else 18  # a hue is hard to see in a thin line
        self.width = min(32, width_step * max(1, int(target_width / width_step + 0.6)))
        self._has_tray = level.has_tray

    def get_path_color(self, color: str | None) -> str:
        return self.get_line_color(super().get_path_color(color))

    def draw_static_paths(
        self, paths: list[PathShape], x: float, y: float, cull_distance: float
    ) -> list[Shape]:
        shapes, beads = [], []
        for shape in paths:
            line_color = self.get_path_color(shape.color)
            fill_color = self._get_fill_color(shape.color)
            shapes.append(
                create_path(shape.get_svg_path(_TAIL_OVERHANG), line_color, self.width, -x, -y)
            )
            shapes += _draw_arrowhead(
                line_color, fill_color, shape.x - x, shape.y - y, shape.dx, shape.dy
            )
            if shape.color in self.symbols:
                tail_x, tail_y = shape.get_point(_get_bead_distance(shape))
                beads += self._draw_bead(shape, line_color, fill_color, tail_x - x, tail_y - y)
        return shapes + beads

    def build_sprite(self, sprite: PathSprite, color: str) -> None:
        shape, get_image = sprite.shape, self.group.get_image
        fill_color = (
            self._get_fill_color(shape.color)
            if color == self.get_path_color(shape.color)
            else color
        )
        sprite.add_stroke(color, self.width, _TAIL_OVERHANG)
        head = _draw_arrowhead(color, fill_color, 0, 0, 0, -1)
        head_image = get_image(
            f"head {color} {fill_color}", self.unit, VectorImage, head, CELL_UNITS, CELL_UNITS
        )
        sprite.attach_image(head_image, shape.length, shape.degrees)
        if shape.color in self.symbols:
            bead = self._draw_bead(shape, color, fill_color, 0, 0)
            key = f"bead {color} {shape.color} {shape.length > 0}"
            sprite.attach_image(
                get_image(key, self.unit, VectorImage, bead, CELL_UNITS, CELL_UNITS),
                _get_bead_distance(shape),
                0,
            )

    def get_token_image(self, color: str) -> int:
        fill_color = self._get_fill_color(color)
        shapes = [
            create_box(0, 0, 82, 82, 20, self.get_path_color(color)),
            create_box(0, 0, 72, 72, 15, fill_color),
        ]
        if color in self.symbols:
            shapes.append(create_symbol_shape(self.symbols[color], fill_color, 0, 0, 48))
        return self.group.get_image(color, self.unit, VectorImage, shapes, CELL_UNITS, CELL_UNITS)

    def _get_fill_color(self, color: str | None) -> str:
        """Return the fill colour of the arrowhead, bead and tray token.

        The contrast adjustment can make two colours similar, such as yellow and olive, so a level
        with a tray uses the unadjusted colour.
        """
        return (
            super().get_path_color(color)
            if color and self._has_tray
            else self.get_path_color(color)
        )

    def _draw_bead(
        self, shape: PathShape, line_color: str, fill_color: str, x: float, y: float
    ) -> list[Shape]:
        radius = 34 if shape.length else 24
        symbol_shape = create_symbol_shape(
            self.symbols[shape.color or ""], fill_color, x, y, radius * 1.3
        )
        return [
            create_disc(x, y, radius, line_color),
            create_disc(x, y, radius - 5, fill_color),
            symbol_shape,
        ]


def _get_bead_distance(shape: PathShape) -> int:
    """Return the bead's distance from the tail. On a one-cell path it is behind the head."""
    return 0 if shape.length else -_TAIL_OVERHANG


def _draw_arrowhead(
    line_color: str, fill_color: str, x: float, y: float, dx: int, dy: int
) -> list[Shape]:
    """Draw an arrowhead at (x, y) that points along (dx, dy). The stroke rounds its corners."""
    left, right = (
        f"{-12 * dx + 28 * dy} {-12 * dy + 28 * dx}",
        f"{-12 * dx - 28 * dy} {-12 * dy - 28 * dx}",
    )
    path_data = f"M{34 * dx} {34 * dy}L{left} {right}Z"
    return [
        create_path(path_data, line_color, 9, x, y),
        create_path(path_data, fill_color, 0, x, y),
    ]
