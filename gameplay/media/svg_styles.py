"""Resolves an SVG's CSS into the plain presentation attributes that resvg understands."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from cssselect2 import ElementWrapper

from gameplay.media import css_values as css
from gameplay.media.css_rules import Declaration, FontFace, StyleSheet
from gameplay.media.css_values import (
    ColorContext,
    InvalidValue,
    Token,
    Tokens,
    UnsupportedFeature,
)

XHTML = "{http://www.w3.org/1999/xhtml}"
_HREF_KEYS = ("href", "{http://www.w3.org/1999/xlink}href")
_PAINTS = {"fill", "stroke"}
_COLORS = {"color", "stop-color", "flood-color", "lighting-color", "background-color"}
_PRESENTATION_ATTRIBUTES = _PAINTS | _COLORS - {"background-color"}
_PRESENTATION_ATTRIBUTES |= {
    *("fill-opacity", "fill-rule", "opacity", "stop-opacity", "flood-opacity", "paint-order"),
    *("stroke-width", "stroke-opacity", "stroke-linecap", "stroke-linejoin", "stroke-miterlimit"),
    *("stroke-dasharray", "stroke-dashoffset", "vector-effect", "display", "visibility"),
    *("overflow", "clip-path", "clip-rule", "mask", "mask-type", "filter", "transform-origin"),
    *("color-interpolation-filters", "shape-rendering", "text-rendering", "text-anchor"),
    *("text-decoration", "letter-spacing", "word-spacing", "writing-mode", "direction"),
    *("baseline-shift", "dominant-baseline", "alignment-baseline", "unicode-bidi"),
    *("font-family", "font-size", "font-weight", "font-style", "font-stretch", "font-variant"),
    *("marker-start", "marker-mid", "marker-end"),
}
# resvg reads these only from `style`. Longhands go there too, to keep their order with shorthands.
_STYLE_PREFIXES = ("font", "marker", "mix-blend-mode", "isolation", "image-rendering", "background")
_GEOMETRY = {
    "rect": ("x", "y", "width", "height", "rx", "ry"),
    "circle": ("cx", "cy", "r"),
    "ellipse": ("cx", "cy", "rx", "ry"),
    **dict.fromkeys(("image", "foreignObject"), ("x", "y", "width", "height")),
}
_INHERITED_INITIAL_VALUES = {"fill": "#000000", "stroke": "none", "color": "#000000"}
_CSS_WIDE_KEYWORDS = ("inherit", "initial", "unset", "revert", "revert-layer")
# resvg matches keywords case-sensitively.
_CAMEL_CASE_KEYWORDS = {
    keyword.lower(): keyword
    for keyword in (
        *("sRGB", "linearRGB", "crispEdges", "geometricPrecision"),
        *("optimizeSpeed", "optimizeQuality", "optimizeLegibility"),
    )
}
_BACKGROUND_KEYWORDS = {
    *("none", "repeat", "repeat-x", "repeat-y", "no-repeat", "space", "round"),
    *("scroll", "fixed", "local", "left", "right", "top", "bottom", "center"),
    *("auto", "cover", "contain", "border-box", "padding-box", "content-box"),
}
_SVG_UNITS = ("px", "em", "ex", "in", "cm", "mm", "pt", "pc")
_TRANSFORM_PROPERTIES = ("translate", "rotate", "scale", "transform")  # in the order of application
# By lower-case name and argument count, the SVG form of each two-dimensional CSS transform.
_TRANSFORM_FUNCTIONS = {
    ("matrix", 6): "matrix({} {} {} {} {} {})",
    **dict.fromkeys([("translate", 1), ("translatex", 1)], "translate({})"),
    **dict.fromkeys([("translate", 2), ("translate3d", 3)], "translate({} {})"),
    ("translatey", 1): "translate(0 {})",
    ("translatez", 1): "",
    ("scale", 1): "scale({})",
    **dict.fromkeys([("scale", 2), ("scale3d", 3)], "scale({} {})"),
    ("scalex", 1): "scale({} 1)",
    ("scaley", 1): "scale(1 {})",
    **dict.fromkeys([("rotate", 1), ("rotatez", 1)], "rotate({})"),
    **dict.fromkeys([("skew", 1), ("skewx", 1)], "skewX({})"),
    ("skewy", 1): "skewY({})",
}
_CONTEXT_DEPENDENT = re.compile(r"var\(|light-dark\(|\(.*currentcolor", re.IGNORECASE | re.DOTALL)


class _InheritedState(NamedTuple):
    variables: Mapping[str, Tokens]
    colors: ColorContext


def get_local_name(name: str) -> str:
    return name.rpartition("}")[2]


def inline_styles(root: Element, viewport_size: int) -> tuple[Element, list[FontFace]]:
    """Return a copy of `root` with its CSS resolved to attributes, and its embedded fonts.

    The copy has no `<style>`. An XHTML element gets all of its declarations as attributes, with
    only var() resolved.
    """
    sheet = StyleSheet(viewport_size)
    for style in root.iterfind(".//{*}style"):
        sheet.add_source("".join(style.itertext()), css.tokenize(style.get("media", "")))
    return _StyleResolver(root, sheet).resolve_document(), sheet.font_faces


class _StyleResolver:
    def __init__(self, root: Element, sheet: StyleSheet) -> None:
        self._root, self._sheet = root, sheet
        self._declarations = {
            wrapper.etree_element: _get_attribute_declarations(wrapper.etree_element)
            + sheet.get_declarations(wrapper)
            for wrapper in ElementWrapper.from_xml_root(root).iter_subtree()
        }
        self._elements_by_id = {element.get("id"): element for element in [*root.iter()][::-1]}
        self._instances: list[Element] = []
        self._context_dependence: dict[Element, bool] = {}
        self._ancestors: set[Element] = set()

    def resolve_document(self) -> Element:
        state = _InheritedState(self._sheet.initial_variables, ColorContext())
        root = self._resolve_element(self._root, state)
        SubElement(root, root.tag.removesuffix("svg") + "defs").extend(self._instances)
        return root

    def _resolve_element(self, source: Element, parent_state: _InheritedState) -> Element:
        declarations = self._declarations[source]
        variables = _compute_variables(declarations, parent_state.variables)
        values = _substitute_declarations(declarations, variables)
        state = _InheritedState(variables, _compute_color_context(values, parent_state.colors))
        result = Element(source.tag, source.attrib)
        result.text, result.tail = source.text, source.tail
        for key in result.attrib.keys() & {"style", "class", *_PRESENTATION_ATTRIBUTES}:
            del result.attrib[key]
        if source.tag.startswith(XHTML):
            result.attrib = {name: css.serialize(value) for name, value in values}
        else:
            _set_attributes(result, values, state.colors, source is self._root)
        self._ancestors.add(source)
        result.extend(
            self._resolve_element(child, state)
            for child in source
            if get_local_name(child.tag) != "style"
        )
        self._instantiate_target(source, result, state)
        self._ancestors.discard(source)
        return result

    def _instantiate_target(self, source: Element, result: Element, state: _InheritedState) -> None:
        """Point a `<use>` at its own copy of a target whose values depend on what it inherits."""
        target = self._get_target(source)
        if target in self._ancestors:
            result.attrib.clear()  # a circular reference draws nothing
        if target is None or target in self._ancestors or not self._is_context_dependent(target):
            return
        instance = self._resolve_element(target, state)
        for element in instance.iter():
            element.attrib.pop("id", None)  # references keep pointing at the originals
        instance.set("id", f"use-instance-{len(self._instances)}")
        self._instances.append(instance)
        result.attrib |= dict.fromkeys(result.attrib.keys() & _HREF_KEYS, f"#{instance.get('id')}")

    def _get_target(self, element: Element) -> Element | None:
        if get_local_name(element.tag) != "use":
            return None
        url = element.get(_HREF_KEYS[0], element.get(_HREF_KEYS[1], "")).strip()
        return self._elements_by_id.get(url[1:]) if url.startswith("#") else None

    def _is_context_dependent(self, element: Element) -> bool:
        if element not in self._context_dependence:
            self._context_dependence[element] = False  # ends the recursion of a circular <use>
            values = (css.serialize(value) for _, value in self._declarations[element])
            target = self._get_target(element)
            children = [*element] if target is None else [target]
            self._context_dependence[element] = any(map(_CONTEXT_DEPENDENT.search, values)) or any(
                map(self._is_context_dependent, children)
            )
        return self._context_dependence[element]


def _get_attribute_declarations(element: Element) -> list[Declaration]:
    """Return the presentation attributes of `element` as lowest-priority declarations."""
    geometry = _GEOMETRY.get(get_local_name(element.tag), ())
    return [
        Declaration(key, css.tokenize(value))
        for key, value in element.items()
        if key in _PRESENTATION_ATTRIBUTES
        or (key in geometry and re.search(r"(var|calc)\(", value))
    ]


def _compute_variables(
    declarations: list[Declaration], inherited: Mapping[str, Tokens]
) -> Mapping[str, Tokens]:
    pending = {name: value for name, value in declarations if name.startswith("--")}
    if not pending:
        return inherited
    variables = dict(inherited)

    def get_variable(name: str) -> Tokens | None:
        value = pending.pop(name, None)
        if value is not None and css.serialize(value) not in ("inherit", "unset"):
            variables.pop(name, None)  # so a circular reference is undefined
            with suppress(InvalidValue):
                if css.serialize(value) != "initial":
                    variables[name] = css.substitute_variables(value, get_variable)
        return variables.get(name)

    for name in list(pending):
        get_variable(name)
    return variables


def _substitute_declarations(
    declarations: list[Declaration], variables: Mapping[str, Tokens]
) -> list[Declaration]:
    """Resolve var() in `declarations` and drop the custom properties.

    A value with var() overrides earlier ones even if it is invalid; it then becomes `unset`.
    """
    result = []
    for name, value in declarations:
        if name.startswith("--"):
            continue
        if "var(" in css.serialize(value).lower():
            result.append(Declaration(name, css.tokenize("unset")))
        with suppress(InvalidValue):
            result.append(Declaration(name, css.substitute_variables(value, variables.get)))
    return result


def _compute_color_context(declarations: list[Declaration], parent: ColorContext) -> ColorContext:
    current_color, is_dark = parent
    for name, value in declarations:
        if name == "color-scheme" and (schemes := {*map(css.get_keyword, value)}):
            is_inherited = bool(schemes & {"inherit", "unset"})
            is_dark = (
                parent.is_dark if is_inherited else "dark" in schemes and "light" not in schemes
            )
    for name, value in declarations:
        if name == "color":
            with suppress(InvalidValue):
                color = _compute_value(name, value, parent._replace(is_dark=is_dark))
                current_color = color if color and color.startswith("#") else parent.current_color
    return ColorContext(current_color, is_dark)


def _set_attributes(
    element: Element, declarations: list[Declaration], context: ColorContext, is_root: bool
) -> None:
    attribute_names = _PRESENTATION_ATTRIBUTES.union(_GEOMETRY.get(get_local_name(element.tag), ()))
    values: dict[str, str | None] = {}
    for name, tokens in declarations:
        if name in ("background", "background-image", "background-color"):
            if not is_root:
                continue  # only the root element has a CSS box
            _reject_background_image(tokens)
            if name == "background-image":
                continue
            if name == "background":
                name, tokens = "background-color", _extract_background_color(tokens)
        name = "mask" if name == "mask-image" else name
        is_known = name in (*_TRANSFORM_PROPERTIES, "transform-box", "text-transform", "d")
        if is_known or name in attribute_names or name.startswith(_STYLE_PREFIXES):
            with suppress(InvalidValue):
                value = _compute_value(name, tokens, context)
                values.pop(name, None)  # keeps the dictionary in cascade order
                values[name] = value
    if "color" in values:
        values["color"] = context.current_color
    if "transform" in values:
        element.attrib.pop("transform", None)
    if transforms := [values[name] for name in _TRANSFORM_PROPERTIES if values.get(name)]:
        element.set("transform", " ".join([*map(str, transforms), element.get("transform", "")]))
    if values.get("transform-box") in ("fill-box", "stroke-box") and element.get("transform"):
        raise UnsupportedFeature(f"transform-box: {values['transform-box']}")
    if values.get("text-transform") not in (None, "none", "inherit"):
        raise UnsupportedFeature(f"text-transform: {values['text-transform']}")
    style = []
    for name, value in values.items():
        if value and name.startswith(_STYLE_PREFIXES) and not _is_attribute_only(name, values):
            style.append(f"{name}:{value}")
        elif value and (name in attribute_names or name == "d"):
            element.set(name, value)
    if style:
        element.set("style", ";".join(style))


def _is_attribute_only(name: str, values: Mapping[str, str | None]) -> bool:
    """Return whether `name` is a presentation attribute whose shorthand is not in `values`.

    resvg parses attributes more reliably than `style`.
    """
    return name in _PRESENTATION_ATTRIBUTES and name.partition("-")[0] not in values


def _reject_background_image(tokens: Tokens) -> None:
    for token in tokens:
        is_function = token.type == "function" and not css.is_color_function(token)
        if is_function or token.type == "url":
            raise UnsupportedFeature(f"the CSS background {css.serialize(tokens)}")


def _extract_background_color(shorthand: Tokens) -> Tokens:
    """Drop the other components of a `background` value. With no colour, it resets the colour."""
    color_tokens = [
        token
        for token in shorthand
        if token.type in ("ident", "hash", "function")
        and css.get_keyword(token) not in _BACKGROUND_KEYWORDS
    ]
    return color_tokens or css.tokenize("transparent")


def _compute_value(name: str, tokens: Tokens, context: ColorContext) -> str | None:
    """Convert `tokens` to resvg's syntax, or None if unset. Raises `InvalidValue`."""
    parts = css.strip_whitespace(tokens)
    if not parts:
        raise InvalidValue
    keyword = css.get_keyword(parts[0])
    if keyword in _CSS_WIDE_KEYWORDS:
        initial_value = _INHERITED_INITIAL_VALUES.get(name) if keyword == "initial" else None
        return (
            keyword if keyword == "inherit" and name in _PRESENTATION_ATTRIBUTES else initial_value
        )
    if name in _PAINTS | _COLORS:
        return _compute_paint(parts, context, name in _PAINTS)
    if name in _TRANSFORM_PROPERTIES:
        return "" if keyword == "none" else _convert_transform(name, css.evaluate_math(parts))
    if name == "d":
        arguments = css.strip_whitespace(getattr(parts[0], "arguments", ()))
        return str(arguments[0].value) if arguments and arguments[0].type == "string" else None
    if name in ("clip-path", "mask") and keyword != "none" and not _is_url(parts[0]):
        if parts[0].type == "function":
            raise UnsupportedFeature(f"{name}: {css.serialize(tokens)}")
        raise InvalidValue
    if name == "filter":
        return " ".join(_convert_filter(part, context) for part in css.evaluate_math(parts))
    if keyword and len(parts) == 1 and name != "font-family":
        return _CAMEL_CASE_KEYWORDS.get(keyword, keyword)
    return css.serialize([_convert_length(token) for token in css.evaluate_math(tokens)])


