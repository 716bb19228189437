"""The hint search, dead-end test and move bound for boards that `runs.py` cannot represent.

Those have tubes with their own keys, or a colour that fills several tubes. A page carries this
module only if one of its levels is such a board.

Each distinct combination of a tube's rules and balls is interned as a `_Tube`, with a pseudorandom
89-bit code. A position's key is the sum of its tubes' codes, so it ignores the order of
interchangeable tubes, and a move updates it in constant time.
"""

from collections.abc import Iterator
from heapq import heappop, heappush

from gameplay.ball_sort.board import (
    Board,
    Locks,
    Specs,
    get_top_run_size,
    is_complete_tube,
    list_runs,
    open_locks,
)
from gameplay.ball_sort.config import TubeSpec
from gameplay.core.puzzle import Search, SearchResult

HINT_BUDGET = 40_000  # positions
_MAX_DEAD_END_POSITIONS = 40  # the dead-end test runs within one frame
_CODE_MODULUS = (1 << 89) - 1
# Priority weights, relative to one move. Under a move limit the search is less greedy.
_GREEDY_WEIGHT, _BOUNDED_WEIGHT = 4, 1


class _TubeKind:
    """The rules that interchangeable tubes share, and the `_Tube` of each of their contents."""

    def __init__(self, spec: TubeSpec, is_locked: bool, final_colors: int) -> None:
        self.spec, self.is_locked, self.final_colors = spec, is_locked, final_colors
        self.tubes: dict[bytes, _Tube] = {}


class _Tube:
    __slots__ = (
        "balls",
        "bottom_cost",
        "code",
        "cost",
        "estimate",
        "free_slots",
        "is_complete",
        "kind",
        "run_size",
    )

    def __init__(self, kind: _TubeKind, balls: bytes, code: int, is_pour_rule: bool) -> None:
        spec, runs = kind.spec, list_runs(balls)
        self.kind, self.balls, self.code = kind, balls, code
        self.is_complete = is_complete_tube(balls, spec, kind.is_locked)
        self.free_slots = 0 if kind.is_locked else spec.capacity - len(balls)
        # The balls that can leave in one pour.
        self.run_size = 0 if kind.is_locked or spec.is_receive_only else get_top_run_size(balls)
        costs = [1 if is_pour_rule else size for _, _, size in runs]
        can_stay = bool(balls) and kind.final_colors >> balls[0] & 1
        self.cost = sum(costs)  # the moves that empty it
        self.bottom_cost = costs[0] if can_stay else 0  # the part of `cost` that may be saved
        # Guides the search, and is 0 exactly if the tube is empty or complete.
        self.estimate = (
            0
            if self.is_complete or not balls
            else 2 * len(runs) + kind.is_locked - (1 if can_stay else 0)
        )


# (source index, target index, ball count, the new source tube, the new target tube)
type _Step = tuple[int, int, int, _Tube, _Tube]
# (tubes, key, move count, estimate, the step that led here, parent node)
type _Node = tuple[list[_Tube], int, int, int, _Step | None, _Node | None]


