"""Redraws in SVG the `<foreignObject>` that Figma exports: a `<div>` with a conic gradient.

resvg skips every `<foreignObject>`, so other visible HTML is rejected unless a `<switch>` gives an
alternative.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element, SubElement

from gameplay.media import css_values as css
from gameplay.media.css_values import ColorContext, InvalidValue, Token, UnsupportedFeature
from gameplay.media.svg_styles import XHTML, get_local_name

if TYPE_CHECKING:
    from coloraide import Color

_BACKGROUNDS = ("background", "background-image", "background-color")
_BOX_KEYS = ("x", "y", "width", "height")
_LEGACY_COLOR_FUNCTIONS = ("rgb", "rgba", "hsl", "hsla", "hwb")
_WEDGES_PER_SEGMENT = 255  # so that adjacent wedges differ by about one 8-bit level


def replace_foreign_objects(parent: Element) -> None:
    """Replace each `<foreignObject>` under `parent`, whose styles are already inlined."""
    for child in list(parent):
        if get_local_name(child.tag) != "foreignObject":
            if child.get("display") != "none":
                replace_foreign_objects(child)
        elif child.get("display") == "none" or _needs_extension(child):
            parent.remove(child)
        else:
            try:
                _convert_to_group(child)
            except UnsupportedFeature:
                if get_local_name(parent.tag) != "switch" or child is parent[-1]:
                    raise
                parent.remove(child)


def _needs_extension(element: Element) -> bool:
    """Return whether `element` is private data, such as Illustrator's, which browsers skip."""
    return element.get("requiredExtensions", XHTML[1:-1]) != XHTML[1:-1]


def _convert_to_group(element: Element) -> None:
    """Rewrite the `<foreignObject>` `element` in place as a `<g>` that draws its background."""
    namespace = element.tag.removesuffix("foreignObject")
    unsupported = UnsupportedFeature("HTML in a <foreignObject>")
    if "".join(element.itertext()).strip() or len(element) > 1 or element.find("*/*") is not None:
        raise unsupported
    div = element[0] if len(element) and element[0].tag.startswith(XHTML) else Element("div")
    style = dict(div.attrib)
    backgrounds = [style.pop(name) for name in _BACKGROUNDS if name in style]
    size = style.pop("width", "100%"), style.pop("height", None)
    opacity = style.pop("opacity", "1")
    if not backgrounds:  # Figma's background blur, which browsers do not draw in an image
        for name in ("backdrop-filter", "-webkit-backdrop-filter", "clip-path"):
            style.pop(name, None)
    if style or get_local_name(div.tag) != "div" or len(backgrounds) > 1:
        raise unsupported
    shapes = []
    if backgrounds:
        try:
            width, height = (
                float(element.get(key, "0").removesuffix("px")) for key in _BOX_KEYS[2:]
            )
            (background,) = css.strip_whitespace(css.tokenize(backgrounds[0]))
            if size[0] not in ("100%", f"{width:g}px") or size[1] not in ("100%", f"{height:g}px"):
                raise unsupported
            shapes = list(_draw_background(background, width, height))
        except UnsupportedFeature:
            raise
        except InvalidValue, ValueError, LookupError:
            raise UnsupportedFeature(f"a <foreignObject> with {backgrounds[0]}") from None
    box = {key: element.attrib.pop(key, "0") for key in _BOX_KEYS}
    element.tag, element[:] = namespace + "g", []
    viewport = SubElement(element, namespace + "svg", box, opacity=opacity, overflow="hidden")
    # Antialiasing would leave a translucent seam between adjacent wedges.
    viewport.attrib |= {"shape-rendering": "crispEdges", "stroke": "none", "fill-opacity": "1"}
    for path, color in shapes:
        SubElement(viewport, namespace + "path", d=path, fill=color)


def _draw_background(token: Token, width: float, height: float) -> Iterator[tuple[str, str]]:
    """Yield the path data and the colour of each shape."""
    if token.type != "function" or css.is_color_function(token):
        yield f"M0 0H{width}V{height}H0Z", css.compute_color(token, ColorContext())
        return
    if token.lower_name != "conic-gradient":
        raise InvalidValue
    groups = css.split_at_commas(css.evaluate_math(token.arguments))
    clauses: dict[str, list[Token]] = {}
    if css.get_keyword(groups[0][0]) in ("from", "at", "in"):
        for part in groups.pop(0):
            if (keyword := css.get_keyword(part)) in ("from", "at", "in"):
                clause = clauses[keyword] = []
            else:
                clause.append(part)
    start_angle = _parse_angle(clauses["from"][0]) if "from" in clauses else 0
    center_x, center_y = _parse_center(clauses.get("at", []), width, height)
    radius = 2 * math.hypot(abs(center_x) + width, abs(center_y) + height)

    def format_point(angle: float) -> str:
        radians = math.radians(start_angle + angle)
        return f"{center_x + radius * math.sin(radians)} {center_y - radius * math.cos(radians)}"

    is_legacy = all(
        getattr(group[0], "lower_name", "rgb") in _LEGACY_COLOR_FUNCTIONS for group in groups
    )
    method: dict[str, Any] = {"space": "srgb" if is_legacy else "oklab"}
    if "in" in clauses:
        method = css.parse_interpolation_method(clauses["in"])
    for (start, start_color), (end, end_color) in pairwise(_parse_stops(groups)):
        first, last = max(0, start), min(360, end)
        if first < last:
            interpolate = start_color.interpolate([start_color, end_color], **method)
            step = (last - first) / _WEDGES_PER_SEGMENT
            angles = [first + step * index for index in range(_WEDGES_PER_SEGMENT)] + [last]
            for left, right in pairwise(angles):
                color = interpolate(((left + right) / 2 - start) / (end - start))
                path = f"M{center_x} {center_y}L{format_point(left)}L{format_point(right)}Z"
                yield path, css.format_color(color)


def _parse_angle(token: Token) -> float:
    if token.type == "percentage":
        return float(token.value * 3.6)
    if token.type == "number" and token.value == 0:
        return 0
    scale = css.DEGREES_PER_UNIT[getattr(token, "lower_unit", "")]
    return float(token.value * scale)


def _parse_center(tokens: list[Token], width: float, height: float) -> tuple[float, float]:
    coordinates = [width / 2, height / 2]
    for index, (token, length) in enumerate(zip(tokens, (width, height), strict=len(tokens) > 2)):
        if token.type == "percentage":
            coordinates[index] = length * token.value / 100
        elif token.type == "number" or getattr(token, "lower_unit", None) == "px":
            coordinates[index] = token.value
        elif css.get_keyword(token) != "center":
            raise InvalidValue
    return coordinates[0], coordinates[1]


def _parse_stops(groups: list[list[Token]]) -> list[tuple[float, Color]]:
    """Return (angle, colour) stops in ascending order, covering at least 0 to 360 degrees."""
    colors: list[Color] = []
    known_angles: dict[int, float] = {}
    for color, *positions in groups:
        for position in positions or [None]:
            if position is not None:
                known_angles[len(colors)] = _parse_angle(position)
            colors.append(css.parse_color(color, ColorContext()))
    known_angles = {0: 0, len(colors) - 1: 360} | known_angles
    angles = [known_angles[0]]
    for previous_index, index in pairwise(sorted(known_angles)):  # the others are evenly spaced
        start, count = angles[-1], index - previous_index
        span = max(0, known_angles[index] - start)
        angles += [start + span * step / count for step in range(1, count + 1)]
    stops = list(zip(angles, colors))
    return [(min(0, angles[0]), colors[0]), *stops, (max(360, angles[-1]), colors[-1])]
