"""Draws a board and its solution as a `Diagram`."""

from gameplay.ball_sort.rules import State, init, move_ball
from gameplay.core.puzzle import Move
from gameplay.core.values import Json
from gameplay.design.diagram import (
    FOREGROUND_COLOR,
    PANEL_COLOR,
    Box,
    Diagram,
    DiagramShape,
    Label,
    choose_text_color,
)
from gameplay.design.studio import format_count

_TUBE_SPACING = 1.5  # between tube centres
_TUBES_PER_ROW = 20
_MOVE_WIDTH = 3.4
_OPENED_WIDTH = 1.9  # added to each move on a board with locks
_KEY_LINE_HEIGHT = 0.55
_ICE_COLOR, _BUFFER_COLOR = "#8fd3f4", "#4a5478"


def create_diagram(level: Json, moves: tuple[Move, ...]) -> Diagram:
    """Return a diagram of the numbered tubes, above a list of `moves` and their colours."""
    state = init(level)
    slot_count = max(
        [state.config.capacity, *map(len, state.board), *(spec.capacity for spec in state.specs)]
    )
    key_height = _KEY_LINE_HEIGHT * max(
        (len(_list_key_lines(state, index)) for index in range(len(state.board))), default=0
    )
    move_width = _MOVE_WIDTH + _OPENED_WIDTH * any(state.locked)
    width = max(
        3 * _MOVE_WIDTH, 2 * move_width, min(len(state.board), _TUBES_PER_ROW) * _TUBE_SPACING
    )
    shapes: list[DiagramShape] = []
    move_list_y = 0.0
    for index in range(len(state.board)):
        row, column = divmod(index, _TUBES_PER_ROW)
        bottom_y = row * (slot_count + 1.6 + key_height) + slot_count + 0.2
        shapes += _draw_tube(state, index, (column + 0.5) * _TUBE_SPACING, bottom_y)
        move_list_y = bottom_y + 1.4 + key_height
    column_count = int(width / move_width + 0.01)
    row_count = -(-len(moves) // column_count)
    for move_index, (source, target) in enumerate(moves):
        x, y = (
            move_index // row_count * move_width,
            move_list_y + move_index % row_count * 0.8 + 0.4,
        )
        color, move = _get_color(state, state.board[source][-1]), move_ball(state, source, target)
        shapes += [
            Label((x + 0.5, y), f"{move_index + 1}.", 0.38),
            Box((x + 1.2, y), 0.55, 0.55, 0.275, color),
            Label(
                (x + 1.2, y),
                str(move.count) if move.count > 1 else "",
                0.36,
                choose_text_color(color),
            ),
            Label((x + 2.3, y), f"{source} to {target}", 0.38),
        ]
        if move.opened:
            more = f" +{len(move.opened) - 1}" * (len(move.opened) > 1)
            shapes.append(Label((x + 4.15, y), f"opens {move.opened[0]}{more}", 0.34, _ICE_COLOR))
        state = move.new_state
    caption = (
        format_count(len(moves), "pour" if state.config.pours else "move")
        if moves
        else "tubes by index"
    )
    return Diagram(width, move_list_y + row_count * 0.8, shapes, caption)


def _draw_tube(state: State, index: int, x: float, bottom_y: float) -> list[DiagramShape]:
    spec = state.specs[index]
    height, radius = spec.capacity + 0.2, 0.15 if spec.is_buffer else 0.5
    tube_center = (x, bottom_y + 0.1 - height / 2)
    shapes: list[DiagramShape] = []
    if state.locked[index]:
        shapes.append(Box(tube_center, 1.36, height + 0.16, radius + 0.08, _ICE_COLOR))
    shapes += [
        Box(tube_center, 1.2, height, radius, _BUFFER_COLOR if spec.is_buffer else PANEL_COLOR),
        Label((x, bottom_y + 0.6), str(index), 0.45),
    ]
    for slot_index, color_index in enumerate(state.board[index]):
        center, color = (x, bottom_y - slot_index - 0.5), _get_color(state, color_index)
        letter = _get_letter(color_index) + ("?" if slot_index < state.covered[index] else "")
        shapes += [
            Box(center, 0.92, 0.92, 0.46, color),
            Label(center, letter, 0.4, choose_text_color(color)),
        ]
    for line_index, (text, tag_color) in enumerate(_list_key_lines(state, index)):
        y = bottom_y + 1.15 + line_index * _KEY_LINE_HEIGHT
        shapes += [
            Box((x, y), 1.4, 0.48, 0.12, tag_color),
            Label((x, y), text, 0.3, choose_text_color(tag_color)),
        ]
    return shapes


def _list_key_lines(state: State, index: int) -> list[tuple[str, str]]:
    """Return the text and colour of a tag for each rule of tube `index`."""
    spec, lines = state.specs[index], []
    if spec.lock_count:
        lines.append((f"lock {spec.lock_count}", _ICE_COLOR))
    for word, color_index in (("lock", spec.lock_color), ("only", spec.only_color)):
        if color_index is not None:
            lines.append((f"{word} {_get_letter(color_index)}", _get_color(state, color_index)))
    for word, is_set in (("fixed", spec.is_receive_only), ("buffer", spec.is_buffer)):
        if is_set:
            lines.append((word, _BUFFER_COLOR))
    return lines


def _get_letter(color_index: int) -> str:
    return chr(ord("A") + color_index % 26) * (color_index // 26 + 1)


def _get_color(state: State, color_index: int) -> str:
    return (
        state.colors[color_index] if state.colors[color_index].startswith("#") else FOREGROUND_COLOR
    )
