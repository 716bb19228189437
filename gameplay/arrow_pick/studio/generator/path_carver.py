"""Partitions a `CellMask` into winding or straight paths, in exit order.

The exit lane of each new head contains only earlier paths and empty cells, so no dependency cycle
can form.
"""

from random import Random

from gameplay.arrow_pick.studio.generator.cell_mask import CellMask, Cells

_SENTINEL_CELLS = [-1, -1]  # end of each ray, so that `ray[depth + 1]` is always valid


class PathCarver:
    """One attempt at partitioning a mask.

    `chain_weight` favours heads that point at the most recent path, which leaves few paths free at
    a time. `gap_weight` favours heads whose last blocker is far away and so easy to overlook.
    """

    def __init__(
        self, mask: CellMask, rng: Random, chain_weight: float, gap_weight: float = 0
    ) -> None:
        self.paths: list[Cells] = []
        self.uncarved = set(mask.cell_colors)
        self._chain_weight = chain_weight
        self._gap_weight = gap_weight
        self._random = rng.random
        self._neighbors = mask.neighbors
        self._owners: dict[int, int] = {}
        rows, cols = mask.rows, mask.cols
        row_lines = [list(range(y * cols, (y + 1) * cols)) for y in range(rows)]
        column_lines = [list(range(x, rows * cols, cols)) for x in range(cols)]
        # A ray is a row or column, listed inwards from one edge of the board.
        self._rays = [
            ray + _SENTINEL_CELLS for line in row_lines + column_lines for ray in (line, line[::-1])
        ]
        self._clear_depths = [0] * len(self._rays)  # by ray, the index of its first uncarved cell
        self._latest_paths = [-1] * len(self._rays)  # by ray, the newest path before that index
        self._latest_depths = [0] * len(self._rays)
        # by cell, the first path that exits over it
        self._first_crossing_paths: dict[int, int] = {}

    def find_exit(self) -> list[int] | None:
        """Choose a head that can exit now, or return None if there is none.

        Return the cells from the board's edge to the head, followed by the cell behind the head.
        """
        uncarved, best_ray, best_score = self.uncarved, None, -1.0
        for index, (ray, depth) in enumerate(zip(self._rays, self._clear_depths)):
            if ray[depth] not in uncarved:
                depth = self._update_clear_depth(index)
            neck = ray[depth + 1]
            if neck in uncarved and neck in self._neighbors[ray[depth]]:
                score = self._random() + (self._score_exit(index) if depth else 0)
                if score > best_score:
                    best_ray, best_score = ray[: depth + 2], score
        return best_ray

    def add_path(self, exit_ray: list[int], length: int) -> None:
        """Add a path of about `length` cells at the end of `exit_ray`, a result of `find_exit`."""
        self._append_path(exit_ray, self._extend_path(exit_ray[-2:], length))

    def add_straight_path(self, exit_ray: list[int], length: int, max_length: int) -> None:
        """Like `add_path`, with no bend. The length varies if that isolates fewer cells."""
        cells = exit_ray[-2:]
        while len(cells) < max_length and (
            (cell := 2 * cells[-1] - cells[-2]) in self._get_uncarved_neighbors(cells[-1])
        ):
            cells.append(cell)
        path = min(
            (cells[:count] for count in range(2, len(cells) + 1)),
            key=lambda path: (len(self._find_isolated_cells(path)), abs(len(path) - length)),
        )
        self.uncarved -= {*path, *self._find_isolated_cells(path)}
        self._append_path(exit_ray, path[::-1])

    def extend_tails(self) -> None:
        """Extend tails into empty cells, where that blocks no path earlier in the exit order."""
        self.uncarved = self._neighbors.keys() - self._owners.keys()
        for index, path in enumerate(self.paths):
            while neighbors := [
                neighbor
                for neighbor in self._get_uncarved_neighbors(path[0])
                if self._first_crossing_paths.get(neighbor, len(self.paths)) > index
            ]:
                path.insert(0, neighbors[0])
                self.uncarved.remove(neighbors[0])

    def _append_path(self, exit_ray: list[int], path: Cells) -> None:
        for cell in exit_ray[:-2]:
            self._first_crossing_paths.setdefault(cell, len(self.paths))
        self._owners.update(dict.fromkeys(path, len(self.paths)))
        self.paths.append(path)

    def _find_isolated_cells(self, path: Cells) -> set[int]:
        """Return the cells that would have no uncarved neighbour once `path` is carved."""
        return {
            neighbor
            for cell in path
            for neighbor in self._get_uncarved_neighbors(cell)
            if neighbor not in path and set(self._get_uncarved_neighbors(neighbor)) <= set(path)
        }

    def _update_clear_depth(self, ray_index: int) -> int:
        ray, depth = self._rays[ray_index], self._clear_depths[ray_index]
        while ray[depth] >= 0 and ray[depth] not in self.uncarved:
            owner = self._owners.get(ray[depth], -1)
            if owner >= self._latest_paths[ray_index]:
                self._latest_paths[ray_index], self._latest_depths[ray_index] = owner, depth
            depth += 1
        self._clear_depths[ray_index] = depth
        return depth

    def _score_exit(self, ray_index: int) -> float:
        """Score a ray's head by how recent and how distant its newest blocker is."""
        latest = self._latest_paths[ray_index]
        if latest < 0:
            return 0
        gap = self._clear_depths[ray_index] - self._latest_depths[ray_index] - 1
        recency: float = 1 / (len(self.paths) - latest) ** 0.5
        return self._chain_weight * (0.5 + recency) + self._gap_weight * recency * gap / (gap + 3)

    def _extend_path(self, cells: Cells, length: int) -> Cells:
        """Extend `cells`, given head first, to about `length`, and return them tail first.

        Prefer neighbours with few uncarved neighbours (Warnsdorff's rule), which keeps the uncarved
        area connected.
        """
        uncarved = self.uncarved
        uncarved.difference_update(cells)
        while neighbors := self._get_uncarved_neighbors(cells[-1]):
            straight_cell = 2 * cells[-1] - cells[-2]
            degrees = [
                (len(self._get_uncarved_neighbors(neighbor)), neighbor) for neighbor in neighbors
            ]
            if len(cells) >= length and min(degrees)[0]:
                break  # long enough, and stopping isolates no cell
            _, neighbor = min(
                (
                    degree + 2.2 * self._random() - 0.5 * (neighbor == straight_cell)
                    if degree
                    else -9,
                    neighbor,
                )
                for degree, neighbor in degrees
            )
            cells.append(neighbor)
            uncarved.remove(neighbor)
        for cell in cells:
            uncarved.difference_update(
                [
                    neighbor
                    for neighbor in self._get_uncarved_neighbors(cell)
                    if not self._get_uncarved_neighbors(neighbor)
                ]
            )
        return cells[::-1]

    def _get_uncarved_neighbors(self, cell: int) -> list[int]:
        return [neighbor for neighbor in self._neighbors[cell] if neighbor in self.uncarved]
