"""`playable rate`: report each level's difficulty, par and traps."""

import argparse
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from gameplay.cli.level_processing import (
    LoadedLevel,
    add_file_arguments,
    format_moves,
    process_level_files,
)
from gameplay.common.csv_export import encode_csv
from gameplay.common.files import FORCE_HELP, FileTransaction
from gameplay.core.errors import InputError
from gameplay.core.puzzle import finish
from gameplay.core.values import Json
from gameplay.design import rating
from gameplay.design.chart import create_chart
from gameplay.design.curve import find_spikes
from gameplay.design.players import AVERAGE, SKILLS, Rating, Skill
from gameplay.design.studio import ValidationResult, format_count

_CSV_HEADER = [
    "file",
    "level",
    "name",
    "skill",
    "difficulty",
    "margin",
    "expectedAttempts",
    "par",
    "traps",
    "spike",
    "errors",
]


class _LevelRating(NamedTuple):
    validation_result: ValidationResult
    rating: Rating | None
    par: int | None
    traps: rating.Traps


type _Row = tuple[LoadedLevel, _LevelRating]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument(
        "--skill",
        type=str.lower,
        choices=SKILLS,
        default=AVERAGE.name,
        help="the simulated player, who was not compared with people (default: %(default)s)",
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write a table of the levels")
    parser.add_argument(
        "--chart", type=Path, metavar="NAME.png", help="draw the difficulties, with spikes marked"
    )
    parser.add_argument("--force", action="store_true", help=FORCE_HELP)


def run(args: argparse.Namespace) -> int:
    """Print each level's difficulty, par and traps, and write the table and the chart."""
    if args.chart and args.chart.suffix.lower() != ".png":
        raise InputError(f"{args.chart}: --chart must name a .png file")
    if args.chart and args.csv and args.chart.resolve() == args.csv.resolve():
        raise InputError(f"{args.chart}: --csv and --chart must name different files")
    skill, rows = SKILLS[args.skill], list[_Row]()

    def report_rating(loaded_level: LoadedLevel, result: _LevelRating) -> bool:
        rows.append((loaded_level, result))
        _print_rating(args.json, skill, loaded_level, result)
        return bool(result.validation_result.solvable)

    def add_unreadable_level(loaded_level: LoadedLevel, error: InputError) -> None:
        result = ValidationResult((str(error),), None)
        rows.append((loaded_level, _LevelRating(result, None, None, rating.Traps([], []))))

    with FileTransaction(force=args.force, input_paths=map(Path, args.files)) as transaction:
        for path in filter(None, (args.csv, args.chart)):
            transaction.validate(path)
        status = process_level_files(
            args.files,
            partial(_rate_level, skill),
            report_rating,
            _get_rating_fields(skill, None) | {"par": None, "traps": []} if args.json else None,
            on_input_paths=transaction.input_paths.update,
            on_level_error=add_unreadable_level,
        )
        if rows and args.csv:
            transaction.write(args.csv, encode_csv(_list_csv_rows(skill, rows)))
        if rows and args.chart:
            transaction.write(args.chart, _render_chart(skill, rows))
        transaction.commit()
    return status


def _rate_level(skill: Skill, loaded_level: LoadedLevel) -> _LevelRating:
    level, options = loaded_level.level, loaded_level.options
    validation_result, par = loaded_level.studio.judge(level, options), None
    level_rating = (
        Rating(skill.name, 1.0, 0.0, None, 0)
        if validation_result.solvable is False
        else finish(rating.rate_level(level, options, skill))
    )
    if validation_result.solvable:
        par = (
            len(validation_result.moves)
            if validation_result.optimal
            else finish(rating.par(level, options))
        )
    return _LevelRating(validation_result, level_rating, par, finish(rating.traps(level, options)))


def _get_rating_fields(skill: Skill, level_rating: Rating | None) -> Json:
    return {
        "skill": skill.name,
        "difficulty": level_rating and level_rating.difficulty,
        "margin": level_rating and level_rating.margin,
        "expectedAttempts": level_rating and level_rating.expected_attempts,
    }


def _print_rating(
    as_json: bool, skill: Skill, loaded_level: LoadedLevel, result: _LevelRating
) -> None:
    validation_result, level_rating, par, traps = result
    if as_json:
        loaded_level.print_json(
            _get_rating_fields(skill, level_rating) | {"par": par, "traps": traps.moves},
            undecided=traps.undecided,
            reason=validation_result.reason,
            errors=validation_result.flaws,
            warnings=validation_result.warnings,
        )
    else:
        loaded_level.print_summary(
            validation_result.reason or _format_summary(level_rating, par, traps), validation_result
        )


def _format_summary(level_rating: Rating | None, par: int | None, traps: rating.Traps) -> str:
    parts = []
    if level_rating:
        attempts = level_rating.expected_attempts
        parts.append(f"difficulty {level_rating.difficulty} +/- {level_rating.margin}")
        parts.append(f"{attempts} expected attempts" if attempts else "no game won")
    parts.append("par not proved" if par is None else f"par {par}")
    moves_suffix = f": {format_moves(traps.moves)}" if traps.moves else ""
    parts.append(format_count(len(traps.moves), "trap") + moves_suffix)
    if traps.undecided:
        parts.append(f"not decided: {format_moves(traps.undecided)}")
    return ", ".join(parts)


def _find_spike_indices(rows: list[_Row]) -> set[int]:
    """Return the indices of the spikes in `rows`. A level is compared only within its own list."""
    spike_indices = set()
    for _, group in groupby(rows, lambda row: row[0].ordinal - row[0].level_index):
        levels, results = zip(*group)
        difficulties = [result.rating and result.rating.difficulty for result in results]
        spike_indices |= {levels[index].ordinal for index in find_spikes(difficulties)}
    return spike_indices


def _list_csv_rows(skill: Skill, rows: list[_Row]) -> Iterator[list[object]]:
    spike_indices = _find_spike_indices(rows)
    yield [*_CSV_HEADER]
    for index, (loaded_level, (validation_result, level_rating, par, traps)) in enumerate(rows):
        name = loaded_level.level.get("name")
        yield [
            loaded_level.source,
            loaded_level.level_index,
            name if isinstance(name, (int, float, type(None))) else str(name),
            *_get_rating_fields(skill, level_rating).values(),
            par,
            len(traps.moves) if validation_result.solvable is not None else None,
            "true" if index in spike_indices else "false",
            "; ".join(filter(None, (*validation_result.flaws, validation_result.reason))),
        ]


def _render_chart(skill: Skill, rows: list[_Row]) -> bytes:
    from gameplay.design.diagram_renderer import render_png  # Pillow is slow to import

    spike_indices = _find_spike_indices(rows)
    chart = create_chart([result.rating for _, result in rows], spike_indices)
    counts = format_count(len(rows), "level"), format_count(len(spike_indices), "spike")
    return render_png(chart, f"Difficulty for the {skill.name} player: {', '.join(counts)}")
