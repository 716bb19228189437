"""Hint scheduling, the incremental hint search, and the notices for unsolvable positions."""

from collections.abc import Callable, Iterator
from typing import Any

from gameplay.core.puzzle import DEADLOCK, Move, SearchResult
from gameplay.session.session import Session

# Seconds of search per frame. More after a request: the player is waiting and nothing animates.
_REQUESTED_FRAME_BUDGET, _BACKGROUND_FRAME_BUDGET = 0.008, 0.002
_STEPS_PER_CLOCK_READ = 4


class HintController:
    """Searches for hints and caches the results in the attempt. It never changes the game state."""

    def __init__(self, session: Session[Any], now: Callable[[], float]) -> None:
        self._session = session
        self._now = now
        # Whether to report an unsolvable position without a hint request.
        self.should_warn_automatically = False
        self.idle_hint_timeout: float | None = None  # seconds; None disables idle hints
        self.is_idle_hint_user_enabled = False  # by the player's setting, not by the variant
        self._idle_seconds = 0.0
        self._task: Iterator[None] | None = None
        self.is_requested = False
        self.is_dead_end = False
        self.rewind_count = 0  # undos to the last solvable position, set by a hint request
        self._is_hint_visible = False
        self.on_position_change(session.get_move_count() > 0)

    def show_hint(self) -> None:
        """Make `get_move` return a hint as soon as the search finds one."""
        self._is_hint_visible = True
        self._start_search()

    def request_hint(self) -> None:
        """Show a hint that the player requested, which costs a star."""
        self.is_requested = True
        self.show_hint()

    def on_input(self) -> None:
        self._idle_seconds = 0

    def on_position_change(self, should_search: bool) -> None:
        """Reset for a new position. With `should_search`, search it without a hint request."""
        session = self._session
        self.is_requested = self._is_hint_visible = False
        self.rewind_count = 0
        self._task = None
        self.is_dead_end = session.outcome == DEADLOCK or (
            session.outcome is None and session.puzzle.is_dead_end(session.state)
        )
        attempt = session.attempt
        if not attempt.history:
            attempt.is_warned = False
        elif self.is_dead_end:
            attempt.search_result, attempt.is_warned = SearchResult(False), True
        elif attempt.is_warned or should_search:
            self._start_search()

    def advance_time(self, seconds: float) -> None:
        self._idle_seconds += seconds
        if (
            self.idle_hint_timeout is not None
            and self._idle_seconds >= self.idle_hint_timeout
            and not self._is_hint_visible
        ):
            self.show_hint()

    def is_searching(self) -> bool:
        return self._task is not None

    def advance_search(self) -> bool:
        """Run the search for one frame's budget. Return True only on the call that completes it."""
        if self._task is None:
            return False
        deadline = self._now() + (
            _REQUESTED_FRAME_BUDGET if self.is_requested else _BACKGROUND_FRAME_BUDGET
        )
        for step_count, _ in enumerate(self._task):
            if step_count % _STEPS_PER_CLOCK_READ == 0 and self._now() >= deadline:
                return False
        self._task = None
        return True

    def is_penalty_due(self) -> bool:
        """Return whether a requested hint is displayed and the attempt is not yet penalized."""
        return self.is_showing_requested_hint() and not self._session.attempt.is_hinted

    def is_showing_requested_hint(self) -> bool:
        """Return whether the current hint came from the button or from the player's setting."""
        return (self.is_requested or self.is_idle_hint_user_enabled) and self.get_move() is not None

    def get_move(self) -> Move | None:
        """Return the first move of the known solution while a hint is visible, or else None."""
        search_result = self._session.attempt.search_result
        return (
            search_result.moves[0]
            if self._is_hint_visible and search_result and search_result.moves
            else None
        )

    def get_notice(self) -> str | None:
        """Return the text key of the notice for an unsolvable position or a failed search."""
        attempt = self._session.attempt
        search_result = attempt.search_result
        if search_result is None or search_result.solvable:
            return None
        if attempt.is_warned and search_result.solvable is False:
            return "deadEnd" if self.is_dead_end else "undoAdvice"
        if not self.is_requested:
            return None
        return "noHint" if search_result.solvable is None else "noWin"

    def _start_search(self) -> None:
        attempt = self._session.attempt
        if attempt.search_result and attempt.search_result.solvable:
            attempt.is_warned = False
        elif self._task is None and not self._session.is_over():
            self._task = self._search()

    def _search(self) -> Iterator[None]:
        session = self._session
        attempt = session.attempt
        if attempt.search_result is None:
            attempt.search_result = yield from session.puzzle.search(attempt.state)
        if attempt.search_result.solvable is not False:
            attempt.is_warned = False
        elif attempt.history and (self.is_requested or self.should_warn_automatically):
            attempt.is_warned = True
            if self.is_requested:
                yield from self._find_rewind_count()

    def _find_rewind_count(self) -> Iterator[None]:
        """Binary-search `history` for the last solvable state, and set `rewind_count`.

        Valid because every successor of an unsolvable state is unsolvable.
        """
        session = self._session
        history = session.attempt.history
        solvable_index, unsolvable_index = 0, len(history)
        while unsolvable_index - solvable_index > 1:
            midpoint = (solvable_index + unsolvable_index) // 2
            entry = history[midpoint]
            search_result = entry.search_result
            if search_result is None:
                earlier_state = session.puzzle.rewind(session.state, entry.previous_state)
                search_result = yield from session.puzzle.search(earlier_state)
                history[midpoint] = entry._replace(search_result=search_result)
            solvable_index, unsolvable_index = (
                (midpoint, unsolvable_index)
                if search_result.solvable
                else (solvable_index, midpoint)
            )
        self.rewind_count = len(history) - solvable_index
