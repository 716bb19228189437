"""Generates the fallback card's script from the variant's texts, colours and images."""

import base64
import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from gameplay.assets import FONT_NAMES
from gameplay.common.js_bundler import load_script
from gameplay.core.values import Json
from gameplay.graphics.shapes import create_nine_slice, darken_color
from gameplay.graphics.text_layout import BREAK, RIGHT_TO_LEFT
from gameplay.packaging.pages.payload import create_image_url, create_payload_script
from gameplay.packaging.staging import StagedBuild
from gameplay.ui.theme import TextStyle, Theme

if TYPE_CHECKING:
    from gameplay.packaging.scene_snapshots import PlacedLayer, SceneSnapshot

_EMBEDDED_IMAGE_SIDE = 480
_SCENE_OMITTED_IDS = ("replay", "mute")  # these buttons need the game


def create_card_script(staged: StagedBuild, should_embed_images: bool = False) -> str:
    """Return the card's script. Place it after the game's scripts, so that it cannot delay them.

    The card displays the images of the page's payload. For a page that has no payload,
    `should_embed_images` adds small copies.
    """
    theme, images = staged.theme, staged.settings.images
    layouts = _create_scene_layouts(staged) if staged.settings.scene.get("endCard") else []
    layers = [layer for layout in layouts for layer in layout["layers"]]
    logo_role = None if layouts else _find_role(staged, "logo", "icon")
    cover_role = _find_role(staged, *(("background",) if layouts else ("endCard", "background")))
    roles = {logo_role, cover_role, *(layer.get("image") for layer in layers)}
    files = {role: image[0] for role, image in images.items() if role.split("@")[0] in roles}
    has_glow = not theme.is_flat and "endCard" not in images
    text_style = theme.outlined_style if cover_role else (theme.text, None)
    config = {
        "textsHex": _encode_texts(staged, {layer["text"] for layer in layers if "text" in layer}),
        "imageFiles": files,
        "logoRole": logo_role,
        "coverRole": cover_role,
        "defaultLogoUrl": "" if _find_role(staged, "logo", "icon") else _create_default_logo_url(),
        "gradient": f"linear-gradient({theme.top},{theme.bottom})",
        "textStyle": _format_text_css(text_style),
        "glowStyle": _format_glow_css(theme.accent) if has_glow else "",
        "buttonStyle": _format_button_css(theme, theme.cta),
        "fontNames": ",".join(FONT_NAMES),
        "wordBreakMark": BREAK,
        "rightToLeftMark": RIGHT_TO_LEFT,
    }
    scripts = [
        _create_images_script(staged, sorted({*files.values()})) if should_embed_images else "",
        _create_scene_script(layouts) if layouts else "",
        load_script(Path(__file__).with_name("card.js"), config=config),
    ]
    return "".join(scripts)


def _find_role(staged: StagedBuild, *roles: str) -> str | None:
    return next((role for role in roles if role in staged.settings.images), None)


def _create_scene_layouts(staged: StagedBuild) -> list[Json]:
    """Return the end card's visible layers at each screen size, from back to front."""
    from gameplay.packaging.scene_snapshots import list_events, take_snapshots

    layouts, events = [], list_events(staged, "endCard", "cta")
    for snapshot in _select_snapshots(take_snapshots(staged, "endCard", events)):
        background = snapshot.layers.get("background")
        has_cover = bool(
            background
            and ("endCard" in staged.settings.images or {"image", "color"} & {*background.props})
        )
        layers = [layer for layer in snapshot.layers.values() if layer.id not in _SCENE_OMITTED_IDS]
        layouts.append(
            {
                "size": snapshot.size,
                "layers": [_describe_layer(staged, layer, has_cover) for layer in layers],
                "boxes": [[round(length) for length in layer.box] for layer in layers],
            }
        )
    return layouts


def _select_snapshots(snapshots: Iterable[SceneSnapshot]) -> Iterator[SceneSnapshot]:
    """Yield each size's first snapshot in which `cta` is visible, since an event may reveal it."""
    for _, group in groupby(snapshots, lambda snapshot: snapshot.size):
        yield max(group, key=lambda snapshot: "cta" in snapshot.layers)


def _create_scene_script(layouts: list[Json]) -> str:
    """Store each distinct layer once, since most are the same at every screen size."""
    layers = list({repr(layer): layer for item in layouts for layer in item["layers"]}.values())
    compact_layouts = [
        {
            "size": layout["size"],
            "boxes": [
                [*box, layers.index(layer)] for layer, box in zip(layout["layers"], layout["boxes"])
            ],
        }
        for layout in layouts
    ]
    config = {"layers": layers, "layouts": compact_layouts}
    return load_script(Path(__file__).with_name("scene_card.js"), config=config)


