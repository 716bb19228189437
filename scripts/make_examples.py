"""Generates the example variants' SVG images: `python -m scripts.make_examples`."""

import math
from pathlib import Path
from random import Random

VARIANTS_DIRECTORY = Path(__file__).parent.parent / "assets/variants"

_JAM_COLOR, _OUTLINE_COLOR, _CREAM_COLOR, _LEAF_COLOR = "#d63b56", "#6b2133", "#fff6e6", "#4fa83d"
# Stroke paths, 60 units wide and 80 tall.
_GLYPH_PATHS = {
    "J": "M22 0H52V54A25 26 0 0 1 4 62",
    "A": "M2 80L30 0 58 80M13 56H47",
    "M": "M-2 80L4 0 30 52 56 0 62 80",
    "R": "M6 80V0H28A22 22 0 0 1 28 44H8M30 46L54 80",
    "S": "M52 10C36-8 4 0 8 22S54 38 54 60 16 88 4 68",
}
_HAND_PATH = (
    "M44 20A13 13 0 0 1 70 20V62C74 52 92 54 93 66C98 58 113 62 113 75C120 70 131 75 131 86V112"
    "C131 130 122 140 119 152H60C54 136 36 126 18 98C9 83 27 72 37 86L44 95Z"
)


def create_svg(width: int, height: int, *elements: str) -> str:
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
    return "\n".join(
        [head + ' stroke-linecap="round" stroke-linejoin="round">', *elements, "</svg>\n"]
    )


def draw_path(path_data: str, fill: str, stroke: str = "none", width: float = 0) -> str:
    return f'<path d="{path_data}" fill="{fill}" stroke="{stroke}" stroke-width="{width}"/>'


def draw_line(path_data: str, color: str, width: float) -> str:
    return draw_path(path_data, "none", color, width)


def format_circle_path(x: float, y: float, radius: float) -> str:
    arc = f"a{radius:g} {radius:g} 0 1 0"
    return f"M{x - radius:.1f} {y:.1f}{arc} {2 * radius:g} 0{arc} {-2 * radius:g} 0Z"


