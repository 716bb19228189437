"""Editor operations on the whole board: resize, clear, fill, apply a shape, toggle the tray."""

from itertools import groupby
from pathlib import Path

from gameplay.arrow_pick.studio.editing.fill_mask import (
    has_fill_mask,
    read_fill_mask,
    record_fill_mask,
)
from gameplay.arrow_pick.studio.editing.passengers import balance_passengers
from gameplay.arrow_pick.studio.editing.paths import PathEditor, has_passengers, has_tray
from gameplay.arrow_pick.studio.generator.filling import fill_level
from gameplay.arrow_pick.studio.generator.shapes import create_shape_mask
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.editing import update_keys


def resize_board(level: Json, cols: int | None = None, rows: int | None = None) -> Json:
    """Resize from the top-left corner. A path that is clipped keeps its longest part."""
    editor = PathEditor(level)
    editor.cols, editor.rows = cols or editor.cols, rows or editor.rows
    if not editor.paths or not any(path.cells for path in editor.paths):
        return level | {"row": editor.rows, "col": editor.cols}
    clipped_paths = []
    for path in editor.paths:
        parts = [
            list(part) for is_inside, part in groupby(path.cells, editor.contains_cell) if is_inside
        ]
        longest = max(parts, key=len, default=[])
        if len(longest) > 1 or longest == path.cells:
            clipped_paths.append(path._replace(cells=longest, source_json=None))
    editor.paths = clipped_paths
    return editor.to_level() | {"row": editor.rows, "col": editor.cols}


def set_tray_enabled(level: Json, is_enabled: int) -> Json:
    """Enable or disable the tray. Enabling it assigns a colour to each uncoloured path."""
    editor = PathEditor(level)
    if editor.has_passengers and not is_enabled:
        raise InputError("Passengers board in the tray. Turn Passengers off first.")
    editor.has_tray = bool(is_enabled)
    for index, path in enumerate(editor.paths):
        if is_enabled and path.cells and not path.color:
            editor.set_color(index, editor.suggest_color())
    return update_keys(editor.to_level(), tray=None if is_enabled else False)


def clear_board(level: Json, seed: str = "") -> Json:
    editor = PathEditor(level)
    editor.paths = []
    return editor.to_level() | ({"passengers": []} if editor.has_passengers else {})


def fill_board(level: Json, seed: str) -> Json:
    if has_passengers(level):
        level = balance_passengers(level)
    filled_level = fill_level(level, seed, mask=read_fill_mask(level))
    if len(filled_level["arrows"]) == len(level["arrows"]):
        suggestion = "turn Keep shape off" if has_fill_mask(level) else "enlarge the board"
        raise InputError(f"There is no room for more paths. Erase some, or {suggestion}.")
    return filled_level


def apply_shape(level: Json, shape: str | Path, seed: str) -> Json:
    """Replace the paths with ones that fill `shape`, and resize the board to fit it.

    Without a tray, the paths take the colours of `shape`.
    """
    is_painted = not has_tray(level)
    mask = create_shape_mask(shape, None, not is_painted, is_painted)
    if not mask.cell_colors:
        raise InputError("That shape is too thin to hold a path.")
    empty_level = resize_board(clear_board(level), mask.cols, mask.rows)
    return record_fill_mask(fill_level(empty_level, seed, shape, is_painted))
