"""Editor operations on a level's tubes. A cell is `(tube index, slot index)`.

A tube keeps its keys through every operation. Only erasing the tube itself removes them.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from gameplay.ball_sort.config import Ball, TubeSpec, get_color_key
from gameplay.ball_sort.rules import init
from gameplay.ball_sort.tube_keys import MAX_COORDINATE
from gameplay.core.colors import PALETTE, PALETTE_SLOTS, get_palette_color
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.editing import CellGroup, update_keys
from gameplay.design.tutorial import remap_tutorial


class MutableBoard:
    """A mutable copy of a level's tubes, in which each ball is its `get_color_key`."""

    def __init__(self, level: Json) -> None:
        state = init(level)
        self._level, self.capacity, self._colors = level, state.config.capacity, state.colors
        raw_tubes = level.get("tubes") or [None] * len(state.tubes)
        # Each tube's raw keys, or {} if it is a list.
        self._raw_keys: list[Json] = [tube if isinstance(tube, dict) else {} for tube in raw_tubes]
        raw_colors = [*state.config.colors, *(ball for tube in state.tubes for ball in tube)]
        self._raw_colors = {get_color_key(color): color for color in raw_colors}
        self.specs = list(state.specs)  # as parsed: `update_tube` and `capacity` do not change them
        self.balls = [[state.colors[color_index] for color_index in tube] for tube in state.board]
        self._initial_tubes = [list(tube) for tube in self.balls], list(self._raw_keys)
        self._source_indices: list[int | None] = [*range(len(self.balls))]  # None for a new tube

    def to_level(self) -> Json:
        """Return the edited level. If it changed, `tubes` replaces the keys that deal a board."""
        if (self.balls, self._raw_keys) == self._initial_tubes:
            return self._level
        new_indices = dict.fromkeys(range(len(self._initial_tubes[0]))) | {
            source: index for index, source in enumerate(self._source_indices) if source is not None
        }
        level = remap_tutorial(self._level, new_indices, is_chained=True)
        raw_tubes = [self._serialize_tube(*pair) for pair in zip(self._raw_keys, self.balls)]
        return update_keys(level, tubes=raw_tubes, colorCount=None, emptyTubeCount=None)

    def count_colors(self) -> Counter[str]:
        return Counter(ball for tube in self.balls for ball in tube)

    def list_key_colors(self) -> list[str]:
        """Return the colours that an `onlyColor` or a `lock` names."""
        indices = (index for spec in self.specs for index in (spec.only_color, spec.lock_color))
        return [self._colors[index] for index in indices if index is not None]

    def find_unused_color(self) -> str:
        """Return a colour that has no balls, preferably one that a tube's key names."""
        counts = self.count_colors()
        candidates = [*self.list_key_colors(), *map(get_palette_color, range(PALETTE_SLOTS))]
        return next(key for key in candidates if key not in counts)

    def get_raw_color(self, key: str) -> Ball:
        return self._raw_colors.get(key, PALETTE.index(key) if key in PALETTE else key)

    def get_capacity(self, index: int) -> int:
        has_capacity = self._raw_keys[index].get("capacity") is not None
        return self.specs[index].capacity if has_capacity else self.capacity

    def get_reserved_color(self, index: int) -> str | None:
        """Return the only colour that can complete tube `index`, or None if any can."""
        spec, tube = self.specs[index], self.balls[index]
        if spec.only_color is not None:
            return self._colors[spec.only_color]
        return tube[0] if tube and spec.is_receive_only else None

    def is_plain(self, index: int) -> bool:
        """Return whether tube `index` has no key but its position."""
        spec = self.specs[index]._replace(capacity=self.get_capacity(index), position=None)
        return spec == TubeSpec(self.capacity)

    def is_mixable(self, index: int) -> bool:
        """Return whether an operation may put balls of any colour in tube `index`."""
        spec = self.specs[index]
        return spec.only_color is None and not spec.is_receive_only and not spec.is_buffer

    def update_tube(self, index: int, **keys: Any) -> None:
        """Set raw keys of tube `index`. A value of None removes its key."""
        self._raw_keys[index] = update_keys(self._raw_keys[index], **keys)
        if self._raw_keys[index].keys() == {"balls"}:
            self._raw_keys[index] = {}

    def add_tube(self, balls: Sequence[str] = (), index: int | None = None) -> None:
        index, position = len(self.balls) if index is None else index, self._find_free_position()
        self.balls.insert(index, list(balls))
        self.specs.insert(index, TubeSpec(self.capacity, position=position))
        self._raw_keys.insert(index, {"position": list(position)} if position else {})
        self._source_indices.insert(index, None)

    def remove_tube(self, index: int) -> None:
        """Remove tube `index`, and move its balls to the other tubes."""
        del self._raw_keys[index], self._source_indices[index], self.specs[index]
        for ball in self.balls.pop(index):
            self.add_ball(ball)

    def add_ball(self, ball: str) -> None:
        """Add `ball` to the fullest tube with a free slot, so that empty tubes stay empty."""
        open_tubes = [
            tube
            for index, tube in enumerate(self.balls)
            if self.is_mixable(index) and len(tube) < self.get_capacity(index)
        ]
        if open_tubes:
            max(open_tubes, key=len).append(ball)
        else:
            self.add_tube([ball])

    def remove_ball(self, color: str) -> None:
        """Remove the highest ball of `color` from the fullest tube that has one."""
        tube = max((tube for tube in self.balls if color in tube), key=len)
        del tube[len(tube) - 1 - tube[::-1].index(color)]

    def move_overflow(self) -> bool:
        """Move the balls above a tube's capacity to other tubes. Return whether there were any."""
        has_overflow = False
        for index, tube in enumerate(list(self.balls)):
            while len(tube) > self.get_capacity(index):
                self.add_ball(tube.pop())
                has_overflow = True
        return has_overflow

    def shuffle(self, rng: Random) -> None:
        """Deal the balls of the mixable tubes again.

        Plain tubes fill in order. If any tube has a key, each keeps its ball count.
        """
        indices = range(len(self.balls))
        tubes = [self.balls[index] for index in indices if self.is_mixable(index)]
        balls = list(Counter(ball for tube in tubes for ball in tube).elements())
        rng.shuffle(balls)
        is_plain_board = all(map(self.is_plain, indices))
        for tube in tubes:
            ball_count = self.capacity if is_plain_board else len(tube)
            tube[:], balls = balls[:ball_count], balls[ball_count:]
        for ball in balls:
            self.add_ball(ball)

    def _find_free_position(self) -> tuple[float, float] | None:
        """Return the right end of the shortest row, or None if the tubes have no positions."""
        positions = [spec.position for spec in self.specs if spec.position]
        if not positions:
            return None
        rows = {y for _, y in positions}
        row_ends = [(max(x for x, y in positions if abs(y - row) < 1) + 1, row) for row in rows]
        position = min(row_ends) if min(row_ends)[0] <= MAX_COORDINATE else (0, max(rows) + 1)
        if position[1] > MAX_COORDINATE:
            raise InputError("There is no room for another tube. Move the tubes closer together.")
        return position

    def _serialize_tube(self, raw_keys: Json, balls: list[str]) -> object:
        raw_balls = [self.get_raw_color(ball) for ball in balls]
        return {"balls": []} | raw_keys | {"balls": raw_balls} if raw_keys else raw_balls


