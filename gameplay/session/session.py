"""The state of one level across undos and restarts. Only `Session.apply` changes it."""

from typing import NamedTuple

from gameplay.core.puzzle import (
    DEADLOCK,
    WON,
    Action,
    Event,
    Move,
    Puzzle,
    SearchResult,
    Transition,
    apply_move,
)
from gameplay.core.values import Json

# Actions common to all games. Any other action goes to `Puzzle.step`.
UNDO: Action = {"type": "undo"}
RESTART: Action = {"type": "restart"}
HINT: Action = {"type": "hint"}  # records that a hint was shown, which costs a star


def create_tick_action(seconds: float) -> Action:
    return {"type": "tick", "seconds": seconds}


class UndoEvent(NamedTuple):
    """The event of an undo."""

    event: Event  # the event of the move that was undone


class ResetEvent:
    """The event of a restart, or of its undo: the whole board must be redrawn."""


class HistoryEntry[S](NamedTuple):
    previous_state: S
    event: Event
    search_result: SearchResult | None  # for `previous_state`


class Attempt[S]:
    """The state and history since the level's start or last restart."""

    def __init__(self, state: S, search_result: SearchResult | None) -> None:
        self.state = state
        self.search_result = search_result
        self.history: list[HistoryEntry[S]] = []
        # The result of each accepted game action, mistakes included, except for undone moves.
        self.transitions: list[Transition[S]] = []
        self.undo_count = self.streak = 0
        self.is_hinted = False
        self.is_warned = False  # "no win" was reported, so each new position is searched
        self.seconds = 0.0
        self.actions: list[tuple[float, Action]] = []


class Session[S]:
    def __init__(self, puzzle: Puzzle[S], level: Json, options: Json) -> None:
        self.puzzle = puzzle
        self.level = level
        self.initial_state = puzzle.create_state(level, options)
        self.attempt = self._create_attempt()
        # The attempt before the last restart. Undo restores it, until the board changes.
        self.restarted_attempt: Attempt[S] | None = None
        self.outcome = puzzle.get_outcome(self.initial_state)

    @property
    def state(self) -> S:
        return self.attempt.state

    def apply(self, action: Action) -> list[Event]:
        """Apply `action`. Return the events to animate: none for a tick, a hint or a rejection."""
        kind, attempt = action["type"], self.attempt
        if kind == "tick":
            self._tick(action["seconds"])
            return []
        if kind == "hint":
            if not attempt.is_hinted:
                attempt.is_hinted = True
                attempt.actions.append((attempt.seconds, action))
            return []
        if kind == "restart":
            event = self._restart()
        else:
            event = self._undo() if kind == "undo" else self._step(action)
        if event is None:
            return []
        if self.attempt is attempt:
            attempt.actions.append((attempt.seconds, action))
        self.outcome = self.puzzle.get_outcome(self.state)
        return [event]

    def can_apply(self, action: Action) -> bool:
        """Return whether `Puzzle.step` would accept the game-specific `action`."""
        return not self.is_over() and self.puzzle.step(self.state, action) is not None

    def can_undo(self) -> bool:
        """Return whether a move or restart can be undone.

        A win cannot be undone, nor can a loss that would persist after the undo.
        """
        history = self.attempt.history
        if not history:
            return self.restarted_attempt is not None and not self.is_over()
        if self.outcome is None or self.outcome == WON:
            return self.outcome is None
        return (
            self.puzzle.get_outcome(self.puzzle.rewind(self.state, history[-1].previous_state))
            is None
        )

    def can_resume(self) -> bool:
        """Return whether this attempt can continue, directly or after an undo."""
        return not self.is_over() or self.can_undo()

    def is_over(self) -> bool:
        """Return whether the level is won or lost. A deadlock that undo can resolve is neither."""
        return self.outcome is not None and not (self.outcome == DEADLOCK and self.attempt.history)

    def get_move_count(self) -> int:
        return len(self.attempt.history)

    def _create_attempt(self) -> Attempt[S]:
        return Attempt(
            self.initial_state, _create_solved_result(tuple(self.level.get("solution") or ()))
        )

    def _tick(self, seconds: float) -> None:
        attempt = self.attempt
        attempt.seconds += seconds
        if self.puzzle.get_time_left(attempt.state) and self.outcome is None:
            attempt.state = self.puzzle.tick(attempt.state, seconds)
            if not self.puzzle.get_time_left(attempt.state):
                self.outcome = self.puzzle.get_outcome(attempt.state)

    def _step(self, action: Action) -> Event | None:
        attempt = self.attempt
        transition = None if self.is_over() else self.puzzle.step(attempt.state, action)
        if transition is None:
            return None
        if transition.is_move:
            attempt.history.append(
                HistoryEntry(attempt.state, transition.event, attempt.search_result)
            )
            attempt.search_result = self._derive_search_result(transition.state)
            self.restarted_attempt = None
        elif self.puzzle.get_position_key(transition.state) != self.puzzle.get_position_key(
            attempt.state
        ):
            self._clear_unsolvable_results()
            self.restarted_attempt = None
        attempt.state = transition.state
        attempt.transitions.append(transition)
        attempt.streak = 0 if transition.is_mistake else attempt.streak + transition.extends_combo
        return transition.event

    def _derive_search_result(self, state: S) -> SearchResult | None:
        """Derive the search result for the successor `state` without searching, or return None.

        An unsolvable position stays unsolvable, and a solution stays valid if its first move was
        made.
        """
        search_result, get_position_key = self.attempt.search_result, self.puzzle.get_position_key
        if search_result is None or not search_result.moves:
            return search_result if search_result and search_result.solvable is False else None
        expected_state = apply_move(self.puzzle, self.state, search_result.moves[0])
        if expected_state is None or get_position_key(expected_state) != get_position_key(state):
            return None
        return _create_solved_result(search_result.moves[1:])

    def _clear_unsolvable_results(self) -> None:
        """Discard cached results other than solutions, after a position change that is not a move.

        Such an action, like adding a tube, can only make the board easier.
        """
        attempt = self.attempt
        attempt.search_result = _filter_solvable(attempt.search_result)
        attempt.history = [
            entry._replace(search_result=_filter_solvable(entry.search_result))
            for entry in attempt.history
        ]

    def _undo(self) -> Event | None:
        attempt = self.attempt
        if not self.can_undo():
            return None
        if self.restarted_attempt and not attempt.history:
            self.attempt, self.restarted_attempt = self.restarted_attempt, None
            return ResetEvent()
        entry = attempt.history.pop()
        move_index = len(attempt.transitions) - 1
        while not attempt.transitions[move_index].is_move:
            move_index -= 1
        del attempt.transitions[move_index]
        attempt.state, attempt.search_result = (
            self.puzzle.rewind(attempt.state, entry.previous_state),
            entry.search_result,
        )
        attempt.undo_count += 1
        attempt.streak = 0
        return UndoEvent(entry.event)

    def _restart(self) -> Event:
        if self.attempt.history:  # a second restart keeps the first one undoable
            self.restarted_attempt = None if self.is_over() else self.attempt
        self.attempt = self._create_attempt()
        return ResetEvent()


def _create_solved_result(moves: tuple[Move, ...]) -> SearchResult | None:
    return SearchResult(True, moves) if moves else None


def _filter_solvable(search_result: SearchResult | None) -> SearchResult | None:
    return search_result if search_result and search_result.solvable else None
