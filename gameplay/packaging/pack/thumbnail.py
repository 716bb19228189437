"""Renders a creative's first screen with the off-screen host, without a browser or display."""

import io
import tempfile
from pathlib import Path

from PIL import Image

from gameplay.common.files import write_tree
from gameplay.packaging.creative import Creative
from gameplay.packaging.staging.build_kind import BuildKind

THUMBNAIL_SIZE = (360, 640)
_CAPTURE_SECONDS = 0.6  # the board's entry animation is over, and the hint pointer is visible
_JPEG_QUALITY = 82


def render_thumbnail(creative: Creative, kind: BuildKind) -> bytes:
    """Return a JPEG of `creative` at `_CAPTURE_SECONDS` after its start."""
    import pygame

    from gameplay.hosts.offscreen.player import OffscreenPlayer
    from gameplay.hosts.offscreen.surface_host import RENDER_LOCK, SurfaceHost

    files = creative.stager.stage("pygame", kind, has_sound=False).files
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory, RENDER_LOCK:
        write_tree(Path(directory), files)
        host = SurfaceHost(Path(directory), 1, creative.variant.language)
        OffscreenPlayer(host, THUMBNAIL_SIZE, frame_seconds=0.1).wait(_CAPTURE_SECONDS)
        pixels = pygame.image.tobytes(host.render_frame(), "RGB")
        host.close()
    file = io.BytesIO()
    Image.frombytes("RGB", THUMBNAIL_SIZE, pixels).save(
        file, "JPEG", quality=_JPEG_QUALITY, subsampling=0
    )
    return file.getvalue()