def _describe_layer(staged: StagedBuild, layer: PlacedLayer, has_cover: bool) -> Json:
    """Return the keys with which scene_card.js draws `layer`."""
    props, built_in_id = layer.props, layer.id if layer.is_built_in else ""
    default_role = {"background": "endCard", "logo": "logo", "icon": "icon"}.get(built_in_id, "")
    is_solid_background = built_in_id == "background" and "color" in props
    role = props.get("image") or (not is_solid_background and _find_role(staged, default_role))
    default_text = {"title": "title", "headline": "message", "cta": "cta"}.get(built_in_id)
    text, color = props.get("text", default_text), props.get("color")
    styles = [_format_pose_css(layer)]
    description: Json = {"id": built_in_id} if built_in_id else {}
    if role:
        fit = props.get("fit", "cover" if built_in_id == "background" else "contain")
        description |= {"image": role, "fit": fit}
        if fit == "slice":
            file, width, height = staged.settings.images[role]
            border = description["border"] = create_nine_slice(file, width, height)[4]
            description["slice"] = " ".join(
                f"{border * min(width, height) / length:.1%}" for length in (height, width)
            )
    if text:
        description["text"] = text
        styles.append(_format_label_css(staged.theme, layer, has_cover))
    elif color and role and not built_in_id:
        description["tint"] = color[:7]
    elif color:
        styles.append(f"background-color:{_format_color(color)}")
    return description | {"style": ";".join(filter(None, styles))}


def _format_pose_css(layer: PlacedLayer) -> str:
    opacity, fill = layer.get_initial_value("opacity"), layer.get_initial_value("fill")
    clip, angle = f"clip-path:inset({1 - fill:.0%} 0 0)", layer.props.get("angle")
    styles = [
        f"opacity:{opacity:.2f}" * (opacity < 1),
        f"-webkit-{clip};{clip}" * (fill < 1),
        f"transform:rotate({angle}deg)" if angle else "",
    ]
    return ";".join(filter(None, styles))


def _format_label_css(theme: Theme, layer: PlacedLayer, has_cover: bool) -> str:
    """Return the style of a layer that has a text, as the game's end card draws it."""
    color = layer.props.get("color")
    if not layer.is_built_in:
        return _format_text_css((_format_color(color), None) if color else theme.outlined_style)
    if layer.id != "cta":
        style = theme.outlined_style if has_cover else theme.heading_style
        return _format_text_css(theme.recolor_style(style, color) if color else style)
    if "image" not in layer.props:
        return _format_button_css(theme, (color or theme.cta)[:7], label_size=1)
    return _format_text_css(theme.get_label_style(color[:7]) if color else theme.image_label_style)


def _format_color(color: str) -> str:
    """Convert `#rrggbb` or `#rrggbbaa` to `rgba()`, since old webviews cannot parse the latter."""
    red, green, blue, alpha = bytes.fromhex(color[1:].ljust(8, "f"))
    return f"rgba({red},{green},{blue},{alpha / 255:.2f})"


def _format_text_css(text_style: TextStyle) -> str:
    """Use `text-shadow` for the outline, since old webviews draw a stroke over the glyphs."""
    color, outline_color = text_style
    shadows = [
        f"{x}px {y}px {outline_color}"
        for x in (-2, 0, 2)
        for y in (-2, 0, 2)
        if outline_color and (x or y)
    ]
    return f"color:{color};text-shadow:{','.join(shadows) or 'none'}"


def _format_glow_css(color: str) -> str:
    red, green, blue = bytes.fromhex(color[1:7])
    stops = ",".join(f"rgba({red},{green},{blue},{alpha})" for alpha in (0.5, 0.14, 0))
    return f"background:radial-gradient(closest-side,{stops})"


def _format_button_css(theme: Theme, color: str, label_size: float = 1.8) -> str:
    """`label_size` is the label's font size in the button's em, to which the shape is scaled."""
    highlight, bevel, radius = (
        f"{length * label_size:.2f}em" for length in (0.14, 0.2, 1.2 if theme.is_flat else 0.72)
    )
    shadows = f"inset 0 {highlight} rgba(255,255,255,.3),0 {bevel} {darken_color(color, 0.42)}"
    shape_css = f"border-radius:{radius}" + ("" if theme.is_flat else f";box-shadow:{shadows}")
    return f"background:{color};{shape_css};{_format_text_css(theme.get_label_style(color))}"


def _encode_texts(staged: StagedBuild, scene_keys: set[str]) -> str:
    """Return the card's texts as hex-encoded JSON, so that no scanner reads user text as code."""
    settings = staged.settings
    hook = f"{settings.games[0]}.hook"
    message = "endTitle" if settings.scene.get("endCard") else hook
    keys = {"message": message, "cta": "cta"} if settings.ad_boards else {"message": "unsupported"}
    if "logo" not in settings.images and "title" not in settings.hide:
        keys["title"] = "title"
    keys |= {key: key for key in sorted(scene_keys) if key not in keys}
    marked = json.loads(staged.files["catalog.json"])
    if "notLoaded" in marked["en"]:
        keys["notLoaded"] = "notLoaded"
    texts = {tag: {part: marked[tag][key] for part, key in keys.items()} for tag in staged.texts}
    text = json.dumps(texts, ensure_ascii=False, separators=(",", ":"))
    return text.encode().hex()


def _create_images_script(staged: StagedBuild, file_names: list[str]) -> str:
    """Return a payload of downscaled images. The card is rarely displayed, so they are small."""
    if not file_names:
        return ""
    from gameplay.media.images import convert_image

    urls = {}
    for name in file_names:
        data = staged.files[f"pictures/{name}"]
        image = convert_image(data, name, _EMBEDDED_IMAGE_SIDE, allow_blank=True).best
        urls[name] = create_image_url(image.suffix, image.data)
    return create_payload_script({"imageUrls": urls})


def _create_default_logo_url() -> str:
    data = Path(__file__).with_name("default_logo.svg").read_bytes()
    return f"data:image/svg+xml;base64,{base64.b64encode(data).decode()}"
