"""Images of passengers, open vehicles and signs. A bay is 100 units wide."""

from gameplay.arrow_pick.skins.coachwork import BODY_WIDTH, draw_body, get_glass_color
from gameplay.core.colors import get_brightness
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import (
    WHITE,
    create_box,
    create_disc,
    create_path,
    darken_color,
    lighten_color,
)
from gameplay.graphics.sprites import VectorImage
from gameplay.graphics.symbols import create_symbol_shape

_MAX_DRAWN_SEATS = 18  # in a larger vehicle, each drawn seat stands for several
_NOSE_LENGTH, _TAIL_LENGTH, _MAX_CABIN_LENGTH = 46, 12, 124
_LIMBS_PATH = "M-6 18V29M6 18V29M-13 0L-18 13M13 0L18 13"
_SIGN_COLOR = "#1d2748"


def draw_passenger(color: str, symbol_index: int | None) -> VectorImage:
    """Draw a standing figure, with the colour's symbol on its chest."""
    outline_color = darken_color(color, 0.62)
    shapes = [
        create_box(0, 31, 36, 12, 6, "#00001438"),
        create_path(_LIMBS_PATH, outline_color, 13),
        create_path(_LIMBS_PATH, darken_color(color, 0.12), 8),
        create_box(0, 8, 33, 33, 12, outline_color),
        create_box(0, 8, 28, 28, 10, color),
    ]
    shapes += _draw_head(color, 0, -19, 14)
    shapes.append(
        create_path("M-5-19v3M5-19v3", "#14122b" if get_brightness(color) > 0.3 else WHITE, 4)
    )
    if symbol_index is not None:
        shapes.append(create_symbol_shape(symbol_index, color, 0, 9, 21))
    return VectorImage(shapes, 52, 78)


def _draw_head(color: str, x: float, y: float, radius: float) -> list[Shape]:
    stops = (0, lighten_color(color, 0.6), 0.5, color, 1, darken_color(color, 0.16))
    return [
        create_disc(x, y, radius * 1.17, darken_color(color, 0.62)),
        create_disc(x, y, radius, ("radial", x - radius / 3, y - radius / 2, radius * 1.6, stops)),
    ]


class SeatPlan:
    """The length of an open vehicle with `seat_count` seats, and their positions in it."""

    def __init__(self, seat_count: int) -> None:
        self._seat_count, drawn_count = seat_count, min(seat_count, _MAX_DRAWN_SEATS)
        columns = min(drawn_count, 2 if drawn_count <= 10 else 3)
        rows = -(-drawn_count // columns)
        self.cabin_length = min(_MAX_CABIN_LENGTH, max(2, rows) * 33)
        self.length = _NOSE_LENGTH + self.cabin_length + _TAIL_LENGTH
        column_pitch, row_pitch = 58 / columns, (self.cabin_length - 4) / rows
        self.seat_size = min(29, column_pitch, row_pitch)
        self.centers = [
            (
                column_pitch * (index % columns - (columns - 1) / 2),
                _NOSE_LENGTH + 2 - self.length / 2 + row_pitch * (index // columns + 0.5),
            )
            for index in range(drawn_count)
        ]

    def count_drawn_passengers(self, passenger_count: int) -> int:
        return passenger_count * len(self.centers) // self._seat_count


def draw_open_vehicle(
    color: str,
    symbol_index: int | None,
    plan: SeatPlan,
    passenger_count: int,
    custom_body: Shape | None,
    is_flat: bool,
) -> VectorImage:
    """Draw a roofless vehicle that faces up, with `passenger_count` of its seats taken."""
    length, size = plan.length, plan.seat_size
    front, cabin_y = -length // 2, (_NOSE_LENGTH - _TAIL_LENGTH) / 2
    if is_flat:
        shapes = [
            create_box(0, 0, BODY_WIDTH + 4, length + 2, 22, darken_color(color, 0.3)),
            create_box(0, 0, BODY_WIDTH - 2, length - 4, 19, color),
        ]
    elif custom_body:
        shapes = [custom_body] + [create_disc(0, front + 18, 15, color)] * (
            symbol_index is not None
        )
    else:
        shapes = [create_box(0, 0, BODY_WIDTH + 14, length + 14, 28, "#00001430")]
        shapes += draw_body(color, front, front + length, 20)
        windscreen = f"M-28 {front + 44}v-7q28-13 56 0v7Z"
        shapes.append(create_path(windscreen, get_glass_color(color)))
    shapes.append(create_box(0, cabin_y, 62, plan.cabin_length, 10, darken_color(color, 0.72)))
    for index, (x, y) in enumerate(plan.centers):
        if index < plan.count_drawn_passengers(passenger_count):
            shapes.append(create_box(x, y + size * 0.22, size * 0.96, size * 0.5, 7, color))
            shapes += _draw_head(color, x, y - size * 0.06, size * 0.37)
        else:
            shapes += [
                create_box(x, y, size * 0.76, size * 0.78, size * 0.2, "#aab3cc"),
                create_box(x, y + size * 0.28, size * 0.8, size * 0.26, size * 0.12, "#f2f5fc"),
            ]
    if symbol_index is not None:
        shapes.append(create_symbol_shape(symbol_index, color, 0, front + 18, 23))
    return VectorImage(shapes, 92, length + 18)


def draw_seat_badge(free_seat_count: int) -> VectorImage:
    return VectorImage(
        [
            create_box(0, 0, 46, 36, 18, WHITE),
            create_box(0, 0, 41, 31, 16, _SIGN_COLOR),
            ("text", str(free_seat_count), 0, 0, 27, WHITE, WHITE, 0),
        ],
        50,
        44,
    )


def draw_queue_sign(passenger_count: int) -> VectorImage:
    """Draw the sign at the front of the queue: a figure, and the number who are waiting."""
    text = str(passenger_count)
    return VectorImage(
        [
            create_box(0, 4, 92, 54, 16, "#00001438"),
            create_box(0, 0, 92, 54, 16, WHITE),
            create_box(0, 0, 85, 47, 13, _SIGN_COLOR),
            create_disc(-28, -9, 6, WHITE),
            create_path("M-37 14V7Q-37-1-28-1Q-19-1-19 7V14Z", WHITE),
            ("text", text, 12, 0, min(34, 88 / len(text)), WHITE, WHITE, 0),
        ],
        96,
        66,
    )