def paint_cells(level: Json, cells: CellGroup, color: str) -> Json:
    """Set each ball in `cells` to `color`, and add a ball for each empty cell."""
    board = MutableBoard(level)
    for index, slot_index in dict.fromkeys(cells):
        tube = board.balls[index]
        if slot_index < len(tube):
            tube[slot_index] = color
        elif len(tube) < board.get_capacity(index):
            tube.append(color)
    return board.to_level()


def swap_balls(level: Json, cells: CellGroup, color: str) -> Json:
    """Swap the balls at the first and last of `cells`. If the last is empty, move the ball."""
    board, (source, source_slot), (target, target_slot) = MutableBoard(level), cells[0], cells[-1]
    source_tube, target_tube = board.balls[source], board.balls[target]
    if source_slot >= len(source_tube):
        raise InputError("Start on a ball, and drag it onto another or into a tube.")
    if target_slot < len(target_tube):
        source_tube[source_slot], target_tube[target_slot] = (
            target_tube[target_slot],
            source_tube[source_slot],
        )
    elif len(target_tube) < board.get_capacity(target):
        target_tube.append(source_tube.pop(source_slot))
    return board.to_level()


def erase_cells(level: Json, cells: CellGroup, color: str) -> Json:
    """Remove the balls in `cells`. A single cell in an empty tube removes that tube."""
    board, first_index = MutableBoard(level), cells[0][0]
    if len(cells) == 1 and not board.balls[first_index] and len(board.balls) > 1:
        board.remove_tube(first_index)
        return board.to_level()
    for index, slot_index in sorted(set(cells), reverse=True):
        del board.balls[index][slot_index : slot_index + 1]
    return board.to_level()


