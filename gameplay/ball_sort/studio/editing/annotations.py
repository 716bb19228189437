"""What the editor displays for a level: swatches, error annotations and cell rectangles."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from gameplay.ball_sort.board import has_tube_rules
from gameplay.ball_sort.config import get_display_colors
from gameplay.ball_sort.rules import State, check_win, init, is_deadlock
from gameplay.ball_sort.solver.keyed import can_end_with, get_subset_sums
from gameplay.ball_sort.studio.validation.causes import Cause, list_unwinnable_causes
from gameplay.ball_sort.studio.validation.counts import find_misfit_colors
from gameplay.ball_sort.studio.validation.errors import find_overlapping_tubes
from gameplay.core.colors import PALETTE
from gameplay.core.puzzle import Move
from gameplay.core.values import Json
from gameplay.design.editing import Annotation, Cell, CellGroup, Swatch
from gameplay.design.studio import format_count
from gameplay.graphics.rect import Rect

if TYPE_CHECKING:
    from gameplay.ball_sort.skins.tube_skin import TubeSkin


def list_swatches(level: Json) -> list[Swatch]:
    """Return swatches for the palette, followed by the other colours of `level`."""
    state = init(level)
    counts, misfit_colors = (
        Counter(b"".join(state.board)),
        find_misfit_colors(state.board, state.specs),
    )
    level_swatches = {
        display_color: Swatch(
            state.colors[color], display_color, counts[color], color in misfit_colors
        )
        for color, display_color in enumerate(get_display_colors(state.colors))
    }
    return list(({color: Swatch(color, color) for color in PALETTE} | level_swatches).values())


def find_errors(level: Json) -> list[Annotation]:
    state = init(level)
    if not any(state.board):
        return [Annotation("The tubes are empty. Pick a colour and tap them, or raise Colours.")]
    annotations = [
        Annotation(
            f"Tube {index + 1} has {len(tube)} balls, and holds {spec.capacity}.",
            [list_slot_cells(state, index)],
        )
        for index, (tube, spec) in enumerate(zip(state.board, state.specs))
        if len(tube) > spec.capacity
    ]
    annotations += [
        Annotation(
            f"Tubes {min(pair) + 1} and {max(pair) + 1} overlap. Drag one away with Select.",
            [list_slot_cells(state, index) for index in pair],
        )
        for pair in find_overlapping_tubes(state)
    ]
    capacity = state.config.capacity
    if not has_tube_rules(state.specs, state.locked, capacity):  # or else it is only unwinnable
        counts = sorted(Counter(b"".join(state.board)).items())
        annotations += [
            _annotate_count(state, color) for color, count in counts if count % capacity
        ]
    return annotations or [
        Annotation("It is sorted already. Swap some balls, or shuffle.")
    ] * check_win(state)


def describe_unsolvable(state: State) -> list[Annotation]:
    if causes := list_unwinnable_causes(state):
        return [_annotate_cause(state, cause) for cause in causes]
    if all(len(tube) == spec.capacity for tube, spec in zip(state.board, state.specs)):
        return [Annotation("Every tube is full, so no ball can move.")]
    if is_deadlock(state):
        return [Annotation("No ball can move.")]
    limit = state.config.max_moves
    limit_text = f" within the limit of {format_count(limit, 'move')}" if limit else ""
    return [Annotation(f"No order of moves sorts it{limit_text}.")]


def get_cell_rects(skin: "TubeSkin[Any]") -> dict[Cell, Rect]:
    unit, rects = skin.layout.unit, {}
    for tube, rect in zip(skin.tubes, skin.layout.rects):
        geometry = tube.geometry
        slot_height = (geometry.fill_bottom - geometry.fill_top) / tube.capacity
        for slot_index in range(tube.capacity):
            y = rect.y + (geometry.fill_bottom - (slot_index + 0.5) * slot_height) * unit
            rects[tube.index, slot_index] = Rect(rect.x, y, rect.width, slot_height * unit)
    return rects


def list_slot_cells(state: State, index: int) -> CellGroup:
    return [(index, slot_index) for slot_index in range(state.specs[index].capacity)]


def get_concealed_colors(state: State) -> dict[Cell, str]:
    """Return the colour of each ball that is covered or behind a curtain."""
    display_colors, concealed_colors = get_display_colors(state.colors), {}
    for index, tube in enumerate(state.board):
        has_curtain = state.locked[index] and state.specs[index].lock_color is not None
        for slot_index, ball in enumerate(tube if has_curtain else tube[: state.covered[index]]):
            concealed_colors[index, slot_index] = display_colors[ball]
    return concealed_colors


def get_move_cells(state: State, move: Move) -> list[CellGroup]:
    source, target = move
    return [[(source, len(state.board[source]) - 1)], [(target, len(state.board[target]))]]


def _annotate_cause(state: State, cause: Cause) -> Annotation:
    message = cause.message
    if message.code == "color_count" and cause.color is not None:
        return _annotate_count(state, cause.color)
    values = dict(message.values)
    if "piece" in values:
        values["piece"] += 1
    if cause.color is not None:
        values["color"] = get_display_colors(state.colors)[cause.color]
    text = message.template.replace("of colour ", "of ").format_map(values)
    cell_groups = [list_slot_cells(state, index) for index in cause.tubes]
    return Annotation(f"{text[0].upper()}{text[1:]}.", cell_groups)


def _annotate_count(state: State, color: int) -> Annotation:
    """Outline the balls of `color`, and state the nearest counts that would fill whole tubes."""
    cells = [
        (index, slot_index)
        for index, tube in enumerate(state.board)
        for slot_index, ball in enumerate(tube)
        if ball == color
    ]
    capacities = [
        spec.capacity
        for tube, spec in zip(state.board, state.specs)
        if can_end_with(tube, spec, color)
    ]
    sums = get_subset_sums(capacities, sum(capacities))
    totals = [total for total in range(1, sums.bit_length()) if sums >> total & 1]
    nearest_totals = [total for total in totals if total < len(cells)][-1:]
    nearest_totals += [total for total in totals if total > len(cells)][:1]
    if len(cells) in totals:
        problem = "too few or too many to fill the tubes that it cannot leave"
    elif totals:
        problem = "and needs " + " or ".join(map(str, nearest_totals))
    else:
        problem = "and no tube can hold it at the end"
    text = f"{get_display_colors(state.colors)[color]} has {format_count(len(cells), 'ball')}"
    return Annotation(f"{text}, {problem}.", [[cell] for cell in cells])
