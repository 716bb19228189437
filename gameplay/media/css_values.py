"""Computes the CSS values that resvg cannot: var(), calc(), and CSS Color 4 and 5."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import tinycss2
from tinycss2 import ast, color4

from gameplay.core.errors import InputError

if TYPE_CHECKING:
    from coloraide import Color

type Token = Any  # a node of `tinycss2.ast`
type Tokens = Sequence[Token]

DEGREES_PER_UNIT = {"deg": 1, "grad": 0.9, "rad": 180 / math.pi, "turn": 360}
_SYSTEM_COLORS = {"canvas": "#ffffff", "canvastext": "#000000", "linktext": "#0000ee"}
_THEME_COLOR_PREFIXES = (
    *("accentcolor", "activetext", "button", "field", "graytext", "highlight", "mark"),
    *("selecteditem", "visitedtext", "window"),
)
# For the relative syntax: the coloraide space, the channel keywords, and each one's scale in CSS.
_COLOR_FUNCTIONS = {
    **dict.fromkeys(("rgb", "rgba"), ("srgb", "rgb", (255, 255, 255))),
    **dict.fromkeys(("hsl", "hsla"), ("hsl", "hsl", (1, 100, 100))),
    "hwb": ("hwb", "hwb", (1, 100, 100)),
    **{space: (space, space[-3:], (1, 1, 1)) for space in ("lab", "lch", "oklab", "oklch")},
}
_MATH_FUNCTIONS: dict[str, Callable[..., float]] = {
    "calc": float,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "clamp": lambda *values: max(values[0], min(values[1:])),
}


class UnsupportedFeature(InputError):
    """The SVG uses something that a browser draws and resvg would omit or misdraw."""

    def __init__(self, feature: str) -> None:
        super().__init__(f"the SVG uses {feature[:120]}, which is not supported; export it as PNG")


class InvalidValue(Exception):
    """A value that browsers reject too, so its declaration is ignored."""


class ColorContext(NamedTuple):
    current_color: str = "#000000"
    is_dark: bool = False  # selects the argument of light-dark()


@lru_cache(maxsize=4096)
def tokenize(text: str) -> Tokens:
    return tuple(tinycss2.parse_component_value_list(text, skip_comments=True))


def serialize(tokens: Tokens) -> str:
    return str(tinycss2.serialize(tokens)).strip()


def strip_whitespace(tokens: Tokens) -> list[Token]:
    return [token for token in tokens if token.type not in ("whitespace", "comment")]


def split_at_commas(tokens: Tokens) -> list[list[Token]]:
    """Return the comma-separated groups of `tokens`, without whitespace."""
    groups: list[list[Token]] = [[]]
    for token in strip_whitespace(tokens):
        if token == ",":
            groups.append([])
        else:
            groups[-1].append(token)
    return groups


def get_keyword(token: Token) -> str | None:
    return token.lower_value if token.type == "ident" else None


def substitute_variables(tokens: Tokens, get_variable: Callable[[str], Tokens | None]) -> Tokens:
    """Replace each var(). Raises `InvalidValue` if one is undefined and has no fallback."""
    result: list[Token] = []
    for token in tokens:
        if token.type == "function" and token.lower_name == "var":
            name, *_ = strip_whitespace(token.arguments) or [None]
            value = get_variable(name.value) if name and name.type == "ident" else None
            if value is None:
                if "," not in token.arguments:
                    raise InvalidValue
                fallback = token.arguments[token.arguments.index(",") + 1 :]
                value = substitute_variables(fallback, get_variable)
            result += value
        elif token.type == "function":
            arguments = substitute_variables(token.arguments, get_variable)
            result.append(ast.FunctionBlock(0, 0, token.name, arguments))
        elif token.type == "() block":
            content = substitute_variables(token.content, get_variable)
            result.append(ast.ParenthesesBlock(0, 0, content))
        else:
            result.append(token)
    return result


def evaluate_math(tokens: Tokens) -> Tokens:
    """Replace each calc(), min(), max() and clamp() with its result."""
    result: list[Token] = []
    for token in tokens:
        if token.type != "function" or is_color_function(token):
            result.append(token)
        elif token.lower_name in _MATH_FUNCTIONS:
            try:
                value, unit = _evaluate_operand(token)
            except ValueError, TypeError, ArithmeticError:
                raise UnsupportedFeature(serialize([token])) from None
            result += tokenize(f"{value:.8g}{unit}")
        else:
            result.append(ast.FunctionBlock(0, 0, token.name, evaluate_math(token.arguments)))
    return result


def _evaluate_operand(token: Token) -> tuple[float, str]:
    """Return (value, unit) of `token`. Raises `ValueError` if it needs a unit conversion."""
    if token.type in ("number", "percentage", "dimension"):
        return token.value, "%" if token.type == "percentage" else getattr(token, "lower_unit", "")
    if token.type == "() block":
        return _evaluate_expression(strip_whitespace(token.content))
    if token.type == "function" and token.lower_name in _MATH_FUNCTIONS:
        values, units = zip(*map(_evaluate_expression, split_at_commas(token.arguments)))
        (unit,) = set(units)
        return _MATH_FUNCTIONS[token.lower_name](*values), unit
    raise ValueError


def _evaluate_expression(tokens: Tokens) -> tuple[float, str]:
    """Return (value, unit) of `tokens`, recursing at the last lowest-precedence operator."""
    for operators in (("+", "-"), ("*", "/")):
        if indexes := [index for index, token in enumerate(tokens) if token in operators]:
            left, left_unit = _evaluate_expression(tokens[: indexes[-1]])
            right, right_unit = _evaluate_expression(tokens[indexes[-1] + 1 :])
            match tokens[indexes[-1]].value:
                case "+" | "-" as sign if left_unit == right_unit:
                    return left + (right if sign == "+" else -right), left_unit
                case "*" if not (left_unit and right_unit):
                    return left * right, left_unit or right_unit
                case "/" if not right_unit:
                    return left / right, left_unit
            raise ValueError
    (operand,) = tokens
    return _evaluate_operand(operand)


def is_color_function(token: Token) -> bool:
    names = (*_COLOR_FUNCTIONS, "color", "color-mix", "light-dark", "contrast-color")
    return token.type == "function" and token.lower_name in names


def compute_color(token: Token, context: ColorContext) -> str:
    """Return `token` as an sRGB hex colour. Raises `InvalidValue` if it is not a colour."""
    if token.type == "function" or get_keyword(token) in ("currentcolor", *_SYSTEM_COLORS):
        return format_color(parse_color(token, context))
    if (get_keyword(token) or "").startswith(_THEME_COLOR_PREFIXES):
        raise UnsupportedFeature(f"the operating system's colour {token.value}")
    color = color4.parse_color(token)  # a name or hex needs no coloraide, which is slow to import
    if color is None:
        raise InvalidValue
    return "#" + bytes(round(channel * 255) for channel in color).hex()


def format_color(color: Color) -> str:
    """Format `color` as sRGB hex, clipping out-of-gamut values as browsers do."""
    return color.convert("srgb").to_string(hex=True, fit="clip")


@cache
def _get_color_class() -> type[Color]:
    from coloraide import Color
    from coloraide.spaces.rec2020_oetf import Rec2020OETF

    class BrowserRec2020(Rec2020OETF):
        """Chromium decodes `rec2020` with the camera curve; coloraide's default is gamma 2.4."""

        NAME = "rec2020"
        SERIALIZE = ("rec2020",)

    class BrowserColor(Color):
        """A subclass has its own registry of spaces."""

    BrowserColor.register(BrowserRec2020(), overwrite=True)
    return BrowserColor


