"""Decodes an animated GIF, PNG or WebP to the frames and durations that a browser shows.

Pillow decodes the pixels. GIF and PNG frames are composited here, since Pillow disposes of a frame
to an opaque colour, and blends palette frames by index, where a browser uses transparency.
"""

import io
import struct
import zlib
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from PIL import Image

from gameplay.common.reporting import LocatedMessage
from gameplay.core.errors import InputError
from gameplay.media.image_decoder import MAX_PIXELS, decode_raster
from gameplay.media.srgb import convert_to_srgb

MAX_FRAMES = 300
MAX_TOTAL_PIXELS = 250_000_000  # width x height x frames

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_COLOR_CHUNKS = (b"PLTE", b"tRNS", b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"cICP")
_DECODING_ERRORS = (OSError, SyntaxError, EOFError, ValueError, IndexError, struct.error)

Disposal = Literal["keep", "clear", "restore"]
_PNG_DISPOSALS: tuple[Disposal, ...] = ("keep", "clear", "restore")
_GIF_DISPOSALS: dict[int, Disposal] = {2: "clear", 3: "restore", 4: "restore"}


class Frame(NamedTuple):
    image: Image.Image  # RGBA, in sRGB
    seconds: float


class Animation(NamedTuple):
    size: tuple[int, int]
    frame_count: int
    play_count: int  # 0 is forever
    frames: Iterator[Frame]  # decoded on demand, so that only one is in memory at full size


class _Patch(NamedTuple):
    """A frame as stored: a still image to draw on the canvas that earlier frames left."""

    data: bytes
    offset: tuple[int, int]
    size: tuple[int, int]
    seconds: float
    disposal: Disposal
    is_blended: bool = True


def decode_animation(data: bytes, name: str) -> Animation | None:
    """Return the animation in `data`, or None if it has one frame or another format.

    Raises `InputError`, prefixed with `name`, for a damaged file. The limits are checked before any
    pixel is decoded.
    """
    animation: Animation | None
    try:
        if data.startswith((b"GIF87a", b"GIF89a")):
            animation = _open_gif(data, name)
        elif data.startswith(_PNG_SIGNATURE):
            animation = _open_png(data, name)
        elif data.startswith(b"RIFF") and data[8:16] == b"WEBPVP8X":
            animation = _open_webp(data)
        else:
            return None
    except InputError:
        raise
    except (*_DECODING_ERRORS, Image.DecompressionBombError):
        raise _create_damage_error(name) from None
    if animation is None or animation.frame_count < 2:
        return None
    _validate_limits(animation, name)
    return animation._replace(frames=_normalize_frames(animation.frames, name))


def _validate_limits(animation: Animation, name: str) -> None:
    (width, height), frame_count = animation.size, animation.frame_count
    if frame_count > MAX_FRAMES:
        reason = f"the animation has more frames than the limit of {MAX_FRAMES}"
    elif width * height > MAX_PIXELS:
        reason = f"the image has more pixels than the limit of {MAX_PIXELS:,}"
    elif width * height * frame_count > MAX_TOTAL_PIXELS:
        reason = (
            f"the animation has {frame_count} frames of {width}x{height}, past the limit of"
            f" {MAX_TOTAL_PIXELS:,} pixels in all; export it smaller or shorter"
        )
    else:
        return
    raise InputError(LocatedMessage(name, reason))


def _create_damage_error(name: str) -> InputError:
    return InputError(LocatedMessage(name, "the image is damaged or truncated; export it again"))


def _normalize_frames(frames: Iterable[Frame], name: str) -> Iterator[Frame]:
    """Yield `frames` with a browser's timing: a duration of 10 ms or less becomes 100 ms."""
    try:
        for image, seconds in frames:
            yield Frame(image, seconds if seconds > 0.0105 else 0.1)
    except _DECODING_ERRORS:
        raise _create_damage_error(name) from None


def _composite_patches(size: tuple[int, int], patches: list[_Patch], name: str) -> Iterator[Frame]:
    canvas = Image.new("RGBA", size)
    for patch in patches:
        (left, top), (width, height) = patch.offset, patch.size
        box = left, top, left + width, top + height
        if box[2] > size[0] or box[3] > size[1]:
            raise ValueError("a frame is outside the canvas")
        image, pixels = canvas.copy(), decode_raster(patch.data, name)
        if patch.is_blended:
            image.alpha_composite(pixels, patch.offset)
        else:
            image.paste(pixels, patch.offset)
        if patch.disposal != "restore":
            canvas = image.copy()
        if patch.disposal == "clear":
            canvas.paste((0, 0, 0, 0), box)
        yield Frame(image, patch.seconds)


