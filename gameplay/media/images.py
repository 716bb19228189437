"""Converts a user image to PNG or JPEG encodings, no larger than its maximum drawn size."""

import io
from collections.abc import Iterator
from typing import Literal, NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageOps, ImageStat

from gameplay.media.image_decoder import decode_image
from gameplay.media.quality import EncodingLadder, cache_thread_safe

ImageTreatment = Literal["plain", "trimmed", "rounded", "tinted"]

_CORNER_RADIUS_RATIO = 0.2  # of the shorter side, similar to an app store icon
# An opaque image skips PNG if that is larger than this and over twice the size of its best JPEG.
_MAX_LOSSLESS_BYTES = 250_000
# Descending quality levels: (scale, JPEG quality) and (scale, bits per channel or None for a
# 256-colour palette).
_JPEG_LEVELS = ((1, 92), (1, 88), (1, 82), (1, 75), (1, 70), (0.75, 70), (0.5, 65))
_PNG_LEVELS = ((1, 6), (0.75, 6), (0.75, 5), (0.5, 5), (0.5, None))


class EncodedImage(NamedTuple):
    data: bytes
    suffix: str
    width: int
    height: int


@cache_thread_safe(128)
def convert_image(
    data: bytes,
    name: str,
    max_size: int,
    treatment: ImageTreatment = "plain",
    allow_blank: bool = False,
) -> EncodingLadder[EncodedImage]:
    """Return the encodings of the image `data`, scaled to at most `max_size` pixels per side.

    The best encoding is lossless, or visually lossless for a photo. The `treatment` "trimmed" crops
    transparent margins; "rounded" also rounds the corners of an opaque image; "tinted" removes a
    plain background and converts to grey for tinting. Raises `InputError`, prefixed with `name`.
    """
    image = decode_image(
        data, name, max_size if treatment == "plain" else 2 * max_size, allow_blank
    )
    has_transparency = not is_opaque(image)
    if treatment == "tinted" and is_opaque(image):
        image = _remove_background(image, 2 * max_size)
    if treatment != "plain":
        image = image.crop(image.getchannel("A").getbbox())
    if treatment == "rounded" and not has_transparency:
        image = _add_margin(image)
    image.thumbnail((max_size, max_size), Image.Resampling.LANCZOS)
    if treatment == "tinted":
        image = _convert_to_tint_base(image)
    if treatment == "rounded" and not has_transparency:
        image.putalpha(_create_rounded_mask(image.size))
    encodings = (
        _iter_opaque_encodings(image) if is_opaque(image) else _iter_transparent_encodings(image)
    )
    return EncodingLadder(name, (hash(data), max_size, treatment), encodings)


def _iter_opaque_encodings(image: Image.Image) -> Iterator[EncodedImage]:
    image = image.convert("RGB")
    jpeg = encode_jpeg(image, 95)
    # Estimate the PNG size with the fastest compression, which is within a third of the default's.
    quick_size = len(encode_image(image, "PNG", compress_level=1).data)
    if quick_size <= max(_MAX_LOSSLESS_BYTES, 2 * len(jpeg.data)):
        yield encode_image(image, "PNG")
    yield jpeg
    for scale, quality in _JPEG_LEVELS:
        yield encode_jpeg(scale_image(image, scale), quality)


def _iter_transparent_encodings(image: Image.Image) -> Iterator[EncodedImage]:
    yield encode_image(image, "PNG")
    for scale, bits in _PNG_LEVELS:
        scaled = scale_image(image, scale)
        yield encode_image(reduce_bit_depth(scaled, bits) if bits else scaled.quantize(), "PNG")


def reduce_bit_depth(image: Image.Image, bits: int) -> Image.Image:
    """Round each colour channel to `bits` bits, which causes less banding than a palette."""
    step = 255 / (2**bits - 1)
    rounded = [round(round(level / step) * step) for level in range(256)]
    return image.point([*rounded * 3, *range(256)])


def scale_image(image: Image.Image, scale: float) -> Image.Image:
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.LANCZOS)


def is_opaque(image: Image.Image) -> bool:
    return image.getchannel("A").getextrema()[0] == 255


def _add_margin(image: Image.Image) -> Image.Image:
    """Give content on a plain background a uniform margin, so rounded corners do not clip it.

    A square image is assumed to be a finished icon and is returned unchanged.
    """
    background = Image.new("RGBA", image.size, image.getpixel((0, 0)))
    content_mask = (
        ImageChops.difference(image, background)
        .convert("L")
        .point(lambda difference: 255 * (difference > 24))
    )
    box, right, bottom = content_mask.getbbox(), image.width - 1, image.height - 1
    has_plain_background = not any(
        content_mask.getpixel(corner) for corner in ((right, 0), (0, bottom), (right, bottom))
    )
    if not (box and has_plain_background) or image.width == image.height:
        return image
    margin = round(min(box[2] - box[0], box[3] - box[1]) * _CORNER_RADIUS_RATIO)
    return ImageOps.expand(image.crop(box), margin, background.getpixel((0, 0)))  # type: ignore[arg-type]


def _create_rounded_mask(size: tuple[int, int]) -> Image.Image:
    mask = Image.new("L", (3 * size[0], 3 * size[1]))
    box = (0, 0, mask.width - 1, mask.height - 1)
    ImageDraw.Draw(mask).rounded_rectangle(box, min(mask.size) * _CORNER_RADIUS_RATIO, 255)
    return mask.reduce(3)


def _remove_background(image: Image.Image, max_size: int) -> Image.Image:
    """Make a plain background transparent by flood-filling from the corners.

    The image is first scaled down to `max_size`. If almost nothing would remain, nothing is
    removed.
    """
    image.thumbnail((max_size, max_size), Image.Resampling.LANCZOS)
    result, right, bottom = image.copy(), image.width - 1, image.height - 1
    for corner in ((0, 0), (right, 0), (0, bottom), (right, bottom)):
        ImageDraw.floodfill(result, corner, (0, 0, 0, 0), thresh=48)
    return result if ImageStat.Stat(result.getchannel("A")).mean[0] > 12 else image


def _convert_to_tint_base(image: Image.Image) -> Image.Image:
    """Convert `image` to grey with its median near white, for tinting by multiplication."""
    alpha, value = image.getchannel("A"), image.convert("RGB").convert("HSV").getchannel("V")
    median_value = ImageStat.Stat(value, alpha).median[0] if alpha.getbbox() else 255
    grey = value.point(lambda level: min(255, (level + 16) * 240 // (median_value + 16)))
    return Image.merge("RGBA", (grey, grey, grey, alpha))


def encode_jpeg(image: Image.Image, quality: int) -> EncodedImage:
    """Encode `image` as JPEG. Chroma subsampling blurs red text, so only `quality` < 75 uses it."""
    if quality >= 75:  # no `optimize`: Pillow's buffer for it is too small for a noisy image
        return encode_image(image, "JPEG", quality=quality, subsampling=0)
    return encode_image(image, "JPEG", quality=quality, optimize=True)


def encode_image(image: Image.Image, image_format: str, **options: int) -> EncodedImage:
    file = io.BytesIO()
    image.save(file, image_format, **options)
    return EncodedImage(file.getvalue(), ".png" if image_format == "PNG" else ".jpg", *image.size)
