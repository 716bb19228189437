"""Colour distance, lightness changes, and distinct piece colours."""

import colorsys
import math
from collections.abc import Iterable, Sequence
from itertools import combinations

from gameplay.core.colors import PALETTE, lerp_color

WHITE, BLACK = "#ffffff", "#000000"


def get_color_distance(color: str, other_color: str) -> float:
    """Return the perceptual "redmean" distance between two colours, from 0 to about 765."""
    first, second = bytes.fromhex(color[1:]), bytes.fromhex(other_color[1:])
    mean_red = (first[0] + second[0]) / 512
    weights = (2 + mean_red, 4, 3 - mean_red)
    return math.sqrt(sum(weight * (a - b) ** 2 for weight, a, b in zip(weights, first, second)))


def to_hls(color: str) -> tuple[float, float, float]:
    """Return the hue, lightness and saturation of `color`, each from 0 to 1."""
    return colorsys.rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(color[1:])))


def is_yellow(color: str) -> bool:
    hue, _, saturation = to_hls(color)
    return 0.07 < hue < 0.22 and saturation > 0.3


def with_lightness(color: str, lightness: float, max_saturation: float = 0.85) -> str:
    """Return the hue of `color` at `lightness`, with its saturation capped at `max_saturation`."""
    hue, _, saturation = to_hls(color)
    channels = colorsys.hls_to_rgb(hue, lightness, min(saturation, max_saturation))
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


MIN_PIECE_DISTANCE = 40  # players cannot distinguish pieces whose colours are closer than this
_PREFERRED_PIECE_DISTANCE = 130  # the target for colours that are chosen automatically


def build_piece_color_map(
    custom_colors: Sequence[str], reserved_colors: Iterable[str] = ()
) -> dict[str, str]:
    """Map `PALETTE` colours to replacements distinct from each other and from `reserved_colors`.

    `custom_colors` replace the palette in order. Each remaining colour is replaced only if it is
    too close to one already in use.
    """
    if not custom_colors:
        return {}
    used_colors, color_map = list(reserved_colors), {}
    for color, replacement in zip(PALETTE, custom_colors):
        if _get_min_distance(replacement, used_colors) >= MIN_PIECE_DISTANCE:
            color_map[color] = replacement
    used_colors += color_map.values()
    candidates = [
        *PALETTE,
        *(lerp_color(color, mix_color, 0.45) for color in PALETTE for mix_color in (BLACK, WHITE)),
    ]
    for color in PALETTE:
        if color not in color_map:
            is_distinct = _get_min_distance(color, used_colors) >= _PREFERRED_PIECE_DISTANCE
            color_map[color] = (
                color
                if is_distinct
                else max(
                    candidates, key=lambda candidate: _get_min_distance(candidate, used_colors)
                )
            )
            used_colors.append(color_map[color])
    return {color: replacement for color, replacement in color_map.items() if replacement != color}


def derive_background_colors(foreground_colors: Sequence[str]) -> list[str]:
    """Return a lighter or darker background for each image colour in `foreground_colors`.

    Return [] if any two would be too similar, since only shape could then distinguish the images.
    """
    background_colors = [
        lerp_color(color, BLACK if to_hls(color)[1] > 0.75 else WHITE, 0.3)
        for color in foreground_colors
    ]
    are_distinct = all(
        get_color_distance(*pair) >= 2 * MIN_PIECE_DISTANCE
        for pair in combinations(background_colors, 2)
    )
    return background_colors if are_distinct else []


def _get_min_distance(color: str, other_colors: Sequence[str]) -> float:
    return min((get_color_distance(color, other) for other in other_colors), default=math.inf)
