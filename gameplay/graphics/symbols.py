"""A distinct symbol for each colour, for players who cannot distinguish colours."""

from gameplay.core.colors import PALETTE, get_brightness
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import WHITE, create_path, darken_color

STAR = "M0-50L14-18 49-15 23 9 30 43 0 25-30 43-23 9-49-15-14-18Z"
SPARKLE = "M0-50Q7-7 50 0Q7 7 0 50Q-7 7-50 0Q-7-7 0-50Z"

# Each is SVG path data, 100 units wide, and a stroke width or 0 for a fill. They are distinct under
# any rotation, because cars rotate.
_SYMBOLS = (
    ("M0 44C-70-4-36-64 0-24C36-64 70-4 0 44Z", 0),
    (STAR, 0),
    ("M-34 0A34 34 0 1 0 34 0A34 34 0 1 0-34 0Z", 0),
    ("M-32 0H32M0-32V32", 24),
    ("M8-44A44 44 0 1 0 42 16A36 36 0 0 1 8-44Z", 0),
    ("M-33-33H33V33H-33Z", 0),
    ("M-31 0A31 31 0 1 0 31 0A31 31 0 1 0-31 0Z", 18),
    ("M16-50L-36 10H-6L-16 50 36-12H6Z", 0),
    ("M-30-20H30M-30 20H30", 22),
    ("M-36-40H36L6 0 36 40H-36L-6 0Z", 0),
    ("M0-22h1M-24 19h1M24 19h1", 40),
    ("M0-48C14-24 33-8 33 12A33 33 0 0 1-33 12C-33-8-14-24 0-48Z", 0),
    ("M-44-32L-20-4 0-40 20-4 44-32 36 34H-36Z", 0),
    ("M-29-29H29V29H-29Z", 16),
    ("M-27-32V6A27 27 0 0 0 27 6V-32", 20),
    ("M0-42L44 34H-44Z", 0),
    ("M-28-30H28L-28 30H28", 18),
    ("M-30-30H30M0-30V34", 22),
    ("M-26-32V32M26-32V32M-26 0H26", 18),
    ("M-22-22h1M22-22h1M-22 22h1M22 22h1", 32),
)


def assign_symbols(colors: list[str]) -> dict[str, int]:
    """Map each colour to a unique symbol index. A palette colour's is the same on every level."""
    symbol_indices = {color: PALETTE.index(color) for color in colors if color in PALETTE}
    used_indices = set(symbol_indices.values())
    next_index = 0
    for color in colors:
        if color not in symbol_indices:
            while next_index in used_indices:
                next_index += 1
            symbol_indices[color] = next_index
            used_indices.add(next_index)
    return symbol_indices


def create_symbol_shape(index: int, color: str, x: float, y: float, size: float) -> Shape:
    """Return symbol `index` in a colour that contrasts with `color`; past `_SYMBOLS`, a number."""
    foreground_color = darken_color(color, 0.56) if get_brightness(color) > 0.64 else WHITE
    if index >= len(_SYMBOLS):
        return ("text", str(index + 1), x, y, size, foreground_color, foreground_color, 0)
    data, stroke = _SYMBOLS[index]
    return create_path(data, foreground_color, stroke, x, y, size / 100)
