"""A level's `fillMask`: the cells that the Fill command may use. It has no effect on play.

`cells` has a string for each row, from the top. `.` is outside the shape and `#` inside it. A
letter is inside too, and selects one of `colors` for the paths of a level that has no tray:

    {"cells": [".aa.", "#bb#"], "colors": ["#ff0000", "#0000ff"]}
"""

from string import ascii_letters

from gameplay.arrow_pick.studio.editing.paths import PathEditor
from gameplay.arrow_pick.studio.generator.cell_mask import CellMask
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.editing import update_keys

_OUTSIDE, _UNPAINTED = ".", "#"


def has_fill_mask(level: Json) -> bool:
    return level.get("fillMask") is not None


def record_fill_mask(level: Json) -> Json:
    """Return `level` with the cells that its paths cover as its mask."""
    editor = PathEditor(level)
    cell_colors = {
        cell: editor.paths[index].color for cell, index in editor.get_cell_owners().items()
    }
    if not cell_colors:
        raise InputError("The board has no shape to keep. Draw paths, or drop an image on it.")
    symbols = {} if editor.has_tray else dict(zip(editor.count_colors(), ascii_letters))
    rows = [
        "".join(
            symbols.get(cell_colors[x, y], _UNPAINTED) if (x, y) in cell_colors else _OUTSIDE
            for x in range(editor.cols)
        )
        for y in range(editor.rows)
    ]
    return level | {"fillMask": update_keys({"cells": rows}, colors=list(symbols) or None)}


def remove_fill_mask(level: Json) -> Json:
    return update_keys(level, fillMask=None)


def read_fill_mask(level: Json) -> CellMask | None:
    """Return the part of the mask that is on the board, or None if `level` has no mask."""
    if not has_fill_mask(level):
        return None
    editor, mask = PathEditor(level), level["fillMask"]
    try:
        colors = {_UNPAINTED: ""} | dict(zip(ascii_letters, mask.get("colors") or ()))
        cell_colors = {
            y * editor.cols + x: "" if editor.has_tray else str(colors[symbol])
            for y, row in enumerate(mask["cells"])
            for x, symbol in enumerate(row)
            if symbol != _OUTSIDE and editor.contains_cell((x, y))
        }
    except (AttributeError, KeyError, TypeError):
        raise InputError("The level's fillMask is malformed. Turn Keep shape off.") from None
    return CellMask(editor.rows, editor.cols, cell_colors)
