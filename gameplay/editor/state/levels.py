"""A variant's custom levels as one flat list, whether inline, in files or generated."""

from pathlib import Path
from typing import Any, NamedTuple

from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.editing import update_keys
from gameplay.editor.forms.messages import PageFormatter
from gameplay.editor.state.source_file import is_level, list_level_items
from gameplay.variant.field_types import ParseContext
from gameplay.variant.levels.entries import load_custom_levels
from gameplay.variant.levels.file_formats import MAX_LEVELS
from gameplay.variant.model import BOTH, list_level_factories
from gameplay.variant.paths import resolve_path
from gameplay.variant.validation import validate_keys


class _LevelItem(NamedTuple):
    raw_item: Any
    levels: list[Json]


class LevelList:
    """The levels of `variant`. An edit inlines the level; level files are never written."""

    def __init__(self, variant: Json, path: Path) -> None:
        self.variant = variant
        self._generated_levels = _generate_key_levels(variant)
        items = list_level_items(variant) or self._generated_levels
        self.files: list[Path] = []
        self._items = [_LevelItem(item, self._read_item_levels(item, path)) for item in items]
        self.all: list[Json] = []
        first_indices: dict[Path, int] = {}  # of each level file's first level in `all`
        for raw_item, levels in self._items:
            if isinstance(raw_item, str) and levels:
                first_indices.setdefault(resolve_path(path.parent, raw_item), len(self.all))
            self.all += levels
        self.formatter = PageFormatter(path, first_indices)

    def get_source_file_name(self, level_index: int) -> str | None:
        """Return the level file that the level at `level_index` comes from, or None if inline."""
        raw_items = [item.raw_item for item in self._items for _ in item.levels]
        return raw_items[level_index] if isinstance(raw_items[level_index], str) else None

    def splice(self, start: int, count: int, new_levels: list[Json]) -> Json:
        """Return a copy of the variant with `count` levels from `start` replaced by `new_levels`.

        A file or pack that overlaps the range is inlined. `game` is removed if a new level is of
        another game.
        """
        if len(self.all) - count + len(new_levels) > MAX_LEVELS:
            raise InputError(f"A file can have at most {MAX_LEVELS:,} levels.")
        items_before: list[Any] = []
        items_after: list[Any] = []
        item_start, end = 0, start + count
        for raw_item, levels in self._items:
            item_end = item_start + len(levels)
            if item_end <= start or item_start >= end:
                (items_before if item_end <= start else items_after).append(raw_item)
            else:
                items_before += levels[: max(0, start - item_start)]
                items_after += levels[end - item_start :]
            item_start = item_end
        cleared_keys = {
            maker.key: None for maker in list_level_factories() if self._generated_levels
        }
        variant = update_keys(
            self.variant, levels=[*items_before, *new_levels, *items_after] or None, **cleared_keys
        )
        games = {registry.detect_game(level) for level in new_levels}
        is_game_mismatch = games - {variant.get("game")} and variant.get("game") not in (None, BOTH)
        return update_keys(variant, game=None) if is_game_mismatch else variant

    def _read_item_levels(self, item: Any, path: Path) -> list[Json]:
        """Return the levels of `item`, or [] if it is unreadable (the form reports the error)."""
        if is_level(item):
            return [item]
        try:
            custom_levels = load_custom_levels([item], path, path.parent)
        except InputError:
            return []
        self.files += custom_levels.files
        return [entry.level for entry in custom_levels.entries]


def _generate_key_levels(variant: Json) -> list[Json]:
    """Return the levels that a key such as `deal` generates, if `levels` is empty."""
    for maker in [] if list_level_items(variant) else list_level_factories():
        if variant.get(maker.key) is not None:
            keys, issues = validate_keys({maker.key: variant[maker.key]}, ParseContext())
            levels = (
                [] if issues else maker.create_levels(keys[maker.key].model_dump(by_alias=True))
            )
            return [update_keys({}, **level) for level in levels]
    return []
