"""Renders a board to JPEG with the game's skin, on the off-screen host."""

import io
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pygame
from PIL import Image

from gameplay.core import registry
from gameplay.core.game import SkinEntry
from gameplay.core.values import Json
from gameplay.design.studio import get_studio
from gameplay.editor.analysis.preview_style import PreviewStyle
from gameplay.graphics.sprites import Z_BACKGROUND, SpriteGroup
from gameplay.hosts.offscreen.surface_host import RENDER_LOCK, SurfaceHost
from gameplay.ui.backdrop import draw_cover, draw_gradient
from gameplay.ui.context import Context
from gameplay.ui.layout import Viewport
from gameplay.ui.skin import Skin, load_skin

MIN_IMAGE_SIZE, MAX_IMAGE_SIZE = 100, 4000  # of a board's width or height, in CSS pixels

_MARGIN = 14
_JPEG_QUALITY = 90
_MAX_FRAMES = 600


class ImageSize(NamedTuple):
    width: int  # in CSS pixels
    height: int
    pixel_ratio: float


class RenderedBoard(NamedTuple):
    jpeg: bytes
    skin: Skin[Any]
    is_light: bool


def prepare_level_image(
    style: PreviewStyle, level: Json, size: ImageSize
) -> Callable[[], RenderedBoard]:
    """Return a function that renders the initial state of `level`."""
    game = str(registry.detect_game(level))
    editing, level = get_studio(game).editing, style.apply_skin_rules(game, level)
    displayed_level = editing.get_display_level(level) if editing else level
    state = registry.get_game(game).puzzle.create_state(displayed_level, style.get_options(game))
    return partial(draw_board, style, style.select_skin(game, displayed_level), state, size)


def draw_board(
    style: PreviewStyle,
    skin_entry: SkinEntry,
    state: Any,
    size: ImageSize,
    selected_piece: int | None = None,
) -> RenderedBoard:
    with RENDER_LOCK:
        host = SurfaceHost(Path(style.staged_directory.name), size.pixel_ratio)
        try:
            host.reduced_motion = True
            host.resize(size.width, size.height)
            skin = _draw_scene(Context(host), skin_entry, state, size, selected_piece)
            surface = host.render_frame()
            image = Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
        finally:
            host.close()
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=_JPEG_QUALITY, subsampling=0)
    return RenderedBoard(buffer.getvalue(), skin, skin.context.theme.is_light)


def _draw_scene(
    context: Context, skin_entry: SkinEntry, state: Any, size: ImageSize, selected_piece: int | None
) -> Skin[Any]:
    context.view = viewport = Viewport(size.width, size.height)
    draw_gradient(
        context.sprite_cache, viewport.bounds, context.theme.top, context.theme.bottom, Z_BACKGROUND
    )
    draw_cover(context, context.sprite_cache, "background", 1, Z_BACKGROUND)
    skin = load_skin(skin_entry)(
        context, SpriteGroup(context.animator), viewport.bounds.inflate(-_MARGIN), state
    )
    skin.draw()
    skin.select(selected_piece)
    for _ in range(_MAX_FRAMES):
        if not context.animator.is_busy():
            break
        context.animator.advance(0.1)
    return skin
