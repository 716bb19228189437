"""Images for the page: the board, level thumbnails, and thumbnails of asset files."""

import base64
import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gameplay.common.files import read_bytes
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.studio import get_studio
from gameplay.editor.analysis.board_renderer import ImageSize, draw_board, prepare_level_image
from gameplay.editor.forms.uploads import MAX_UPLOAD_BYTES
from gameplay.editor.state.editor import Editor
from gameplay.media.image_decoder import decode_image
from gameplay.variant.paths import resolve_path

THUMBNAIL_SIZE = ImageSize(400, 400, 0.45)
SAMPLE_SIZE = ImageSize(520, 400, 1.2)
_FILE_THUMBNAIL_SIZE = 128


def prepare_board(editor: Editor, size: ImageSize) -> Callable[[], Json]:
    """Capture the editor's state, and return a function that renders it without the lock."""
    playtest, editing = editor.playtest, get_studio(editor.game).editing
    draw = prepare_level_image(editor.style, editor.level, size)
    get_display_color = editor.style.get_display_color
    if playtest:
        skin = editor.style.select_skin(editor.game, editor.effective_level)
        draw = partial(
            draw_board, editor.style, skin, playtest.state, size, playtest.controller.selected
        )

    def describe_board() -> Json:
        rendered = draw()
        cell_rects = editing.get_cell_rects(rendered.skin) if editing else {}
        concealed_colors = (
            editing.get_concealed_colors(rendered.skin.state)
            if editing and editing.get_concealed_colors and not playtest
            else {}
        )
        return {
            "imageUrl": "data:image/jpeg;base64," + base64.b64encode(rendered.jpeg).decode(),
            "cellRects": [
                [*cell, *(round(value, 1) for value in rect)] for cell, rect in cell_rects.items()
            ],
            "concealedColors": [
                [cell, get_display_color(color)] for cell, color in concealed_colors.items()
            ],
            "isLight": rendered.is_light,
        }

    return describe_board


def prepare_file_thumbnail(editor: Editor, name: str) -> Callable[[], bytes]:
    """Return a function that makes a PNG thumbnail of `name`, which the variant must reference."""
    path = resolve_path(editor.directory, name)
    if path not in editor.asset_files:
        raise InputError(f"The variant does not reference {name}.")
    return partial(_create_png_thumbnail, path)


def _create_png_thumbnail(path: Path) -> bytes:
    image = decode_image(read_bytes(path, MAX_UPLOAD_BYTES), path.name, _FILE_THUMBNAIL_SIZE)
    image.thumbnail((_FILE_THUMBNAIL_SIZE, _FILE_THUMBNAIL_SIZE))
    buffer = io.BytesIO()
    image.save(buffer, "PNG")
    return buffer.getvalue()
