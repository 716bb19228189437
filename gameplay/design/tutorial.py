"""Parses, validates and renumbers a level's `tutorial`."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from gameplay.common.reporting import LocatedMessage, TutorialStepLocation
from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.game import Game
from gameplay.core.puzzle import WON, Move, Task, apply_move, finish
from gameplay.core.values import Json, format_value, parse_int
from gameplay.design.editing import update_keys
from gameplay.design.studio import Options, ValidationResult, get_studio

MAX_STEPS = 200


class TutorialStep(NamedTuple):
    move: Move
    text: Any  # the raw value: None, a string, or strings by language


def read_tutorial(game_id: str, level: Json) -> list[TutorialStep]:
    """Return the tutorial steps of `level`, or raise `InputError` if they are malformed."""
    steps = level.get("tutorial")
    if steps is None:
        return []
    if not isinstance(steps, list):
        raise InputError(f"tutorial must be a list of moves, not {format_value(steps)}")
    if len(steps) > MAX_STEPS:
        raise InputError(f"tutorial has more steps than the limit of {MAX_STEPS}")
    game = registry.get_game(game_id)
    return [_read_step(game, step, TutorialStepLocation(index)) for index, step in enumerate(steps)]


def validate_with_tutorial(game_id: str, level: Json, options: Options) -> ValidationResult:
    """Return `Studio.judge`'s result, plus an error if the tutorial is illegal or loses."""
    steps, result = read_tutorial(game_id, level), get_studio(game_id).judge(level, options)
    return _add_tutorial_error(game_id, level, options, steps, result)


def judge_with_tutorial_incrementally(
    game_id: str, level: Json, options: Options
) -> Task[ValidationResult]:
    """Run `validate_with_tutorial` as a task that yields where `judge_incrementally` does."""
    judge_incrementally = get_studio(game_id).judge_incrementally
    if judge_incrementally is None:
        return validate_with_tutorial(game_id, level, options)
    steps = read_tutorial(game_id, level)
    result = yield from judge_incrementally(level, options)
    return _add_tutorial_error(game_id, level, options, steps, result)


def _add_tutorial_error(
    game_id: str,
    level: Json,
    options: Options,
    steps: list[TutorialStep],
    result: ValidationResult,
) -> ValidationResult:
    if not steps or result.flaws:
        return result
    error = _find_tutorial_error(
        registry.get_game(game_id), level, options, steps, bool(result.solvable)
    )
    return result._replace(flaws=(error,)) if error else result


def remap_tutorial(level: Json, new_indices: Mapping[int, int | None], is_chained: bool) -> Json:
    """Renumber the pieces in `level`'s tutorial by `new_indices`, in which None means removed.

    A step that taps a removed piece is dropped, and with `is_chained` every later step too.
    A malformed tutorial, and an index that `new_indices` lacks, are left for validation to report.
    """
    try:
        steps = read_tutorial(str(registry.detect_game(level)), level)
    except InputError:
        return level
    remapped = []
    for step, raw_step in zip(steps, level.get("tutorial") or ()):
        pieces = step.move if isinstance(step.move, list) else [step.move]
        new_pieces = [new_indices.get(piece, piece) for piece in pieces]
        if new_pieces == pieces:
            remapped.append(raw_step)
        elif None not in new_pieces:
            move = new_pieces if isinstance(step.move, list) else new_pieces[0]
            remapped.append(raw_step | {"move": move} if isinstance(raw_step, dict) else move)
        elif is_chained:
            break
    return update_keys(level, tutorial=remapped or None) if steps else level


def trace_tutorial[T](level: Json, options: Options, inspect: Callable[[Any, Move], T]) -> list[T]:
    """Return `inspect(state, move)` for each step of the tutorial, up to the first illegal one."""
    game_id, results = str(registry.detect_game(level)), []
    puzzle = registry.get_game(game_id).puzzle
    with suppress(InputError):  # a malformed level or tutorial has no legal step
        steps = read_tutorial(game_id, level)
        state = puzzle.create_state(level, dict(options)) if steps else None
        for step in steps:
            if (next_state := apply_move(puzzle, state, step.move)) is None:
                break
            results.append(inspect(state, step.move))
            state = next_state
    return results


def _read_step(game: Game[Any], step: object, location: TutorialStepLocation) -> TutorialStep:
    raw_step = step if isinstance(step, dict) else {"move": step}
    for key in raw_step.keys() - {"move", "text"}:
        raise InputError(
            LocatedMessage(location, f"unknown key {format_value(key)}; use move and text")
        )
    if not isinstance(raw_step.get("text"), (str, dict, type(None))):
        raise InputError(LocatedMessage(location, "text must be a string, or strings by language"))
    move = read_move(game, raw_step.get("move"))
    if move is None:
        reason = f"{format_value(raw_step.get('move'))} is not a move as playable solve gives them"
        raise InputError(LocatedMessage(location, reason))
    return TutorialStep(move, raw_step.get("text"))


def read_move(game: Game[Any], raw_move: object) -> Move | None:
    """Parse a move: a piece index, a list of them, or `0>2` as `solve` prints it.

    Returns None if `raw_move` is not a move of `game`.
    """
    parts = raw_move.split(">") if isinstance(raw_move, str) else raw_move
    pieces = [parse_int(part) for part in (parts if isinstance(parts, list) else [parts])]
    move = pieces[0] if len(pieces) == 1 else pieces
    try:
        taps = game.controller().get_pieces_to_tap(game.puzzle.convert_move_to_action(move))
    except TypeError, IndexError:
        return None
    return move if None not in pieces and taps == pieces else None


def _find_tutorial_error(
    game: Game[Any], level: Json, options: Options, steps: list[TutorialStep], is_solvable: bool
) -> str | None:
    puzzle = game.puzzle
    state = puzzle.create_state(level, dict(options))
    for index, step in enumerate(steps):
        state = apply_move(puzzle, state, step.move)
        if state is None:
            reason = f"{step.move} is not a legal move there"
            return LocatedMessage(TutorialStepLocation(index), reason)
    if not is_solvable or puzzle.get_outcome(state) == WON:
        return None
    solvable = finish(puzzle.search(state)).solvable
    if solvable is None:
        return "no win was found after the tutorial's moves"
    return None if solvable else "no win is left after the tutorial's moves"
