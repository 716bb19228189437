"""Detects a `vector-effect: non-scaling-stroke` that matters, since resvg ignores the property."""

import math
import re
from xml.etree.ElementTree import Element

from gameplay.media.css_values import UnsupportedFeature

_SCALING_FUNCTION = re.compile(r"(scale|matrix)\s*\(([^)]*)\)")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_SCALE_TOLERANCE = 0.1  # the relative error in a stroke's width that is accepted


def reject_scaled_strokes(
    element: Element, stroke: str = "none", scale_x: float = 1, scale_y: float = 1
) -> None:
    """Raise `UnsupportedFeature` if transforms would resize a visible non-scaling stroke.

    The styles of `element` must be inlined. The other parameters are inherited from its parent.
    """
    if element.get("stroke", "inherit") != "inherit":
        stroke = element.attrib["stroke"]
    for function, arguments in _SCALING_FUNCTION.findall(element.get("transform", "")):
        match function, [float(number) for number in _NUMBER.findall(arguments)]:
            case "scale", [_] | [_, _] as factors:
                scale_x, scale_y = scale_x * abs(factors[0]), scale_y * abs(factors[-1])
            case "matrix", [a, b, c, d, _, _]:
                scale_x, scale_y = scale_x * math.hypot(a, b), scale_y * math.hypot(c, d)
    is_scaled = max(abs(scale_x - 1), abs(scale_y - 1)) > _SCALE_TOLERANCE
    is_visible = stroke != "none" and element.get("stroke-width") not in ("0", "0px")
    if element.get("vector-effect") == "non-scaling-stroke" and is_scaled and is_visible:
        raise UnsupportedFeature("vector-effect: non-scaling-stroke on a scaled shape")
    for child in element:
        reject_scaled_strokes(child, stroke, scale_x, scale_y)
