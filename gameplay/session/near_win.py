"""`endCard.movesFromWin`: detects a position that can be won within `max_moves` moves."""

from typing import Any

from gameplay.core.puzzle import Search
from gameplay.session.session import Session

_STEPS_PER_FRAME = 150  # search steps; a nearly won board needs far fewer


class NearWinDetector:
    def __init__(self, session: Session[Any], max_moves: int) -> None:
        self._session, self._max_moves = session, max_moves
        self._search: Search | None = None
        self.is_reached = False

    def on_position_change(self) -> None:
        session = self._session
        should_search = self._max_moves and session.get_move_count() and not session.outcome
        self._search = (
            session.puzzle.search(session.state, self._max_moves) if should_search else None
        )
        self.advance_search()

    def advance_search(self) -> bool:
        """Run `_STEPS_PER_FRAME` steps of the search. Return whether it is still running."""
        if self._search is None:
            return False
        try:
            for _ in range(_STEPS_PER_FRAME):
                next(self._search)
        except StopIteration as stop:
            self._search, self.is_reached = None, bool(stop.value.solvable)
        return self._search is not None
