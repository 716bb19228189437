"""Vector icons for buttons, each 100 units wide."""

from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import create_path

type Glyph = str | tuple[str, str]  # a key of `_ICONS`, or a custom (fill, stroke) path pair

_SPEAKER_PATH = "M-42-13H-26L-4-33V33L-26 13H-42Z"

# Each value is the SVG path data to fill, and the data to stroke.
_ICONS = {
    "undo": ("M-42-14L-14-38V10Z", "M-16-14H12A24 24 0 0 1 12 34H-14"),
    "restart": ("M40-40L38-6 6-16Z", "M22-23A33 33 0 1 0 30 18"),
    "hint": ("M-12 18C-12 6-27 2-27-16A27 27 0 0 1 27-16C27 2 12 6 12 18Z", "M-8 37H8"),
    "sound": (_SPEAKER_PATH, "M16-12Q24 0 16 12M32-27Q50 0 32 27"),
    "muted": (_SPEAKER_PATH, "M18-13L44 13M44-13L18 13"),
    "menu": ("M0-38L40-2H29V35H12V10H-12V35H-29V-2H-40Z", ""),
    "levels": ("M-33-33H-10V-10H-33ZM10-33H33V-10H10ZM-33 10H-10V33H-33ZM10 10H33V33H10Z", ""),
    "back": ("", "M12-32L-20 0 12 32"),
    "forward": ("", "M-12-32L20 0-12 32"),
    "play": ("M-20-32L34 0-20 32Z", ""),
    "lock": ("M-27-2H27V36H-27Z", "M-17-4V-18A17 17 0 0 1 17-18V-4"),
    "settings": (
        "",
        "M0-26A26 26 0 1 0 .1-26M0-38V-28M0 38V28M-38 0H-28M38 0H28"
        "M-27-27L-20-20M27 27L20 20M-27 27L-20 20M27-27L20-20",
    ),
    "music": ("M-36 28A11 9 0 1 0-36 27ZM8 20A11 9 0 1 0 8 19Z", "M-17 26V-28L27-37V18"),
    "heart": ("M0 36C-62-4-32-54 0-20C32-54 62-4 0 36Z", ""),
    "cross": ("", "M-26-26L26 26M26-26L-26 26"),
}


def draw_icon(glyph: Glyph, color: str, x: float, y: float, size: float) -> list[Shape]:
    """Return the shapes of `glyph`, centred on (`x`, `y`) and `size` wide."""
    fill_path, stroke_path = _ICONS[glyph] if isinstance(glyph, str) else glyph
    scale = size / 100
    shapes = [create_path(stroke_path, color, 14, x, y, scale)] if stroke_path else []
    if fill_path:  # stroked as well, to round its corners
        shapes += [
            create_path(fill_path, color, 0, x, y, scale),
            create_path(fill_path, color, 9, x, y, scale),
        ]
    return shapes
