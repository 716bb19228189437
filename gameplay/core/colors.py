"""Colour parsing, the piece palette, interpolation and WCAG contrast."""

from gameplay.core.values import parse_int

CSS_COLOR_NAMES = (
    " aliceblue:f0f8ff antiquewhite:faebd7 aqua:00ffff aquamarine:7fffd4 azure:f0ffff"
    " beige:f5f5dc bisque:ffe4c4 black:000000 blanchedalmond:ffebcd blue:0000ff"
    " blueviolet:8a2be2 brown:a52a2a burlywood:deb887 cadetblue:5f9ea0 chartreuse:7fff00"
    " chocolate:d2691e coral:ff7f50 cornflowerblue:6495ed cornsilk:fff8dc crimson:dc143c"
    " cyan:00ffff darkblue:00008b darkcyan:008b8b darkgoldenrod:b8860b darkgray:a9a9a9"
    " darkgreen:006400 darkgrey:a9a9a9 darkkhaki:bdb76b darkmagenta:8b008b darkolivegreen:556b2f"
    " darkorange:ff8c00 darkorchid:9932cc darkred:8b0000 darksalmon:e9967a darkseagreen:8fbc8f"
    " darkslateblue:483d8b darkslategray:2f4f4f darkslategrey:2f4f4f darkturquoise:00ced1"
    " darkviolet:9400d3 deeppink:ff1493 deepskyblue:00bfff dimgray:696969 dimgrey:696969"
    " dodgerblue:1e90ff firebrick:b22222 floralwhite:fffaf0 forestgreen:228b22 fuchsia:ff00ff"
    " gainsboro:dcdcdc ghostwhite:f8f8ff gold:ffd700 goldenrod:daa520 gray:808080 green:008000"
    " greenyellow:adff2f grey:808080 honeydew:f0fff0 hotpink:ff69b4 indianred:cd5c5c"
    " indigo:4b0082 ivory:fffff0 khaki:f0e68c lavender:e6e6fa lavenderblush:fff0f5"
    " lawngreen:7cfc00 lemonchiffon:fffacd lightblue:add8e6 lightcoral:f08080 lightcyan:e0ffff"
    " lightgoldenrodyellow:fafad2 lightgray:d3d3d3 lightgreen:90ee90 lightgrey:d3d3d3"
    " lightpink:ffb6c1 lightsalmon:ffa07a lightseagreen:20b2aa lightskyblue:87cefa"
    " lightslategray:778899 lightslategrey:778899 lightsteelblue:b0c4de lightyellow:ffffe0"
    " lime:00ff00 limegreen:32cd32 linen:faf0e6 magenta:ff00ff maroon:800000"
    " mediumaquamarine:66cdaa mediumblue:0000cd mediumorchid:ba55d3 mediumpurple:9370db"
    " mediumseagreen:3cb371 mediumslateblue:7b68ee mediumspringgreen:00fa9a"
    " mediumturquoise:48d1cc mediumvioletred:c71585 midnightblue:191970 mintcream:f5fffa"
    " mistyrose:ffe4e1 moccasin:ffe4b5 navajowhite:ffdead navy:000080 oldlace:fdf5e6"
    " olive:808000 olivedrab:6b8e23 orange:ffa500 orangered:ff4500 orchid:da70d6"
    " palegoldenrod:eee8aa palegreen:98fb98 paleturquoise:afeeee palevioletred:db7093"
    " papayawhip:ffefd5 peachpuff:ffdab9 peru:cd853f pink:ffc0cb plum:dda0dd powderblue:b0e0e6"
    " purple:800080 rebeccapurple:663399 red:ff0000 rosybrown:bc8f8f royalblue:4169e1"
    " saddlebrown:8b4513 salmon:fa8072 sandybrown:f4a460 seagreen:2e8b57 seashell:fff5ee"
    " sienna:a0522d silver:c0c0c0 skyblue:87ceeb slateblue:6a5acd slategray:708090"
    " slategrey:708090 snow:fffafa springgreen:00ff7f steelblue:4682b4 tan:d2b48c teal:008080"
    " thistle:d8bfd8 tomato:ff6347 turquoise:40e0d0 violet:ee82ee wheat:f5deb3 white:ffffff"
    " whitesmoke:f5f5f5 yellow:ffff00 yellowgreen:9acd32"
)


# The lowest WCAG ratio at which a shape with no outline is visible on its background.
MIN_SHAPE_CONTRAST = 1.3
_SHADE_STEP_COUNT = 20

