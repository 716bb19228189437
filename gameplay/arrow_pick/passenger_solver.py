"""Exact solver for a level with passengers. A page bundles it only for such a level.

Vehicles of one colour fill in parking order, so a vehicle's departure is known when it parks: the
queue index of its last passenger. The queue waits at the first passenger who has no seat.

The search chooses that passenger's vehicle, and parks a batch: the vehicle's transitive blockers,
then the vehicle. Any other vehicle would only occupy a slot, with two exceptions that extend the
batch. A smaller vehicle may park before a larger one of its colour, so as to depart first. And any
vehicle may park to thaw a frozen path of the batch.
"""

from collections.abc import Iterator
from typing import NamedTuple

from gameplay.arrow_pick.blocking import count_set_bits, get_set_bits
from gameplay.arrow_pick.rules import State, count_exits_to_thaw
from gameplay.core.puzzle import Search, SearchResult, Task

_STEPS_PER_NODE = 5
# `_LoadBound` needs quadratic time and memory, so it is used only within these limits.
_MAX_BOUNDED_PATHS = 200
_MAX_BOUNDED_PASSENGERS = 1000
_FIELD_BITS = 10  # of a vector; a signed field must hold `_MAX_BOUNDED_PATHS` twice


class _Node(NamedTuple):
    remaining: int  # bitset of paths
    batch: int  # bitset of the paths that must exit before the queue advances
    # By colour id, the queue index of its first passenger with no seat. The queue's length if none.
    unseated: list[int]
    departures: tuple[int, ...]  # of the parked vehicles, in ascending order
    tap: int  # the path that exited last


def search_passengers(state: State, order: list[int], quota: int, budget: int) -> Search:
    """Search depth-first for a win in at most `budget` steps.

    `order` lists the paths that can exit, topologically. `quota` is the number of exits that win in
    segments mode, or 0 if every path must exit.
    """
    space = _SearchSpace(state, order, quota)
    root = yield from space.build_root()
    if root is None:
        return SearchResult(False)
    stack, visited = [(root, space.iter_successors(root))], set()
    while stack:
        for node in stack[-1][1]:
            yield
            budget -= _STEPS_PER_NODE
            if budget < 0:
                return SearchResult(None)
            key = (node.remaining, node.batch, node.departures)
            if key not in visited:
                visited.add(key)
                stack.append((node, space.iter_successors(node)))
                if len(stack) > (quota or len(order)):
                    return SearchResult(True, tuple([ancestor.tap for ancestor, _ in stack[1:]]))
                break
        else:
            stack.pop()
    return SearchResult(False)


class _Board:
    """The remaining paths and passengers of a state. Colours are numbered from 0."""

    def __init__(self, state: State, order: list[int]) -> None:
        self.order, self.paths = order, state.level.paths
        queue = (state.level.passengers or ())[state.boarded_count :]
        names = set(queue + state.tray) | {self.paths[path].color or "" for path in order}
        self.color_ids = {name: color for color, name in enumerate(sorted(names))}
        self.queue = [self.color_ids[name] for name in queue]
        self.positions: list[list[int]] = [[] for _ in names]  # by colour, its queue indices
        self.ranks = []  # by queue index, the number of earlier passengers of the same colour
        for index, color in enumerate(self.queue):
            self.ranks.append(len(self.positions[color]))
            self.positions[color].append(index)
        self.colors: dict[int, int] = {}  # by path
        self.paths_by_color = [0] * len(names)  # bitsets, which omit the uncoloured paths
        self.uncolored = 0
        self.closures: dict[int, int] = {}  # by path, itself and its transitive blockers
        self.descendants: dict[int, int] = {}  # by path, the paths that it transitively blocks
        self.earliest_exits: dict[int, int] = {}  # by path, the fewest exits that can include it
        self._state = state

    def precompute(self) -> Task[None]:
        for path in self.order:
            yield
            self.colors[path] = self.color_ids[self.paths[path].color or ""]
            if self.paths[path].color:
                self.paths_by_color[self.colors[path]] |= 1 << path
            else:
                self.uncolored |= 1 << path
            self.closures[path] = 1 << path
            wait = count_exits_to_thaw(self._state, path)
            for blocker in self._state.blocking.blockers[path]:
                self.closures[path] |= self.closures.get(blocker, 0)
                wait = max(wait, self.earliest_exits.get(blocker, 0))
            self.earliest_exits[path] = wait + 1
        for path in reversed(self.order):
            yield
            self.descendants[path] = 0
            for dependent in self._state.blocking.dependents[path]:
                self.descendants[path] |= self.descendants.get(dependent, 0) | 1 << dependent

    def count_seats(self, paths: int) -> int:
        return sum([self.paths[path].seats for path in get_set_bits(paths)])

    def get_position(self, color: int, rank: int) -> int:
        """Return the queue index of passenger `rank` of `color`, or else the queue's length."""
        positions = self.positions[color]
        return positions[rank] if rank < len(positions) else len(self.queue)


