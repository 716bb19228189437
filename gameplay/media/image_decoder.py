"""Decodes user images in the formats that design tools and phones save."""

import io
import re
import warnings

from PIL import Image, ImageOps, TiffImagePlugin

from gameplay.common.reporting import LocatedMessage
from gameplay.core.errors import InputError
from gameplay.media.color_tags import get_icc_profile
from gameplay.media.srgb import convert_to_srgb
from gameplay.media.svg import is_xml, rasterize_svg

MAX_PIXELS = 50_000_000
_FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")
_TIFF = re.compile(rb"(II\*\0|MM\0\*)....", re.DOTALL)
_HEIC = re.compile(rb"....ftyp(he[iv][cxms]|mif1|msf1)", re.DOTALL)


def decode_image(
    data: bytes, name: str, target_size: int, allow_blank: bool = False
) -> Image.Image:
    """Decode `data` to RGBA in sRGB, with its EXIF orientation applied.

    A raster image may be downscaled, but its longer side never below `target_size`. An SVG is
    rendered at `target_size`. Raises `InputError`, prefixed with `name`, if `data` is invalid, or
    if every pixel is transparent and `allow_blank` is false.
    """
    image = decode_raster(
        rasterize_svg(data, name, target_size) if is_xml(data) else data, name, target_size
    )
    if not (allow_blank or image.getbbox()):
        raise InputError(LocatedMessage(name, "the image is blank: every pixel is transparent"))
    return image


def decode_raster(data: bytes, name: str, target_size: int = MAX_PIXELS) -> Image.Image:
    """Decode any format but SVG, as `decode_image` does. By default the size is kept."""
    if not data:
        raise InputError(LocatedMessage(name, "the file is empty"))
    try:
        image = _open_image(data, name)
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        profile = get_icc_profile(image, data, name)
        image.draft("RGB", (target_size, target_size))
        image = ImageOps.exif_transpose(_convert_to_8_bits(image, data))
        return convert_to_srgb(_downscale_large_image(image, target_size), profile)
    except Image.DecompressionBombError:
        limit = f"the limit of {MAX_PIXELS:,}"
        raise InputError(LocatedMessage(name, f"the image has more pixels than {limit}")) from None
    except InputError:
        raise
    except OSError, SyntaxError, EOFError, ValueError, TypeError, RuntimeError, IndexError:
        formats = "PNG, JPEG, WebP, AVIF, HEIC, SVG, GIF, BMP or TIFF"
        raise InputError(LocatedMessage(name, f"not a valid {formats}; export it as PNG")) from None


def _open_image(data: bytes, name: str) -> Image.Image:
    formats: tuple[str, ...] = _FORMATS
    if _HEIC.match(data):
        import pillow_heif

        pillow_heif.register_heif_opener()
        formats += ("HEIF",)
    with warnings.catch_warnings(action="ignore"):
        if _TIFF.match(data):
            _validate_tiff_samples(data, name)
        return Image.open(io.BytesIO(data), formats=formats)


def _validate_tiff_samples(data: bytes, name: str) -> None:
    """Raise `InputError` for TIFF sample formats that have no defined white level."""
    tags, file = TiffImagePlugin.ImageFileDirectory_v2(data[:8]), io.BytesIO(data)
    file.seek(tags.next)
    tags.load(file)
    is_unsigned = set(tags.get(TiffImagePlugin.SAMPLEFORMAT, ())) <= {1}
    if not is_unsigned or max(tags.get(TiffImagePlugin.BITSPERSAMPLE, (1,))) > 16:
        raise InputError(
            LocatedMessage(
                name,
                "a TIFF with floating-point, signed or 32-bit samples is not supported; "
                "export it with 8 or 16 bits per channel",
            )
        )


def _convert_to_8_bits(image: Image.Image, data: bytes) -> Image.Image:
    """Scale 16-bit samples, which Pillow would clip, and compare a tRNS colour in all 16 bits."""
    is_16_bit_png = image.format == "PNG" and data[24] == 16
    if is_16_bit_png and data[25] == 4:  # Pillow opens grey with alpha as RGBA
        return image.convert("LA")
    color_key = image.info.get("transparency")
    if not image.mode.startswith("I;16") and not (is_16_bit_png and color_key):
        return image
    import numpy as np

    samples = np.asarray(image, np.uint16)
    if image.mode == "RGB":  # Pillow keeps the high bytes; the other byte order gives the low ones
        swapped = Image.open(io.BytesIO(data))
        swapped.tile = [tile._replace(args="RGB;16L") for tile in swapped.tile]
        samples = samples << 8 | np.asarray(swapped)
    result = Image.fromarray((samples >> 8).astype(np.uint8))
    result.getexif().update(image.getexif())
    if color_key is not None:
        result.putalpha(Image.fromarray(np.atleast_3d(samples != color_key).any(axis=2)))
    return result


def _downscale_large_image(image: Image.Image, target_size: int) -> Image.Image:
    """Reduce a large opaque `image` towards `target_size`, since ICC conversion is slow."""
    factor = max(image.size) // target_size
    if factor < 2 or image.mode not in ("RGB", "CMYK") or image.has_transparency_data:
        return image
    return image.reduce(factor)
