"""An ad's sequence of levels, and the limits that end it at the end card."""

from collections.abc import Callable

from gameplay.core.puzzle import Action, Move
from gameplay.core.values import Json
from gameplay.session.level_flow import FIRST_IDLE_HINT_TIMEOUT, PLAYING, RESULT_SHOWN, LevelFlow
from gameplay.session.levels import LevelList
from gameplay.session.near_win import NearWinDetector
from gameplay.session.settings import Settings

NEXT_LEVEL, END_CARD = "next level", "end card"  # transitions

# All in seconds.
_IDLE_HINT_TIMEOUT = 4
_RESULT_TIMEOUT = 2
_DEAD_END_TIMEOUT = 4
_ANIMATION_TIMEOUT = 0.7  # for the board's animation to finish, once a limit is reached
_MIN_LEVEL_TIME = 6  # a level starts only with this much left, or half of `afterSeconds` if less

_PROGRESS_PERCENTAGES = (25, 50, 75)  # of a level; some ad networks require an event for each


class AdPlaythrough:
    """Counts wins, moves and time against the variant's `endCard` limits. A replay has its own."""

    def __init__(self, settings: Settings, waits_for_tap: bool) -> None:
        """With `waits_for_tap`, idle time is counted only after the first input."""
        self._settings = settings
        self._waits_for_tap = waits_for_tap
        self.win_count = self.move_count = 0
        self._has_input = False
        self._play_seconds = 0.0  # since the first input
        self._idle_seconds = 0.0
        self._overrun_seconds = 0.0  # since a limit was reached

    def get_next_level(self) -> tuple[str, int] | None:
        """Return the game and level index to start now, or None for the end card."""
        boards, limit = self._settings.ad_boards, self._settings.end_after_seconds
        lacks_time = limit > 0 and limit - self._play_seconds < min(_MIN_LEVEL_TIME, limit / 2)
        if self.win_count >= len(boards) or self.is_limit_reached() or lacks_time:
            return None
        return boards[self.win_count]

    def on_input(self) -> None:
        self._has_input = True
        self._idle_seconds = 0

    def advance_time(self, seconds: float) -> None:
        self._overrun_seconds = self._overrun_seconds + seconds if self.is_limit_reached() else 0
        if self._has_input:
            self._play_seconds += seconds
        if self._has_input or not self._waits_for_tap:
            self._idle_seconds += seconds

    def should_interrupt(self, is_animating: bool) -> bool:
        """Return whether a limit is reached and the animation has finished or timed out."""
        return self.is_limit_reached() and (
            not is_animating or self._overrun_seconds >= _ANIMATION_TIMEOUT
        )

    def get_spent_time_fraction(self) -> float:
        """Return the fraction of `afterSeconds` that has elapsed, or 0 if there is no limit."""
        limit = self._settings.end_after_seconds
        return min(1, self._play_seconds / limit) if limit else 0

    def is_out_of_time(self) -> bool:
        """Return whether `afterSeconds` has elapsed, which interrupts even a result card."""
        return 0 < self._settings.end_after_seconds <= self._play_seconds

    def is_limit_reached(self) -> bool:
        """Return whether the limit on moves, on play time or on idle time is reached."""
        settings = self._settings
        return (
            0 < settings.end_after_moves <= self.move_count
            or self.is_out_of_time()
            or 0 < settings.end_after_idle <= self._idle_seconds
        )


class AdLevelFlow(LevelFlow):
    """A level that reports its progress to the ad network, and can end without input."""

    def __init__(
        self,
        settings: Settings,
        playthrough: AdPlaythrough,
        levels: LevelList,
        level_index: int,
        now: Callable[[], float],
        emit_event: Callable[[str], None],
    ) -> None:
        super().__init__(settings, levels, level_index, playthrough.win_count == 0, now, emit_event)
        self._playthrough = playthrough
        is_last = playthrough.win_count + 1 == len(settings.ad_boards)
        self.near_win = NearWinDetector(self.session, settings.end_moves_from_win if is_last else 0)
        self.are_hints_paused = False  # while the intro is playing
        self._result_seconds = 0.0  # since the result card appeared
        self._progress_event_count = 0
        self._spent_time_fraction = playthrough.get_spent_time_fraction()  # as of the last play
        if settings.auto_hint:
            self.hints.idle_hint_timeout = (
                FIRST_IDLE_HINT_TIMEOUT if self.is_first else _IDLE_HINT_TIMEOUT
            )

    def accepts_action(self, action: Action) -> bool:
        if self.phase == PLAYING and self._playthrough.is_limit_reached():
            return False  # the end card waits only for the animation
        return super().accepts_action(action) and not self.near_win.is_reached

    def get_tutorial_step(self) -> Json | None:
        return None if self.are_hints_paused else super().get_tutorial_step()

    def get_hint_move(self) -> Move | None:
        if self.are_hints_paused or self.near_win.is_reached:
            return None
        return super().get_hint_move()

    def get_spent_time_fraction(self) -> float:
        """A level with no clock reports `afterSeconds`, until the level is over."""
        if self.session.puzzle.get_time_left(self.session.initial_state):
            return super().get_spent_time_fraction()
        return self._spent_time_fraction

    def advance_time(self, seconds: float) -> None:
        self._result_seconds += seconds
        if self.phase == PLAYING:
            self._spent_time_fraction = self._playthrough.get_spent_time_fraction()
        super().advance_time(seconds)

    def on_result_shown(self) -> None:
        super().on_result_shown()
        self._result_seconds = 0

    def get_pending_transition(self, is_animating: bool) -> str | None:
        playthrough = self._playthrough
        if self.phase == PLAYING:
            if self.near_win.is_reached:
                return None if is_animating else END_CARD
            if self._is_dead_end_final():
                self._emit_event("lose")
                return END_CARD
        elif not playthrough.is_out_of_time():
            if self.phase == RESULT_SHOWN and self._has_result_expired():
                return self.get_transition_after_result()
            return super().get_pending_transition(is_animating)
        return END_CARD if playthrough.should_interrupt(is_animating) else None

    def get_transition_after_result(self) -> str:
        return NEXT_LEVEL if self.is_won() else END_CARD

    def _on_change(self, is_new_attempt: bool, has_more_moves: bool) -> None:
        if is_new_attempt:
            self._progress_event_count = 0
        elif has_more_moves:
            self._playthrough.move_count += 1
            self._emit_progress_events()
        super()._on_change(is_new_attempt, has_more_moves)
        self.near_win.on_position_change()

    def _is_dead_end_final(self) -> bool:
        is_expired = self.hints.is_dead_end and self.dead_end_seconds >= _DEAD_END_TIMEOUT
        return is_expired and self._settings.end_on_loss

    def _has_result_expired(self) -> bool:
        """Return whether the result card should close. A retryable loss stays until a limit."""
        return self._result_seconds >= _RESULT_TIMEOUT and (
            self.is_won() or self._settings.end_on_loss or self._playthrough.is_limit_reached()
        )

    def _emit_progress_events(self) -> None:
        percentage = 100 * self.session.puzzle.get_progress(self.session.state)
        for threshold in _PROGRESS_PERCENTAGES[self._progress_event_count :]:
            if percentage >= threshold:
                self._progress_event_count += 1
                self._emit_event(f"progress{threshold}")
