"""Exact solver for hints and validation.

Without a tray, an exit can only unblock other paths, so any topological order is a solution.

With a tray, a car that exits early only occupies a slot. So the search chooses which triple to
complete next, and applies the minimal batch for it: the triple's paths and their transitive
blockers. For example, if one red path is blocked by a blue one and two more reds are free, the
batch is those four paths. A batch is legal if it does not fill the tray. A depth-first search tries
the smallest batches first. While a path is about to thaw, any exit can be useful, so single exits
are tried too.

A level with passengers has a search of its own, in `passenger_solver`.
"""

from collections.abc import Generator, Iterator
from typing import NamedTuple

from gameplay.arrow_pick.blocking import count_set_bits, get_set_bits
from gameplay.arrow_pick.rules import State, check_win, count_exits_to_thaw, get_car_color, is_over
from gameplay.arrow_pick.tray import MATCH_SIZE
from gameplay.core.puzzle import Search, SearchResult

HINT_BUDGET = 150_000  # steps
# Larger bitsets take more time and memory, so a step costs 1 more per this many paths.
_PATHS_PER_STEP_COST = 1000
_FAST_PATH_FREE_COUNT = 36  # with more free paths than this, first try a triple of free paths
_MAX_CACHED_DEPTHS = 64  # successor iterators kept; shallower ones are rebuilt on backtracking


class _Node(NamedTuple):
    remaining: int  # bitset, indexed by exit order
    free: int  # bitset of the unblocked paths, frozen or not, indexed by exit order
    tray: list[int]  # the colour id of each car
    taps: list[int]  # the original path indices that lead from the parent node to this one


def search(state: State, budget: int = HINT_BUDGET) -> Search:
    """Search for a winning tap order in at most `budget` steps. The time limit is ignored."""
    if is_over(state):
        return SearchResult(check_win(state))
    order = []
    for path in iter_exit_order(state):
        order.append(path)
        yield
    quota = state.segments_mode - state.removed_count
    if not 0 < quota <= len(order):
        quota = 0
        if len(order) < count_set_bits(state.remaining):
            return SearchResult(False)
    if not state.level.has_tray:
        return SearchResult(True, tuple(order[:quota] if quota else order))
    budget //= 1 + len(order) // _PATHS_PER_STEP_COST
    if state.level.passengers is not None:
        from gameplay.arrow_pick.passenger_solver import search_passengers

        return (yield from search_passengers(state, order, quota, budget))
    space = _SearchSpace(state, order, quota)
    root = yield from space.build_root()
    if not space.can_match_all(root) or space.fills_tray_before_thaw(root):
        return SearchResult(False)
    return (yield from _search_depth_first(space, root, budget))


def iter_exit_order(state: State) -> Iterator[int]:
    """Yield the paths that can exit, in topological order, ignoring the tray."""
    dependents = state.blocking.dependents
    blocker_counts = [0] * len(dependents)
    for path in get_set_bits(state.remaining):
        for dependent in dependents[path]:
            blocker_counts[dependent] += 1
    thawed_by_exit_count: dict[int, list[int]] = {}
    for path in get_set_bits(state.frozen):
        blocker_counts[path] += 1  # its ice counts as one more blocker
        thawed_by_exit_count.setdefault(count_exits_to_thaw(state, path), []).append(path)
    order = get_set_bits(state.free)
    for exit_count, path in enumerate(order, 1):
        yield path
        for dependent in dependents[path] + thawed_by_exit_count.get(exit_count, []):
            blocker_counts[dependent] -= 1
            if not blocker_counts[dependent]:
                order.append(dependent)


