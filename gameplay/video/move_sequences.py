"""Finds the moves that a video plays on one board: a win, a loss, a near miss or the user's."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.puzzle import WON, Move, apply_move, finish
from gameplay.core.values import Json, format_value
from gameplay.design.losses import apply_move_or_penalty, iter_playout_losses
from gameplay.design.tutorial import read_move
from gameplay.session.score import NEAR_MISS_PROGRESS
from gameplay.variant.levels.entries import LevelEntry

_MAX_LOSS_MOVES = 60
# A near miss leaves the solution at one of these fractions of it, and loses within a few moves.
_NEAR_MISS_BRANCH_POINTS = (1, 0.9, 0.8, 0.72, 0.64, 0.56, 0.48)
_NEAR_MISS_DEPTH = 10


class MoveSequence(NamedTuple):
    entry: LevelEntry
    moves: list[Move]
    # "won", "lost", "short" (the hand stops above the winning tap) or "open" (play could go on)
    ending: str
    time_limit: float | None  # the level's time limit, in seconds


class MoveSequenceFinder:
    """Finds move sequences for one level.

    Each that it finds starts with the level's tutorial moves, so that their texts are shown.
    """

    def __init__(self, entry: LevelEntry, level: Json, options: Json, playout_count: int) -> None:
        """`level` is the runtime record for `entry`. `playout_count` bounds a search for a loss."""
        self._playout_count = playout_count
        self._entry, self._level = entry, level
        self._puzzle = registry.get_game(entry.game).puzzle
        self._initial_state = self._puzzle.create_state(level, options)
        self._tutorial_moves = [step["move"] for step in level.get("tutorial") or ()]

    def find_win(self) -> MoveSequence | None:
        state = self._get_state_after(self._tutorial_moves)
        moves = None if self._tutorial_moves else self._level.get("solution")
        moves = [*self._tutorial_moves, *(moves or finish(self._puzzle.search(state)).moves)]
        state = self._initial_state
        for index, move in enumerate(moves):
            state = apply_move(self._puzzle, state, move)
            if self._puzzle.get_outcome(state) == WON:  # an option can win before the last move
                return self._create_sequence(moves[: index + 1], "won")
        return None

    def find_loss(self, target_move_count: int) -> MoveSequence | None:
        """Return the simulated loss whose length is closest to `target_move_count`."""
        losses = iter_playout_losses(
            self._entry.game,
            self._get_state_after(self._tutorial_moves),
            _MAX_LOSS_MOVES,
            self._playout_count,
        )
        candidates = [self._tutorial_moves + loss.moves for loss in losses]
        moves = min(
            candidates, key=lambda candidate: abs(len(candidate) - target_move_count), default=None
        )
        return self._create_sequence(moves, "lost") if moves else None

    def find_near_miss(self) -> MoveSequence | None:
        """Return a loss with most of the board solved, or else the win with the ending "short".

        Return None if the level has no solution of at least two moves.
        """
        win = self.find_win()
        if win is None or len(win.moves) < 2:
            return None
        move_count = len(win.moves)
        for prefix_length in dict.fromkeys(
            max(len(self._tutorial_moves), min(move_count - 1, round(move_count * fraction)))
            for fraction in _NEAR_MISS_BRANCH_POINTS
        ):
            prefix = win.moves[:prefix_length]
            for loss in iter_playout_losses(
                self._entry.game,
                self._get_state_after(prefix),
                _NEAR_MISS_DEPTH,
                self._playout_count,
            ):
                if self._puzzle.get_progress(loss.state) >= NEAR_MISS_PROGRESS:
                    return self._create_sequence(prefix + loss.moves, "lost")
        return win._replace(ending="short")

    def parse_moves(self, raw_moves: Sequence[object]) -> MoveSequence:
        """Return the sequence of the user's moves. Raises `InputError` if one cannot be played.

        A refused move is accepted only if it has a cost, such as a life.
        """
        puzzle, state, moves = self._puzzle, self._initial_state, []
        for index, raw_move in enumerate(raw_moves):
            label = f"move {index + 1}, {format_value(raw_move)},"
            move = read_move(registry.get_game(self._entry.game), raw_move)
            if move is None:
                raise InputError(f"{label} is not a move as playable solve gives them")
            if puzzle.get_outcome(state):
                raise InputError(f"{label} comes after the end of the game")
            state = apply_move_or_penalty(puzzle, state, move)
            if state is None:
                raise InputError(f"{label} is not legal at that point of the first level")
            moves.append(move)
        outcome = puzzle.get_outcome(state)
        is_lost = outcome or puzzle.is_dead_end(state)
        return self._create_sequence(
            moves, "won" if outcome == WON else "lost" if is_lost else "open"
        )

    def _get_state_after(self, moves: list[Move]) -> Any:
        state = self._initial_state
        for move in moves:
            state = apply_move(self._puzzle, state, move)
        return state

    def _create_sequence(self, moves: list[Move], ending: str) -> MoveSequence:
        return MoveSequence(
            self._entry, moves, ending, self._puzzle.get_time_left(self._initial_state)
        )