def _convert_length(token: Token) -> Token:
    if token.type != "dimension" or token.lower_unit in (*_SVG_UNITS, *css.DEGREES_PER_UNIT):
        return token
    if token.lower_unit != "rem":
        raise UnsupportedFeature(f"the length {css.serialize([token])}")
    return css.tokenize(f"{token.value * 16}px")[0]


def _is_url(token: Token) -> bool:
    return bool(token.type == "url" or (token.type == "function" and token.lower_name == "url"))


def _compute_paint(parts: Tokens, context: ColorContext, is_paint: bool) -> str:
    first, *rest = parts
    if is_paint and _is_url(first):
        fallback = _compute_paint(rest, context, is_paint) if rest else ""
        return f"{css.serialize([first])} {fallback}".strip()
    # SVG 1.1 allows a print colour after the sRGB one.
    if any(part.type != "function" or part.lower_name != "icc-color" for part in rest):
        raise InvalidValue
    keyword = css.get_keyword(first)
    if keyword == "currentcolor":
        return "currentColor"  # inherited as a keyword, so resvg resolves it
    if is_paint and keyword in ("none", "context-fill", "context-stroke"):
        return keyword
    return css.compute_color(first, context)


def _convert_filter(function: Token, context: ColorContext) -> str:
    if function.type != "function" or function.lower_name != "drop-shadow":
        return css.serialize([function])
    arguments = [
        css.serialize([argument])
        if argument.type in ("number", "dimension")
        else css.compute_color(argument, context)
        for argument in css.strip_whitespace(function.arguments)
    ]
    return f"drop-shadow({' '.join(arguments)})"


def _convert_transform(name: str, parts: Tokens) -> str:
    """Convert a CSS transform property to SVG syntax, which has no units and fewer functions."""
    if name != "transform":
        parts = css.tokenize(f"{name}({' '.join(css.serialize([part]) for part in parts)})")
    functions = []
    for part in parts:
        if part.type != "function":
            raise InvalidValue
        arguments = [token for group in css.split_at_commas(part.arguments) for token in group]
        try:
            numbers = [_convert_transform_argument(part.lower_name, token) for token in arguments]
            functions.append(_TRANSFORM_FUNCTIONS[part.lower_name, len(numbers)].format(*numbers))
        except KeyError:
            raise UnsupportedFeature(f"the CSS transform {css.serialize([part])}") from None
    return " ".join(functions)


def _convert_transform_argument(function: str, token: Token) -> float:
    """Convert `token` to pixels or degrees. Raises `KeyError` for a layout-dependent length."""
    if token.type == "number":
        return float(token.value)
    if token.type == "percentage" and function.startswith("scale"):
        return float(token.value / 100)
    scale = (css.DEGREES_PER_UNIT | {"px": 1})[getattr(token, "lower_unit", "")]
    return float(token.value * scale)
