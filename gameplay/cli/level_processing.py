"""The level loop of `validate`, `solve` and `rate`, which continues after an invalid level."""

import argparse
import gc
import json
import sys
import time
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gameplay.cli.messages import get_exit_status, print_messages
from gameplay.common.files import read_json
from gameplay.core.errors import InputError, OperationError
from gameplay.core.puzzle import Move
from gameplay.core.registry import detect_game
from gameplay.core.values import Json, format_value
from gameplay.design.studio import Options, Studio, ValidationResult, format_count, get_studio
from gameplay.variant.levels.file_formats import extract_levels, is_level_file
from gameplay.variant.levels.unread_keys import (
    find_ignored_key_errors,
    find_unread_keys,
    format_unread_keys,
)
from gameplay.variant.problems import VariantError

_MIN_PARALLEL_SECONDS = 0.2  # CPU time before worker processes are worth starting
_MIN_PARALLEL_ITEM_SECONDS = 0.004  # minimum mean time per item, to outweigh the IPC overhead


def map_deferred[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item]
) -> Generator[Callable[[], Result]]:
    """Yield, for each item, a callable that returns `function(item)` or raises its `InputError`.

    Items run serially at first. If that proves slow, the rest run in worker processes.
    """
    start_time = time.process_time()
    for index, item in enumerate(items):
        if time.process_time() - start_time >= max(
            _MIN_PARALLEL_SECONDS, index * _MIN_PARALLEL_ITEM_SECONDS
        ):
            from gameplay.common.parallel import CAN_FORK, map_processes

            if CAN_FORK:
                with closing(
                    map_processes(partial(_capture_input_error, function), items[index:])
                ) as outcomes:
                    yield from (partial(_unwrap_result, outcome) for outcome in outcomes)
                return
        yield partial(function, item)


def _capture_input_error[Item, Result](
    function: Callable[[Item], Result], item: Item
) -> Result | InputError:
    try:
        return function(item)
    except InputError as error:
        return error


def _unwrap_result[Result](outcome: Result | InputError) -> Result:
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


if TYPE_CHECKING:
    from gameplay.variant.variant import Variant

_GC_THRESHOLD = 1_000_000  # allocations; a search creates many objects and no cycles


class LoadedLevel(NamedTuple):
    """A level with its game options and its location in an input file."""

    file: str
    level_index: int
    level: Json
    options: Options
    axes: dict[str, str]  # its matrix patches; empty if all creatives have the same levels
    is_built_in: bool = False
    is_proved: bool = False  # a built-in level whose stored par is still valid
    is_only_level: bool = False  # whether the command's files contain no other level
    ordinal: int = 0  # 0-based index among the levels of all the command's files

    @property
    def game(self) -> str:
        """The game id. Raises `InputError` if that game would ignore part of the level."""
        game = str(detect_game(self.level))
        if errors := find_ignored_key_errors(game, self.level):
            raise InputError("; ".join(errors))
        return game

    @property
    def studio(self) -> Studio:
        return get_studio(self.game)

    @property
    def source(self) -> str:
        """The file and the matrix patches."""
        return self.file + (f" ({', '.join(self.axes.values())})" if self.axes else "")

    @property
    def location(self) -> str:
        """The file, matrix patches, level index and level name, as a message prefix."""
        name = self.level.get("name")
        name_suffix = "" if name is None else f" (name {format_value(name)})"
        return f"{self.source}: level {self.level_index}{name_suffix}"

    @property
    def unread_keys(self) -> list[str]:
        return (
            [] if self.is_built_in else find_unread_keys(str(detect_game(self.level)), self.level)
        )

    def print_result(self, result_text: str, warnings: Sequence[str] = ()) -> None:
        """Print a line of plain output, with `warnings` and any unread keys in parentheses."""
        keys = self.unread_keys
        remarks = [*warnings, *([format_unread_keys(keys)] if keys else [])]
        suffix = f" ({'; '.join(remarks)})" if remarks else ""
        print(f"{self.location}: {result_text}{suffix}", flush=True)

    def print_summary(self, summary: str, validation_result: ValidationResult) -> None:
        """Print `summary`, with the error count and the warnings of `validation_result`."""
        error_note = f"{format_count(len(validation_result.flaws), 'error')}: see playable validate"
        self.print_result(
            summary,
            [*([error_note] if validation_result.flaws else []), *validation_result.warnings],
        )

    def print_json(self, fields: Json, **optional_fields: object) -> None:
        """Print this level's `--json` line, omitting each empty value of `optional_fields`."""
        optional_fields |= {"unreadKeys": self.unread_keys, "axes": self.axes}
        line = {"file": self.file, "level": self.level_index, **fields}
        line |= {key: value for key, value in optional_fields.items() if value}
        print(json.dumps(line), flush=True)


