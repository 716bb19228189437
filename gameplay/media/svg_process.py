"""Child process that reads an SVG from stdin and writes a PNG to stdout.

`sys.argv[1]` is the longer side in pixels. resvg draws SVG 1.1 and silently skips the rest, so the
document is first rewritten into that subset. If that fails, the process exits with status 1 and a
one-line message. It loads no external file or URL.
"""

import base64
import io
import re
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import resvg_py

from gameplay.core.errors import InputError
from gameplay.media.css_rules import FontFace
from gameplay.media.svg import is_xml
from gameplay.media.svg_foreign_objects import replace_foreign_objects
from gameplay.media.svg_strokes import reject_scaled_strokes
from gameplay.media.svg_styles import get_local_name, inline_styles

_GENERIC_FAMILIES = ("font", "serif", "sans_serif", "cursive", "fantasy", "monospace")
_FRAGMENT_OR_EMPTY = re.compile(r"#[^/\\]*$|$")
_DATA_URL = re.compile(r"data:([^,#]*),(.*)", re.DOTALL | re.IGNORECASE)
_FAMILY_NAME_IDS = (1, 16)


def render_svg(data: bytes, target_size: int) -> bytes:
    """Render SVG `data` to a PNG whose longer side is `target_size` pixels.

    Text in a missing font falls back to pygame's font, since resvg would omit it.
    """
    fonts: list[bytes] = []
    root = _normalize_document(data, target_size, fonts)
    _set_size(root, target_size)
    pygame = find_spec("pygame")  # locate pygame without its slow import
    fallback_font = Path(str(pygame and pygame.origin)).with_name("freesansbold.ttf")
    families: dict[str, Any] = {f"{generic}_family": "FreeSans" for generic in _GENERIC_FAMILIES}
    try:
        return resvg_py.svg_to_bytes(
            ElementTree.tostring(root, "unicode"),
            width=target_size,
            height=target_size,
            dpi=96,
            skip_system_fonts=root.find(".//{*}text") is None,
            font_files=[str(fallback_font)],
            font_data=fonts,
            **families,
        )
    except ValueError as error:
        raise InputError(f"not an SVG that can be drawn ({error}); export it as PNG") from None


def _normalize_document(data: bytes, target_size: int, fonts: list[bytes]) -> Element:
    """Parse `data` and rewrite it for resvg. Its embedded fonts are appended to `fonts`."""
    try:
        source = ElementTree.fromstring(data.lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"not a valid SVG ({error}); export it again") from None
    if get_local_name(source.tag) != "svg":
        raise InputError(f"not an SVG: its root element is <{get_local_name(source.tag)[:80]}>")
    root, font_faces = inline_styles(source, target_size)
    reject_scaled_strokes(root)
    replace_foreign_objects(root)
    for element in root.iter():
        element.attrib.pop("requiredFeatures", None)  # browsers ignore it
        if get_local_name(element.tag) in ("image", "feImage", "use"):
            for key, url in element.items():
                if get_local_name(key) == "href" and not _FRAGMENT_OR_EMPTY.match(url.strip()):
                    element.set(key, _normalize_image_url(url.strip(), target_size, fonts))
    if root.find(".//{*}text") is not None:
        fonts += map(_decode_font_face, font_faces)
    return root


def _set_size(root: Element, target_size: int) -> None:
    """Set the size attributes of `root` so that its longer side is `target_size`.

    resvg rounds the size to integer pixels before scaling, which would distort a small SVG.
    """
    with suppress(ValueError, ArithmeticError):
        _, _, width, height = map(float, root.get("viewBox", "").replace(",", " ").split())
        if root.get("preserveAspectRatio") != "none":
            for key, length in (("width", width), ("height", height)):
                root.set(key, str(max(1, round(target_size * length / max(width, height)))))
            # otherwise the rounding leaves a translucent edge
            root.set("preserveAspectRatio", "none")


def _normalize_image_url(url: str, target_size: int, fonts: list[bytes]) -> str:
    """Re-encode the data URL `url` as a PNG or normalised SVG data URL.

    As in browsers, the format is detected from the content, not from the declared MIME type.
    """
    from gameplay.media.image_decoder import decode_raster

    data = _decode_data_url(url)
    if is_xml(data):
        try:
            subtype, data = (
                "svg+xml",
                ElementTree.tostring(_normalize_document(data, target_size, fonts)),
            )
        except InputError as error:
            raise InputError(f"an SVG embedded in it: {error}") from None
    else:
        file = io.BytesIO()
        decode_raster(data, "an image embedded in it").save(file, "PNG", compress_level=1)
        subtype, data = "png", file.getvalue()
    return f"data:image/{subtype};base64,{base64.b64encode(data).decode()}"


def _decode_data_url(url: str) -> bytes:
    match = _DATA_URL.match(url)
    if not match:
        raise InputError(
            f"it links to {url[:80]!r}, which is not loaded; "
            "export the SVG with its images embedded"
        )
    body = unquote_to_bytes(match[2])
    try:
        return base64.b64decode(body + b"==") if match[1].lower().endswith("base64") else body
    except ValueError:
        raise InputError(f"the base64 of {url[:40]!r} is truncated; export it again") from None


def _decode_font_face(face: FontFace) -> bytes:
    """Decode `face` to TTF or OTF, relabelled with its `@font-face` family, weight and style."""
    from fontTools.ttLib import TTFont

    data, file = _decode_data_url(face.data_url), io.BytesIO()
    try:
        font = TTFont(io.BytesIO(data), fontNumber=0)
        for name_id in _FAMILY_NAME_IDS:
            font["name"].removeNames(nameID=name_id)
        font["name"].setName(face.family, 1, 3, 1, 0x409)
        font["name"].setName("Embedded", 6, 3, 1, 0x409)  # resvg requires a PostScript name
        font["OS/2"].usWeightClass, font["OS/2"].fsSelection = face.weight, int(face.is_italic)
        font.flavor = None
        font.save(file)
    except Exception:  # fontTools raises arbitrary exceptions for a corrupt table
        raise InputError(
            f"its embedded font {face.family!r} is damaged; convert the text to outlines"
        ) from None
    return file.getvalue()


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(render_svg(sys.stdin.buffer.read(), int(sys.argv[1])))
    except InputError as error:
        sys.exit(" ".join(str(error).split()))
    except RecursionError:
        sys.exit("the SVG is nested too deeply to draw; export it as PNG")
