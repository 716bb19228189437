"""Vector images of the tube keys, sized from a tube's geometry. A ball is 100 units wide."""

from gameplay.ball_sort.skins.glass import TubeGeometry
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import (
    WHITE,
    Paint,
    create_box,
    create_disc,
    create_horizontal_gradient,
    create_path,
    create_vertical_gradient,
    darken_color,
    lighten_color,
)
from gameplay.graphics.sprites import VectorImage
from gameplay.graphics.symbols import SPARKLE

ICE_COLOR = "#8fdcff"
_ICE_EDGE_COLOR, _DEEP_ICE_COLOR = "#3f9fe0", "#134a94"
_STEEL_COLORS = ("#eef2fa", "#a4afc7", "#69748f", "#2b3250")  # light to dark
_CLOTH_COLORS = ("#fff6e4", "#f1dcb8", "#c9a577")
_SHARD_PATHS = ("M-26-20L24-30 10 32Z", "M-20-30L22-12 26 18-16 28Z", "M-28 8L4-32 26 0 2 26Z")
_COVER_OUTSET = 9  # of ice and curtains, beyond each side of the tube


def get_cover_size(geometry: TubeGeometry) -> tuple[float, float]:
    return geometry.width + 2 * _COVER_OUTSET, geometry.height + 2 * _COVER_OUTSET


def create_holding_geometry(geometry: TubeGeometry) -> TubeGeometry:
    """Return a tumbler that holds as much as a tube of `geometry`."""
    width, fill_height = max(134, geometry.width), geometry.fill_bottom - geometry.fill_top
    height = fill_height + 46
    top, bottom, side = -height / 2, height / 2 - 24, width / 2 - 8
    path = _create_tumbler_path(top, bottom, side, 16)
    return TubeGeometry(width, height, path, bottom, bottom - fill_height, side, 2 * side)


def draw_holding_glass(geometry: TubeGeometry, is_light: bool) -> VectorImage:
    """Draw a tumbler with a thick base and no rim for a cap."""
    top, bottom, side = -geometry.height / 2, geometry.height / 2, geometry.width / 2 - 3
    tint = "#5d78b8" if is_light else "#d5e6ff"
    outline = _create_tumbler_path(top + 4, bottom - 2, side, 12)
    sheen = create_horizontal_gradient(
        -side, side, 0, tint + "58", 0.2, tint + "12", 0.75, tint + "0c", 1, tint + "48"
    )
    base = create_vertical_gradient(bottom - 26, bottom, 0, tint + "50", 1, tint + "c8")
    highlight_end = max(top + 30, bottom - 52)
    return VectorImage(
        [
            create_path(outline, sheen),
            create_box(0, bottom - 13, 2 * side - 14, 22, 9, base),
            create_path(outline, tint + "d0", 4),
            create_path(
                f"M{-side} {top + 4}a{side} 8 0 1 0 {2 * side} 0a{side} 8 0 1 0{-2 * side} 0",
                tint + "e8",
                3.5,
            ),
            create_path(f"M{15 - side} {top + 26}L{20 - side} {highlight_end}", "#ffffff58", 8),
            create_path(f"M{26 - side} {bottom - 12}h34m14 0h6", "#ffffffd0", 4),
        ],
        geometry.width + 4,
        geometry.height + 16,
    )


def draw_ice(geometry: TubeGeometry) -> VectorImage:
    """Draw a translucent block with bevelled edges, under a layer of snow."""
    width, height = get_cover_size(geometry)
    side, top, bottom = width / 2, -height / 2, height / 2
    body = create_horizontal_gradient(
        -side, side, 0, "#c9f2fff0", 0.22, "#9fe2ff54", 0.74, "#7ccbff4c", 1, "#5ab2f5f0"
    )
    shapes = [
        create_box(0, 0, width, height, 20, body),
        create_box(0, bottom - 11, width - 6, 18, 9, "#e4f9ffa8"),
        create_box(0, 0, width - 26, height - 26, 10, "#ffffff60", 3),
    ]
    for y in range(int(top) + 128, int(bottom) - 30, 190):
        for offset, thickness in ((0, 24), (34, 8)):
            path = f"M{3 - side} {y + offset}l{width - 6}-84v{-thickness}l{6 - width} 84Z"
            shapes.append(create_path(path, "#ffffff3c"))
    icicle_count = int(width / 25)
    step = (width - 8) / icicle_count
    icicles = "".join(
        [
            f"l{-step / 2} {length}l{-step / 2} {-length}"
            for length in [(40, 16, 27)[index % 3] for index in range(icicle_count)]
        ]
    )
    snow = f"M{4 - side} {top + 20}q-8-26 22-26H{side - 26}q30 0 22 26{icicles}Z"
    shapes += [
        create_box(0, 0, width, height, 20, _ICE_EDGE_COLOR, 7),
        create_box(0, 0, width - 5, height - 5, 18, "#e9fbff", 4),
        create_path(snow, "#7cc4f2", 7),
        create_path(snow, create_vertical_gradient(top, top + 56, 0.3, WHITE, 1, "#c4ecff")),
        create_path(SPARKLE, WHITE, 0, side - 22, bottom - 44, 0.36),
        create_path(SPARKLE, WHITE, 0, 20 - side, height * 0.06, 0.24),
    ]
    return VectorImage(shapes, width + 12, height + 22)


