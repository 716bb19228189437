import json

import pytest

from gameplay.session.levels import LevelList
from gameplay.session.save_data import SaveData

LEVELS = LevelList("ball_sort", b"[\n{},\n{},\n{}\n]\n", None)
VERSION_1_SAVE = (
    '{"version": 1, "muted": true, "stars": {"ball_sort": {"1": 3, "2": 1}, "other": {"x": 2}}}'
)


class MemoryStorage(dict):
    def load(self, key):
        return self.get(key)

    def store(self, key, text):
        self[key] = text

    def list_keys(self):
        return list(self)


def load_save_data(storage):
    save_data = SaveData(storage)
    save_data.migrate_v1_stars(LEVELS)
    return save_data


def test_version_1_saves_are_migrated_and_left_unchanged():
    other_save = '{"version": 1, "muted": false, "stars": {"ball_sort": {"2": 2}}}'
    storage = MemoryStorage({"default": VERSION_1_SAVE, "summer-0a1b2c3d": other_save})
    save_data = load_save_data(storage)
    assert (save_data.choices, save_data.get_total_stars(LEVELS)) == ({"muted": True}, 5)
    save_data.record_win(LEVELS, 0, 1)
    assert (storage["default"], storage["summer-0a1b2c3d"]) == (VERSION_1_SAVE, other_save)
    assert json.loads(storage["progress"])["stars"] == {
        "ball_sort": {"1": 3, "2": 2, "1-default": 1}
    }


def test_new_preference_overrides_version_1():
    storage = MemoryStorage(default=VERSION_1_SAVE)
    load_save_data(storage).set_choice("muted", False)
    assert load_save_data(storage).choices == {"muted": False}


def test_two_tabs_merge_wins_and_preferences():
    storage = MemoryStorage()
    first, second = load_save_data(storage), load_save_data(storage)
    first.record_win(LEVELS, 0, 2)
    first.set_choice("muted", True)
    second.record_win(LEVELS, 1, 3)
    assert first.refresh() and not first.refresh()
    for save_data in (first, second, load_save_data(storage)):
        assert (save_data.get_total_stars(LEVELS), save_data.choices) == (5, {"muted": True})


@pytest.mark.parametrize(
    "text",
    ["", "{", "null", "[]", "7", "[" * 5000, '{"version": 2}']
    + [
        json.dumps({"version": version, "choices": choices, "stars": stars})
        for version, choices, stars in (
            (3, {}, {}),
            (2, {"muted": 1}, {}),
            (2, {}, []),
            (2, {}, {"g": 1}),
            (2, {}, {"g": {"1": "3"}}),
        )
    ],
    ids=lambda text: text[:60],
)
def test_unreadable_save_is_backed_up_under_next_free_key(text):
    storage = MemoryStorage({"progress": text, "progress.unreadable-1": "older"})
    save_data = load_save_data(storage)
    assert storage["progress"] == text
    save_data.record_win(LEVELS, 0, 3)
    assert (storage["progress.unreadable-1"], storage["progress.unreadable-2"]) == ("older", text)
    assert load_save_data(storage).get_stars(LEVELS, 0) == 3


def test_unreadable_save_is_kept_when_backup_fails():
    class FullStorage(MemoryStorage):
        def store(self, key, text):
            if key not in self:
                raise OSError("full")
            super().store(key, text)

    storage = FullStorage(progress="{")
    save_data = load_save_data(storage)
    save_data.record_win(LEVELS, 0, 3)
    assert storage == {"progress": "{"}
    assert (save_data.get_first_unsolved_index(LEVELS), save_data.has_write_failed) == (1, True)
