"""Incremental analysis of a level: errors, solvability, a draft rating, par, traps, a rating."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from gameplay.common.reporting import Message
from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.puzzle import WON, Move, Task
from gameplay.core.values import Json
from gameplay.design import rating
from gameplay.design.editing import Annotation
from gameplay.design.losses import apply_move_or_penalty
from gameplay.design.studio import get_studio
from gameplay.design.tutorial import judge_with_tutorial_incrementally
from gameplay.editor.forms.messages import PageFormatter, format_sentence
from gameplay.variant.levels.unread_keys import (
    find_ignored_key_errors,
    find_unread_keys,
    format_unread_keys,
)

PENDING = "pending"
WINNABLE = "winnable"
UNWINNABLE = "unwinnable"
INVALID = "invalid"
UNKNOWN = "unknown"

DRAFT_MARGIN = 0.1  # of a first rating, which takes about a twentieth of the games


class AnalysisRequest(NamedTuple):
    """The input of an analysis. All but `game` are JSON strings, so that it is hashable."""

    game: str
    level: str
    options: str
    moves: str = "[]"  # already played in the playtest


class AnalysisResult(NamedTuple):
    status: str = PENDING
    annotations: list[Annotation] = []
    solution: tuple[Move, ...] = ()  # the shortest so far
    difficulty: float | None = None
    par: int | None = None
    traps: list[Move] | None = None
    has_untried_moves: bool = False  # if true, `traps` may be incomplete
    is_complete: bool = False


def iter_analysis(request: AnalysisRequest) -> Iterator[AnalysisResult | None]:
    """Yield each more complete result, and None wherever the search can be interrupted."""
    level, options, moves = map(json.loads, request[1:])
    try:
        if moves:
            yield from _analyze_after_moves(request.game, level, options, moves)
        else:
            yield from _analyze_level(request.game, level, options)
    except InputError as error:
        yield AnalysisResult(INVALID, [_create_annotation(error)], is_complete=True)


def _analyze_level(game: str, level: Json, options: Json) -> Iterator[AnalysisResult | None]:
    studio = get_studio(game)
    annotations = studio.editing.find_errors(level) if studio.editing else []
    annotations += [
        _create_annotation(text)
        for text in (*find_ignored_key_errors(game, level), studio.get_size_error(level))
        if text
    ]
    if annotations:
        yield AnalysisResult(INVALID, annotations, is_complete=True)
        return
    search_result = yield from rating.verdict(level, options)
    if not search_result.solvable:
        state = registry.get_game(game).puzzle.create_state(level, options)
        annotations = studio.editing.describe_unsolvable(state) if studio.editing else []
        yield _create_unsolved_result(search_result.solvable, annotations)
        return
    # The board is solvable, but its time limit, par or tutorial may still be invalid.
    validation = yield from judge_with_tutorial_incrementally(game, level, options)
    if texts := [text for text in (*validation.flaws, validation.reason) if text]:
        yield AnalysisResult(
            INVALID,
            [_create_annotation(text) for text in texts],
            search_result.moves,
            is_complete=True,
        )
        return
    unread_keys = find_unread_keys(game, level)
    notes = [*validation.warnings, *([format_unread_keys(unread_keys)] if unread_keys else [])]
    yield (
        analysis := AnalysisResult(
            WINNABLE, [_create_annotation(note) for note in notes], search_result.moves
        )
    )
    draft_rating = yield from rating.rate_level(level, options, max_margin=DRAFT_MARGIN)
    yield (analysis := analysis._replace(difficulty=draft_rating and draft_rating.difficulty))
    analysis = yield from _find_shortest_solution(
        game, registry.get_game(game).puzzle.create_state(level, options), analysis
    )
    yield analysis
    if studio.list_moves:
        traps = yield from rating.traps(level, options)
        yield (analysis := analysis._replace(traps=traps.moves, has_untried_moves=any(traps[1:])))
    difficulty = yield from rating.difficulty(level, options)
    yield analysis._replace(difficulty=difficulty, is_complete=True)


def _analyze_after_moves(
    game: str, level: Json, options: Json, moves: list[Move]
) -> Iterator[AnalysisResult | None]:
    puzzle, studio = registry.get_game(game).puzzle, get_studio(game)
    state = puzzle.create_state(level, options)
    for move in moves:
        state = apply_move_or_penalty(puzzle, state, move)
    if outcome := puzzle.get_outcome(state):
        yield AnalysisResult(WINNABLE if outcome == WON else UNWINNABLE, is_complete=True)
        return
    search_result = yield from (studio.find_solution or puzzle.search)(state)
    if not search_result.solvable:
        yield _create_unsolved_result(search_result.solvable, [])
        return
    yield (analysis := AnalysisResult(WINNABLE, solution=search_result.moves))
    yield (yield from _find_shortest_solution(game, state, analysis))._replace(is_complete=True)


def _find_shortest_solution(
    game: str, state: Any, analysis: AnalysisResult
) -> Task[AnalysisResult]:
    """Return `analysis` with the shortest solution found, and with `par` if that is optimal."""
    find_optimal_solution = get_studio(game).find_optimal_solution
    if find_optimal_solution is None:
        return analysis._replace(par=len(analysis.solution))
    search_result = yield from find_optimal_solution(state)
    return analysis._replace(
        solution=search_result.moves,
        par=len(search_result.moves) if search_result.optimal else None,
    )


def _create_unsolved_result(solvable: bool | None, annotations: list[Annotation]) -> AnalysisResult:
    if solvable is None:
        return AnalysisResult(
            UNKNOWN,
            [Annotation("The board is too large for an exhaustive search.")],
            is_complete=True,
        )
    return AnalysisResult(UNWINNABLE, annotations, is_complete=True)


def _create_annotation(message: object) -> Annotation:
    if isinstance(message, Message) and message.code == "unwinnable":
        message = message.values["cause"]  # the status title already says that it cannot be won
    return Annotation(format_sentence(PageFormatter().format(message)))
