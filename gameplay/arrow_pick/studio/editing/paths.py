"""A mutable view of a level's paths. A `Cell` is (column, row), with row 0 at the top."""

from collections import Counter
from typing import NamedTuple

from gameplay.arrow_pick.level import Level, parse_level_json
from gameplay.arrow_pick.studio.generator.lot_filling import MIN_COLOR_COUNT
from gameplay.arrow_pick.tray import MATCH_SIZE
from gameplay.arrow_pick.unpacking import serialize_path
from gameplay.core.colors import PALETTE
from gameplay.core.values import Json
from gameplay.design.editing import Cell, update_keys
from gameplay.design.tutorial import remap_tutorial


class EditablePath(NamedTuple):
    cells: list[Cell]  # tail first
    color: str  # "" for none
    source_json: object = None  # the path's original JSON, or None once it is modified
    source_index: int | None = None  # its index in the original level, or None for a new path
    keys: Json = {}  # those of the object form, except `points` and `color`


class PathEditor:
    def __init__(self, level: Json) -> None:
        parsed = parse_level_json(level)
        self._level, self.rows, self.cols = level, parsed.rows, parsed.cols
        self.has_tray, self.has_passengers = has_tray(level), has_passengers(level)
        self.paths = [
            EditablePath(
                get_path_cells(parsed, index),
                path.color or "",
                raw_path,
                index,
                update_keys(raw_path, points=None, color=None)
                if isinstance(raw_path, dict)
                else {},
            )
            for index, (path, raw_path) in enumerate(zip(parsed.paths, level.get("arrows") or ()))
        ]

    def to_level(self) -> Json:
        """Return the edited level, with its tutorial's path indices remapped.

        A changed level with no tray gets `tray: false`, because a coloured path would enable one.
        """
        level = self._level | {"arrows": [self._serialize_path(path) for path in self.paths]}
        new_indices = dict.fromkeys(range(len(self._level["arrows"]))) | {
            path.source_index: index
            for index, path in enumerate(self.paths)
            if path.source_index is not None
        }
        level = remap_tutorial(level, new_indices, is_chained=False)
        is_changed = level != self._level
        return update_keys(level, tray=False) if is_changed and not self.has_tray else level

    def get_cell_owners(self) -> dict[Cell, int]:
        return {cell: index for index, path in enumerate(self.paths) for cell in path.cells}

    def find_crossed_paths(self, cells: list[Cell]) -> list[int]:
        owners = self.get_cell_owners()
        return list(dict.fromkeys(owners[cell] for cell in cells if cell in owners))

    def contains_cell(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.cols and 0 <= cell[1] < self.rows

    def set_cells(self, index: int, cells: list[Cell]) -> None:
        self.paths[index] = self.paths[index]._replace(cells=cells, source_json=None)

    def set_color(self, index: int, color: str) -> None:
        self.paths[index] = self.paths[index]._replace(color=color, source_json=None)

    def set_key(self, index: int, key: str, value: object) -> None:
        """Set `key` of path `index`. A `value` of None removes it."""
        keys = update_keys(self.paths[index].keys, **{key: value})
        if keys != self.paths[index].keys:
            self.paths[index] = self.paths[index]._replace(keys=keys, source_json=None)

    def count_colors(self) -> Counter[str]:
        return Counter(path.color for path in self.paths if path.color)

    def suggest_color(self) -> str:
        """Return a colour with an incomplete triple, else the least used; "" without a tray."""
        counts = self.count_colors()
        if self.has_passengers:
            colors = list(dict.fromkeys([*counts, *PALETTE]))[: max(MIN_COLOR_COUNT, len(counts))]
            return min(colors, key=counts.__getitem__)
        incomplete_colors = [color for color, count in counts.items() if count % MATCH_SIZE]
        return (
            (incomplete_colors or [min(PALETTE, key=counts.__getitem__)])[-1]
            if self.has_tray
            else ""
        )

    def _serialize_path(self, path: EditablePath) -> object:
        if path.source_json:
            return path.source_json
        indices = [y * self.cols + x for x, y in path.cells]
        if not path.keys:
            return serialize_path(indices, path.color, self.rows, self.cols)
        points = serialize_path(indices, "", self.rows, self.cols)
        return update_keys({"points": points}, color=path.color or None) | path.keys


def has_tray(level: Json) -> bool:
    """Return whether `level` has a tray. An empty board has one unless `tray` is false."""
    parsed = parse_level_json(level)
    is_empty = not any(path.points for path in parsed.paths)
    return level.get("tray") is not False if is_empty else parsed.has_tray


def has_passengers(level: Json) -> bool:
    """Return whether `level` has a tray and a queue, which may be empty."""
    return level.get("passengers") is not None and has_tray(level)


def get_path_cells(level: Level, index: int) -> list[Cell]:
    return [(cell % level.cols, cell // level.cols) for cell in level.paths[index].indices]
