"""The editor's tools. Each applies a `stroke`, the cells that the pointer crossed, to a level."""

from gameplay.arrow_pick.studio.editing.paths import EditablePath, PathEditor
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.editing import Cell, CellGroup


def draw_path(level: Json, stroke: CellGroup, color: str) -> Json:
    """Draw a new path from an empty cell, or redraw an existing one from the first cell.

    A stroke that starts on a tail extends the path backwards; any other extends it forwards.
    Retracing the path shortens it, and it stops at other paths.
    """
    editor = _create_editor(level, stroke)
    owners, start = editor.get_cell_owners(), stroke[0]
    if len(stroke) == 1:
        raise InputError("Drag to draw a path, from its tail to its head.")
    if start not in owners:
        editor.paths.append(EditablePath([start], color or editor.suggest_color()))
    index = owners.get(start, len(editor.paths) - 1)
    path_cells = editor.paths[index].cells
    is_backwards = len(path_cells) > 1 and start == path_cells[0]
    line = path_cells[::-1] if is_backwards else path_cells[: path_cells.index(start) + 1]
    occupied = {cell for cell, owner in owners.items() if owner != index}
    for target in stroke[1:]:
        _extend_line(line, target, occupied)
    if len(line) < 2:
        raise InputError("A path needs two free cells side by side.")
    editor.set_cells(index, line[::-1] if is_backwards else line)
    return editor.to_level()


def _create_editor(level: Json, stroke: CellGroup) -> PathEditor:
    """Return a `PathEditor` for `level`. Raise `IndexError` if `stroke` leaves the board."""
    editor = PathEditor(level)
    if not all(map(editor.contains_cell, stroke)):
        raise IndexError(f"stroke has a cell outside the {editor.cols}x{editor.rows} board")
    return editor


def _extend_line(line: list[Cell], target: Cell, occupied: set[Cell]) -> None:
    """Extend `line` in place towards `target`, avoiding `occupied`. Retracing truncates it."""
    while target not in line:
        free_steps = [step for step in _get_steps_toward(line[-1], target) if step not in occupied]
        if not free_steps:
            return
        if free_steps[0] in line:
            del line[line.index(free_steps[0]) :]
        line.append(free_steps[0])
    del line[line.index(target) + 1 :]


def _get_steps_toward(cell: Cell, target: Cell) -> list[Cell]:
    """Return the neighbours of `cell` that are nearer to `target`, the longer axis first."""
    (x, y), dx, dy = cell, target[0] - cell[0], target[1] - cell[1]
    candidates = [(abs(dx), (x + _get_sign(dx), y)), (abs(dy), (x, y + _get_sign(dy)))]
    return [step for length, step in sorted(candidates, reverse=True) if length]


def _get_sign(number: int) -> int:
    return (number > 0) - (number < 0)


def _interpolate_stroke(stroke: CellGroup) -> list[Cell]:
    """Return `stroke` with the cells that a fast drag skipped inserted."""
    line = [stroke[0]]
    for target in stroke[1:]:
        while line[-1] != target:
            line.append(_get_steps_toward(line[-1], target)[0])
    return line


def move_path(level: Json, stroke: CellGroup, color: str) -> Json:
    """Move the path under the first cell to the last position along `stroke` where it fits."""
    editor = _create_editor(level, stroke)
    owners, (start_x, start_y) = editor.get_cell_owners(), stroke[0]
    if stroke[0] not in owners or len(stroke) == 1:
        raise InputError("Drag a path to move it.")
    index = owners[stroke[0]]
    for to_x, to_y in reversed(_interpolate_stroke(stroke)):
        moved_cells = [
            (x + to_x - start_x, y + to_y - start_y) for x, y in editor.paths[index].cells
        ]
        if all(
            editor.contains_cell(cell) and owners.get(cell, index) == index for cell in moved_cells
        ):
            editor.set_cells(index, moved_cells)
            break
    return editor.to_level()


def reverse_paths(level: Json, stroke: CellGroup, color: str) -> Json:
    editor = _create_editor(level, stroke)
    for index in editor.find_crossed_paths(_interpolate_stroke(stroke)):
        editor.set_cells(index, editor.paths[index].cells[::-1])
    return editor.to_level()


def paint_paths(level: Json, stroke: CellGroup, color: str) -> Json:
    editor = _create_editor(level, stroke)
    if editor.has_tray and not color:
        raise InputError("Pick a colour first.")
    for index in editor.find_crossed_paths(_interpolate_stroke(stroke)):
        editor.set_color(index, color)
    return editor.to_level()


def erase_paths(level: Json, stroke: CellGroup, color: str) -> Json:
    editor = _create_editor(level, stroke)
    for index in sorted(editor.find_crossed_paths(_interpolate_stroke(stroke)), reverse=True):
        del editor.paths[index]
    return editor.to_level()
