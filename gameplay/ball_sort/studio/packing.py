"""Encodes a campaign level's tubes and solution as one short string, for a full game."""

from gameplay.ball_sort.board import apply_move, count_moved_balls
from gameplay.ball_sort.config import parse_config
from gameplay.ball_sort.unpacking import list_target_tubes
from gameplay.core.mixed_radix import convert_count_to_digits, encode_digits
from gameplay.core.values import Json


def pack(level: Json) -> Json:
    """Return `level` with `tubes`, `solution` and a matching `par` encoded in `packed`.

    Other keys are unchanged. Every ball must be a palette index. A level with tube objects is
    returned as it is, since the decoder knows only plain tubes.
    """
    if any(isinstance(tube, dict) for tube in level["tubes"]):
        return level
    record, config = dict(level), parse_config(level)
    board, solution = tuple(map(bytes, record.pop("tubes"))), record.pop("solution")
    has_par = record.get("par") == len(solution)
    if has_par:
        del record["par"]
    color_count = max(b"".join(board)) + 1
    digits = [
        *convert_count_to_digits(len(board)),
        *convert_count_to_digits(color_count),
        *convert_count_to_digits(len(solution)),
    ]
    digits.append((has_par, 2))
    for tube in board:
        is_full = len(tube) == config.capacity
        digits += [(1, 2)] if is_full else [(0, 2), (len(tube), config.capacity)]
        digits += [(ball, color_count) for ball in tube]
    for source, target in solution:
        targets = list_target_tubes(board, source, config)
        digits += [(source, len(board)), (targets.index(target), len(targets))]
        board = apply_move(
            board, source, target, count_moved_balls(board[source], board[target], config)
        )
    return record | {"packed": encode_digits(digits)}