def set_tube_count(level: Json, count: int) -> Json:
    """Add empty tubes, or remove the emptiest plain ones, to reach `count`."""
    board = MutableBoard(level)
    while len(board.balls) < count:
        board.add_tube()
    while (tube_count := len(board.balls)) > count:
        indices = list(filter(board.is_plain, range(tube_count)))
        if not indices:
            raise InputError("Only tubes with their own settings remain. Erase one of them.")
        board.remove_tube(min(indices, key=lambda index: (len(board.balls[index]), -index)))
        if len(board.balls) >= tube_count:
            raise InputError("The balls would not fit in fewer tubes. Take a colour away first.")
    return board.to_level()


def set_color_count(level: Json, count: int) -> Json:
    """Add or remove colours to reach `count`, each with a plain tube, to keep the free slots."""
    board = MutableBoard(level)
    while len(board.count_colors()) < count:
        _add_color(board)
    key_colors = board.list_key_colors()
    while len(board.count_colors()) > count:
        last_color = max(
            board.count_colors(),
            key=lambda key: (key not in key_colors, PALETTE.index(key) if key in PALETTE else 99),
        )
        tube_index = max(
            filter(board.is_plain, range(len(board.balls))),
            key=lambda index: board.balls[index].count(last_color),
            default=None,
        )
        board.balls = [[ball for ball in tube if ball != last_color] for tube in board.balls]
        if tube_index is not None and len(board.balls) > 2:
            board.remove_tube(tube_index)
    return board.to_level()


def _add_color(board: MutableBoard) -> None:
    """Add a tube of a new colour, and swap most of its balls out so that it is not sorted."""
    nonempty_tubes = [
        tube for index, tube in enumerate(board.balls) if tube and board.is_mixable(index)
    ]
    color = board.find_unused_color()
    new_tube = [color] * board.capacity
    for slot_index in range(1, board.capacity if nonempty_tubes else 0):
        other_tube = nonempty_tubes[-slot_index % len(nonempty_tubes)]
        new_tube[slot_index], other_tube[slot_index % len(other_tube)] = (
            other_tube[slot_index % len(other_tube)],
            color,
        )
    empty_indices = [
        index for index, tube in enumerate(board.balls) if not tube and board.is_plain(index)
    ]
    if len(empty_indices) > 2:
        board.balls[empty_indices[0]] = new_tube
    else:
        board.add_tube(new_tube, len(nonempty_tubes))


def set_capacity(level: Json, capacity: int) -> Json:
    """Set `tubeCapacity`, and change the ball counts by the same difference for each tube filled.

    A colour that exactly fills a tube with its own `capacity` keeps its count.
    """
    board = MutableBoard(level)
    old_capacity, board.capacity = board.capacity, capacity
    tube_capacities = {
        board.get_capacity(index)
        for index, spec in enumerate(board.specs)
        if spec.capacity != old_capacity and not spec.is_buffer
    }
    for color, count in reversed(board.count_colors().items()):
        tube_count = 0 if count in tube_capacities else max(1, count // old_capacity)
        count_delta = (capacity - old_capacity) * tube_count
        for _ in range(count_delta):
            board.add_ball(color)
        for _ in range(min(-count_delta, count - 1)):
            board.remove_ball(color)
    board.move_overflow()
    return update_keys(board.to_level(), tubeCapacity=capacity)


def clear_tubes(level: Json, seed: str) -> Json:
    board = MutableBoard(level)
    board.balls = [[] for _ in board.balls]
    return board.to_level()
