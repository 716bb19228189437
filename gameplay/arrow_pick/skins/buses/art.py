"""Top-down images of a vehicle's sections, facing up. A cell is 100 units wide.

A section is two images: its top, and its chassis, which is drawn lower on the screen so that it
shows as a side wall with wheels and a shadow.
"""

from gameplay.arrow_pick.skins.buses.sections import Section
from gameplay.arrow_pick.skins.coachwork import BODY_WIDTH, create_gloss, draw_body, get_glass_color
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS
from gameplay.core.colors import get_brightness
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import (
    WHITE,
    create_box,
    create_horizontal_gradient,
    create_path,
    darken_color,
    lighten_color,
)
from gameplay.graphics.sprites import VectorImage
from gameplay.graphics.symbols import create_symbol_shape

TOKEN_LENGTH = 124
_MIN_ARROW_LENGTH, _MAX_ARROW_LENGTH = 42, 104
_END_GAP = 7  # between a vehicle's end and the edge of its cell
# By cell count: the lengths of the bonnet, the windscreen and the rear, and the corner radius.
_PROFILES = {1: (9, 13, 7, 22), 2: (30, 21, 27, 28), 3: (22, 22, 10, 21)}
_BUS_PROFILE = (11, 20, 9, 15)
_BEND_PATH = "M0 50A50 50 0 0 1 50 0"
_BEND_RIBS_PATH = "M-30 34L31 46M-18 5L34 39M5-18L39 34M34-30L46 31"
_STRAIGHT_RIBS_PATH = "M-31-27H31M-31-9H31M-31 9H31M-31 27H31"
_SHADOW_COLOR = "#05051c2a"


def get_length(section: Section) -> int:
    """Return the length of the section's body. Adjacent sections overlap slightly."""
    front, rear = _get_ends(section)
    return rear - front


def _get_ends(section: Section) -> tuple[int, int]:
    """Return the y of the body's front and rear, relative to the centre of the section's cells."""
    half_length = section.cell_count * CELL_UNITS // 2
    return (
        -half_length + (_END_GAP if section.has_nose else -2),
        half_length - (_END_GAP if section.has_tail else -2),
    )