def parse_color(token: Token, context: ColorContext) -> Color:
    """Parse `token` into its own colour space. Raises `InvalidValue` if it is not a colour."""
    color_class = _get_color_class()
    try:
        if token.type != "function":
            keywords = _SYSTEM_COLORS | {"currentcolor": context.current_color}
            return color_class(keywords.get(get_keyword(token) or "") or serialize([token]))
        groups = split_at_commas(token.arguments)
        if token.lower_name == "light-dark":
            (light,), (dark,) = groups
            return parse_color(dark if context.is_dark else light, context)
        if token.lower_name == "contrast-color":
            ((background,),) = groups
            return color_class(max("white", "black", key=parse_color(background, context).contrast))
        if token.lower_name == "color-mix":
            return _mix_colors(groups, context)
        if not is_color_function(token):
            raise UnsupportedFeature(f"the colour {serialize([token])}")
        arguments = strip_whitespace(token.arguments)
        if get_keyword(arguments[0]) == "from":
            arguments = _substitute_channels(token.lower_name, arguments, context)
        channels = " ".join(serialize([argument]) for argument in evaluate_math(arguments))
        return color_class(f"{token.lower_name}({channels})")
    except InputError:
        raise
    except ValueError, IndexError:
        raise InvalidValue from None


def parse_interpolation_method(tokens: Tokens) -> dict[str, Any]:
    """Convert the tokens after `in`, such as `oklch longer hue`, to coloraide options."""
    space, *hue = map(get_keyword, tokens)
    space = "xyz-d65" if space == "xyz" else space
    return {"space": space, "hue": hue[0] if hue else "shorter", "carryforward": True}