# Ordered so that the colours of any prefix are maximally distinct.
PALETTE = (
    "#ff3b47",  # red
    "#2b8cff",  # blue
    "#ffd21f",  # yellow
    "#2fd158",  # green
    "#a455ff",  # violet
    "#ff8a1c",  # orange
    "#27e0e8",  # cyan
    "#ff7ac8",  # pink
    "#eef1f8",  # white
    "#a5622f",  # brown
    "#0b9180",  # teal
    "#c4f53c",  # lime
    "#3a3fd6",  # indigo
    "#b8175f",  # wine
    "#7f8ba3",  # slate
    "#ffc9a0",  # peach
    "#7d8a16",  # olive
    "#c4b5ff",  # lilac
    "#a8ffd2",  # mint
    "#3b3f4d",  # charcoal
)
PALETTE_SLOTS = 64  # a smaller integer is a palette index; a larger one is 0xRRGGBB


def parse_color(value: object) -> str | None:
    """Return `#rrggbb` for a hex string, a CSS name or a 0xRRGGBB integer, or else None."""
    number = parse_int(value)
    if number is not None and not (isinstance(value, str) and len(value.strip()) == 6):
        return f"#{number:06x}" if 0 <= number <= 0xFFFFFF else None
    if not isinstance(value, str):
        return None
    text = value.strip().lower()
    name_offset = CSS_COLOR_NAMES.find(f" {text}:") if text.isalpha() else -1
    if name_offset >= 0:
        start = name_offset + len(text) + 2
        return "#" + CSS_COLOR_NAMES[start : start + 6]
    if text.startswith("#") and len(text) == 4:
        text = text[1] * 2 + text[2] * 2 + text[3] * 2
    digits = text[1:] if text.startswith("#") else text[2:] if text.startswith("0x") else text
    if len(digits) != 6 or digits.strip("0123456789abcdef"):
        return None
    return "#" + digits


def parse_piece_color(value: object) -> str | None:
    """Like `parse_color`, but treat an integer below `PALETTE_SLOTS` as a palette index."""
    index = parse_int(value) if len(str(value)) < 6 else None
    if index is not None and 0 <= index < PALETTE_SLOTS:
        return get_palette_color(index)
    return parse_color(value)


def get_palette_color(index: int) -> str:
    """Return the palette colour at `index`. Past the end, the palette repeats in darker shades."""
    cycle_count, palette_index = divmod(index, len(PALETTE))
    return (
        lerp_color(PALETTE[palette_index], "#000000", 1 - 0.75**cycle_count)
        if cycle_count
        else PALETTE[palette_index]
    )


def lerp_color(color: str, other_color: str, fraction: float) -> str:
    """Interpolate linearly from `color` (at `fraction` 0) to `other_color` (at 1)."""
    start_rgb, end_rgb = int(color[1:7], 16), int(other_color[1:7], 16)
    mixed = 0
    for shift in (16, 8, 0):
        start = start_rgb >> shift & 255
        mixed |= int(start + ((end_rgb >> shift & 255) - start) * fraction + 0.5) << shift
    return f"#{mixed:06x}"


def get_brightness(color: str) -> float:
    """Return the perceived brightness (luma) of `color`, from 0 to 1."""
    value = int(color[1:7], 16)
    return (0.299 * (value >> 16) + 0.587 * (value >> 8 & 255) + 0.114 * (value & 255)) / 255


def get_contrast(color: str, other_color: str) -> float:
    """Return the WCAG 2 contrast ratio: 1 for equal colours, 21 for black and white."""
    return _get_contrast_ratio(_get_luminance(color), _get_luminance(other_color))


def ensure_text_contrast(color: str, background_color: str) -> str:
    """Darken or lighten `color` until it has the 4.5:1 contrast that small text needs."""
    return ensure_contrast(color, [background_color], 4.5)


def ensure_contrast(color: str, backgrounds: list[str], min_ratio: float) -> str:
    """Mix black or white into `color` until it has `min_ratio` on all `backgrounds`."""
    luminances = [_get_luminance(background) for background in backgrounds]

    def get_lowest_ratio(luminance: float) -> float:
        return min(
            [
                _get_contrast_ratio(luminance, background_luminance)
                for background_luminance in luminances
            ]
        )

    limit = "#000000" if get_lowest_ratio(0) > get_lowest_ratio(1) else "#ffffff"
    shade, step = color, 0
    while get_lowest_ratio(_get_luminance(shade)) < min_ratio and step < _SHADE_STEP_COUNT:
        step += 1
        shade = lerp_color(color, limit, step / _SHADE_STEP_COUNT)
    return shade


def _get_contrast_ratio(luminance: float, other_luminance: float) -> float:
    ratio = (luminance + 0.05) / (other_luminance + 0.05)
    return max(ratio, 1 / ratio)


def _get_luminance(color: str) -> float:
    """Return the WCAG relative luminance of `color`."""
    value, total = int(color[1:7], 16), 0.0
    for shift, weight in ((16, 0.2126), (8, 0.7152), (0, 0.0722)):
        channel = (value >> shift & 255) / 255
        total += weight * (
            channel / 12.92 if channel < 0.04045 else ((channel + 0.055) / 1.055) ** 2.4
        )
    return total
