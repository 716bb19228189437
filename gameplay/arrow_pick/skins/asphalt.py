"""The asphalt surface of a board: its colours and its grain."""

from gameplay.core.colors import lerp_color
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import WHITE, create_path
from gameplay.graphics.sprites import Z_BOARD, SpriteGroup, VectorImage
from gameplay.ui.theme import Theme

_ASPHALT_COLOR = "#7f879a"
_PATCH_SIZE = 130  # the approximate side of the repeated grain image, in CSS pixels
_SPECK_COUNT = 40  # of each shade, in one patch


class AsphaltTheme(Theme):
    """A copy of `theme` for drawing on the board: `lot` is asphalt, and `text` is road paint."""

    def __init__(self, theme: Theme) -> None:
        for name, value in theme.__dict__.items():
            setattr(self, name, value)
        self.lot = lerp_color(_ASPHALT_COLOR, theme.lot, 0.04 if theme.is_light else 0.16)
        self.lot_paint = self.lot + theme.lot_paint[7:]
        self.text = self.foreground_color = WHITE
        self.is_light, self.highlight_color = False, self._get_accent_color(self.lot, WHITE)


def draw_asphalt_grain(group: SpriteGroup, rect: Rect) -> None:
    """Cover `rect` with mirrored copies of one small image of specks."""
    column_count, row_count = int(rect.width / _PATCH_SIZE) + 1, int(rect.height / _PATCH_SIZE) + 1
    width, height = max(1, rect.width / column_count), max(1, rect.height / row_count)
    image = group.get_image("grain", 1, _draw_grain, width, height)
    for row in range(row_count):
        for column in range(column_count):
            group.create_sprite(image, Z_BOARD + 0.1).set_transform(
                rect.x + (column + 0.5 - column_count / 2) * width,
                rect.y + (row + 0.5 - row_count / 2) * height,
                1 - row % 2 * 2,
                0,
                1,
                1 - column % 2 * 2,
            )


def _draw_grain(width: float, height: float) -> VectorImage:
    specks, seed = [], 1
    for _ in range(2 * _SPECK_COUNT):
        seed = seed * 75 % 65537  # a Lehmer generator, so that every redraw is the same
        x, y = (seed % 251 / 251 - 0.5) * (width - 3), (seed % 241 / 241 - 0.5) * (height - 3)
        specks.append(f"M{int(x)} {int(y)}h.4")
    return VectorImage(
        [
            create_path("".join(specks[:_SPECK_COUNT]), "#ffffff24", 1.4),
            create_path("".join(specks[_SPECK_COUNT:]), "#0000142c", 1.8),
        ],
        width,
        height,
    )
