"""Local edits to a board's paths. An edit that creates a dependency cycle is rolled back."""

from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter
from itertools import product
from random import Random

from gameplay.arrow_pick.blocking import get_exit_lane
from gameplay.arrow_pick.level import Level, get_segment_cells
from gameplay.arrow_pick.studio.generator.cell_mask import CellMask, Cells

# The ids of the paths to remove, and the cell runs to add, each in either direction.
type _Mutation = tuple[list[int], list[Cells]]

_EMPTY = -1
_FILL_ROUNDS = 30  # passes over the empty cells


class PathMutator:
    """A mutable set of paths on a mask. No added head points at its own path."""

    def __init__(
        self,
        mask: CellMask,
        rng: Random,
        paths: Iterable[Cells] = (),
        fixed_level: Level | None = None,
    ) -> None:
        """`paths` may be modified, and those of `fixed_level` may not. There must be no cycle."""
        self._mask = mask
        self._neighbors = mask.neighbors
        self._rng = rng
        self._owners = [_EMPTY] * (mask.rows * mask.cols)
        self._exit_lanes: list[range] = []  # by path id, including removed paths
        self._paths: dict[int, Cells] = {}  # by path id, the current mutable paths
        if fixed_level:
            for path in fixed_level.paths:
                self._set_owner(path.indices, len(self._exit_lanes))
                self._exit_lanes.append(get_exit_lane(fixed_level, path))
        for cells in paths:
            self._add_path(cells)

    def get_paths(self) -> list[Cells]:
        return list(self._paths.values())

    def get_paths_in_exit_order(self) -> list[Cells]:
        """Return the mutable paths in topological order, each after its blockers."""
        dependencies = {path: sorted(self._get_lane_owners(path)) for path in self._paths}
        return [
            self._paths[path]
            for path in TopologicalSorter(dependencies).static_order()
            if path in self._paths
        ]

    def get_empty_cells(self) -> list[int]:
        return [cell for cell in self._neighbors if self._owners[cell] == _EMPTY]

    def fill_empty_cells(self, length: int) -> None:
        """Cover as many empty cells as possible, with new paths of about `length` cells."""
        for round_number in range(_FILL_ROUNDS):
            empty_cells = self.get_empty_cells()
            self._rng.shuffle(empty_cells)
            for cell in empty_cells:
                if self._owners[cell] == _EMPTY:
                    self._apply_first_valid(
                        self._iter_fill_mutations(cell, length, can_shift=round_number > 1)
                    )

    def join_down_to(self, path_count: int) -> None:
        """Join the shortest paths to neighbours until `path_count` remain or none can join."""
        for path in sorted(self._paths, key=lambda path: len(self._paths[path])):
            if len(self._paths) > path_count and path in self._paths:
                self._apply_first_valid(self._iter_join_mutations(path))

    def split_up_to(self, path_count: int) -> None:
        """Split the longest paths until there are `path_count` or none can be split."""
        while len(self._paths) < path_count and self._apply_first_valid(
            self._iter_split_mutations()
        ):
            pass

    def _iter_fill_mutations(self, cell: int, length: int, can_shift: bool) -> Iterator[_Mutation]:
        """Yield mutations that cover the empty `cell`, in order of preference.

        With `can_shift`, include those that empty another cell, which may be easier to cover.
        """
        run = self._walk_empty_cells(cell, self._rng.randint(2, 2 * length))
        if len(run) > 2:
            yield [], [run]
        neighbors = [
            neighbor for neighbor in self._neighbors[cell] if self._owners[neighbor] in self._paths
        ]
        candidates = [
            self._split_and_extend(neighbor, run, end) for neighbor in neighbors for end in (0, -1)
        ]
        self._rng.shuffle(candidates)
        yield from ((old_paths, [extended]) for old_paths, extended, rest in candidates if not rest)
        if len(run) == 2:
            yield [], [run]
        yield from (
            (old_paths, [extended, rest])
            for old_paths, extended, rest in candidates
            if len(rest) > 1
        )
        if can_shift:
            yield from (
                (old_paths, [extended])
                for old_paths, extended, rest in candidates
                if len(rest) == 1
            )

    def _walk_empty_cells(self, cell: int, length: int) -> Cells:
        """Return a random walk of at most `length` empty cells that starts at `cell`."""
        run = [cell]
        while len(run) < length and (neighbors := self._get_empty_neighbors(run[-1], run)):
            scores = [
                len(self._get_empty_neighbors(neighbor, run)) + 2 * self._rng.random()
                for neighbor in neighbors
            ]
            run.append(neighbors[scores.index(min(scores))])
        return run

    def _get_empty_neighbors(self, cell: int, run: Cells) -> list[int]:
        return [
            neighbor
            for neighbor in self._neighbors[cell]
            if self._owners[neighbor] == _EMPTY and neighbor not in run
        ]

    def _split_and_extend(self, cell: int, run: Cells, end: int) -> tuple[list[int], Cells, Cells]:
        """Split the path on `cell` there, and extend the part that contains index `end` by `run`.

        Return the path's id in a list, the extended part, and the remaining part.
        """
        path = self._owners[cell]
        cells = self._paths[path][::-1] if end else self._paths[path]
        split_index = cells.index(cell) + 1
        return [path], cells[:split_index] + run, cells[split_index:]

    def _iter_split_mutations(self) -> Iterator[_Mutation]:
        for path, cells in sorted(self._paths.items(), key=lambda item: -len(item[1])):
            for split_index in sorted(
                range(2, len(cells) - 1), key=lambda split_index: abs(2 * split_index - len(cells))
            ):
                yield [path], [cells[:split_index], cells[split_index:]]

    def _iter_join_mutations(self, path: int) -> Iterator[_Mutation]:
        for run in (self._paths[path], self._paths[path][::-1]):
            for neighbor in self._neighbors[run[-1]]:
                other = self._owners[neighbor]
                if other != path and other in self._paths:
                    orientations = (self._paths[other], self._paths[other][::-1])
                    yield from (
                        ([path, other], [run + other_run])
                        for other_run in orientations
                        if other_run[0] == neighbor
                    )

    def _apply_first_valid(self, mutations: Iterator[_Mutation]) -> bool:
        """Apply the first of `mutations` that creates no cycle. Return False if there is none."""
        return any(
            self._try_replace_paths(old_paths, oriented_runs)
            for old_paths, runs in mutations
            for oriented_runs in product(*((run, run[::-1]) for run in runs))
        )

    def _try_replace_paths(self, old_paths: list[int], runs: Iterable[Cells]) -> bool:
        """Replace `old_paths` with `runs`. If that creates a cycle, roll back and return False."""
        removed = {path: self._remove_path(path) for path in old_paths}
        new_paths = [self._add_path(cells) for cells in runs]
        if not any(map(self._is_in_cycle, new_paths)):
            return True
        for path in new_paths:
            self._remove_path(path)
        for path, cells in removed.items():
            self._paths[path] = cells
            self._set_owner(cells, path)
        return False

    def _add_path(self, cells: Cells) -> int:
        rows, cols = self._mask.rows, self._mask.cols
        (y, x), (neck_y, neck_x) = divmod(cells[-1], cols), divmod(cells[-2], cols)
        dx, dy, path = x - neck_x, y - neck_y, len(self._exit_lanes)
        far_x, far_y = x + dx * (cols + 1), y + dy * (rows + 1)
        self._exit_lanes.append(get_segment_cells(x + dx, y + dy, far_x, far_y, rows, cols))
        self._paths[path] = cells
        self._set_owner(cells, path)
        return path

    def _remove_path(self, path: int) -> Cells:
        cells = self._paths.pop(path)
        self._set_owner(cells, _EMPTY)
        return cells

    def _set_owner(self, cells: Iterable[int], owner: int) -> None:
        for cell in cells:
            self._owners[cell] = owner

    def _get_lane_owners(self, path: int) -> set[int]:
        return set(map(self._owners.__getitem__, self._exit_lanes[path]))

    def _is_in_cycle(self, path: int) -> bool:
        """Return whether `path` blocks itself, directly or transitively."""
        visited, queue = {_EMPTY}, [path]
        for current in queue:
            blockers = self._get_lane_owners(current) - visited
            if path in blockers:
                return True
            visited |= blockers
            queue += blockers
        return False
