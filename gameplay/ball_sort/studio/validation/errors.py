"""Finds structural errors in a board, independent of its solvability."""

from collections import Counter
from collections.abc import Iterator

from gameplay.ball_sort.board import has_tube_rules
from gameplay.ball_sort.rules import State, check_win
from gameplay.ball_sort.solver.keyed import can_end_with
from gameplay.ball_sort.tube_keys import MAX_COORDINATE, parse_position
from gameplay.common.reporting import Message
from gameplay.core.values import Json, format_value
from gameplay.design.studio import format_count

_EMPTY_SLOT_LABELS = ("-", "_", ".", "-1", "empty", "none", "null", "blank", "transparent")


def find_level_errors(state: State) -> Iterator[str]:
    """Yield messages for padding, overfull or overlapping tubes, ball counts and a sorted board."""
    padding_color = _find_padding_color(state)
    if padding_color is not None:
        yield (
            f"it looks padded: {format_color(state, padding_color)} counts as a ball, "
            "not as an empty slot; "
            "list only the balls, and write an empty tube as []"
        )
    for index, (tube, spec) in enumerate(zip(state.tubes, state.specs)):
        if len(tube) > spec.capacity:
            yield Message(
                "tube {piece} has {ball_count} balls, and {key} is {capacity}",
                "overfull_tube",
                ("tubes", index),
                piece=index,
                ball_count=len(tube),
                key="tubeCapacity" if spec.capacity == state.config.capacity else "its capacity",
                capacity=spec.capacity,
            )
    # With uniform tubes, such a count is a slip, such as a misspelt colour, and never a design.
    if not has_tube_rules(state.specs, state.locked, state.config.capacity):
        for color, ball_count in sorted(Counter(b"".join(state.board)).items()):
            if ball_count % state.config.capacity and color != padding_color:
                yield describe_color_count(state, color)
    for index, other_index in find_overlapping_tubes(state):
        yield Message(
            "tube {piece} overlaps tube {other_piece}: their positions must differ by 1 in x or y",
            "overlapping_tubes",
            ("tubes", index, "position"),
            piece=index,
            other_piece=other_index,
        )
    if check_win(state) and padding_color is None:
        cause = "it is sorted already" if any(state.board) else "it has no balls"
        yield f"there is nothing to play: {cause}"


def find_level_warnings(level: Json, state: State) -> Iterator[str]:
    """Yield a message for unused positions, and for each colour key that matches no ball."""
    for index, tube in enumerate(level.get("tubes") or ()):
        position = tube.get("position") if isinstance(tube, dict) else None
        if position is not None and parse_position(position) is None:
            yield Message(
                "tube {piece}: position {position} is not [x, y] from 0 to {maximum}, "
                "so the tubes are laid out automatically",
                "unused_position",
                ("tubes", index, "position"),
                piece=index,
                position=format_value(position),
                maximum=MAX_COORDINATE,
            )
            break
    ball_colors = set(b"".join(state.board))
    for index, spec in enumerate(state.specs):
        for key, color in (("onlyColor", spec.only_color), ("lock.color", spec.lock_color)):
            if color is not None and color not in ball_colors:
                yield Message(
                    "tube {piece}: {key} is {color}, which no ball has",
                    "unused_color",
                    ("tubes", index, *key.split(".")),
                    piece=index,
                    key=key,
                    color=format_color(state, color),
                )


def describe_color_count(state: State, color: int) -> Message:
    """Describe why the balls of `color` cannot fill whole tubes."""
    indices = [index for index, tube in enumerate(state.board) if color in tube]
    ball_count = sum(tube.count(color) for tube in state.board)
    capacities = [
        spec.capacity
        for tube, spec in zip(state.board, state.specs)
        if can_end_with(tube, spec, color)
    ]
    sizes = sorted(set(capacities))
    if not sizes:
        problem = "and no tube can end with it"
    elif len(sizes) == 1 and ball_count % sizes[0]:
        problem = "not {sizes}" if ball_count < 2 * sizes[0] else "not a multiple of {sizes}"
    elif ball_count > sum(capacities):
        problem = "and the tubes that can end with it hold {total}"
    else:
        problem = "and the tubes that can end with it hold {sizes}"
    return Message(
        "colour {color} has {balls}, " + problem + " ({noun} {tubes})",
        "color_count",
        ("tubes",),
        color=format_color(state, color),
        balls=format_count(ball_count, "ball"),
        sizes=" or ".join(map(str, sizes)),
        total=sum(capacities),
        noun="tube" if len(indices) == 1 else "tubes",
        tubes=", ".join(map(str, indices)),
    )


def find_overlapping_tubes(state: State) -> Iterator[tuple[int, int]]:
    """Yield each tube that is less than 1 from an earlier one in both x and y, with that one."""
    positions = [spec.position for spec in state.specs if spec.position]
    for index, (x, y) in enumerate(positions):
        for other_index, (other_x, other_y) in enumerate(positions[:index]):
            if round(max(abs(x - other_x), abs(y - other_y)), 6) < 1:
                yield index, other_index
                break


def is_padded(state: State) -> bool:
    return _find_padding_color(state) is not None


def _find_padding_color(state: State) -> int | None:
    """Return the index of the colour that probably denotes empty slots, or None.

    A blank label is always padding. Any other is a candidate only if every tube is equally tall and
    full, and the colour appears only at one end of the tubes. It must also be a usual name for an
    empty slot, or fill the last tube.
    """
    color_count = len(set(b"".join(state.board)))
    labels = [str(_get_raw_color(state, color)).strip().lower() for color in range(color_count)]
    if "" in labels:
        return labels.index("")
    heights = set(map(len, state.board))
    if len(heights) != 1 or min(heights) < max(spec.capacity for spec in state.specs):
        return None
    for color, label in enumerate(labels):
        ball = bytes([color])
        strip_functions = (bytes.rstrip, bytes.lstrip)
        is_at_ends = any(
            all(ball not in strip(tube, ball) for tube in state.board) for strip in strip_functions
        )
        is_last_tube = not state.board[-1].strip(ball) and not check_win(state)
        if is_at_ends and (label in (*_EMPTY_SLOT_LABELS, "0") or is_last_tube):
            return color
    return None


def format_color(state: State, color: int) -> str:
    return format_value(_get_raw_color(state, color))


def _get_raw_color(state: State, color: int) -> object:
    """Return the first raw value in the level for colour index `color`."""
    if state.config.colors:
        return state.config.colors[color]
    pairs = zip(state.tubes, state.board)
    return next(raw_tube[tube.index(color)] for raw_tube, tube in pairs if color in tube)