class _Space:
    """The positions that are reachable from one board, as lists of `_Tube`."""

    def __init__(self, board: Board, specs: Specs, locked: Locks, is_pour_rule: bool) -> None:
        self._specs, self._is_pour_rule, self._last_code = specs, is_pour_rule, 3**55
        self._final_colors = find_final_colors(board, specs)
        self._kinds_by_rules: dict[tuple[object, ...], _TubeKind] = {}
        self.initial_tubes = [
            self._get_tube(self._get_kind(index, locked[index]), balls)
            for index, balls in enumerate(board)
        ]
        self._max_tube_counts: dict[int, int] = {}  # by colour, at a win
        for color, ball_count in _count_colors(board).items():
            capacities = [
                spec.capacity
                for spec, colors in zip(specs, self._final_colors)
                if colors >> color & 1
            ]
            self._max_tube_counts[color] = ball_count // min(capacities) if capacities else 0
        self.is_hopeless = 0 in self._max_tube_counts.values() or any(
            tube.cost > tube.bottom_cost and tube.kind.spec.is_receive_only
            for tube in self.initial_tubes
        )

    def iter_steps(self, tubes: list[_Tube]) -> Iterator[_Step]:
        """Yield every legal move, but none that fills a receive-only tube with a losing colour.

        When single balls move, a whole pour is also a step, of as many moves as it has balls.
        """
        targets_by_color: dict[int, list[int]] = {}
        empty_indices, empty_tubes = [], []
        for index, tube in enumerate(tubes):
            if tube.free_slots <= 0:
                continue
            if tube.balls:
                targets_by_color.setdefault(tube.balls[-1], []).append(index)
            elif tube not in empty_tubes:
                empty_indices.append(index)
                empty_tubes.append(tube)
        for source, tube in enumerate(tubes):
            if not tube.run_size:
                continue
            balls, color = tube.balls, tube.balls[-1]
            for target in targets_by_color.get(color, []) + empty_indices:
                other = tubes[target]
                kind = other.kind
                if (
                    source == target
                    or kind.spec.only_color not in (None, color)
                    or (kind.spec.is_receive_only and not kind.final_colors >> color & 1)
                ):
                    continue
                size = min(tube.run_size, other.free_slots)
                for count in (size,) if self._is_pour_rule or size == 1 else (1, size):
                    yield (
                        source,
                        target,
                        count,
                        self._get_tube(tube.kind, balls[:-count]),
                        self._get_tube(kind, other.balls + balls[-count:]),
                    )

    def apply_step(self, tubes: list[_Tube], step: _Step) -> list[_Tube]:
        tubes = tubes[:]
        source, target, _, tubes[source], tubes[target] = step
        if tubes[target].is_complete or tubes[source].is_complete:
            locked = tuple([tube.kind.is_locked for tube in tubes])
            remaining = open_locks(tuple([tube.balls for tube in tubes]), self._specs, locked)
            for index, is_locked in enumerate(remaining):
                if is_locked != locked[index]:
                    tubes[index] = self._get_tube(self._get_kind(index, False), tubes[index].balls)
        return tubes

    def get_lower_bound(self, tubes: list[_Tube]) -> int:
        """Every run must move, except as many bottom runs as their colour can fill tubes."""
        move_count = 0
        savings: dict[int, list[int]] = {}
        for tube in tubes:
            move_count += tube.cost
            if tube.bottom_cost:
                savings.setdefault(tube.balls[0], []).append(tube.bottom_cost)
        for color, costs in savings.items():
            move_count -= sum(sorted(costs, reverse=True)[: self._max_tube_counts[color]])
        return move_count

    def _get_kind(self, index: int, is_locked: bool) -> _TubeKind:
        spec, final_colors = self._specs[index], self._final_colors[index]
        lock = (spec.lock_count, spec.lock_color) if is_locked else None
        rules = (
            spec.capacity,
            spec.is_buffer,
            spec.only_color,
            spec.is_receive_only,
            lock,
            final_colors,
        )
        if rules not in self._kinds_by_rules:
            self._kinds_by_rules[rules] = _TubeKind(spec, is_locked, final_colors)
        return self._kinds_by_rules[rules]

    def _get_tube(self, kind: _TubeKind, balls: bytes) -> _Tube:
        tube = kind.tubes.get(balls)
        if tube is None:
            self._last_code = (self._last_code * self._last_code + 7) % _CODE_MODULUS
            tube = kind.tubes[balls] = _Tube(kind, balls, self._last_code, self._is_pour_rule)
        return tube


def search_keyed_board(
    board: Board,
    specs: Specs,
    locked: Locks,
    is_pour_rule: bool,
    max_moves: int | None = None,
    budget: int = HINT_BUDGET,
) -> Search:
    """Search best-first for a short solution of at most `max_moves` moves.

    The result is undecided once `budget` positions have been queued.
    """
    space = _Space(board, specs, locked, is_pour_rule)
    tubes = space.initial_tubes
    if space.is_hopeless or (max_moves is not None and space.get_lower_bound(tubes) > max_moves):
        return SearchResult(False)
    result = yield from _search_best_first(space, is_pour_rule, None, budget)
    if max_moves is not None and len(result.moves) > max_moves:
        result = yield from _search_best_first(space, is_pour_rule, max_moves, budget)
    return result


def is_keyed_dead_end(board: Board, specs: Specs, locked: Locks, is_pour_rule: bool) -> bool:
    """Return whether moves only shift balls among a few positions, none of which is a win.

    It gives False as soon as a move uncovers another colour, since that is progress.
    """
    space = _Space(board, specs, locked, is_pour_rule)
    if space.is_hopeless:
        return False  # no move caused it, so undo is no remedy
    positions, keys = [space.initial_tubes], {_get_key(space.initial_tubes)}
    for tubes in positions:
        if len(positions) > _MAX_DEAD_END_POSITIONS or not _get_estimate(tubes):
            return False
        for step in space.iter_steps(tubes):
            source = tubes[step[0]]
            if step[2] == source.run_size < len(source.balls):
                return False
            next_tubes = space.apply_step(tubes, step)
            key = _get_key(next_tubes)
            if key not in keys:
                keys.add(key)
                positions.append(next_tubes)
    return True


