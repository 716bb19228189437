"""Data that the editor displays for a level: swatches, annotations, labels and cell rectangles."""

from typing import TYPE_CHECKING

from gameplay.arrow_pick.blocking import get_set_bits
from gameplay.arrow_pick.level import Level, get_matchable_colors, parse_level_json
from gameplay.arrow_pick.rules import State, path_at
from gameplay.arrow_pick.skins.palette import get_color_substitutes
from gameplay.arrow_pick.studio.editing.passengers import count_unassigned_seats
from gameplay.arrow_pick.studio.editing.paths import PathEditor, get_path_cells, has_tray
from gameplay.arrow_pick.studio.validation.dependency_cycles import (
    find_dependency_cycles,
    find_permanently_frozen_paths,
)
from gameplay.arrow_pick.studio.validation.errors import LevelError, find_level_errors
from gameplay.arrow_pick.tray import MATCH_SIZE
from gameplay.core.colors import PALETTE, parse_color
from gameplay.core.values import Json
from gameplay.design.editing import ANY_COLOR, Annotation, Cell, Swatch
from gameplay.graphics.rect import Rect

if TYPE_CHECKING:
    from gameplay.arrow_pick.skins.path_skin import PathSkin


def get_swatches(level: Json) -> list[Swatch]:
    editor = PathEditor(level)
    counts = editor.count_colors()
    count_errors = (
        count_unassigned_seats(level)
        if editor.has_passengers
        else {color: count % MATCH_SIZE for color, count in counts.items() if editor.has_tray}
    )
    colors = dict.fromkeys([*PALETTE, *filter(parse_color, [*counts, *count_errors])])
    substitutes, suggested_color = _get_substitutes(parse_level_json(level)), editor.suggest_color()
    return [Swatch(ANY_COLOR, substitutes.get(suggested_color, suggested_color))] + [
        Swatch(color, substitutes.get(color, color), counts[color], bool(count_errors.get(color)))
        for color in colors
    ]


def get_error_annotations(raw: Json) -> list[Annotation]:
    level = parse_level_json(raw)
    if level.rows and level.cols and not any(path.points for path in level.paths):
        return [Annotation("The board is empty. Drag across it to draw a path, or press Fill.")]
    return [
        _create_annotation(level, error, _format_error(error))
        for error in find_level_errors(raw, level)
    ]


def get_unsolvable_annotations(state: State) -> list[Annotation]:
    level = state.level
    annotations = [
        _create_annotation(level, cycle, "These paths block each other.")
        for cycle in find_dependency_cycles(state)
    ] or [
        _create_annotation(level, error, "This path never thaws: too few can leave before it.")
        for error in find_permanently_frozen_paths(state)
    ]
    return annotations or [Annotation(f"A tray of {level.tray_capacity} always fills up.")]


def get_display_level(level: Json) -> Json:
    """Add an off-screen car to an empty board with a tray, so that the skin draws the tray."""
    if has_tray(level) and not parse_level_json(level).has_tray:
        return level | {"arrows": [[[-9, -9, PALETTE[0]]]]}
    return level


def get_cell_rects(skin: "PathSkin") -> dict[Cell, Rect]:
    camera, cell_size = skin.camera, skin.camera.cell_size
    return {
        (x, y): Rect(camera.left + x * cell_size, camera.top + y * cell_size, cell_size, cell_size)
        for y in range(camera.rows)
        for x in range(camera.cols)
    }


def get_path_at_cell(state: State, cell: Cell) -> int | None:
    return path_at(state, cell[1] * state.level.cols + cell[0])


def get_concealed_colors(state: State) -> dict[Cell, str]:
    """Return the display colour of each covered path, at its tail."""
    level, substitutes = state.level, _get_substitutes(state.level)
    return {
        cell: substitutes.get(color, color)
        for index in get_set_bits(state.covered)
        if (color := parse_color(level.paths[index].color))
        for cell in get_path_cells(level, index)[:1]
    }


def get_cell_labels(state: State) -> dict[Cell, str]:
    """Return, at each tail, its number of seats, and "?" if it is hidden but starts uncovered."""
    level, labels = state.level, {}
    for index, path in enumerate(level.paths):
        seats_text = "" if level.passengers is None else str(path.seats)
        hidden_text = "?" if path.is_hidden and not state.covered >> index & 1 else ""
        if path.indices and (seats_text or hidden_text):
            labels[get_path_cells(level, index)[0]] = f"{seats_text} {hidden_text}".strip()
    return labels


def _get_substitutes(level: Level) -> dict[str, str]:
    return get_color_substitutes(get_matchable_colors(level))


def _create_annotation(level: Level, error: LevelError, text: str) -> Annotation:
    for color, substitute in _get_substitutes(level).items():
        text = text.replace(color, substitute)
    return Annotation(text, [get_path_cells(level, index) for index in error.paths])


def _format_error(error: LevelError) -> str:
    text = error.summary or error.text
    return f"{text[0].upper()}{text[1:]}."
