"""Parses an SVG's style sheets and matches their declarations to elements in cascade order."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import cssselect2
import tinycss2

from gameplay.media.css_values import (
    Token,
    Tokens,
    UnsupportedFeature,
    get_keyword,
    serialize,
    split_at_commas,
    strip_whitespace,
)

# The image is drawn for a light sRGB screen. Any other value of a media feature does not match.
_MEDIA_FEATURES = {
    "prefers-color-scheme": "light",
    "prefers-reduced-motion": "no-preference",
    "prefers-contrast": "no-preference",
    "forced-colors": "none",
    "color-gamut": "srgb",
    "dynamic-range": "standard",
}
_SIZE_QUERY = re.compile(r"(min-|max-|)(?:width|height)(:|[<>]=?)([\d.]+)(px|r?em|)")
_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    **{"min-:": operator.ge, "max-:": operator.le, ":": operator.eq},
    **{">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt},
}


class Declaration(NamedTuple):
    name: str
    value: Tokens


class FontFace(NamedTuple):
    family: str
    weight: int
    is_italic: bool
    data_url: str


class StyleSheet:
    """The combined CSS rules of one SVG.

    As in a browser's `<img>`, `@import` rules and external font URLs are not loaded.
    """

    def __init__(self, viewport_size: int) -> None:
        self.font_faces: list[FontFace] = []
        self.initial_variables: dict[str, Tokens] = {}
        self._viewport_size = viewport_size
        self._matcher = cssselect2.Matcher()
        self._layers: dict[str, int] = {}
        self._namespaces: dict[str | None, str] = {}

    def add_source(self, css: str, media_query: Tokens) -> None:
        if self._matches_media(media_query):
            self._add_rules(tinycss2.parse_stylesheet(css, True, True), None, None)

    def get_declarations(self, element: cssselect2.ElementWrapper) -> list[Declaration]:
        """Return the rule and `style` declarations for `element`, in ascending priority."""
        unlayered = len(self._layers)
        ranked = [
            (node.important, False, self._layers.get(layer, unlayered), node)
            for _, _, pseudo_element, (layer, node) in self._matcher.match(element)
            if pseudo_element is None
        ]
        inline_nodes = _parse_declarations(element.etree_element.get("style", ""))
        ranked += [(node.important, True, 0, node) for node in inline_nodes]
        # A stable sort, so specificity and source order break ties. !important reverses layers.
        ranked.sort(key=lambda entry: (*entry[:2], -entry[2] if entry[0] else entry[2]))
        return [
            Declaration(node.name if node.name.startswith("--") else node.lower_name, node.value)
            for *_, node in ranked
        ]

    def _add_rules(self, nodes: Iterable[Token], selector: str | None, layer: str | None) -> None:
        compiled_selectors = self._compile_selector(selector) if selector else []
        for node in nodes:
            if node.type == "declaration":
                for compiled_selector in compiled_selectors:
                    self._matcher.add_selector(compiled_selector, (layer, node))
            elif node.type == "qualified-rule":
                nested = _expand_nested_selector(node.prelude, selector)
                self._add_rules(_parse_block(node.content), nested, layer)
            elif node.type == "at-rule":
                self._add_at_rule(node, selector, layer)

    def _add_at_rule(self, rule: Token, selector: str | None, layer: str | None) -> None:
        prelude, content = strip_whitespace(rule.prelude), _parse_block(rule.content or [])
        descriptors = {
            node.lower_name: node.value for node in content if node.type == "declaration"
        }
        match rule.lower_at_keyword:
            case "media" if self._matches_media(prelude):
                self._add_rules(content, selector, layer)
            case "supports" if _evaluate_condition(prelude, lambda feature: True):
                self._add_rules(content, selector, layer)
            case "layer":
                for group in split_at_commas(prelude):
                    name = f"{layer or ''}.{serialize(group) or len(self._layers)}"
                    self._layers.setdefault(name, len(self._layers))
                self._add_rules(content, selector, name)
            case "property" if "initial-value" in descriptors:
                self.initial_variables[serialize(prelude)] = descriptors["initial-value"]
            case "namespace" if urls := list(_find_urls(prelude, ("url", "string"))):
                self._namespaces[get_keyword(prelude[0])] = urls[0]
            case "font-face":
                self._add_font_face(descriptors)
            case "container" | "scope" | "function":
                raise UnsupportedFeature(f"the CSS rule @{rule.lower_at_keyword}")

    def _add_font_face(self, descriptors: dict[str, Tokens]) -> None:
        urls = [url for url in _find_urls(descriptors.get("src", ())) if url.startswith("data:")]
        family, weight, style = (
            serialize(descriptors.get(f"font-{name}", ())).strip("\"'")
            for name in ("family", "weight", "style")
        )
        if urls and family:
            weight_class = int(weight) if weight.isdecimal() else 700 if weight == "bold" else 400
            self.font_faces.append(FontFace(family, weight_class, style == "italic", urls[0]))

    def _compile_selector(self, selector: str) -> list[object]:
        try:
            return list(cssselect2.compile_selector_list(selector, self._namespaces))
        except cssselect2.SelectorError:
            return []  # an invalid selector drops its rule

    def _matches_media(self, query_list: Tokens) -> bool:
        queries = split_at_commas(query_list)
        return any(_evaluate_condition(query, self._matches_media_feature) for query in queries)

    def _matches_media_feature(self, feature: str) -> bool:
        if (match := _SIZE_QUERY.fullmatch(feature)) and match[1] + match[2] in _COMPARISONS:
            pixels = float(match[3]) * (16 if match[4].endswith("em") else 1)
            return _COMPARISONS[match[1] + match[2]](self._viewport_size, pixels)
        name, _, value = feature.partition(":")
        return feature in ("all", "screen") or _MEDIA_FEATURES.get(name) == value


def _parse_block(content: Tokens | str) -> list[Token]:
    return list(tinycss2.parse_blocks_contents(content, skip_comments=True, skip_whitespace=True))


def _parse_declarations(style: str) -> list[Token]:
    return [node for node in _parse_block(style) if node.type == "declaration"] if style else []


def _expand_nested_selector(prelude: Tokens, parent: str | None) -> str:
    """Return the selector `prelude` with CSS nesting expanded.

    `&` is replaced by `parent`. Without `&`, `parent` becomes an ancestor.
    """
    selector = serialize(prelude)
    if parent is None:
        return selector
    if "&" in selector:
        return selector.replace("&", f":is({parent})")
    return ",".join(f":is({parent}) {part}" for part in re.split(r",(?![^(]*\))", selector))


def _evaluate_condition(tokens: Tokens, has_feature: Callable[[str], bool]) -> bool:
    """Evaluate `@media` or `@supports`. `has_feature` gets `name:value` or a media type."""
    keywords = [get_keyword(token) for token in tokens]
    if keywords[:1] == ["not"]:
        return not _evaluate_condition(tokens[1:], has_feature)
    results = []
    for token, keyword in zip(tokens, keywords):
        content = strip_whitespace(token.content) if token.type == "() block" else [token]
        if any(child.type == "() block" for child in content):
            results.append(_evaluate_condition(content, has_feature))
        elif keyword not in ("and", "or", "only"):
            results.append(has_feature("".join(serialize([child]) for child in content).lower()))
    return any(results) if "or" in keywords else all(results)


def _find_urls(tokens: Tokens, types: tuple[str, ...] = ("url",)) -> Iterator[str]:
    for token in tokens:
        if token.type in types:
            yield token.value
        elif token.type == "function" and token.lower_name == "url":
            yield from _find_urls(token.arguments, ("string",))