class _SearchSpace:
    """Generates search nodes for a board with a tray.

    Paths are renumbered in exit order, so the bits of any batch can be applied in ascending order.
    """

    def __init__(self, state: State, order: list[int], quota: int) -> None:
        self._state = state
        self._exit_order = order
        self._quota = quota  # the exits still needed in segments mode, or 0 if every path must exit
        self._capacity = max(1, state.level.tray_capacity)
        self._closures: list[int] = []  # by path, a bitset of itself and its transitive blockers
        self._dependents: list[list[int]] = []
        self._path_color_ids: list[int | None] = []
        self._color_ids: dict[str, int] = {}
        self._paths_by_color: list[int] = []  # a bitset for each colour id
        self._colored_paths = 0
        self._thaw_counts: dict[int, int] = {}  # by frozen path, the exits from the root to thaw it

    def build_root(self) -> Generator[None, None, _Node]:
        """Compute each path's closure, and return the root node."""
        state = self._state
        tray = [self._get_color_id(car) for car in state.tray]
        new_indices: dict[int, int] = {}
        free = 0
        for new_index, path in enumerate(self._exit_order):
            yield
            new_indices[path] = new_index
            blockers = [
                new_indices[blocker]
                for blocker in state.blocking.blockers[path]
                if blocker in new_indices
            ]
            self._add_path(blockers, get_car_color(state.level, path))
            if not blockers:
                free |= 1 << new_index
            if state.frozen >> path & 1:
                self._thaw_counts[new_index] = count_exits_to_thaw(state, path)
        return _Node((1 << len(self._exit_order)) - 1, free, tray, [])

    def can_match_all(self, node: _Node) -> bool:
        """Return whether every colour's car count is a multiple of 3, or a quota applies."""
        colors = range(len(self._paths_by_color))
        return bool(self._quota) or not any(
            self._count_cars(node, color) % MATCH_SIZE for color in colors
        )

    def fills_tray_before_thaw(self, root: _Node) -> bool:
        """Return whether, at some exit count, too few triples have thawed for the tray to fit."""
        if not self._thaw_counts or root.remaining != self._colored_paths:
            return False
        waits = [self._thaw_counts.get(path, 0) for path in range(len(self._closures))]
        thawed_by_wait: dict[int, list[int]] = {}
        for path, wait in enumerate(waits):
            thawed_by_wait.setdefault(wait, []).append(self._path_color_ids[path] or 0)
            for dependent in self._dependents[path]:
                waits[dependent] = max(waits[dependent], wait + 1)
        counts = [root.tray.count(color) for color in range(len(self._paths_by_color))]
        min_car_count = len(root.tray)
        for exit_count in range(self.count_required_exits(root.remaining) - 1):
            min_car_count += 1
            for color in thawed_by_wait.get(exit_count, ()):
                counts[color] += 1
                min_car_count -= 0 if counts[color] % MATCH_SIZE else MATCH_SIZE
            if min_car_count >= self._capacity:
                return True
        return False

    def count_required_exits(self, remaining: int) -> int:
        """Return how many of the `remaining` paths must still exit for a win."""
        return count_set_bits(remaining) - (
            len(self._exit_order) - self._quota if self._quota else 0
        )

    def iter_successors(self, node: _Node) -> Iterator[_Node | None]:
        """Yield the nodes one batch after `node`, those that need the fewest slots first.

        None means that work was done with no result, and lets the caller yield.
        """
        remaining, free_slots = node.remaining, self._capacity - len(node.tray)
        exit_count = len(self._exit_order) - count_set_bits(remaining) if self._thaw_counts else 0
        waits = {path: count - exit_count for path, count in self._thaw_counts.items()}
        frozen = sum([1 << path for path, wait in waits.items() if wait > 0])
        if frozen:
            yield from self._iter_triple_successors(node, free_slots, frozen)
            if (
                self._quota
                or remaining & ~self._colored_paths
                or any(0 < wait < free_slots for wait in waits.values())
            ):
                for path in get_set_bits(node.free & ~frozen):
                    yield self._apply_batch(node, 1 << path)
        elif not remaining & self._colored_paths or (
            self._quota and self.count_required_exits(remaining) <= free_slots
        ):
            yield self._apply_batch(node, remaining)
        elif self._quota and remaining & self._colored_paths != remaining:
            # Uncoloured paths count towards the quota, so a single exit can be useful.
            for path in get_set_bits(node.free):
                yield self._apply_batch(node, 1 << path)
        else:
            yield from self._iter_triple_successors(node, free_slots, 0)

    def _add_path(self, blockers: list[int], color_name: str | None) -> None:
        path = len(self._closures)
        closure = 1 << path
        color = None if color_name is None else self._get_color_id(color_name)
        if color is not None:
            self._paths_by_color[color] |= closure
            self._colored_paths |= closure
        for blocker in blockers:
            closure |= self._closures[blocker]
            self._dependents[blocker].append(path)
        self._closures.append(closure)
        self._dependents.append([])
        self._path_color_ids.append(color)

    def _get_color_id(self, color_name: str) -> int:
        if color_name not in self._color_ids:
            self._color_ids[color_name] = len(self._color_ids)
            self._paths_by_color.append(0)
        return self._color_ids[color_name]

    def _count_cars(self, node: _Node, color: int) -> int:
        """Return the number of cars of `color` on the board and in the tray."""
        return count_set_bits(self._paths_by_color[color] & node.remaining) + node.tray.count(color)

    def _find_free_triple_successor(self, node: _Node, free: int) -> _Node | None:
        """Return the node after the first triple that the `free` paths alone complete, or None."""
        batches: dict[int, int] = {}
        for path in get_set_bits(free):
            color = self._path_color_ids[path]
            if color is not None:
                batch = batches[color] = batches.get(color, 0) | 1 << path
                if count_set_bits(batch) + node.tray.count(color) == MATCH_SIZE:
                    return self._apply_batch(node, batch)
        return None

    def _iter_triple_successors(
        self, node: _Node, free_slots: int, frozen: int
    ) -> Iterator[_Node | None]:
        """Yield the node after each batch that completes a triple and has no `frozen` path.

        `max_cars` is raised in steps.
        """
        if count_set_bits(node.free) > _FAST_PATH_FREE_COUNT:
            yield self._find_free_triple_successor(node, node.free & ~frozen)
        closures_by_color: dict[int, list[int]] = {}
        frontier = get_set_bits(node.free)
        visited = set(frontier)
        max_cars = min(MATCH_SIZE, free_slots)
        while True:
            frontier = yield from self._expand_frontier(
                node.remaining, frozen, max_cars, frontier, visited, closures_by_color
            )
            for color in sorted(closures_by_color):
                missing_count = MATCH_SIZE - node.tray.count(color)
                # Completing a colour's last triple with at most three cars never makes the tray
                # fuller later. So if any successor wins, this one does.
                is_safe = (
                    max_cars <= MATCH_SIZE
                    and not self._quota
                    and self._count_cars(node, color) == MATCH_SIZE
                )
                for batch in self._iter_batches(
                    sorted(closures_by_color[color]), missing_count, max_cars
                ):
                    yield self._apply_batch(node, batch) if batch else None
                    if batch and is_safe:
                        return
            if max_cars == free_slots:
                return
            max_cars = min(free_slots, max_cars + 1 + max_cars // 4)

    def _expand_frontier(
        self,
        remaining: int,
        frozen: int,
        max_cars: int,
        frontier: list[int],
        visited: set[int],
        closures_by_color: dict[int, list[int]],
    ) -> Generator[None, None, list[int]]:
        """Search breadth-first from `frontier` for paths whose closure has at most `max_cars`.

        Add each such closure to `closures_by_color`, and return the paths that exceed the limit.
        """
        deferred = []
        for path in frontier:
            yield None
            closure = self._closures[path] & remaining
            if closure & frozen:
                continue
            if count_set_bits(closure & self._colored_paths) > max_cars:
                deferred.append(path)
                continue
            color = self._path_color_ids[path]
            if color is not None:
                closures_by_color.setdefault(color, []).append(closure)
            for dependent in self._dependents[path]:
                if dependent not in visited:
                    visited.add(dependent)
                    frontier.append(dependent)
        return deferred

    def _iter_batches(
        self, closures: list[int], missing_count: int, max_cars: int
    ) -> Iterator[int]:
        """Yield each union of `missing_count` of `closures` that has at most `max_cars` cars.

        Yield 0 for a step with no result.
        """
        stack = [(0, missing_count, 0)]
        while stack:
            index, missing_count, batch = stack.pop()
            if index + missing_count > len(closures):
                continue
            stack.append((index + 1, missing_count, batch))
            batch |= closures[index]
            # Each closure that is still to be chosen adds at least one car.
            min_cars = count_set_bits(batch & self._colored_paths) + missing_count - 1
            is_within_limit = min_cars <= max_cars
            if is_within_limit and missing_count > 1:
                stack.append((index + 1, missing_count - 1, batch))
            yield batch if is_within_limit and missing_count == 1 else 0

    def _apply_batch(self, node: _Node, batch: int) -> _Node | None:
        """Return the node after `batch` exits or the game is won, or None if the tray fills."""
        remaining, free, tray, taps = node.remaining, node.free, node.tray[:], []
        required_exits = self.count_required_exits(remaining)
        for path in get_set_bits(batch):
            taps.append(self._exit_order[path])
            remaining ^= 1 << path
            for dependent in self._dependents[path]:
                if self._closures[dependent] & remaining == 1 << dependent:
                    free |= 1 << dependent
            color = self._path_color_ids[path]
            if color is not None:
                tray.append(color)
                if tray.count(color) == MATCH_SIZE:
                    tray = [car for car in tray if car != color]
            if len(taps) == required_exits:
                break
            if len(tray) >= self._capacity:
                return None
        return _Node(remaining, free & remaining, tray, taps)


def _search_depth_first(space: _SearchSpace, root: _Node, budget: int) -> Search:
    """Search from `root` with an explicit stack. The result is unknown if `budget` runs out."""
    stack = [root]
    successors: dict[int, Iterator[_Node | None]] = {}  # by depth
    visited = set()
    while stack:
        depth = len(stack)
        if depth not in successors:
            successors[depth] = space.iter_successors(stack[-1])
            successors.pop(depth - _MAX_CACHED_DEPTHS, None)
        for node in successors[depth]:
            yield
            budget -= 1 if node is None else len(node.taps)
            if budget < 0:
                return SearchResult(None)
            if node is not None and node.remaining not in visited:
                visited.add(node.remaining)
                stack.append(node)
                if not space.count_required_exits(node.remaining):
                    return SearchResult(
                        True, tuple([tap for ancestor in stack for tap in ancestor.taps])
                    )
                break
        else:
            stack.pop()
            del successors[depth]
    return SearchResult(False)
