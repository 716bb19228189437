"""Derives a complete theme, and the piece colours, from a variant's colour keys."""

from collections.abc import Iterable

from gameplay.core.colors import MIN_SHAPE_CONTRAST, PALETTE, get_contrast, lerp_color
from gameplay.core.values import Json
from gameplay.design.studio import get_studio
from gameplay.packaging.staging.build_kind import BuildKind
from gameplay.packaging.staging.images import StagedImages
from gameplay.variant.levels.entries import LevelEntry
from gameplay.variant.model import VariantKeys
from gameplay.variant.theme import THEMES
from gameplay.variant.theme.palette import (
    BLACK,
    WHITE,
    build_piece_color_map,
    derive_background_colors,
    is_yellow,
    to_hls,
    with_lightness,
)
from gameplay.variant.variant import Variant

_ORANGE_HUE = 0.1  # the hue, in turns, above which orange becomes amber
_GOLD = "#ffc42e"


def create_custom_theme(keys: VariantKeys) -> Json:
    """Return the variant's `themes.json` entry. An explicit `themeId` supplies the background."""
    custom_colors = {name: color for name, color in keys.colors if color and name != "pieces"}
    theme, has_theme_id = dict(THEMES[keys.theme]), "theme" in keys.model_fields_set
    brand_colors = [
        custom_colors[name]
        for name in ("button", "panel", "cta", "accent")
        if name in custom_colors
    ]
    if not brand_colors and keys.canvas_color and not has_theme_id:
        brand_colors = [with_lightness(keys.canvas_color, 0.56)]
    if brand_colors:
        if not has_theme_id:
            theme |= _derive_gradient_background(brand_colors[0], custom_colors.get("text"))
        theme |= _derive_control_colors(brand_colors[0], custom_colors, bool(theme.get("flat")))
    if keys.canvas_color:
        theme |= _derive_solid_background(keys.canvas_color, theme)
    if keys.bar_color:
        theme |= {"bar": keys.bar_color, "barOpacity": 1}
    return theme | custom_colors


def _is_dark(color: str) -> bool:
    return get_contrast(color, WHITE) > get_contrast(color, BLACK)


def _get_dark_saturation_limit(color: str) -> float:
    """Return the maximum saturation for dark shades of `color`.

    Dark yellow looks dull, so it is desaturated to grey. Dark orange stays a warm brown.
    """
    return 0.08 if is_yellow(color) and to_hls(color)[0] > _ORANGE_HUE else 0.6


def _derive_gradient_background(brand: str, text: str | None) -> Json:
    """Return dark shades of `brand`, or light ones if `text` is dark.

    Without a `text` colour, the shades are light if `brand` is yellow or dark.
    """
    if _is_dark(text) if text else is_yellow(brand) or to_hls(brand)[1] < 0.25:
        shades = {"top": 0.95, "bottom": 0.84, "bar": 0.78, "lot": 0.97}
        return {name: with_lightness(brand, lightness) for name, lightness in shades.items()}
    shades = {"top": 0.25, "bottom": 0.09, "bar": 0.07, "lot": 0.15}
    max_saturation = _get_dark_saturation_limit(brand)
    return {
        name: with_lightness(brand, lightness, max_saturation) for name, lightness in shades.items()
    }


def _derive_control_colors(brand: str, custom_colors: Json, is_flat: bool) -> Json:
    """Return the button, accent, CTA and panel colours.

    The CTA takes the custom accent. In a flat theme it falls back to the button colour if its
    contrast with the panel is too low.
    """
    button = custom_colors.get("button") or with_lightness(brand, 0.5, 0.5)
    accent = custom_colors.get("accent") or custom_colors.get("cta") or _GOLD
    cta_color = custom_colors.get("accent") or (button if is_flat else _GOLD)
    if is_flat and get_contrast(cta_color, custom_colors.get("panel", WHITE)) <= MIN_SHAPE_CONTRAST:
        cta_color = button
    return {"button": button, "accent": accent, "cta": cta_color} | (
        {} if is_flat else {"panel": with_lightness(brand, 0.34, _get_dark_saturation_limit(brand))}
    )


def _derive_solid_background(color: str, theme: Json) -> Json:
    """Return theme overrides for a solid `color`.

    `text` is reset, since the theme's text colour was chosen for a different background.
    """
    is_dark = _is_dark(color)
    lot, bar = lerp_color(color, BLACK if is_dark else WHITE, 0.4), 0.5 if is_dark else 0.12
    colors = {"lot": lot, "bar": lerp_color(color, BLACK, bar)}
    if theme.get("flat"):
        colors = {"lot": color, "bar": color}
    return colors | {"top": color, "bottom": color, "text": None}


_CUSTOM_THEME_KEYS = {"theme", "colors", "canvas_color", "bar_color"}


def stage_themes(variant: Variant, levels: Iterable[Json], kind: BuildKind) -> Json:
    """Return the shipped themes by name. A level whose theme is absent uses the variant's."""
    keys = variant.keys
    has_custom_theme = keys.model_fields_set & _CUSTOM_THEME_KEYS or keys.assets["background"]
    is_fixed = has_custom_theme or "theme" not in kind.presentation_keys
    names = {None if is_fixed else str(level.get("theme")) for level in levels}
    return {name: THEMES[name] for name in THEMES if name in names} | {
        keys.theme: create_custom_theme(keys)
    }


def resolve_piece_colors(
    variant: Variant, entries: Iterable[LevelEntry], images: StagedImages
) -> dict[str, str]:
    """Map palette colours to `colors.pieces`, or to colours derived from the piece images.

    The results stay distinct from custom colours that a level uses alongside palette colours.
    """
    pieces = variant.keys.colors.pieces or derive_background_colors(images.get_piece_colors())
    reserved_colors = set[str]()
    for entry in entries:
        colors = (
            set(get_studio(entry.game).get_colors(entry.level)) if pieces and entry.origin else ()
        )
        if any(color in PALETTE for color in colors):
            reserved_colors.update(color for color in colors if color not in PALETTE)
    return build_piece_color_map(pieces, reserved_colors)