def _open_gif(data: bytes, name: str) -> Animation:
    position = 13 + _get_gif_palette_length(data[10])
    screen_tail, control, play_count = data[10:position], b"", 1
    patches: list[_Patch] = []
    while data[position : position + 1] in (b"!", b",") and len(patches) <= MAX_FRAMES:
        start = position
        if data[start : start + 1] == b"!":
            position = _skip_gif_sub_blocks(data, start + 2)
            block = data[start:position]
            if block[1] == 0xF9:
                control = block
            elif block[3:16] == b"NETSCAPE2.0\3\1":
                repeat_count = int.from_bytes(block[16:18], "little")
                play_count = repeat_count and repeat_count + 1
            continue
        left, top, width, height, flags = struct.unpack_from("<4HB", data, start + 1)
        position = _skip_gif_sub_blocks(data, start + 11 + _get_gif_palette_length(flags))
        control_flags, delay = struct.unpack_from("<BH", control, 3) if control else (0, 0)
        header = b"GIF89a" + data[start + 5 : start + 9] + screen_tail + control
        still = header + b",\0\0\0\0" + data[start + 5 : position] + b";"
        disposal = _GIF_DISPOSALS.get(control_flags >> 2 & 7, "keep")
        patches.append(_Patch(still, (left, top), (width, height), delay / 100, disposal))
        control = b""
    width, height = struct.unpack_from("<2H", data, 6)
    for patch in patches:  # a frame may extend past the declared size
        width = max(width, patch.offset[0] + patch.size[0])
        height = max(height, patch.offset[1] + patch.size[1])
    size = width, height
    return Animation(size, len(patches), play_count, _composite_patches(size, patches, name))


def _get_gif_palette_length(flags: int) -> int:
    return 6 << (flags & 7) if flags & 128 else 0


def _skip_gif_sub_blocks(data: bytes, position: int) -> int:
    while length := data[position]:
        position += length + 1
    return position + 1


def _open_png(data: bytes, name: str) -> Animation | None:
    header, color_chunks, control = b"", b"", b""
    frames: list[tuple[bytes, list[bytes]]] = []  # each frame's `fcTL`, and its compressed pixels
    for kind, body in _iter_png_chunks(data):
        if kind == b"IHDR":
            header = body
        elif kind == b"acTL":
            control = body
        elif kind in _PNG_COLOR_CHUNKS:
            color_chunks += _encode_png_chunk(kind, body)
        elif kind == b"IDAT" and not control:
            return None
        elif kind == b"fcTL":
            frames.append((body, []))
        elif kind in (b"IDAT", b"fdAT") and frames:  # an `IDAT` before any `fcTL` is not a frame
            frames[-1][1].append(body if kind == b"IDAT" else body[4:])
        if len(frames) > MAX_FRAMES:
            break
    if not control:
        return None
    frame_count, play_count = struct.unpack(">2I", control)
    if len(frames) < min(frame_count, MAX_FRAMES):
        raise EOFError
    patches = [_create_png_patch(header, color_chunks, *frame) for frame in frames]
    size = struct.unpack_from(">2I", header)
    return Animation(size, len(patches), play_count, _composite_patches(size, patches, name))


def _create_png_patch(
    header: bytes, color_chunks: bytes, control: bytes, pixel_data: list[bytes]
) -> _Patch:
    _, width, height, left, top, delay, divisor, disposal, blend = struct.unpack(">5I2H2B", control)
    still = (
        _PNG_SIGNATURE
        + _encode_png_chunk(b"IHDR", control[4:12] + header[8:])
        + color_chunks
        + _encode_png_chunk(b"IDAT", b"".join(pixel_data))
        + _encode_png_chunk(b"IEND", b"")
    )
    seconds = delay / (divisor or 100)
    return _Patch(
        still, (left, top), (width, height), seconds, _PNG_DISPOSALS[disposal], blend == 1
    )


def _iter_png_chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    position = len(_PNG_SIGNATURE)
    while position + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, position)
        if kind == b"IEND":
            return
        yield kind, data[position + 8 : position + 8 + length]
        position += length + 12


def _encode_png_chunk(kind: bytes, body: bytes) -> bytes:
    return len(body).to_bytes(4) + kind + body + zlib.crc32(kind + body).to_bytes(4)


def _open_webp(data: bytes) -> Animation | None:
    if not data[20] & 2:  # the animation flag
        return None
    image = Image.open(io.BytesIO(data), formats=["WEBP"])
    frame_count: int = getattr(image, "n_frames", 1)

    def iter_frames() -> Iterator[Frame]:
        for index in range(frame_count):
            image.seek(index)
            pixels = convert_to_srgb(image, image.info.get("icc_profile"))
            yield Frame(pixels, image.info["duration"] / 1000)

    return Animation(image.size, frame_count, image.info["loop"], iter_frames())
