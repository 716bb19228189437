"""Finds plausible losing move sequences, for an ad's intro and for videos."""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from gameplay.core import registry
from gameplay.core.puzzle import WON, Move, Puzzle
from gameplay.design.studio import require_studio_field

PLAYOUT_COUNT = 150


class Loss(NamedTuple):
    moves: list[Move]  # includes rejected moves, such as blocked taps that cost lives
    state: Any  # lost, or at a dead end


def iter_playout_losses(
    game_id: str, state: Any, max_moves: int, playout_count: int = PLAYOUT_COUNT
) -> Iterator[Loss]:
    """Yield the seeded playouts from `state` that lose within `max_moves` moves."""
    rng = Random(0)
    for attempt in range(playout_count):
        # Later playouts use more uniform weights, so that an easy board still gives a loss.
        loss = _play_to_loss(game_id, state, max_moves, 1 - attempt / playout_count, rng)
        if loss:
            yield loss


def apply_move_or_penalty(puzzle: Puzzle[Any], state: Any, move: Move) -> Any:
    """Return the state after `move`, or None if it is refused at no cost, such as a life."""
    transition = puzzle.step(state, puzzle.convert_move_to_action(move))
    if transition is None or transition.is_move:
        return transition and transition.state
    # A cost is what an undo would not restore.
    has_cost = puzzle.rewind(transition.state, state) != puzzle.rewind(state, state)
    return transition.state if has_cost else None


def _play_to_loss(
    game_id: str, state: Any, max_moves: int, weight_exponent: float, rng: Random
) -> Loss | None:
    """Play one game with move weights raised to `weight_exponent`. Return None unless it loses."""
    puzzle: Puzzle[Any] = registry.get_game(game_id).puzzle
    get_weighted_moves = require_studio_field(
        game_id, "get_weighted_moves", "playing a level to a loss"
    )
    moves: list[Move] = []
    while len(moves) < max_moves and (choices := get_weighted_moves(state)):
        weights = [weight**weight_exponent for _, weight in choices]
        moves.append(rng.choices(choices, weights)[0][0])
        transition = puzzle.step(state, puzzle.convert_move_to_action(moves[-1]))
        if transition is None or puzzle.get_outcome(transition.state) == WON:
            return None
        state = transition.state
        if puzzle.get_outcome(state) or puzzle.is_dead_end(state):
            return Loss(moves, state)
    return None
