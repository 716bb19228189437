"""A level of the full game: saves its board and stars, and applies the player's preferences."""

import math
from collections.abc import Callable
from typing import Any

from gameplay.core.values import Json
from gameplay.session.level_flow import FIRST_IDLE_HINT_TIMEOUT, LevelFlow
from gameplay.session.levels import LevelList
from gameplay.session.save_data import SaveData
from gameplay.session.saved_board import SavedBoard
from gameplay.session.session import Session
from gameplay.session.settings import Settings

_IDLE_HINT_TIMEOUT = 8  # seconds
_SYNC_INTERVAL = 0.5  # seconds between reads of the saved board, which another tab may write


class CampaignLevelFlow(LevelFlow):
    def __init__(
        self,
        settings: Settings,
        save_data: SaveData,
        levels: LevelList,
        level_index: int,
        now: Callable[[], float],
        emit_event: Callable[[str], None],
    ) -> None:
        self._save_data = save_data
        self._next_sync_time = 0.0
        self._storage_warning: str | None = None
        super().__init__(settings, levels, level_index, level_index == 0, now, emit_event)
        self.hints.should_warn_automatically = True
        self.apply_preferences()

    def has_idle_hints(self) -> bool:
        """Return the player's preference, or else the variant's default for this level index."""
        end_index = self._settings.idle_hints_until
        default = self._settings.auto_hint and (end_index is None or self.level_index < end_index)
        return self._save_data.choices.get("idleHints", default)

    def apply_preferences(self) -> None:
        timeout = FIRST_IDLE_HINT_TIMEOUT if self.is_first else _IDLE_HINT_TIMEOUT
        self.hints.idle_hint_timeout = timeout if self.has_idle_hints() else None
        self.hints.is_idle_hint_user_enabled = (
            not self.is_first and "idleHints" in self._save_data.choices
        )

    def get_notice(self) -> str | None:
        return super().get_notice() or self._storage_warning

    def on_action(self) -> bool:
        self.save()
        return super().on_action()

    def save(self) -> None:
        self._saved_board.save(self.session)

    def sync(self) -> bool:
        """Read the saved board. Return False if another tab changed it: this session is stale."""
        return self._saved_board.sync(self.session)

    def poll_saved_board(self) -> bool:
        """Call `sync` once per `_SYNC_INTERVAL`, except after a final result."""
        if self._now() < self._next_sync_time or not self.session.can_resume():
            return True
        self._next_sync_time = self._now() + _SYNC_INTERVAL
        return self.sync()

    def _create_session(self, level: Json) -> Session[Any]:
        """Return a session at the saved position, or at the initial one if the save is invalid."""
        self._saved_board = SavedBoard(self._save_data, self.levels, self.level_index, level)
        session = super()._create_session(level)
        return session if self._saved_board.restore(session) else super()._create_session(level)

    def _on_change(self, is_new_attempt: bool, has_more_moves: bool) -> None:
        if self.is_won():  # before the result card, since the player may leave during the animation
            self._save_data.record_win(self.levels, self.level_index, self.score.get_stars())
        super()._on_change(is_new_attempt, has_more_moves)
        self._storage_warning = self._save_data.pop_storage_warning()

    def _advance_clock(self, seconds: float) -> None:
        """Advance the clock, saving when it starts and at each displayed second.

        A page may close without sending an event.
        """
        is_starting = not self.session.attempt.seconds
        previous_seconds = self._get_displayed_seconds()
        super()._advance_clock(seconds)
        if previous_seconds and (is_starting or self._get_displayed_seconds() != previous_seconds):
            self.save()

    def _get_displayed_seconds(self) -> int:
        return math.ceil(self.session.puzzle.get_time_left(self.session.state) or 0)
