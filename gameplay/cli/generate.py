"""`playable generate`: generate solvable levels."""

import argparse
import math
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from gameplay.cli.level_processing import load_level_file
from gameplay.cli.messages import EventPrinter
from gameplay.common.files import FORCE_HELP, MAX_JSON_BYTES, FileTransaction, encode_level_lines
from gameplay.core.errors import InputError
from gameplay.core.game import Option
from gameplay.core.registry import GAME_IDS
from gameplay.design.duplicates import compute_fingerprint
from gameplay.design.generation import GenerationRequest, generate_levels, get_generator_options
from gameplay.design.options import (
    create_option_error,
    describe_values,
    get_value_type,
    parse_values,
)

_BATCH_OPTIONS = (
    Option("count", 1, "The number of levels.", 1, 10_000),
    Option("seed", 0, "The same seed generates the same levels.", -(2**63), 2**63),
)
_MIN_SAMPLE_COUNT = 20  # levels to measure before the size of a batch is projected
_STANDARD_ERROR_MARGIN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add a subcommand for each game, with a flag for each of its generator's options."""
    subparsers = parser.add_subparsers(dest="game", metavar="|".join(GAME_IDS), required=True)
    for game_id in GAME_IDS:
        game_parser = subparsers.add_parser(game_id)
        for option in (*_BATCH_OPTIONS, *get_generator_options(game_id)):
            _add_flag(game_parser, option)
        game_parser.add_argument(
            "--exclude",
            action="extend",
            nargs="+",
            default=[],
            metavar="FILE",
            help="level files or variants whose boards must not be repeated",
        )
        game_parser.add_argument(
            "--out", type=Path, metavar="FILE", help="default: standard output"
        )
        game_parser.add_argument("--force", action="store_true", help=FORCE_HELP)


def run(args: argparse.Namespace) -> int:
    """Write the levels as a JSON list."""
    batch_values = parse_values(_BATCH_OPTIONS, vars(args))
    values = parse_values(get_generator_options(args.game), vars(args))
    excluded, input_paths = _load_excluded_levels(args.exclude)
    request = GenerationRequest(
        args.game, values, batch_values["seed"], batch_values["count"], excluded
    )
    with (
        EventPrinter(always_prints_total=request.level_count > 1) as on_event,
        closing(generate_levels(request, on_event)) as levels,
    ):
        chunks = _validate_batch_size(encode_level_lines(levels), request.level_count)
        if args.out:
            input_paths += [value for value in values.values() if isinstance(value, Path)]
            _write_batch(args.out, chunks, args.force, input_paths)
        else:
            sys.stdout.write(b"".join(chunks).decode())
    return 0


def _load_excluded_levels(files: list[str]) -> tuple[frozenset[bytes], list[Path]]:
    """Return the fingerprints of the levels in `files`, and every path that they reference."""
    fingerprints, paths = set(), []
    for file in files:
        levels, variants = load_level_file(file)
        paths += [Path(file), *(path for variant in variants for path in variant.files)]
        for loaded_level in levels:
            fingerprint = compute_fingerprint(loaded_level.level)
            if fingerprint is None:
                raise InputError(
                    f"{loaded_level.location}: cannot be read for --exclude: see playable validate"
                )
            fingerprints.add(fingerprint)
    return frozenset(fingerprints), paths


def _add_flag(parser: argparse.ArgumentParser, option: Option) -> None:
    """Add `--KEY`, which stores raw text, and `--no-KEY` for a boolean that defaults to true."""
    flags = dict.fromkeys(f"--{key}" for key in (option.key, option.key.replace("color", "colour")))
    value_type = get_value_type(option)
    help_text = (option.description[:1].lower() + option.description[1:].removesuffix(".")).replace(
        "%", "%%"
    )
    if value_type == "boolean":
        action = argparse.BooleanOptionalAction if option.default else "store_true"
        parser.add_argument(*flags, dest=option.key, help=help_text, action=action)
        return
    if option.choices or option.presets:
        help_text += f": {describe_values(option)}"
    if option.default is not None:
        help_text += f" (default: {option.default})"
    metavar = "N" if value_type == "integer" else value_type.upper()
    parser.add_argument(*flags, dest=option.key, help=help_text, metavar=metavar)


def _write_batch(
    path: Path, chunks: Iterable[bytes], force: bool, input_paths: Iterable[Path]
) -> None:
    """Write `chunks` to `path`. Unless `force`, stop at the first that differs from its content."""
    with FileTransaction(force=force, input_paths=input_paths) as transaction:
        with transaction.stage(path).open("wb") as file:
            for chunk in chunks:
                file.write(chunk)
                file.flush()
                transaction.validate_prefix(path)
        transaction.commit()


def _validate_batch_size(chunks: Iterable[bytes], level_count: int) -> Iterator[bytes]:
    """Yield `chunks`; raise `InputError` once the batch is sure to exceed `MAX_JSON_BYTES`.

    Levels are independent samples, so the first few give a lower bound on the mean size.
    """
    total_size = sum_of_squares = 0
    for sample_count, chunk in enumerate(chunks, 1):
        total_size += len(chunk)
        sum_of_squares += len(chunk) ** 2
        mean_size, min_total_size = total_size / sample_count, float(total_size)
        if _MIN_SAMPLE_COUNT <= sample_count < level_count:
            remaining_count = level_count - sample_count
            variance = max(0, sum_of_squares / sample_count - mean_size**2)
            standard_error = math.sqrt(variance / sample_count + variance / remaining_count)
            min_mean_size = max(0, mean_size - _STANDARD_ERROR_MARGIN * standard_error)
            min_total_size += remaining_count * min_mean_size
        if min_total_size > MAX_JSON_BYTES:
            raise create_option_error(
                "batch_too_large",
                "{count} {level_count} would exceed a level file's limit of {max_size} bytes, at "
                "about {mean_size} bytes a level; use a {count} below {max_count}, with another "
                "{seed} for each file",
                level_count=level_count,
                max_size=f"{MAX_JSON_BYTES:,}",
                mean_size=f"{mean_size:,.0f}",
                max_count=min(level_count, int(MAX_JSON_BYTES / mean_size)),
            )
        yield chunk