class _ColorBounds(NamedTuple):
    """Lower bounds that follow from the unparked paths of one colour. Each is a vector."""

    load: int  # how many of them are parked
    undeparted: int  # how many of them have not departed
    exits: int  # how many paths of any colour have exited, for enough of them to have thawed


class _LoadBound:
    """A lower bound on the load, or number of parked vehicles, as each later passenger boards.

    A vector is an integer with one field per queue index, so that one addition sums two vectors.
    """

    def __init__(self, board: _Board, seat_counts: list[int], capacity: int) -> None:
        self._board, self._seat_counts = board, seat_counts
        self._prefixes = [0]  # by n, the vector with 1 at each index below n
        for _ in board.queue:
            self._prefixes.append(self._prefixes[-1] << _FIELD_BITS | 1)
        self._top_bits = self._prefixes[-1] << _FIELD_BITS - 1
        # Adding this sets the top bit of each field that exceeds `capacity`.
        self._bias = self._top_bits - self._prefixes[-1] * (min(capacity, _MAX_BOUNDED_PATHS) + 1)
        self._deadlines: dict[int, int] = {}
        self._bounds = {0: _ColorBounds(0, 0, 0)}  # by bitset of the unparked paths of one colour

    def precompute(self) -> Task[None]:
        """Find each path's deadline: the first passenger who has no seat unless it has exited."""
        board = self._board
        for path in board.order:
            yield
            unavailable, deadlines = board.descendants[path] | 1 << path, [len(board.queue)]
            for color, paths in enumerate(board.paths_by_color):
                if paths & unavailable:
                    rank = self._seat_counts[color] - board.count_seats(paths & unavailable)
                    deadlines.append(board.positions[color][rank])
            self._deadlines[path] = min(deadlines)

    def exceeds_capacity(self, node: _Node, front: int, has_frozen_paths: bool) -> bool:
        """Return whether the tray must overflow at or after the queue index `front`."""
        parked, cache, all_bounds = self._bias, self._bounds, []
        for departure in node.departures:
            parked += self._prefixes[departure + 1]
        load = parked
        for paths in self._board.paths_by_color:
            paths &= node.remaining
            if paths not in cache:
                cache[paths] = self._compute_bounds(paths)
            all_bounds.append(cache[paths])
            load += cache[paths].load
        if has_frozen_paths:
            # The load is also the exits so far, less the departures.
            undeparted = parked + sum([bounds.undeparted for bounds in all_bounds])
            base = undeparted - self._prefixes[-1] * len(self._board.order)
            for bounds in all_bounds:
                load |= base + bounds.exits
        return bool((load & self._top_bits) >> _FIELD_BITS * front)

    def _compute_bounds(self, remaining: int) -> _ColorBounds:
        """Return the bounds for `remaining`, which are all the unparked paths of a colour."""
        board, prefixes, paths = self._board, self._prefixes, get_set_bits(remaining)
        color, seats = board.colors[paths[0]], sorted([board.paths[path].seats for path in paths])
        end = self._seat_counts[color]
        positions = board.positions[color][end - sum(seats) : end]
        subset_sums = 1
        for seat_count in seats:
            subset_sums |= subset_sums << seat_count
        # A vehicle stays between two passengers, unless some vehicles exactly seat all before.
        partly_full = 0
        for rank, position in enumerate(positions):
            start = position if subset_sums >> rank & 1 else positions[rank - 1] + 1
            partly_full |= prefixes[position + 1] - prefixes[start]
        # The nth vehicle arrives by the nth deadline, and the n smallest depart first at best.
        overdue = undeparted = rank = 0
        for deadline, seat_count in zip(sorted([self._deadlines[path] for path in paths]), seats):
            rank += seat_count
            undeparted += prefixes[positions[rank - 1] + 1]
            interval = prefixes[positions[rank - 1] + 1] - prefixes[deadline]
            if interval > 0:
                overdue += interval
                partly_full &= ~interval
        exits = rank = previous_count = 0
        for count, path in sorted([(board.earliest_exits[path], path) for path in paths]):
            exits += (count - previous_count) * (prefixes[-1] - prefixes[positions[rank]])
            rank, previous_count = rank + board.paths[path].seats, count
        return _ColorBounds(partly_full + overdue, undeparted, exits)


