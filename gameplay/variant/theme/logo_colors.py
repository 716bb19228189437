"""Derives a variant's `colors` from a logo."""

from collections.abc import Sequence

from gameplay.core.colors import get_contrast
from gameplay.variant.theme.palette import is_yellow, to_hls, with_lightness

_GOLD, _SLATE, _CORAL = "#ffc42e", "#55607a", "#f2553d"
_MIN_CHROMA = 0.12  # a colour whose channel range (0 to 1) is no larger counts as grey
_MIN_HUE_DISTANCE = 0.09  # as a fraction of the colour wheel


def derive_logo_colors(dominant_colors: Sequence[tuple[str, float]]) -> dict[str, str]:
    """Return `colors` for a logo's `(colour, area fraction)` pairs, largest first.

    The first non-grey colour is used for buttons, and one of another hue for the CTA and accent.
    The text is dark, which selects a light background, if the logo contrasts better with that.
    """
    chromatic_colors = [color for color, _ in dominant_colors if _get_chroma(color) > _MIN_CHROMA]
    primary_color = chromatic_colors[0] if chromatic_colors else _SLATE
    other_hue_colors = [
        color
        for color in chromatic_colors
        if _get_hue_distance(color, primary_color) > _MIN_HUE_DISTANCE
    ]
    accent_color = (
        _to_button_color(max(other_hue_colors, key=_get_chroma)) if other_hue_colors else None
    )
    accent_color = accent_color or (_CORAL if is_yellow(primary_color) else _GOLD)
    is_light_theme = _measure_contrast_deficit(
        dominant_colors, with_lightness(primary_color, 0.92)
    ) < _measure_contrast_deficit(dominant_colors, with_lightness(primary_color, 0.24, 0.6))
    text_color = with_lightness(primary_color, 0.18, 0.5) if is_light_theme else "#ffffff"
    return {
        "button": _to_button_color(primary_color),
        "cta": accent_color,
        "accent": accent_color,
        "text": text_color,
    }


def _measure_contrast_deficit(
    dominant_colors: Sequence[tuple[str, float]], background_color: str
) -> float:
    """Sum each colour's shortfall from 3:1 contrast with `background_color`, weighted by area."""
    return sum(
        fraction * max(0, 3 - get_contrast(color, background_color))
        for color, fraction in dominant_colors
    )


def _to_button_color(color: str) -> str:
    """Return `color`, with its lightness adjusted if it is too dark or too light for a button."""
    lightness = to_hls(color)[1]
    return (
        color
        if 0.3 <= lightness <= 0.68
        else with_lightness(color, min(0.62, max(0.38, lightness)))
    )


def _get_chroma(color: str) -> float:
    channels = bytes.fromhex(color[1:])
    return (max(channels) - min(channels)) / 255


def _get_hue_distance(color: str, other_color: str) -> float:
    difference = abs(to_hls(color)[0] - to_hls(other_color)[0])
    return min(difference, 1 - difference)
