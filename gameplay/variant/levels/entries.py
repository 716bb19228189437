"""Loads a variant's custom or built-in levels, and selects those that it plays."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from gameplay.assets import ASSETS
from gameplay.common.files import read_json
from gameplay.common.reporting import LevelLocation, LocatedMessage
from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.values import Json, parse_number
from gameplay.variant.levels.file_formats import MAX_LEVELS, extract_levels
from gameplay.variant.paths import resolve_path
from gameplay.variant.problems import (
    KeyPath,
    ValidationIssue,
    create_key_error,
    create_variant_error,
)


class LevelEntry(NamedTuple):
    """A level with its game id and source location."""

    game: str
    level: Json
    origin: LevelLocation | None  # None for a built-in level
    key_path: KeyPath = ()  # of the variant item that contains it or references its file
    is_proved: bool = False  # a built-in level whose stored solution and par are still valid

    @property
    def label(self) -> LevelLocation | str:
        return self.origin or f"built-in level {self.level['name']} of {self.game}"


class CustomLevels(NamedTuple):
    entries: tuple[LevelEntry, ...]
    files: tuple[Path, ...] = ()
    issues: tuple[ValidationIssue, ...] = ()


def create_entries(
    levels: Sequence[Json], source_path: Path | None, first_index: int = 0, key_path: KeyPath = ()
) -> list[LevelEntry]:
    return [
        LevelEntry(
            str(registry.detect_game(level)), level, LevelLocation(source_path, index), key_path
        )
        for index, level in enumerate(levels, first_index)
    ]


def load_custom_levels(value: Any, path: Path | None, directory: Path) -> CustomLevels:
    """Load the inline levels and level files in `value`, a variant's `levels` key."""
    # A list that starts with an integer is a single Cocos Creator export.
    is_list = isinstance(value, list) and not (value and isinstance(value[0], int))
    entries: list[LevelEntry] = []
    files: list[Path] = []
    issues = []
    for index, item in enumerate(value if is_list else [value]):
        key_path: KeyPath = ("levels", index) if is_list else ("levels",)
        try:
            if isinstance(item, str):
                files.append(resolve_path(directory, item))
                entries += create_entries(_read_level_file(files[-1]), files[-1], 0, key_path)
            elif item is not None:
                entries += create_entries(extract_levels(item), path, len(entries), key_path)
        except InputError as error:
            issues.append(ValidationIssue(key_path, error.message))
        if len(entries) + len(issues) > MAX_LEVELS:
            raise create_variant_error(
                ("levels",), f"there are more levels than the limit of {MAX_LEVELS:,}"
            )
    if not entries and not issues:
        raise create_key_error(("levels",), "is empty; leave it out to get the built-in levels")
    return CustomLevels(tuple(entries), tuple(files), tuple(issues))


def _read_level_file(file: Path) -> list[Json]:
    raw = read_json(file)
    try:
        return extract_levels(raw)
    except InputError as error:
        raise InputError(LocatedMessage(file, error)) from None


def select_levels(
    level_mode: int, custom_entries: Sequence[LevelEntry], games: Sequence[str]
) -> list[LevelEntry]:
    """Return all levels if `level_mode` is 0, or else those whose name is `level_mode`.

    A game in `games` that has no custom level uses its built-in levels.
    """
    built_in_games = [
        game for game in games if not any(entry.game == game for entry in custom_entries)
    ]
    if not level_mode:
        return [
            *custom_entries,
            *(
                entry
                for game in built_in_games
                for entry in _load_built_in_levels(game, f"{game}.json")
            ),
        ]
    candidates = [
        *custom_entries,
        *(
            entry
            for game in built_in_games
            for entry in _load_built_in_levels(game, f"{game}*.json")
        ),
    ]
    only_entry = custom_entries[0] if len(custom_entries) == 1 else None
    matches = [
        candidate
        for candidate in candidates
        if parse_number(candidate.level.get("name")) == level_mode or candidate is only_entry
    ]
    if len({entry.game for entry in matches}) < len(matches):
        raise create_key_error(
            ("levelMode",), f"is {level_mode}, and several levels have that name"
        )
    if not matches:
        raise create_key_error(("levelMode",), f"is {level_mode}, but no level has that name")
    return matches


@cache
def _load_built_in_levels(game: str, pattern: str) -> list[LevelEntry]:
    files = sorted((ASSETS / "levels").glob(pattern))
    levels = [level for file in files for level in json.loads(file.read_bytes())]
    return [LevelEntry(game, level, None, is_proved=True) for level in levels]