def draw_rect(x: float, y: float, width: float, height: float, radius: float, fill: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="{fill}"/>'


def transform_element(
    element: str, x: float, y: float, scale: float = 1, degrees: float = 0
) -> str:
    transform = f"translate({x:.0f} {y:.0f}) rotate({degrees:.0f}) scale({scale:.2f})"
    return f'<g transform="{transform}">{element}</g>'


def create_gradient(element_id: str, *colors: str, gradient_type: str = "linear") -> str:
    """Return a top-to-bottom or radial gradient, to be referenced as `url(#element_id)`."""
    last = len(colors) - 1
    stops = "".join(
        f'<stop offset="{index / last:.2f}" stop-color="{color}"/>'
        for index, color in enumerate(colors)
    )
    direction = ' x2="0" y2="1"' if gradient_type == "linear" else ""
    return (
        f'<{gradient_type}Gradient id="{element_id}"{direction}>{stops}</{gradient_type}Gradient>'
    )


def create_gingham_pattern(element_id: str, side: int, color: str) -> str:
    stripes = draw_rect(0, 0, side, 2 * side, 0, color) + draw_rect(0, 0, 2 * side, side, 0, color)
    cloth = draw_rect(0, 0, 2 * side, 2 * side, 0, "#fff") + stripes
    size = f'width="{2 * side}" height="{2 * side}"'
    return f'<pattern id="{element_id}" {size} patternUnits="userSpaceOnUse">{cloth}</pattern>'


def draw_fruits() -> dict[str, str]:
    """Return SVG elements by fruit name, each 100 units wide and centred on the origin."""

    def draw_outlined(path_data: str, color: str) -> str:
        return draw_path(path_data, color, _OUTLINE_COLOR, 4)

    def draw_dots(centers: list[tuple[float, float]], radius: float, color: str) -> str:
        return draw_path("".join(format_circle_path(x, y, radius) for x, y in centers), color)

    def get_circle_points(count: int, radius: float) -> list[tuple[float, float]]:
        angles = [2 * math.pi * index / count for index in range(count)]
        return [(radius * math.sin(angle), radius * math.cos(angle)) for angle in angles]

    highlight = draw_line("M-31-6Q-29-21-17-27", "#ffffffb0", 6)
    leaf = draw_outlined("M0-36Q8-54 30-46Q22-28 0-36Z", _LEAF_COLOR)
    seeds = [(-22.0, 0.0), (0, 2), (22, 0), (-12, 17), (12, 17), (0, 32)]
    return {
        "strawberry": draw_outlined(
            "M0 47C-22 44-46 10-43-14S-14-38 0-33C14-38 40-38 43-14S22 44 0 47Z", "#f0384f"
        )
        + draw_dots(seeds, 3, "#ffe9a8")
        + draw_outlined(
            "M0-36L-14-47-14-36-32-32-17-25-18-13 0-23 18-13 17-25 32-32 14-36 14-47Z", _LEAF_COLOR
        ),
        "blueberry": draw_outlined(format_circle_path(0, 0, 45), "#4a74e0")
        + highlight
        + draw_path(
            "M12-28L17-17 29-18 22-8 27 3 15 0 6 8 5-4-5-10 6-15Z", "#27388f", "#27388f", 4
        ),
        "lemon": draw_outlined(
            "M-42 40C-48 32-40 28-42 14-46-22-14-46 18-42"
            " 30-40 34-48 42-40S40-28 42-14C46 22 14 46-18 42-30 40-34 48-42 40Z",
            "#ffd83b",
        )
        + highlight
        + draw_dots([(18, 14), (8, 24), (24, 2)], 2.5, "#e0a312"),
        "kiwi": draw_outlined(format_circle_path(0, 0, 45), "#9a6a3a")
        + draw_path(format_circle_path(0, 0, 38), "#84cc3f")
        + draw_path(format_circle_path(0, 0, 13), "#f1f9c8")
        + draw_dots(get_circle_points(10, 22), 3, _OUTLINE_COLOR),
        "plum": draw_outlined("M0-34C30-50 50-20 44 8S14 46 0 46-38 36-44 8-30-50 0-34Z", "#9a4fd0")
        + draw_line("M2-30Q20 4 6 36", "#71309f", 4)
        + highlight
        + leaf,
        "orange": draw_outlined(format_circle_path(0, 0, 45), "#ff8c1f")
        + draw_path(format_circle_path(0, 0, 37), "#fff0cf")
        + draw_path(format_circle_path(0, 0, 33), "#ffa93a")
        + draw_line(
            "".join(f"M0 0L{x:.0f} {y:.0f}" for x, y in get_circle_points(8, 33)), "#fff0cf", 4
        ),
    }


def draw_jam_logo() -> str:
    def draw_word(text: str, x: int, y: int, color: str, width: int) -> str:
        return "".join(
            transform_element(
                draw_line(_GLYPH_PATHS[character], color, width),
                x + 88 * index,
                y + index % 2 * 6,
                1,
                index % 2 * 6 - 4,
            )
            for index, character in enumerate(text)
        )

    def draw_title(y_offset: int, first_color: str, second_color: str, width: int) -> str:
        return draw_word("JAM", 50, 50 + y_offset, first_color, width) + draw_word(
            "JARS", 50, 168 + y_offset, second_color, width
        )

    layers = [
        draw_title(4, "#fff", "#fff", 66),
        draw_title(7, _OUTLINE_COLOR, _OUTLINE_COLOR, 42),
        draw_title(0, _OUTLINE_COLOR, _OUTLINE_COLOR, 42),
    ]
    berry = transform_element(draw_fruits()["strawberry"], 366, 84, 1.2, 16)
    return create_svg(440, 310, *layers, draw_title(0, "#ff5d73", "#ffc53d", 26), berry)


def draw_jam_end_card() -> str:
    """Draw the end card. Its centre is empty, since it is cropped to portrait or landscape."""
    fruits, rng = list(draw_fruits().values()), Random(4)
    positions = [(x, y) for x in range(40, 1000, 131) for y in (25, 975)]
    positions += [(x, y) for x in (10, 990) for y in range(150, 900, 140)]
    scattered = [
        transform_element(
            fruits[index * 5 % 6], x, y + rng.uniform(-14, 14), 0.95, rng.uniform(-40, 40)
        )
        for index, (x, y) in enumerate(positions)
    ]
    definitions = create_gingham_pattern("cloth", 36, _JAM_COLOR + "48") + create_gradient(
        "light",
        _CREAM_COLOR,
        _CREAM_COLOR,
        _CREAM_COLOR + "d0",
        _CREAM_COLOR + "00",
        gradient_type="radial",
    )
    cloth = draw_rect(0, 0, 1000, 1000, 0, "url(#cloth)")
    return create_svg(
        1000,
        1000,
        definitions,
        cloth,
        draw_path(format_circle_path(500, 500, 560), "url(#light)"),
        *scattered,
    )


def draw_jam_jars() -> dict[str, str]:
    cloth, fruits = create_gingham_pattern("cloth", 12, _JAM_COLOR + "99"), draw_fruits()
    jar = "M22 12V30Q6 40 6 62V424Q6 452 34 452H106Q134 452 134 424V62Q134 40 118 30V12"
    lid = (
        "M22 8H118Q126 8 126 18V34L138 60Q126 68 116 60Q104 70 92 61Q80 70 70 61"
        "Q58 70 47 61Q35 70 24 60Q14 68 2 60L14 34V18Q14 8 22 8Z"
    )
    return {
        **{
            name: create_svg(104, 104, transform_element(fruit, 52, 52))
            for name, fruit in fruits.items()
        },
        "logo": draw_jam_logo(),
        "end_card": draw_jam_end_card(),
        "icon": create_svg(
            200,
            200,
            create_gradient("sun", "#ffe27a", "#ffab2e"),
            draw_rect(0, 0, 200, 200, 0, "url(#sun)"),
            transform_element(fruits["strawberry"], 100, 102, 1.6, 12),
        ),
        "jar": create_svg(
            140,
            460,
            draw_path(jar, "#ffffff14", _OUTLINE_COLOR, 6),
            draw_line("M19 70V150M19 172V184", "#ffffffc0", 6),
            draw_line("M14 10H126", _OUTLINE_COLOR, 12),
        ),
        "lid": create_svg(
            140,
            74,
            cloth,
            draw_path(lid, "url(#cloth)", _OUTLINE_COLOR, 4),
            draw_line("M14 35H126", "#ffc53d", 7),
        ),
        "hand": create_svg(
            150,
            200,
            cloth,
            draw_path(_HAND_PATH, "#f7c59f", _OUTLINE_COLOR, 6),
            draw_line("M70 64V82M93 68V86M113 77V90", _OUTLINE_COLOR, 4),
            draw_path("M52 148H127L131 192H48Z", "url(#cloth)", _OUTLINE_COLOR, 6),
        ),
    }


def draw_moon_potions() -> dict[str, str]:
    rng = Random(2)
    stars = "".join(
        format_circle_path(rng.uniform(0, 1000), rng.uniform(0, 760), rng.choice((0.8, 1, 1.3, 2)))
        for _ in range(170)
    )
    moon = "M14-48A50 50 0 1 0 48 14A40 40 0 0 1 14-48Z"

    def draw_trees(base_y: int, max_height: int, color: str) -> str:
        trees = [
            (x + rng.randrange(14), rng.randrange(max_height // 2, max_height))
            for x in range(-10, 1000, 27)
        ]
        tops = "".join(
            f"M{x - 26} {base_y}L{x} {base_y - height}L{x + 26} {base_y}Z" for x, height in trees
        )
        return draw_path(tops, color) + draw_rect(0, base_y - 1, 1000, 1001 - base_y, 0, color)

    night = create_gradient("night", "#070b24", "#101a4a", "#27307a", "#7a3f9a")
    flask = "M84 36H116V78C144 88 156 110 156 128A56 50 0 0 1 44 128C44 110 56 88 84 78Z"
    potion = "M52 118Q76 106 100 118T148 118C156 184 44 184 52 118Z"
    return {
        "night": create_svg(
            1000,
            1000,
            night,
            draw_rect(0, 0, 1000, 1000, 0, "url(#night)"),
            draw_path(stars, "#dfe6ffb0"),
            draw_trees(930, 130, "#2a2266"),
            draw_trees(985, 120, "#0d0c30"),
        ),
        "icon": create_svg(
            200,
            200,
            night,
            draw_rect(0, 0, 200, 200, 0, "url(#night)"),
            draw_path(flask, "#ffffff28", "#e6ecff", 6),
            draw_path(potion, "#3df2c2"),
            draw_rect(80, 20, 40, 22, 7, "#e0a060"),
            transform_element(draw_path(moon, "#fff6c9"), 100, 140, 0.36),
            transform_element(draw_path(moon, "#fff6c9"), 160, 42, 0.4),
        ),
    }


def draw_untangle() -> dict[str, str]:
    dark_arrow = draw_line("M48 152V100H100V48M80 66L100 46 120 66", "#22263a", 14)
    blue_arrow = draw_line("M92 152H152V92M132 110L152 90 172 110", "#3561e8", 14)
    return {
        "icon": create_svg(
            200,
            200,
            draw_rect(0, 0, 200, 200, 0, "#ebe5d6"),
            transform_element(dark_arrow + blue_arrow, -6, 0),
        )
    }


def draw_example_files() -> dict[Path, str]:
    """Return the SVG text by output path. Each variant's directory is named after its function."""
    return {
        VARIANTS_DIRECTORY / draw.__name__.removeprefix("draw_") / f"{name}.svg": text
        for draw in (draw_jam_jars, draw_moon_potions, draw_untangle)
        for name, text in draw().items()
    }


if __name__ == "__main__":
    for path, text in draw_example_files().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
