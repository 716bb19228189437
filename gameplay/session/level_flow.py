"""State machine for one level. `AdLevelFlow` and `CampaignLevelFlow` extend it.

PLAYING -> SETTLING (over, but the board is still animating) -> RESULT_SHOWN (the result card).
An undo or a restart returns to PLAYING.
"""

from collections.abc import Callable
from typing import Any

from gameplay.core.puzzle import WON, Action, Move
from gameplay.core.values import Json
from gameplay.session.hints import HintController
from gameplay.session.levels import LevelList
from gameplay.session.score import Score
from gameplay.session.session import Session, create_tick_action
from gameplay.session.settings import Settings
from gameplay.session.tutorial import Tutorial

PLAYING, SETTLING, RESULT_SHOWN = "playing", "settling", "shown"
RESULT = "result"  # the transition to the result card

FIRST_IDLE_HINT_TIMEOUT = 2  # seconds, on the player's first level


class LevelFlow:
    def __init__(
        self,
        settings: Settings,
        levels: LevelList,
        level_index: int,
        is_first: bool,
        now: Callable[[], float],
        emit_event: Callable[[str], None],
    ) -> None:
        """`is_first` marks the player's first level, which opens with a hint."""
        self._settings, self._now, self._emit_event = settings, now, emit_event
        self.levels, self.level_index, self.is_first = levels, level_index, is_first
        self.game = levels.get_game()
        self.session = session = self._create_session(levels.get_level(level_index))
        self.score = Score(session)
        self.hints = HintController(session, now)
        self._tutorial = Tutorial(session, settings.tutorial_lock)
        self.phase = RESULT_SHOWN if session.is_over() and session.can_undo() else PLAYING
        self._show_first_hint()
        self.is_clock_running = self._has_clock_started()  # or the first touch of the board sets it
        self.dead_end_seconds = 0.0  # since the dead end began; moves within it do not reset this
        self._summary = self._get_summary()

    def is_won(self) -> bool:
        return self.session.outcome == WON

    def accepts_action(self, action: Action) -> bool:
        return self._tutorial.accepts_action(action)

    def get_tutorial_step(self) -> Json | None:
        return self._tutorial.get_step()

    def get_hint_move(self) -> Move | None:
        """Return the move for the hint pointer: the tutorial's, or else the hint search's."""
        if self.phase != PLAYING or self.session.outcome or not self._settings.has_hint_pointer:
            return None
        step = self.get_tutorial_step()
        return step["move"] if step else self.hints.get_move()

    def get_notice(self) -> str | None:
        """Return the text key of the notice to display during play, if there is one."""
        return self.hints.get_notice()

    def get_spent_time_fraction(self) -> float:
        """Return the fraction of the level's clock that has elapsed, or 0 if it has none."""
        session = self.session
        time_limit = session.puzzle.get_time_left(session.initial_state)
        time_left = session.puzzle.get_time_left(session.state) or 0
        return 1 - time_left / time_limit if time_limit else 0

    def on_action(self) -> bool:
        """Update the phase after `Session.apply`. Return whether the position or phase changed."""
        session, previous_summary = self.session, self._summary
        self._summary = self._get_summary()
        if self._summary == previous_summary and (self.phase == PLAYING) != session.is_over():
            return False
        attempt, move_count, _ = previous_summary
        self._on_change(session.attempt is not attempt, session.get_move_count() > move_count)
        return True

    def on_result_shown(self) -> None:
        self.phase = RESULT_SHOWN

    def advance_time(self, seconds: float) -> None:
        self.dead_end_seconds = self.dead_end_seconds + seconds if self.hints.is_dead_end else 0
        if self.phase == PLAYING:
            self.hints.advance_time(seconds)
            if self.is_clock_running:
                self._advance_clock(seconds)

    def has_unhandled_end(self) -> bool:
        """Return whether the level ended with no action: it timed out, or has no legal move."""
        return self.phase == PLAYING and self.session.is_over()

    def get_pending_transition(self, is_animating: bool) -> str | None:
        """Return the screen transition that is due, if any. `is_animating` refers to the board."""
        return RESULT if self.phase == SETTLING and not is_animating else None

    def _create_session(self, level: Json) -> Session[Any]:
        return Session(self.game.puzzle, level, self._settings.options)

    def _on_change(self, is_new_attempt: bool, has_more_moves: bool) -> None:
        was_over = self.phase != PLAYING
        self.phase = SETTLING if self.session.is_over() else PLAYING
        self.hints.on_position_change(
            was_over
            or is_new_attempt
            or (self.hints.should_warn_automatically and self.score.get_stars() == 0)
        )
        if is_new_attempt:
            self.is_clock_running, self.dead_end_seconds = self._has_clock_started(), 0
            self._show_first_hint()
        if self.phase == SETTLING:
            self._emit_event("win" if self.is_won() else "lose")

    def _advance_clock(self, seconds: float) -> None:
        self.session.apply(create_tick_action(seconds))

    def _has_clock_started(self) -> bool:
        return self.session.attempt.seconds > 0 or self.session.get_move_count() > 0

    def _show_first_hint(self) -> None:
        if self.is_first and not self.session.get_move_count():
            self.hints.show_hint()

    def _get_summary(self) -> tuple[object, int, object]:
        """Return the attempt, move count and position key, which `on_action` compares."""
        session = self.session
        return (
            session.attempt,
            session.get_move_count(),
            session.puzzle.get_position_key(session.state),
        )