class _SearchSpace:
    """Generates search nodes, each one exit after its parent."""

    def __init__(self, state: State, order: list[int], quota: int) -> None:
        self._state, self._quota = state, quota
        self._board = _Board(state, order)
        self._capacity = max(1, state.level.tray_capacity)
        self._load_bound: _LoadBound | None = None
        self._rivals: dict[int, tuple[int, int]] = {}

    def build_root(self) -> Task[_Node | None]:
        """Return the root node, or None if a win needs every seat filled and that is impossible."""
        board = self._board
        yield from board.precompute()
        unseated = [board.get_position(color, 0) for color in range(len(board.positions))]
        root = _Node(sum([1 << path for path in board.order]), 0, unseated, (), -1)
        seat_counts = [board.count_seats(paths) for paths in board.paths_by_color]
        for vehicle in self._state.vehicles:
            color = board.color_ids[vehicle.color]
            seat_counts[color] += vehicle.free_seats
            unseated, departures = self._add_seats(root, color, vehicle.free_seats)
            root = root._replace(unseated=unseated, departures=departures)
        if self._quota:
            return root
        boarding = board.queue[: sum(seat_counts)]
        if any(boarding.count(color) != count for color, count in enumerate(seat_counts)):
            return None
        path_count = len(board.order) + len(root.departures)
        if path_count <= _MAX_BOUNDED_PATHS and len(board.queue) <= _MAX_BOUNDED_PASSENGERS:
            self._load_bound = _LoadBound(board, seat_counts, self._capacity)
            yield from self._load_bound.precompute()
        return root

    def iter_successors(self, node: _Node) -> Iterator[_Node]:
        """Yield enough of the nodes one exit after `node` to keep a win, the likeliest first."""
        board, remaining, front = self._board, node.remaining, min(node.unseated)
        free_slots = self._capacity - len(node.departures)
        if free_slots < 1:
            return
        # An exit cannot lose if the quota is met before the tray fills, or if it parks no vehicle.
        safe_paths = remaining & board.uncolored
        if self._quota and self._quota - self._count_exits(node) <= free_slots:
            safe_paths = remaining
        has_frozen_paths = bool(self._state.frozen & remaining)
        free_safe_paths = self._list_free_paths(node, safe_paths) if safe_paths else None
        if free_safe_paths:
            yield self._apply_exit(node, free_safe_paths[0], node.batch)
        elif node.batch:
            yield from self._iter_batch_exits(node, node.batch, set())
        elif front < len(board.queue) and not (
            self._load_bound and self._load_bound.exceeds_capacity(node, front, has_frozen_paths)
        ):
            targets, batches = board.paths_by_color[board.queue[front]], []
            for path in get_set_bits(targets & remaining):
                batch = board.closures[path] & remaining
                if batch & targets == 1 << path:
                    size = count_set_bits(batch & ~board.uncolored)
                    if (
                        size <= free_slots
                        and not (has_frozen_paths and self._thaws_too_late(node, path))
                        and not self._is_dominated(path, remaining, 0)
                    ):
                        batches.append((size, -count_set_bits(board.descendants[path]), batch))
            for _, _, batch in sorted(batches):
                if batch & (batch - 1) or self._state.frozen & batch:
                    yield from self._iter_batch_exits(node, batch, set())
                else:
                    yield self._apply_exit(node, count_set_bits(batch - 1), 0)

    def _iter_batch_exits(self, node: _Node, batch: int, visited: set[int]) -> Iterator[_Node]:
        """Yield the nodes after the next exit of `batch`, and of each extension of it."""
        board, remaining = self._board, node.remaining
        targets = board.paths_by_color[board.queue[min(node.unseated)]]
        candidates, outside = batch & ~targets or batch, remaining & ~batch & ~targets
        choices, additions = self._list_free_paths(node, candidates), []
        # If no smaller vehicle of its colour is in the batch, a path loses nothing by going first.
        smallest = [path for path in choices if not self._get_rivals(path)[0] & batch]
        if smallest:
            choices = smallest[:1]
        elif len(choices) < len(self._list_unblocked_paths(node, candidates)):
            additions = self._list_free_paths(node, outside)
        for path in choices:
            yield self._apply_exit(node, path, batch)
            additions += get_set_bits(self._get_rivals(path)[0] & outside)
        free_slots = self._capacity - len(node.departures)
        for path in additions:
            extended = batch | board.closures[path] & remaining
            if (
                extended not in visited
                and extended & targets == batch & targets
                and count_set_bits(extended & ~board.uncolored) <= free_slots
                and not self._thaws_too_late(node, path)
                and not self._is_dominated(path, remaining, batch)
            ):
                visited.add(extended)
                yield from self._iter_batch_exits(node, extended, visited)

    def _count_exits(self, node: _Node) -> int:
        return len(self._board.order) - count_set_bits(node.remaining)

    def _thaws_too_late(self, node: _Node, path: int) -> bool:
        """Return whether the tray fills before `path` can exit, unless a vehicle departs."""
        uncolored_count = count_set_bits(node.remaining & self._board.uncolored)
        max_exits = self._count_exits(node) + self._capacity - len(node.departures)
        return self._board.earliest_exits[path] > max_exits + uncolored_count

    def _list_unblocked_paths(self, node: _Node, paths: int) -> list[int]:
        closures, remaining = self._board.closures, node.remaining
        return [path for path in get_set_bits(paths) if closures[path] & remaining == 1 << path]

    def _list_free_paths(self, node: _Node, paths: int) -> list[int]:
        unblocked = self._list_unblocked_paths(node, paths)
        if not self._state.frozen & paths:
            return unblocked
        removed_count = self._state.removed_count + self._count_exits(node)
        return [path for path in unblocked if self._board.paths[path].frozen <= removed_count]

    def _get_rivals(self, path: int) -> tuple[int, int]:
        """Return two bitsets of the paths of the same colour: the smaller, and the substitutes.

        A substitute has as many seats, thaws no later, and blocks all that `path` blocks.
        """
        if path not in self._rivals:
            board, smaller, substitutes = self._board, 0, 0
            vehicle, descendants = board.paths[path], board.descendants[path]
            for index in get_set_bits(board.paths_by_color[board.colors[path]]):
                other, other_descendants = board.paths[index], board.descendants[index]
                if other.seats < vehicle.seats:
                    smaller |= 1 << index
                elif (
                    other.seats == vehicle.seats
                    and other.frozen <= vehicle.frozen
                    and not descendants & ~other_descendants
                    and (descendants != other_descendants or index < path)
                ):
                    substitutes |= 1 << index
            self._rivals[path] = smaller, substitutes
        return self._rivals[path]

    def _is_dominated(self, path: int, remaining: int, batch: int) -> bool:
        """Return whether a substitute outside `batch` has no blocker that `path` lacks."""
        closures = self._board.closures
        substitutes = self._get_rivals(path)[1] & remaining & ~batch
        return bool(substitutes) and any(
            closures[other] & remaining & ~closures[path] == 1 << other
            for other in get_set_bits(substitutes)
        )

    def _apply_exit(self, node: _Node, path: int, batch: int) -> _Node:
        board, unseated, departures = self._board, node.unseated, node.departures
        if not board.uncolored >> path & 1:
            unseated, departures = self._add_seats(
                node, board.colors[path], board.paths[path].seats
            )
        return _Node(node.remaining ^ 1 << path, batch & ~(1 << path), unseated, departures, path)

    def _add_seats(self, node: _Node, color: int, seats: int) -> tuple[list[int], tuple[int, ...]]:
        """Return `unseated` and `departures` after a vehicle parks and passengers board."""
        board, unseated = self._board, node.unseated[:]
        departure = unseated[color]
        if departure < len(board.queue):
            rank = board.ranks[departure] + seats
            departure = board.get_position(color, rank - 1)
            unseated[color] = board.get_position(color, rank)
        front = min(unseated)
        parked = [index for index in node.departures + (departure,) if index >= front]
        return unseated, tuple(sorted(parked))
