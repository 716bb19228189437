"""Decodes the output of `studio.packing`. Bundled only with the full campaign."""

from gameplay.ball_sort.board import Board, apply_move, can_move, count_moved_balls
from gameplay.ball_sort.config import Config, parse_config
from gameplay.core.mixed_radix import MixedRadixDecoder
from gameplay.core.values import Json


def unpack(record: Json) -> Json:
    """Return the level in `record`, with `packed` decoded to `tubes`, `solution` and `par`."""
    level, config = dict(record), parse_config(record)
    decoder = MixedRadixDecoder(level.pop("packed"))
    read_digit, capacity = decoder.read_digit, config.capacity
    tube_count, color_count, move_count = [decoder.read_count() for _ in range(3)]
    if read_digit(2):
        level["par"] = move_count
    level["tubes"] = [
        [
            read_digit(color_count)
            for _ in range(capacity if read_digit(2) else read_digit(capacity))
        ]
        for _ in range(tube_count)
    ]
    board, level["solution"] = tuple([bytes(tube) for tube in level["tubes"]]), []
    for _ in range(move_count):
        source = read_digit(tube_count)
        targets = list_target_tubes(board, source, config)
        target = targets[read_digit(len(targets))]
        level["solution"].append([source, target])
        board = apply_move(
            board, source, target, count_moved_balls(board[source], board[target], config)
        )
    return level


def list_target_tubes(board: Board, source: int, config: Config) -> list[int]:
    """Return the legal targets for tube `source`. A packed move stores an index into this list."""
    other_indices = [index for index in range(len(board)) if index != source]
    return [
        index for index in other_indices if can_move(board[source], board[index], config.capacity)
    ]