def draw_top(
    section: Section, color: str, symbol_index: int | None, custom_body: Shape | None
) -> VectorImage:
    """Draw a straight section from above, with the arrow if it has the nose."""
    (front, rear), is_rigid = _get_ends(section), section.has_nose and section.has_tail
    profile = _PROFILES.get(section.cell_count, _BUS_PROFILE) if is_rigid else _BUS_PROFILE
    bonnet, windscreen, boot, radius = profile
    roof_front = front + (bonnet + windscreen if section.has_nose else 4)
    roof_rear = rear - (boot if section.has_tail else 4)
    if custom_body:
        shapes = [custom_body]
    else:
        shapes = draw_body(
            color, front, rear, radius if is_rigid else 11, section.has_nose, section.has_tail
        )
        shapes += _draw_cabin(section, color, roof_front, roof_rear, windscreen, boot)
    symbol_size = 20 if section.cell_count == 1 and section.has_nose else 30
    has_symbol = symbol_index is not None and (section.has_tail or section.cell_count > 1)
    if has_symbol:
        symbol_y = roof_rear - symbol_size * 0.62 - (section.cell_count > 2) * 12
        shapes.append(create_symbol_shape(symbol_index or 0, color, 0, symbol_y, symbol_size))
    if section.has_nose:
        end = roof_rear - 8 - (symbol_size * 5 // 4 if has_symbol else 0)
        tip = min(roof_front + 6, end - _MIN_ARROW_LENGTH)
        shapes += _draw_arrow(color, tip, min(_MAX_ARROW_LENGTH, end - tip))
    return VectorImage(shapes, 90, section.cell_count * CELL_UNITS + 12)


def draw_token(color: str, symbol_index: int | None, custom_body: Shape | None) -> VectorImage:
    """Draw a short car with no arrow, `TOKEN_LENGTH` long, for the tray."""
    front, rear = -TOKEN_LENGTH // 2, TOKEN_LENGTH // 2
    cabin = _draw_cabin(Section(0, 0, 1, True, True), color, front + 38, rear - 21, 19, 21)
    shapes = [custom_body] if custom_body else draw_body(color, front, rear, 26) + cabin
    if symbol_index is not None:
        shapes.append(create_symbol_shape(symbol_index, color, 0, 9, 40))
    return VectorImage(shapes, 90, TOKEN_LENGTH + 8)


def _draw_cabin(
    section: Section, color: str, front: int, rear: int, windscreen: int, boot: int
) -> list[Shape]:
    """Draw the windows, and the roof from `front` to `rear`."""
    glass_color, length, center = get_glass_color(color), rear - front, (front + rear) / 2
    shapes = []
    if section.has_nose:
        top = front - windscreen + 5
        glass = create_horizontal_gradient(
            -30, 30, 0, glass_color, 0.3, "#6fb6f0", 0.55, glass_color, 1, glass_color
        )
        shapes.append(create_path(f"M-30 {top}q30-11 60 0L25 {front + 6}H-25Z", glass))
    if section.has_tail and boot > 20:
        shapes.append(create_path(f"M-24 {rear - 6}H24L28 {rear + 12}q-28 7-56 0Z", glass_color))
    window_count = max(1, (length - 8) // 42)
    pitch = (length - 8) / window_count
    windows = "".join(
        f"M{x} {int(front + 10 + pitch * index)}v{int(pitch - 12)}"
        for index in range(window_count)
        for x in (-29, 29)
    )
    shapes += [
        create_path(windows, glass_color, 7),
        create_box(0, center, 54, length + 2, 11, darken_color(color, 0.22)),
        create_box(0, center, 50, length - 2, 9, create_gloss(lighten_color(color, 0.06), 29)),
    ]
    # Roof equipment fills the space between the arrow and the symbol.
    first, last = front + (124 if section.has_nose else 14), rear - 58
    hatch_count = (last - first) // 46
    for index in range(hatch_count):
        y = first + (last - first) * (index + 0.5) / hatch_count
        shapes += [
            create_box(0, y + 1, 32, 34, 8, darken_color(color, 0.26)),
            create_box(0, y, 28, 29, 6, lighten_color(color, 0.45)),
            create_path("M-7-6H7M-7 0H7M-7 6H7", darken_color(color, 0.2), 2.5, 0, y),
        ]
    return shapes


def _draw_arrow(color: str, tip: int, length: int) -> list[Shape]:
    """Draw an arrow of `length` whose tip is at y = `tip`, in a colour that contrasts."""
    head = min(32, length * 2 // 3)
    data = f"M0 {tip}l22 {head}H9V{tip + length}H-9V{tip + head}H-22Z"
    fill_color, outline_color = (
        ("#232a4d", WHITE) if get_brightness(color) > 0.86 else (WHITE, darken_color(color, 0.66))
    )
    return [
        create_path(data, outline_color, 10),
        create_path(data, fill_color, 2),
        create_path(data, fill_color),
    ]


def draw_joint(color: str, is_bent: bool) -> VectorImage:
    """Draw bellows, either straight or from the bottom edge of a cell to its right edge."""
    data, ribs = (_BEND_PATH, _BEND_RIBS_PATH) if is_bent else ("M0-30V30", _STRAIGHT_RIBS_PATH)
    shapes = [
        create_path(data, darken_color(color, 0.62), BODY_WIDTH - 2),
        create_path(data, darken_color(color, 0.16), BODY_WIDTH - 9),
        create_path(ribs, darken_color(color, 0.5), 5),
    ]
    return VectorImage(shapes, 180 if is_bent else 80, 180 if is_bent else 140)


def draw_chassis(section: Section, color: str, is_bent: bool, has_wall: bool) -> VectorImage:
    """Draw a section's shadow and, if `has_wall`, its side wall and wheels."""
    wall_color, (front, rear) = darken_color(color, 0.46), _get_ends(section)
    if section.is_joint:
        data = _BEND_PATH if is_bent else "M0-30V30"
        return VectorImage([create_path(data, wall_color, BODY_WIDTH - 4)], 180, 180)
    length, center = rear - front, (front + rear) / 2
    shapes = [
        create_box(0, center, BODY_WIDTH + margin, length + margin, 18 + margin, _SHADOW_COLOR)
        for margin in (24, 13)
    ]
    if has_wall:
        inset = min(44, length // 3)
        wheels = "".join(
            f"M{x} {y - 7}v14" for x in (-35, 35) for y in (front + inset, rear - inset)
        )
        shapes += [
            create_box(0, center, BODY_WIDTH + 2, length + 2, 24, darken_color(color, 0.7)),
            create_box(0, center, BODY_WIDTH - 3, length - 3, 22, wall_color),
            create_path(wheels, "#12101f", 14),
            create_path(wheels, "#aeb6cc", 4),
        ]
    return VectorImage(shapes, 104, section.cell_count * CELL_UNITS + 32)