def get_keyed_lower_bound(board: Board, specs: Specs, locked: Locks, is_pour_rule: bool) -> int:
    """Return a lower bound on the moves that solve `board`."""
    space = _Space(board, specs, locked, is_pour_rule)
    return space.get_lower_bound(space.initial_tubes)


def find_final_colors(board: Board, specs: Specs) -> list[int]:
    """Return for each tube a bit mask of the colours that it may hold at a win.

    A colour is excluded if the tube's keys forbid it, or if its other balls could not then fill
    whole tubes. Competition between colours for a tube is not considered.
    """
    masks = [0] * len(board)
    for color, ball_count in _count_colors(board).items():
        indices = [
            index for index, spec in enumerate(specs) if can_end_with(board[index], spec, color)
        ]
        capacities = [specs[index].capacity for index in indices]
        for capacity in set(capacities):
            other_capacities = capacities[:]
            other_capacities.remove(capacity)
            if (
                capacity <= ball_count
                and get_subset_sums(other_capacities, ball_count) >> ball_count - capacity & 1
            ):
                for index in indices:
                    if specs[index].capacity == capacity:
                        masks[index] |= 1 << color
    return masks


def can_end_with(tube: bytes, spec: TubeSpec, color: int) -> bool:
    """Return whether the keys in `spec` let `tube` become complete with `color`."""
    if spec.is_buffer or (spec.is_receive_only and tube and tube[0] != color):
        return False
    return spec.only_color in (None, color) or tube.startswith(bytes([color]) * spec.capacity)


def get_subset_sums(sizes: list[int], maximum: int) -> int:
    """Return a bit mask of the totals, up to `maximum`, of every subset of `sizes`."""
    sums, mask = 1, (2 << maximum) - 1
    for size in sizes:
        sums = (sums | sums << size) & mask
    return sums


def _search_best_first(
    space: _Space, is_pour_rule: bool, max_moves: int | None, budget: int
) -> Search:
    weight = _GREEDY_WEIGHT if max_moves is None else _BOUNDED_WEIGHT
    tubes = space.initial_tubes
    node: _Node = (tubes, _get_key(tubes), 0, _get_estimate(tubes), None, None)
    best_move_counts = {node[1]: 0}
    # A bucket queue of (parent node, step). A position is built only when it is expanded.
    priorities: list[int] = []
    buckets: dict[int, list[tuple[_Node, _Step]]] = {}
    while True:
        yield
        tubes, key, move_count, estimate, _, _ = node
        if not estimate:
            return SearchResult(True, _list_moves(node, is_pour_rule))
        is_in_reach = max_moves is None or move_count + space.get_lower_bound(tubes) <= max_moves
        for step in space.iter_steps(tubes) if is_in_reach else ():
            source, target, count, new_source, new_target = step
            old_source, old_target = tubes[source], tubes[target]
            next_key = key + new_source.code + new_target.code - old_source.code - old_target.code
            next_move_count = move_count + (1 if is_pour_rule else count)
            if max_moves is None:
                if next_key in best_move_counts:
                    continue
            elif next_move_count >= best_move_counts.get(next_key, max_moves + 1):
                continue
            best_move_counts[next_key] = next_move_count
            budget -= 1
            change = (
                new_source.estimate
                + new_target.estimate
                - old_source.estimate
                - old_target.estimate
            )
            priority = next_move_count + weight * (estimate + change)
            if priority not in buckets:
                buckets[priority] = []
                heappush(priorities, priority)
            buckets[priority].append((node, step))
        if not priorities or budget < 0:
            return SearchResult(None if priorities else False)
        bucket = buckets[priorities[0]]
        parent, step = bucket.pop()
        if not bucket:
            del buckets[heappop(priorities)]
        tubes = space.apply_step(parent[0], step)
        move_count = parent[2] + (1 if is_pour_rule else step[2])
        node = (tubes, _get_key(tubes), move_count, _get_estimate(tubes), step, parent)


def _list_moves(node: "_Node | None", is_pour_rule: bool) -> tuple[tuple[int, int], ...]:
    moves: list[tuple[int, int]] = []
    while node is not None:
        _, _, _, _, step, node = node
        if step:
            moves += [(step[0], step[1])] * (1 if is_pour_rule else step[2])
    return tuple(reversed(moves))


def _get_key(tubes: list[_Tube]) -> int:
    return sum([tube.code for tube in tubes])


def _get_estimate(tubes: list[_Tube]) -> int:
    return sum([tube.estimate for tube in tubes])


def _count_colors(board: Board) -> dict[int, int]:
    counts: dict[int, int] = {}
    for ball in b"".join(board):
        counts[ball] = counts.get(ball, 0) + 1
    return counts
