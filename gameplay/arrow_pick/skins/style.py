"""The interface that each skin implements to draw static paths, animated paths and tokens."""

from gameplay.arrow_pick.level import Level, get_matchable_colors, parse_level_json
from gameplay.arrow_pick.skins.asphalt import AsphaltTheme
from gameplay.arrow_pick.skins.palette import get_color_substitutes
from gameplay.arrow_pick.skins.path_shape import PathShape
from gameplay.arrow_pick.skins.path_sprite import PathSprite
from gameplay.core.colors import PALETTE, ensure_contrast, lerp_color
from gameplay.graphics.host import Shape
from gameplay.graphics.sprites import SpriteGroup, VectorImage
from gameplay.graphics.symbols import assign_symbols
from gameplay.ui.context import Context
from gameplay.ui.theme import Theme

SILHOUETTE_ALPHA = 0x24  # opacity of the silhouette, which uses the theme's text colour
_MIN_LINE_CONTRAST = 3  # WCAG 2's minimum for graphics


class PathStyle:
    corner_radius: int  # see `PathShape`
    width: float  # stroke width of a path, in board units
    head_length: int  # distance from the head cell's centre to the arrowhead's tip
    border_width = 0  # width of the board's frame at a UI scale of 1
    has_asphalt = False  # whether the board's panel is asphalt, in every theme
    marker_radius = 34  # of the disc behind a hidden path's question mark, or 0 for none
    has_tail_badge = False  # whether a frozen path's count is on its tail, not on its midpoint
    has_silhouette = False  # whether a silhouette is under the paths; set before drawing any path
    # The corner points of a sample board's paths, on 5 columns and 3 rows.
    thumbnail_paths: tuple[tuple[tuple[int, int], ...], ...] = (
        ((0, 0), (0, 2), (1, 2)),
        ((1, 1), (1, 0), (3, 0)),
        ((3, 1), (2, 1), (2, 2)),
        ((4, 0), (4, 2), (3, 2)),
    )

    def __init__(self, context: Context, group: SpriteGroup, level: Level, unit: float) -> None:
        """Images are cached in `group` and rasterised at `unit` pixels per board unit."""
        self.context, self.group, self.unit = context, group, unit
        self.theme = self.get_board_theme(context)
        colors = get_matchable_colors(level)
        self.symbols = assign_symbols(colors) if context.should_show_symbols() else {}
        self._substitutes = get_color_substitutes(colors, context.settings.piece_colors)
        self._line_colors: dict[str, str] = {}

    @classmethod
    def get_board_theme(cls, context: Context) -> Theme:
        """Return the theme for what is drawn on the board's and the tray's panels."""
        is_asphalt = cls.has_asphalt and not context.is_hidden("frame")
        return AsphaltTheme(context.theme) if is_asphalt else context.theme

    def get_path_color(self, color: str | None) -> str:
        """Return the display colour for a path whose level colour is `color`."""
        if not color:
            return self.theme.foreground_color
        return self.context.get_piece_color(self._substitutes.get(color, color))

    def get_line_color(self, color: str) -> str:
        """Return `color`, darkened or lightened to `_MIN_LINE_CONTRAST` against the board."""
        if color not in self._line_colors:
            theme = self.theme
            backgrounds = (
                [theme.top, theme.bottom] if self.context.is_hidden("frame") else [theme.lot]
            )
            if self.has_silhouette:
                backgrounds += [
                    lerp_color(background, theme.text, SILHOUETTE_ALPHA / 255)
                    for background in backgrounds
                ]
            self._line_colors[color] = ensure_contrast(color, backgrounds, _MIN_LINE_CONTRAST)
        return self._line_colors[color]

    def draw_static_paths(
        self, paths: list[PathShape], x: float, y: float, cull_distance: float
    ) -> list[Shape]:
        """Return the shapes of `paths`, with the board point (x, y) as the origin.

        Anything further than `cull_distance` from the origin on either axis may be omitted.
        """
        raise NotImplementedError

    def build_sprite(self, sprite: PathSprite, color: str) -> None:
        """Add the strokes and images to `sprite` that reproduce the static path in `color`."""
        raise NotImplementedError

    def add_underlay(self, sprite: PathSprite) -> None:
        """Add what stays under a path that moves without leaving the board."""

    def add_trail(self, sprite: PathSprite, tint_color: str) -> None:
        """Add the stroke that an exiting path leaves. `tint_color` is a faint shade of the path."""
        sprite.add_stroke(tint_color, min(44, self.width), 0)

    def get_marker_distances(self, shape: PathShape) -> list[int]:
        """Return the distances from the tail at which a hidden path shows a question mark."""
        return [0 if shape.length else -24]

    def get_token_image(self, color: str) -> int:
        """Return the image id of a tray token of `color`, one cell wide and facing up."""
        raise NotImplementedError


def draw_style_thumbnail(
    style_class: type[PathStyle], context: Context, group: SpriteGroup, unit: float
) -> VectorImage:
    """Draw a sample board of four paths in `style_class`."""
    arrows = [
        [point + (color,) for point in path]
        for color, path in zip(PALETTE, style_class.thumbnail_paths)
    ]
    level = parse_level_json({"row": 3, "col": 5, "arrows": arrows})
    style = style_class(context, group, level, unit * 0.58)
    shapes = style.draw_static_paths(
        [PathShape(path, style_class.corner_radius) for path in level.paths], 200, 100, 300
    )
    image = group.get_image(
        "thumbnail " + style_class.__name__, style.unit, VectorImage, shapes, 530, 330
    )
    return VectorImage([("stamp", image, 0, 0, 0)], 310, 200)
