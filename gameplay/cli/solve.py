"""`playable solve`: solve levels exactly."""

import argparse
from functools import partial
from pathlib import Path

from gameplay.cli.level_processing import (
    LoadedLevel,
    add_file_arguments,
    format_moves,
    process_level_files,
)
from gameplay.common.files import FORCE_HELP, FileTransaction
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.studio import ValidationResult, format_count, require_studio_field


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument(
        "--picture",
        type=Path,
        metavar="NAME.png",
        help="draw the board and its solution; several levels go to NAME-0.png, NAME-1.png...",
    )
    parser.add_argument("--force", action="store_true", help=FORCE_HELP)


def run(args: argparse.Namespace) -> int:
    """Print each level's shortest solution, or why it has none."""
    if args.picture and args.picture.suffix.lower() != ".png":
        raise InputError(f"{args.picture}: --picture must name a .png file")
    failure_fields: Json = {"solvable": None, "moves": [], "optimal": None}
    process_levels = partial(
        process_level_files,
        args.files,
        _solve_level,
        failure_fields=failure_fields if args.json else None,
    )
    if not args.picture:
        return process_levels(partial(_report_solution, args))
    with FileTransaction(force=args.force, input_paths=map(Path, args.files)) as transaction:

        def report_with_diagram(loaded_level: LoadedLevel, result: ValidationResult) -> bool:
            is_solvable = _report_solution(args, loaded_level, result)
            _write_diagram(transaction, args.picture, loaded_level, result)
            return is_solvable

        status = process_levels(report_with_diagram, on_input_paths=transaction.input_paths.update)
        transaction.commit()
    return status


def _solve_level(loaded_level: LoadedLevel) -> ValidationResult:
    return loaded_level.studio.solve(loaded_level.level, loaded_level.options)


def _report_solution(
    args: argparse.Namespace, loaded_level: LoadedLevel, result: ValidationResult
) -> bool:
    """Print `result`, and return whether the level is solvable."""
    if args.json:
        optimal = result.optimal if result.solvable else None
        loaded_level.print_json(
            {"solvable": result.solvable, "moves": result.moves, "optimal": optimal},
            reason=result.reason,
            errors=result.flaws,
            warnings=result.warnings,
        )
    else:
        loaded_level.print_summary(result.reason or _format_summary(result), result)
    return bool(result.solvable)


def _format_summary(result: ValidationResult) -> str:
    move_count_text = format_count(len(result.moves), "move")
    return (
        f"won in {move_count_text}{_format_optimality_suffix(result)}: {format_moves(result.moves)}"
    )


def _format_optimality_suffix(result: ValidationResult) -> str:
    return ", not proved shortest" if result.solvable and not result.optimal else ""


def _write_diagram(
    transaction: FileTransaction, path: Path, loaded_level: LoadedLevel, result: ValidationResult
) -> None:
    """Add a PNG of the level and its solution to `transaction`.

    If the path conflicts with an existing file, discard only this image and raise `InputError`.
    """
    from gameplay.design.diagram_renderer import render_png  # Pillow is slow to import

    create_diagram = require_studio_field(loaded_level.game, "create_diagram", "solve --picture")
    diagram = create_diagram(loaded_level.level, result.moves)
    outcome = {True: "won in", False: "cannot be won;", None: "not decided;"}[result.solvable]
    caption = diagram.caption + _format_optimality_suffix(result)
    title = f"Level {loaded_level.level_index}: {outcome} {caption}"
    path = (
        path
        if loaded_level.is_only_level
        else path.with_stem(f"{path.stem}-{loaded_level.ordinal}")
    )
    try:
        transaction.write(path, render_png(diagram, title))
        transaction.validate(path)
    except InputError:
        transaction.discard(path)
        raise
