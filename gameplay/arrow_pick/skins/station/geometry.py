"""The geometry of a station, and the image of its pavement, bays and road."""

import math

from gameplay.arrow_pick.skins.layout import BAY_DEPTH, QUEUE_ROW_DEPTH, ROAD_DEPTH, Layout
from gameplay.arrow_pick.skins.panels import draw_panel
from gameplay.arrow_pick.skins.style import PathStyle
from gameplay.core.colors import lerp_color
from gameplay.graphics.host import Shape
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import create_box, create_path
from gameplay.graphics.sprites import VectorImage

type Position = tuple[float, float]

_PARKING_SYMBOL_PATH = "M-11 21V-21H2A13 13 0 0 1 2 5H-11"
_FIGURE_WIDTH, _SIGN_WIDTH = 0.45, 1.0  # in bay widths
_FRONT_SCALE, _BACK_ROW_SCALE = 1.2, 0.88  # of a figure; the rest of the front row is unscaled
_MAX_VISIBLE_PASSENGERS = 60  # each is a sprite that moves in every frame of a boarding


class StationGeometry:
    """Converts station coordinates to the screen.

    `along` follows the road from the queue's front, and `depth` runs from the pavement's far edge
    towards the board. Both are in bay widths. Beside the board, the two screen axes are swapped.
    """

    def __init__(self, layout: Layout) -> None:
        self._rect, self._scale = rect, scale = layout.tray, layout.slot_size
        self._is_transposed = rect.x != layout.board.x
        self._left, self._top = rect.x - rect.width / 2, rect.y - rect.height / 2
        self.length, self._depth = self._orient(rect.width / scale, rect.height / scale)
        self.bays = [
            self._orient((x - self._left) / scale, (y - self._top) / scale)
            for x, y in layout.slot_centers
        ]
        self.kerb_depth = self.bays[0][1] - BAY_DEPTH / 2
        self.road_depth = self._depth - ROAD_DEPTH / 2  # of its centre line
        # The angle of a parked vehicle, and its change on turning to drive along the road.
        self.parked_angle = -math.pi / 2 if self._is_transposed else 0
        self.departure_turn = -math.pi / 2 if self._is_transposed else math.pi / 2
        sign_size, _ = self._orient(_SIGN_WIDTH, QUEUE_ROW_DEPTH)
        self.sign_center = self.to_screen(0.14 + sign_size / 2, self.kerb_depth / 2)
        # The queue is a serpentine of rows, whose front is beside the sign and next to the kerb.
        self._pitch, min_row_pitch = self._orient(_FIGURE_WIDTH, QUEUE_ROW_DEPTH)
        self._queue_start = 0.24 + sign_size
        self._column_count = max(2, int((self.length - self._queue_start - 0.1) / self._pitch))
        self._row_count = max(1, int((self.kerb_depth - 0.2) / min_row_pitch))
        self._row_pitch = (self.kerb_depth - 0.16) / self._row_count
        self.queue_poses = [
            self._get_queue_pose(index)
            for index in range(min(_MAX_VISIBLE_PASSENGERS, self._row_count * self._column_count))
        ]

    def to_screen(self, along: float, depth: float) -> Position:
        x, y = self._orient(along, depth)
        return self._left + x * self._scale, self._top + y * self._scale

    def get_bays_rect(self) -> Rect:
        """Return the screen rectangle around all the bays."""
        depth = self._depth - ROAD_DEPTH - self.kerb_depth
        length = self.length - 2 * self.bays[0][0] + 1.2
        return Rect(
            *self.to_screen(self.length / 2, self.kerb_depth + depth / 2)
            + self._orient(length * self._scale, (depth + 0.1) * self._scale)
        )

    def draw(self, style: PathStyle) -> VectorImage:
        """Draw the ground in screen pixels. With `frame` hidden, only the bays are marked."""
        theme, length, kerb_depth = style.theme, self.length, self.kerb_depth
        create_area, shapes = self._create_area, []
        if not style.context.is_hidden("frame"):
            pavement_color = lerp_color("#e9e4da", theme.shelf, 0.16)
            road_top, road_color = self._depth - ROAD_DEPTH, lerp_color(theme.lot, "#000014", 0.15)
            shapes = [
                create_area(0, 0, length, self._depth, 0.28, theme.lot_paint),
                create_area(0, road_top, length, ROAD_DEPTH, 0.28, road_color),
                create_area(0, road_top, length, 0.3, 0, road_color),
                create_area(0, kerb_depth, length, 0.07, 0, "#00001430"),
                create_area(0, 0, length, kerb_depth, 0.28, pavement_color),
                create_area(0, kerb_depth - 0.4, length, 0.4, 0, pavement_color),
                create_area(0, kerb_depth - 0.08, length, 0.08, 0, theme.accent),
            ]
            for index in range(int(length)):
                along = (index + 0.5) * length / int(length)
                dash_depth = self.road_depth - 0.025
                shapes.append(
                    create_area(along - 0.24, dash_depth, 0.48, 0.05, 1, theme.text + "70")
                )
            border_width = self._scale * 0.016 * style.border_width
            width, height = self._rect.width + 2, self._rect.height + 2
            shapes += draw_panel(0, width, height, self._scale * 0.28, border_width, theme)[1:]
        for row in range(1, self._row_count):  # a barrier, with a gap where the queue turns
            start = self._queue_start + (0 if row % 2 else self._pitch)
            depth = kerb_depth - 0.15 - row * self._row_pitch
            barrier_length = (self._column_count - 1) * self._pitch
            shapes.append(create_area(start, depth, barrier_length, 0.05, 1, theme.shelf))
        for along, depth in self.bays:
            bay = create_area(along - 0.45, depth - 0.94, 0.9, 1.92, 0.16, theme.text + "14")
            x, y = bay[1:3]
            shapes += [
                bay,
                bay[:6] + (theme.text + "80", self._scale * 0.035),
                create_path(_PARKING_SYMBOL_PATH, theme.text + "38", 8, x, y, self._scale / 100),
            ]
        return VectorImage(shapes, self._rect.width + 2, self._rect.height + 2)

    def _orient(self, first: float, second: float) -> Position:
        return (second, first) if self._is_transposed else (first, second)

    def _create_area(
        self, along: float, depth: float, length: float, extent: float, radius: float, paint: str
    ) -> Shape:
        """Return a box of `length` by `extent` whose corner is at (`along`, `depth`)."""
        x, y = self.to_screen(along + length / 2, depth + extent / 2)
        width, height = self._orient(length * self._scale, extent * self._scale)
        return create_box(
            x - self._rect.x, y - self._rect.y, width, height, radius * self._scale, paint
        )

    def _get_queue_pose(self, index: int) -> tuple[float, float, float]:
        """Return the screen position and the scale of the passenger at `index` from the front."""
        row, column = divmod(index, self._column_count)
        column = self._column_count - 1 - column if row % 2 else column
        x, y = self.to_screen(
            self._queue_start + (column + 0.5) * self._pitch,
            self.kerb_depth - 0.12 - (row + 0.5) * self._row_pitch,
        )
        return x, y, _BACK_ROW_SCALE if row else 1 if index else _FRONT_SCALE
