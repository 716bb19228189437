"""An attempt's star rating and result title."""

from typing import Any

from gameplay.core.puzzle import WON, Scoring
from gameplay.session.session import Session

NEAR_MISS_PROGRESS = 0.7  # a loss at this fraction of progress or more is a near miss


class Score:
    def __init__(self, session: Session[Any]) -> None:
        self._session = session
        self.scoring: Scoring = session.puzzle.get_scoring(session.initial_state, session.level)

    def get_count(self) -> int:
        """Return the undo count or the move count, whichever determines the stars."""
        session = self._session
        return session.attempt.undo_count if self.scoring.counts_undos else session.get_move_count()

    def get_stars(self) -> int:
        """Return the stars of a win, or before it an upper bound on them from this position."""
        return min(self._get_unhinted_stars(), 2 if self._session.attempt.is_hinted else 3)

    def has_hint_penalty(self) -> bool:
        """Return whether a hint is the reason for the missing third star."""
        return self._session.attempt.is_hinted and self._get_unhinted_stars() == 3

    def can_hint_cost_star(self) -> bool:
        """Return whether a hint now would forfeit a third star. Undo can lower a move count."""
        if self._session.attempt.is_hinted:
            return False
        return not self.scoring.counts_undos or self.get_stars() == 3

    def get_title_key(self) -> str:
        """Return the text key of the result card's title."""
        session, par = self._session, self.scoring.par
        if session.outcome != WON:
            return (
                "lost"
                if session.puzzle.get_progress(session.state) >= NEAR_MISS_PROGRESS
                else "failed"
            )
        return (
            "perfect"
            if self.get_stars() == 3 and par is not None and self.get_count() <= par
            else "won"
        )

    def _get_unhinted_stars(self) -> int:
        count = self.get_count() if self._session.outcome == WON else self._get_min_final_count()
        if count is None:
            return 0
        return (
            3
            if count <= self.scoring.three_star_limit
            else 2
            if count <= self.scoring.two_star_limit
            else 1
        )

    def _get_min_final_count(self) -> int | None:
        """Return a lower bound on `get_count` at a win, or None if no win is reachable."""
        session, scoring = self._session, self.scoring
        if not session.can_resume():
            return None
        search_result = session.attempt.search_result
        is_lost = session.outcome is not None or (
            search_result is not None and search_result.solvable is False
        )
        if scoring.counts_undos:
            return self.get_count() + int(is_lost)
        get_lower_bound = scoring.get_move_lower_bound
        move_count = max(1, get_lower_bound(session.state)) if get_lower_bound else 1
        moves_left = session.puzzle.get_moves_left(session.state)
        if is_lost or (moves_left is not None and move_count > moves_left):
            return None
        return self.get_count() + move_count
