"""A board in progress, stored as a replay that is validated by running it.

`{"version": 2, "level": checksum, "seconds": 41.5, "actions": [[seconds, action], ...]}`, and
after a restart that can still be undone, that attempt's `seconds` and `actions` as `restarted`.

All tabs share the key. A tab writes only if storage still holds the actions that it last read or
wrote, so a stale tab never overwrites newer play.
"""

import json
from binascii import crc32
from typing import Any

from gameplay.core.values import Json
from gameplay.session.levels import LevelList
from gameplay.session.replay import run_replay
from gameplay.session.save_data import BOARD_KEY_PREFIX, VERSION, SaveData
from gameplay.session.session import RESTART, Attempt, Session, create_tick_action

_TIME_TOLERANCE = 0.001  # seconds; covers float rounding in another tab's replay
_MALFORMED_ERRORS = (ValueError, TypeError, KeyError, IndexError, AttributeError, RuntimeError)


class SavedBoard:
    def __init__(self, save_data: SaveData, levels: LevelList, index: int, level: Json) -> None:
        self._save_data = save_data
        level_ids, prefix = levels.get_ids(index), f"{BOARD_KEY_PREFIX}.{levels.game}."
        self._key = prefix + level_ids[0]
        game = levels.get_game()
        identity = game.get_identity(level)
        self._board = [identity.get(key) for key in game.level_keys]
        self._checksum: int | None = None
        self._synced_text = save_data.load(self._key)  # as this tab last read or wrote it
        # A legacy key does not identify the rules, so any variant may own it. It is never written.
        self._legacy_text = save_data.load(prefix + level_ids[1])

    def restore(self, session: Session[Any]) -> bool:
        """Replay the save into a new `session`. On False, the caller must discard `session`."""
        text = self._legacy_text if self._synced_text is None else self._synced_text
        try:
            return text is None or self._replay_save(json.loads(text), session)
        except _MALFORMED_ERRORS:
            return False

    def sync(self, session: Session[Any]) -> bool:
        """Apply the time that another tab has used. Return False if that tab changed the board."""
        text = self._save_data.load(self._key)
        if text == self._synced_text:
            return True
        if text is None or self._synced_text is None:
            return False
        try:
            stored, synced = json.loads(text), json.loads(self._synced_text)
            if _list_actions(stored) != _list_actions(synced):
                return False
            if stored["seconds"] < synced["seconds"] - _TIME_TOLERANCE:  # a restart
                return False
            _advance_clock(session, stored["seconds"])
        except _MALFORMED_ERRORS:
            return False
        self._synced_text = text
        return True

    def save(self, session: Session[Any]) -> None:
        """Store `session`, unless another tab has changed the board."""
        if not self.sync(session):
            return
        attempt, save = session.attempt, None
        has_used_time = (
            attempt.seconds > 0 and session.puzzle.get_time_left(attempt.state) is not None
        )
        if session.can_resume() and (attempt.actions or session.restarted_attempt or has_used_time):
            save = _serialize_attempt(attempt)
            if session.restarted_attempt:
                save["restarted"] = _serialize_attempt(session.restarted_attempt)
        elif self._legacy_text is not None:  # an empty attempt shadows the legacy board
            save = {"seconds": 0, "actions": []}
        if save:
            save["version"], save["level"] = VERSION, self._get_checksum()
        text = json.dumps(save) if save else None
        if text != self._synced_text:
            self._save_data.store(self._key, text)
            self._synced_text = text

    def _replay_save(self, save: Json, session: Session[Any]) -> bool:
        if save["version"] != VERSION or save["level"] != self._get_checksum():
            return False
        if "restarted" in save:
            if not _replay_attempt(save["restarted"], session):
                return False
            session.apply(RESTART)
        return _replay_attempt(save, session)

    def _get_checksum(self) -> int:
        if self._checksum is None:
            self._checksum = crc32(json.dumps(self._board).encode())
        return self._checksum


def _serialize_attempt(attempt: Attempt[Any]) -> Json:
    return {"seconds": attempt.seconds, "actions": attempt.actions}


def _list_actions(save: Json) -> list[list[Json]]:
    """Return the actions of each attempt in `save`, without their timestamps."""
    attempts = [save, save["restarted"]] if "restarted" in save else [save]
    return [[action for _, action in attempt["actions"]] for attempt in attempts]


def _advance_clock(session: Session[Any], seconds: float) -> None:
    session.apply(create_tick_action(max(0, seconds - session.attempt.seconds)))


def _replay_attempt(saved_attempt: Json, session: Session[Any]) -> bool:
    if not run_replay(session, saved_attempt["actions"]):
        return False
    _advance_clock(session, saved_attempt["seconds"])
    return session.can_resume()