def _mix_colors(groups: list[list[Token]], context: ColorContext) -> Color:
    """Evaluate `color-mix()`, whose comma-separated arguments are `groups`."""
    options: dict[str, Any] = {"space": "oklab"}
    if get_keyword(groups[0][0]) == "in":
        options, groups = parse_interpolation_method(groups[0][1:]), groups[1:]
    if len(groups) != 2:
        raise UnsupportedFeature(f"color-mix() of {len(groups)} colours")
    colors, percentages = [], {}
    for index, group in enumerate(groups):
        for token in evaluate_math(group):
            if token.type == "percentage":
                percentages[index] = token.value
            else:
                colors.append(parse_color(token, context))
    first, second = colors
    first_weight = percentages.get(0, 100 - percentages.get(1, 50))
    total_weight = first_weight + percentages.get(1, 100 - first_weight)
    mixed = first.mix(second, 1 - first_weight / (total_weight or 1), powerless=True, **options)
    return mixed.set("alpha", mixed.alpha() * min(1, total_weight / 100))


def _substitute_channels(function: str, arguments: Tokens, context: ColorContext) -> list[Token]:
    """Turn the arguments of a relative colour, `from red r g b`, into absolute ones."""
    _, origin, *channels = arguments
    if function == "color":
        space = parse_interpolation_method(channels[:1])["space"]
        keywords, scales = "xyz" if str(space).startswith("xyz") else "rgb", (1, 1, 1)
    else:
        space, keywords, scales = _COLOR_FUNCTIONS[function]
    color = parse_color(origin, context).convert(space)
    coordinates = (value * scale for value, scale in zip(color.coords(nans=False), scales))
    values = dict(zip(keywords, coordinates)) | {"alpha": color.alpha()}

    def substitute(token: Token) -> Token:
        with suppress(KeyError):
            return tokenize(f"{values[get_keyword(token) or '']:.8g}")[0]
        if token.type == "function":
            return ast.FunctionBlock(0, 0, token.name, list(map(substitute, token.arguments)))
        if token.type == "() block":
            return ast.ParenthesesBlock(0, 0, list(map(substitute, token.content)))
        return token

    default_alpha = () if "/" in channels else strip_whitespace(tokenize("/ alpha"))
    return list(map(substitute, [*channels, *default_alpha]))
