"""Persistent stars and preferences. All variants share one save, with stars keyed by level id.

Version 2: `{"version": 2, "choices": {name: bool}, "stars": {game: {level id: 1 to 3}}}`.
Version 1, of which each variant had its own, had `"muted": bool` in place of `choices`. Those
saves are read and never written.

A win is recorded under an id that includes the level's rules. Stars under a legacy id were earned
under unknown rules, so they count for that board under all rules.
"""

import json

from gameplay.core.storage import Storage
from gameplay.core.values import Json
from gameplay.session.levels import LevelList
from gameplay.session.settings import Preferences

VERSION = 2
PROGRESS_KEY = "progress"
BOARD_KEY_PREFIX = "board"  # of the storage key of each board in progress
_MAX_BACKUPS = 100

type _Stars = dict[str, dict[str, int]]


class SaveData(Preferences):
    """Loads and stores the save. If storage rejects writes, the data is kept in memory."""

    def __init__(self, storage: Storage) -> None:
        super().__init__()
        self._storage = storage
        self._synced_text: str | None = None  # the save as it was last read or written
        self._stars: _Stars = {}
        self._version_1_stars: _Stars = {}
        self.has_write_failed = self._has_warned = False
        self._unsaved_boards: dict[str, str | None] = {}  # boards whose write failed, by key
        self._read_version_1()
        self.refresh()

    def get_stars(self, levels: LevelList, index: int) -> int:
        stars_by_id = self._stars.get(levels.game)
        if not stars_by_id:
            return 0
        level_ids = levels.get_ids(index)
        return max(stars_by_id.get(level_ids[0], 0), stars_by_id.get(level_ids[1], 0))

    def get_total_stars(self, levels: LevelList) -> int:
        return sum(self.get_stars(levels, index) for index in range(len(levels)))

    def get_first_unsolved_index(self, levels: LevelList) -> int:
        """Return the index of the first level with no stars, or of the last if all have some."""
        last_index = len(levels) - 1
        return next(
            (index for index in range(last_index) if not self.get_stars(levels, index)), last_index
        )

    def migrate_v1_stars(self, levels: LevelList) -> None:
        """Merge in the stars that any version 1 save holds for `levels`."""
        stars_by_id = self._version_1_stars.get(levels.game)
        if stars_by_id:
            for index in range(len(levels)):
                level_ids = levels.get_ids(index)
                if stars := stars_by_id.get(level_ids[-1]):
                    _merge_best_stars(self._stars, {levels.game: {level_ids[1]: stars}})

    def record_win(self, levels: LevelList, index: int, stars: int) -> None:
        self.refresh()
        _merge_best_stars(self._stars, {levels.game: {levels.get_ids(index)[0]: stars}})
        self._write()

    def set_choice(self, name: str, value: bool) -> None:
        self.refresh()
        super().set_choice(name, value)
        self._write()

    def refresh(self) -> bool:
        """Merge in what another tab or window has saved.

        Return whether a new, valid save was read.
        """
        text = self.load(PROGRESS_KEY)
        if text is None or text == self._synced_text:
            return False
        self._synced_text, save = text, _parse_save(text, VERSION)
        if save:
            _merge_best_stars(self._stars, save["stars"])
            self.choices.update(save["choices"])
        return save is not None

    def pop_storage_warning(self) -> str | None:
        """Return the warning's text key on the first call after a failed write, or else None."""
        if self._has_warned or not self.has_write_failed:
            return None
        self._has_warned = True
        return "noSaving"

    def load(self, key: str) -> str | None:
        """Return the text for `key`, from memory if its write failed.

        None if absent or unreadable.
        """
        if key in self._unsaved_boards:
            return self._unsaved_boards[key]
        try:
            return self._storage.load(key)
        except OSError:
            return None

    def store(self, key: str, text: str | None) -> bool:
        """Write `text` to `key`, or delete `key` if it is None. Return whether that succeeded."""
        try:
            self._storage.store(key, text)
            self._unsaved_boards.pop(key, None)
            return True
        except OSError:
            self.has_write_failed = True
            if key.startswith(BOARD_KEY_PREFIX):
                self._unsaved_boards[key] = text
            return False

    def _write(self) -> None:
        """Write the save. An unparsable save is overwritten only after it has been backed up."""
        if (
            self._synced_text is None
            or _parse_save(self._synced_text, VERSION)
            or self._write_backup(self._synced_text)
        ):
            text = json.dumps({"version": VERSION, "choices": self.choices, "stars": self._stars})
            if self.store(PROGRESS_KEY, text):
                self._synced_text = text

    def _write_backup(self, text: str) -> bool:
        """Store `text` under the first free backup key. Return whether a copy of it is stored."""
        for number in range(1, _MAX_BACKUPS):
            key = f"{PROGRESS_KEY}.unreadable-{number}"
            if self.load(key) in (None, text):
                return self.store(key, text)
        return False

    def _read_version_1(self) -> None:
        try:
            keys = self._storage.list_keys()
        except OSError:
            return
        for key in keys:
            is_current_format = key.split(".")[0] in (PROGRESS_KEY, BOARD_KEY_PREFIX)
            save = None if is_current_format else _parse_save(self.load(key) or "", 1)
            if save:
                _merge_best_stars(self._version_1_stars, save["stars"])
                if save.get("muted") is True:
                    self.choices["muted"] = True


def _merge_best_stars(target: _Stars, source: _Stars) -> None:
    """Update `target` with the higher star count of each level in `source`."""
    for game, levels in source.items():
        best = target.setdefault(game, {})
        for level_id, star_count in levels.items():
            best[level_id] = max(star_count, best.get(level_id, 0))


def _parse_save(text: str, version: int) -> Json | None:
    """Parse `text` as a save of `version`. Return None if it is malformed or another version."""
    try:
        save: Json = json.loads(text)
        star_counts = [stars for levels in save["stars"].values() for stars in levels.values()]
        choices = save["choices"].values() if version > 1 else ()
        is_valid = all(type(stars) is int and 1 <= stars <= 3 for stars in star_counts) and all(
            type(choice) is bool for choice in choices
        )
        return save if is_valid and save["version"] == version else None
    except (ValueError, TypeError, KeyError, AttributeError, RuntimeError):
        return None
