"""UI colours and text styles. A theme defines a few colours, and the rest are derived."""

from gameplay.core.colors import MIN_SHAPE_CONTRAST, ensure_text_contrast, get_contrast, lerp_color
from gameplay.core.values import Json
from gameplay.graphics.shapes import WHITE, darken_color

ALERT_COLOR = "#ff3347"
type TextStyle = tuple[str, str | None]  # the fill colour, and the outline colour if any

_NAVY, _BLACK = "#232a4d", "#000000"


class Theme:
    def __init__(self, colors: Json, has_background_image: bool = False) -> None:
        """`colors` is an entry of `themes.json`.

        `has_background_image` is whether a custom image may cover the background gradient.
        """
        self.top, self.bottom, self.lot = colors["top"], colors["bottom"], colors["lot"]
        self.button, self.accent, self.cta = colors["button"], colors["accent"], colors["cta"]
        self.is_flat, self.has_background_image = bool(colors.get("flat")), has_background_image
        center_color = lerp_color(self.top, self.bottom, 0.5)
        self.is_light = get_contrast(center_color, _BLACK) > get_contrast(center_color, WHITE)
        text_color = colors.get("text") or (_NAVY if self.is_light else WHITE)
        self.text = ensure_text_contrast(ensure_text_contrast(text_color, self.top), self.bottom)
        self.foreground_color = self.text if self.is_flat else _BLACK if self.is_light else WHITE
        self.shelf = lerp_color(self.button, self.top if self.is_light else self.lot, 0.3)
        shadow_color = lerp_color(self.button, "#05031a", 0.62 if self.is_light else 0.8)
        self.panel = colors.get("panel") or lerp_color(self.button, shadow_color, 0.5)
        fill_color = colors.get("text") or WHITE
        outline_color = colors.get("outline") or (
            shadow_color if get_contrast(fill_color, WHITE) < 4.5 else WHITE
        )
        self.outlined_style, self.scrim_color = (
            self.create_outlined_style(fill_color, outline_color),
            lerp_color(shadow_color, _BLACK, 0.6) + "b4",
        )
        # Over a custom image no single colour is legible, so text is outlined. The lot is
        # translucent, so that the image shows through.
        self.caption_style = (
            self.outlined_style
            if has_background_image or self.text != text_color
            else (text_color, None)
        )
        self.heading_style = (
            self.caption_style if self.is_flat and "outline" not in colors else self.outlined_style
        )
        self.image_label_style = self.create_outlined_style(WHITE, _NAVY)  # on a button's image
        self.lot_paint = self.lot + ("b8" if has_background_image else "")
        self.bar = lerp_color(self.top, colors["bar"], colors.get("barOpacity", 0.55))
        self.bar_text = ensure_text_contrast(text_color, self.bar)
        self.meter, self.highlight_color = (
            self._get_accent_color(self.bar, text_color),
            self._get_accent_color(center_color, text_color),
        )

    def _get_accent_color(self, background_color: str, text_color: str) -> str:
        """Return the accent, or a fallback if it lacks contrast with `background_color`."""
        candidates = (self.accent, self.button, ensure_text_contrast(text_color, background_color))
        return next(
            color
            for color in candidates
            if get_contrast(color, background_color) > MIN_SHAPE_CONTRAST
        )

    def get_star_color(self, background_color: str) -> str:
        """Return a star's fill. A flat star has no outline, so it must contrast by itself."""
        return self._get_accent_color(background_color, self.text) if self.is_flat else self.accent

    def create_outlined_style(self, fill_color: str, outline_color: str) -> TextStyle:
        """Return a style for any background.

        `outline_color` is adjusted to contrast with the fill.
        """
        return fill_color, ensure_text_contrast(outline_color, fill_color)

    def recolor_style(self, style: TextStyle, fill_color: str) -> TextStyle:
        """Return `style` with `fill_color`, and an outline that contrasts with it if it has one."""
        return fill_color, style[1] and ensure_text_contrast(style[1], fill_color[:7])

    def get_plain_style(self, background_color: str) -> TextStyle:
        """Return a style with no outline, for small text on `background_color`."""
        dark_color = self.text if self.is_light else darken_color(background_color, 0.85)
        return WHITE if get_contrast(WHITE, background_color) >= 4.5 else ensure_text_contrast(
            dark_color, background_color
        ), None

    def get_label_style(self, background_color: str, is_icon: bool = False) -> TextStyle:
        """Return the style of a button's or a card's large text on `background_color`.

        With `is_icon`, the caller draws the outline colour as a drop shadow.
        """
        if get_contrast(WHITE, background_color) < (3 if self.is_flat else 2 if is_icon else 1.5):
            return self.get_plain_style(background_color)
        return (
            (WHITE, None)
            if self.is_flat
            else self.create_outlined_style(WHITE, darken_color(background_color, 0.52))
        )
