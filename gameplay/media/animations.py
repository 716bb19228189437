"""Converts an animated image to one still image per distinct frame, at several quality levels."""

import math
from collections.abc import Iterator
from itertools import batched
from typing import NamedTuple

from PIL import Image

from gameplay.common.reporting import LocatedMessage
from gameplay.core.errors import InputError
from gameplay.media.animation_decoder import Frame, decode_animation
from gameplay.media.images import (
    EncodedImage,
    encode_image,
    encode_jpeg,
    is_opaque,
    reduce_bit_depth,
    scale_image,
)
from gameplay.media.quality import EncodingLadder, cache_thread_safe

MAX_STAGED_PIXELS = 16_000_000  # in all frames, since a page keeps each one decoded in memory
FINAL_FRAME_SECONDS = (
    1_000_000  # added to the last frame of an animation that does not loop forever
)
_MAX_TIMELINE_LENGTH = 3000  # an animation whose repeats would exceed it loops forever
# Descending quality levels: the scale, the JPEG quality, a PNG's bits per channel or None for a
# 256-colour palette, and the number of frames that merge into one.
_LEVELS = (
    *((1, 90, 8, 1), (0.75, 90, 8, 1), (0.75, 75, 6, 1), (0.5, 75, 6, 1), (0.5, 65, 5, 1)),
    *((0.5, 65, 5, 2), (0.5, 60, None, 2), (0.35, 60, None, 3), (0.25, 60, None, 6)),
)


class EncodedAnimation(NamedTuple):
    images: list[EncodedImage]  # distinct, and of one size
    timeline: list[tuple[int, float]]  # an index of `images` and its seconds; repeats forever

    @property
    def data(self) -> bytes:
        return b"".join(image.data for image in self.images)


@cache_thread_safe(16)
def convert_animation(
    data: bytes, name: str, max_size: int
) -> EncodingLadder[EncodedAnimation] | None:
    """Return the encodings of `data` at up to `max_size` pixels per side, or None if it is still.

    Raises `InputError`, prefixed with `name`.
    """
    animation = decode_animation(data, name)
    if animation is None:
        return None
    total_pixels = math.prod(animation.size) * animation.frame_count
    scale = min(1, max_size / max(animation.size), math.sqrt(MAX_STAGED_PIXELS / total_pixels))
    frames = [Frame(scale_image(image, scale), seconds) for image, seconds in animation.frames]
    if not any(frame.image.getbbox() for frame in frames):
        raise InputError(LocatedMessage(name, "the image is blank: every pixel is transparent"))
    encodings = _iter_encodings(frames, animation.play_count)
    return EncodingLadder(name, (hash(data), max_size, "animation"), encodings)


def _iter_encodings(frames: list[Frame], play_count: int) -> Iterator[EncodedAnimation]:
    has_transparency = not all(is_opaque(frame.image) for frame in frames)
    for scale, quality, png_bits, step in _LEVELS:
        indices: dict[EncodedImage, int] = {}
        timeline: list[tuple[int, float]] = []
        for image, seconds in _merge_frames(frames, step):
            encoded = _encode_frame(scale_image(image, scale), quality, png_bits, has_transparency)
            index = indices.setdefault(encoded, len(indices))
            if timeline and timeline[-1][0] == index:
                seconds += timeline.pop()[1]
            timeline.append((index, round(seconds, 4)))
        if 0 < play_count * len(timeline) <= _MAX_TIMELINE_LENGTH:
            timeline *= play_count
            timeline[-1] = timeline[-1][0], FINAL_FRAME_SECONDS
        yield EncodedAnimation(list(indices), timeline)


def _merge_frames(frames: list[Frame], step: int) -> list[Frame]:
    """Replace each run of `step` frames with its longest one, keeping the total duration.

    The last frame is always kept, since an animation may stop on it.
    """
    merged = [
        Frame(max(run, key=lambda frame: frame.seconds).image, sum(frame.seconds for frame in run))
        for run in batched(frames[:-1], step, strict=False)
    ]
    return [*merged, frames[-1]]


def _encode_frame(
    image: Image.Image, jpeg_quality: int, png_bits: int | None, has_transparency: bool
) -> EncodedImage:
    """Encode as PNG, or as JPEG if the animation is opaque and `image` has many colours."""
    if has_transparency:
        return encode_image(
            reduce_bit_depth(image, png_bits) if png_bits else image.quantize(), "PNG"
        )
    image = image.convert("RGB")
    if image.getcolors() is None:
        return encode_jpeg(image, jpeg_quality)
    return encode_image(image.quantize(), "PNG")  # exact for 256 colours or fewer
