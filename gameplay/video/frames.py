"""Converts the screen surface to YUV frames for the encoder.

Converting the entire screen costs more than drawing it, so only dirty rectangles are converted. The
result is identical to a full conversion.
"""

import math
from collections import defaultdict
from typing import cast

import av
import numpy as np
import pygame
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

BT709, LIMITED_RANGE = 1, 1  # FFmpeg's enum values for the colour space and range
_SIZE_ALIGNMENT = 16  # converted sizes are rounded up to a multiple of this many pixels
_CHROMA_FILTER_RADIUS = 4  # rows above and below that contribute to a chroma sample
_PLANE_SUBSAMPLING = (1, 2, 2)  # pixels per sample on each axis, for the Y, U and V planes


class FrameConverter:
    """Incrementally converts one screen to YUV 4:2:0. Its width and height must be even."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._frame = av.VideoFrame(*size, "yuv420p")
        self._frame.colorspace, self._frame.color_range = BT709, LIMITED_RANGE
        self._planes = _get_planes(self._frame)
        self._is_blank = True
        # One reformatter per size, since reconfiguring one is slow.
        self._reformatters: dict[tuple[int, int], VideoReformatter] = defaultdict(VideoReformatter)

    def convert_frame(
        self, screen: pygame.Surface, dirty_rects: list[pygame.Rect]
    ) -> av.VideoFrame:
        """Update and return the reused frame. `dirty_rects` must cover every changed pixel."""
        screen_rect = screen.get_rect()
        for rect in (
            [screen_rect] if self._is_blank else filter(screen_rect.colliderect, dirty_rects)
        ):
            self._update_rect(screen, _expand_rect(rect, 2, screen_rect))
        self._is_blank = False
        return self._frame

    def _update_rect(self, screen: pygame.Surface, rect: pygame.Rect) -> None:
        source_rect = _expand_rect(rect, _SIZE_ALIGNMENT, screen.get_rect())
        planes = _get_planes(self._convert_rect(screen, source_rect))
        for target_plane, plane, subsampling in zip(self._planes, planes, _PLANE_SUBSAMPLING):
            _crop_plane(target_plane, rect, subsampling)[:] = _crop_plane(
                plane, rect.move(-source_rect.x, -source_rect.y), subsampling
            )

    def _convert_rect(self, screen: pygame.Surface, rect: pygame.Rect) -> av.VideoFrame:
        return self._reformatters[rect.size].reformat(
            av.VideoFrame.from_numpy_buffer(get_pixels(screen, rect), "bgra"),
            format="yuv420p",
            dst_colorspace=BT709,
            dst_color_range=LIMITED_RANGE,
            threads=1,
        )


def get_pixels(surface: pygame.Surface, rect: pygame.Rect) -> NDArray[np.uint8]:
    """Return a writable view of `rect`, which is inside the 32-bit `surface`, by row and column."""
    pixels = np.asarray(surface.get_view("0"), np.uint8).reshape(surface.height, -1, 4)
    return _crop_plane(pixels, rect, 1)


def _expand_rect(rect: pygame.Rect, alignment: int, screen_rect: pygame.Rect) -> pygame.Rect:
    """Expand `rect` by the chroma filter radius, and clip it to `screen_rect`.

    The origin becomes even, and the size a multiple of `alignment`.
    """
    rect = rect.inflate(0, 2 * _CHROMA_FILTER_RADIUS).clip(screen_rect)
    left, top = rect.left // 2 * 2, rect.top // 2 * 2
    size = [
        math.ceil(side / alignment) * alignment for side in (rect.right - left, rect.bottom - top)
    ]
    return pygame.Rect((left, top), size).clamp(screen_rect).clip(screen_rect)


def _get_planes(frame: av.VideoFrame) -> list[NDArray[np.uint8]]:
    """Return the planes of `frame` as writable array views."""
    return [
        np.frombuffer(cast(bytes, plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]
        for plane in frame.planes
    ]


def _crop_plane(plane: NDArray[np.uint8], rect: pygame.Rect, subsampling: int) -> NDArray[np.uint8]:
    return plane[
        rect.top // subsampling : rect.bottom // subsampling,
        rect.left // subsampling : rect.right // subsampling,
    ]