def draw_cracks(geometry: TubeGeometry, damage: float) -> VectorImage:
    """Draw cracks that fan out from alternate sides of the ice. `damage` is from 0 to 1."""
    width, height = get_cover_size(geometry)
    origin_count, path = 1 + int(height / 240), ""
    for index in range(origin_count):
        direction = -1 if index % 2 else 1
        x, y = direction * (2 - width / 2), ((index + 0.6) / origin_count - 0.5) * height
        length = (width - 12) * (0.66 + 0.34 * damage)
        max_rise = height / 2 - abs(y) - 12
        for reach, slope in ((1, -0.2), (0.7, 0.9), (0.55, -1.4))[: 2 + (damage > 0.3)]:
            rise = max(-max_rise, min(max_rise, length * reach * slope))
            path += _create_crack_path(x, y, direction * length * reach, rise)
    shapes = [create_path(path, _DEEP_ICE_COLOR + "b0", 0, 1, 2.5), create_path(path, WHITE)]
    return VectorImage(shapes, width, height)


def draw_ice_count(count: int) -> VectorImage:
    """Draw `count` on a hexagonal ice crystal."""
    hexagon = "M0-46L40-23V23L0 46-40 23V-23Z"
    face = create_vertical_gradient(-46, 46, 0, "#4db9ff", 1, "#1f6fd6")
    size = 64 if count < 10 else 48
    return VectorImage(
        [
            create_path(hexagon, _DEEP_ICE_COLOR, 16, 0, 2),
            create_path(hexagon, "#e9fbff", 10),
            create_path(hexagon, face, 0, 0, 0, 0.94),
            create_path("M0-43L37-21V-8Q0-22-37 0V-21Z", "#ffffff38"),
            ("text", str(count), 0, 1, size, WHITE, _DEEP_ICE_COLOR, 6),
        ],
        100,
        116,
    )


def draw_shard(index: int) -> VectorImage:
    path = _SHARD_PATHS[index]
    fill = ("linear", -24, -24, 24, 24, (0, WHITE, 0.45, "#bdeeff", 1, "#5ab2f5"))
    return VectorImage([create_path(path, fill), create_path(path, "#f2fcff", 3)], 64, 72)


def draw_curtain_panel(geometry: TubeGeometry, color: str) -> VectorImage:
    """Draw one opaque half of a curtain, whose hem is trimmed with `color`."""
    width, height = get_cover_size(geometry)
    width = width / 2 + 2
    fold_count = round(width / 27)
    side, top, hem, step = width / 2, -height / 2, height / 2 - 6, width / fold_count
    stops: list[float | str] = []
    for index in range(fold_count):
        for offset, shade in ((0, 2), (0.14, 1), (0.42, 0), (0.8, 1)):
            stops += [(index + offset) / fold_count, _CLOTH_COLORS[shade]]
    folds = create_horizontal_gradient(-side, side, *(stops + [1, _CLOTH_COLORS[2]]))
    scallops = f"q{step / 2} 14 {step} 0" * fold_count
    shadow = create_vertical_gradient(top + 30, top + 90, 0, "#4a280868", 1, "#4a280800")
    return VectorImage(
        [
            create_path(f"M{-side} {top}V{hem}{scallops}V{top}Z", folds),
            create_box(0, top + 45, width, 90, 0, shadow),
            create_path(
                f"M{-side} {hem - 30}v18{scallops}v-18" + f"q{-step / 2} 14 {-step} 0" * fold_count,
                color,
            ),
            create_path(f"M{-side} {top}V{hem}{scallops}V{top}", "#8a6238b0", 2.5),
        ],
        width + 4,
        height + 8,
    )


def draw_valance(geometry: TubeGeometry, color: str) -> VectorImage:
    """Draw the curtain's rod and its scalloped valance, with the origin on the rod."""
    width = get_cover_size(geometry)[0] + 4
    scallop_count = round(width / 50)
    side, step = width / 2, width / scallop_count
    path = f"M{-side} 0V26" + f"a{step / 2} 20 0 0 0 {step} 0" * scallop_count + "V0Z"
    cloth = create_vertical_gradient(
        0, 46, 0, darken_color(color, 0.25), 0.5, color, 1, lighten_color(color, 0.15)
    )
    brass = create_vertical_gradient(-8, 8, 0, "#fff0b0", 0.45, "#f2bb45", 1, "#a86a14")
    return VectorImage(
        [
            create_path(path, cloth),
            create_path(path, darken_color(color, 0.45), 3),
            create_box(0, 0, width + 6, 14, 7, brass),
            create_disc(-side, 0, 10, brass),
            create_disc(side, 0, 10, brass),
        ],
        width + 24,
        100,
    )


