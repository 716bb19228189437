"""Display substitutes for the palette's similar greens. Levels and their ids keep the originals."""

from collections.abc import Container

from gameplay.core.colors import PALETTE

_DISTINCT_HUE_COUNT = 10  # the palette's prefix that has one green
_EXTRA_GREENS = (10, 11, 16, 18)  # the palette indices of teal, lime, olive and mint
_SUBSTITUTES = (13, 19, 12, 15, 17)  # of wine, charcoal, indigo, peach and lilac


def get_color_substitutes(colors: list[str], recolored: Container[str] = ()) -> dict[str, str]:
    """Map each extra green in a level's matchable `colors` to a palette colour that it lacks.

    The map is empty for a level that had a choice of greens, or that has a custom colour. It omits
    the colours in `recolored`, which a variant replaces with its own.
    """
    if len(colors) <= _DISTINCT_HUE_COUNT or any(color not in PALETTE for color in colors):
        return {}
    greens = [PALETTE[index] for index in _EXTRA_GREENS if PALETTE[index] in colors]
    unused_colors = [PALETTE[index] for index in _SUBSTITUTES if PALETTE[index] not in colors]
    return {green: color for green, color in zip(greens, unused_colors) if green not in recolored}