def format_moves(moves: Iterable[Move]) -> str:
    """Format `moves` as `0>2 1>0` (pairs) or `4 2 3` (indices)."""
    parts = (move if isinstance(move, tuple) else (move,) for move in moves)
    return " ".join(">".join(map(str, part)) for part in parts)


def add_file_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments shared by every command that reads levels."""
    parser.add_argument("files", nargs="+", metavar="FILE", help="a level file or a variant")
    parser.add_argument("--json", action="store_true", help="print one JSON object per level")


def process_level_files[Result](
    files: list[str],
    process_level: Callable[[LoadedLevel], Result],
    report_result: Callable[[LoadedLevel, Result], bool],
    failure_fields: Json | None,
    on_file_done: Callable[[list[Variant]], None] = lambda _: None,
    on_input_paths: Callable[[Iterable[Path]], None] = lambda _: None,
    on_level_error: Callable[[LoadedLevel, InputError], None] = lambda level, error: None,
) -> int:
    """Run `process_level` on each level in `files`, and return the exit status.

    The status is 2 if any file or level is unreadable, else 1 if any level fails, else 0.

    `report_result` receives a level and its result, and returns whether the level passed. Unless
    `failure_fields` is None, a level or file that raises an error gets a JSON line with those
    fields. `on_input_paths` receives the paths that a variant references, before its levels are
    reported; `on_file_done` receives the file's creatives afterwards. `on_level_error` receives
    each level that raises an error.
    """
    gc.set_threshold(_GC_THRESHOLD)
    status, ordinals = 0, count()

    def report_level(loaded_level: LoadedLevel, get_result: Callable[[], Result]) -> bool:
        try:
            result = get_result()
        except InputError as error:
            if failure_fields is not None:
                loaded_level.print_json(failure_fields | {"errors": [str(error)]})
            raise
        return report_result(loaded_level, result)

    for file in files:
        try:
            levels, variants = load_level_file(file)
            on_input_paths(path for variant in variants for path in variant.files)
            is_only_level = len(files) == len(levels) == 1
            with closing(map_deferred(process_level, levels)) as results:
                for loaded_level, result in zip(levels, results):
                    try:
                        loaded_level = loaded_level._replace(
                            is_only_level=is_only_level, ordinal=next(ordinals)
                        )
                        status = max(status, 0 if report_level(loaded_level, result) else 1)
                    except InputError as error:
                        _print_error(f"{loaded_level.location}: {error}")
                        on_level_error(loaded_level, error)
                        status = 2
            on_file_done(variants)
        except (OperationError, InputError) as error:
            if failure_fields is not None:
                errors = _list_error_messages(error)
                print(json.dumps({"file": file, "level": None, **failure_fields, "errors": errors}))
            _print_error(str(error))
            status = max(status, get_exit_status([error]))
    return status


def _list_error_messages(error: OperationError | InputError) -> list[str]:
    if isinstance(error, VariantError):
        return [problem.message for problem in error.issues]
    return [str(error)]


def load_level_file(file: str) -> tuple[list[LoadedLevel], list[Variant]]:
    """Return the levels and the creatives in `file`.

    A plain level file returns no creatives, since building a variant takes longer than solving.
    """
    raw = read_json(Path(file))
    if is_level_file(raw):
        try:
            levels = extract_levels(raw)
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
        if not any(level.get("background") for level in levels):
            return [
                LoadedLevel(file, index, level, {}, {}) for index, level in enumerate(levels)
            ], []
    from gameplay.variant.reader import parse_variants

    variants = parse_variants(raw, Path(file), check_levels=False)
    return _collect_variant_levels(variants, file), variants


def _collect_variant_levels(variants: list[Variant], file: str) -> list[LoadedLevel]:
    """Return the levels of `variants`, listing each distinct level list once.

    A variant contributes all its custom levels, regardless of `levelMode`, or else its built-in
    ones.
    """
    levels_by_content: dict[str, list[LoadedLevel]] = {}
    visited = set()
    for variant in variants:
        entries = variant.custom_entries or variant.entries
        options = {game: variant.get_options(game) for game in {entry.game for entry in entries}}
        # Most creatives share the same objects, and comparing ids is faster than comparing values.
        identity = (repr(options), *(id(entry.level) for entry in entries))
        if identity not in visited:
            visited.add(identity)
            levels = [
                LoadedLevel(
                    file,
                    index,
                    entry.level,
                    options[entry.game],
                    variant.axes,
                    not entry.origin,
                    entry.is_proved,
                )
                for index, entry in enumerate(entries)
            ]
            levels_by_content.setdefault(
                json.dumps([(entry.level, entry.options) for entry in levels]), levels
            )
    all_levels = [entry for levels in levels_by_content.values() for entry in levels]
    return (
        all_levels
        if len(levels_by_content) > 1
        else [entry._replace(axes={}) for entry in all_levels]
    )


def _print_error(message: str) -> None:
    sys.stdout.flush()
    print_messages([message])