def draw_padlock(color: str, icon: list[Shape]) -> VectorImage:
    """Draw a padlock of `color`, with `icon` on its body."""
    shackle = "M-25-30V-44A25 25 0 0 1 25-44V-30"
    return VectorImage(
        [
            create_path(shackle, _STEEL_COLORS[3], 18),
            create_path(
                shackle,
                create_horizontal_gradient(-32, 32, 0, _STEEL_COLORS[0], 1, _STEEL_COLORS[1]),
                11,
            ),
            create_box(0, 8, 104, 88, 26, "#2a140838"),
            create_box(0, 2, 100, 86, 24, darken_color(color, 0.55)),
            create_box(0, 0, 92, 76, 20, _create_tag_gradient(color, 38)),
            create_path("M-36-16Q-36-29-22-29", "#ffffffb0", 5),
        ]
        + icon,
        108,
        160,
    )


def draw_collar(geometry: TubeGeometry, color: str) -> VectorImage:
    """Draw the band from which a colour tag hangs."""
    side = geometry.mouth_radius + 11
    band = create_horizontal_gradient(
        -side,
        side,
        0,
        color,
        0.25,
        lighten_color(color, 0.45),
        0.6,
        color,
        1,
        darken_color(color, 0.25),
    )
    return VectorImage(
        [
            create_box(0, 2, 2 * side + 4, 24, 10, darken_color(color, 0.5)),
            create_box(0, 0, 2 * side, 19, 8, band),
        ],
        2 * side + 8,
        32,
    )


def draw_tag(color: str, icon: list[Shape]) -> VectorImage:
    """Draw a luggage tag of `color`, with `icon` on it and an eyelet 44 units higher."""
    path = "M-14-56H14L34-32V28Q34 37 25 37H-25Q-34 37-34 28V-32Z"
    return VectorImage(
        [
            create_path(path, "#0000145c", 12, 1, 3),
            create_path(path, WHITE, 9),
            create_path(path, _create_tag_gradient(color, 46)),
            create_disc(0, -44, 7.5, WHITE),
            create_disc(0, -44, 4, darken_color(color, 0.7)),
        ]
        + icon,
        86,
        128,
    )


def draw_bracket(geometry: TubeGeometry) -> VectorImage:
    """Draw a steel socket that is bolted down, with its origin on the shelf."""
    light, midtone, dark, edge = _STEEL_COLORS
    side = geometry.width / 2 + 1
    steel = create_horizontal_gradient(-side, side, 0, midtone, 0.22, light, 0.6, midtone, 1, dark)
    socket = (
        f"M{-side - 7} 0L{-side} -66q7-8 14 0Q{14 - side} -21 {48 - side} -21"
        f"H{side - 48}Q{side - 14} -21 {side - 14} -66q7-8 14 0L{side + 7} 0Z"
    )
    shapes = [
        create_path(socket, edge, 6),
        create_path(socket, steel),
        create_box(0, 9, 2 * side + 26, 32, 9, edge),
        create_box(
            0,
            8,
            2 * side + 20,
            25,
            6,
            create_vertical_gradient(-4, 20, 0, light, 0.4, midtone, 1, dark),
        ),
    ]
    for x in (10 - side, side - 10):
        shapes += [
            create_disc(x, 8, 10, edge),
            create_disc(x, 7.5, 7.5, light),
            create_path("M-4 4L4-4", edge, 3, x, 7.5),
        ]
    return VectorImage(shapes, 2 * side + 30, 170)


def draw_arrow() -> VectorImage:
    path = "M-9-23H9V-5H24L0 21-24-5H-9Z"
    return VectorImage(
        [create_path(path, _STEEL_COLORS[3], 8), create_path(path, "#ffd23f")], 60, 58
    )


def _create_crack_path(x: float, y: float, dx: float, dy: float) -> str:
    """Return a jagged wedge from (`x`, `y`) that tapers to a point at the offset (`dx`, `dy`)."""
    upper_edge = lower_edge = ""
    for fraction, jog in ((0, 0), (0.28, -7), (0.42, 5), (0.72, -5), (1, 3)):
        point_x, point_y = x + dx * fraction, y + dy * fraction + jog
        half_width = 5.5 * (1 - fraction)
        upper_edge += f" {point_x} {point_y - half_width}"
        lower_edge = f" {point_x} {point_y + half_width}" + lower_edge
    return "M" + upper_edge + lower_edge + "Z"


def _create_tag_gradient(color: str, radius: float) -> Paint:
    return create_vertical_gradient(
        -radius, radius, 0, lighten_color(color, 0.25), 0.45, color, 1, darken_color(color, 0.12)
    )


def _create_tumbler_path(top: float, bottom: float, side: float, radius: float) -> str:
    """Return an open outline that is 6 units narrower on each side at the bottom."""
    foot = side - 6
    return (
        f"M{-side} {top}L{-foot} {bottom - radius}q0 {radius} {radius} {radius}"
        f"H{foot - radius}q{radius} 0 {radius} {-radius}L{side} {top}"
    )
