"""Opening another file from the page: unsaved changes, the lock, and what can be reached."""

import json
from contextlib import closing

import pytest

from gameplay.cli.new import SCHEMA_NAME
from gameplay.core.errors import InputError
from gameplay.editor.server.sounds import prepare_sound
from gameplay.editor.sidecars import is_locked, lock_document
from gameplay.variant.schema import build_schema
from tests.media.samples import encode_wav, make_tone
from tests.support.boards import TRAY_LEVEL, TUBES


@pytest.fixture
def driver(start_editor, work_directory):
    (work_directory / "sets").mkdir()
    (work_directory / "sets/levels.json").write_text(json.dumps([TRAY_LEVEL, TRAY_LEVEL]))
    return start_editor(TUBES)


def list_files(driver, directory=""):
    listing = driver.service.files.describe_directory(directory, "", driver.path)
    return {file["name"]: file for file in listing["files"]}, listing["directories"]


def test_open_file_moves_the_lock_and_keeps_unsaved_changes(driver, work_directory):
    driver.set_field("name", "Tidy Up")
    view = driver.service.open_file("sets", "levels.json")
    assert view["file"]["name"] == "levels.json" and driver.level == TRAY_LEVEL
    assert not view["canUndo"]
    assert is_locked(work_directory / "sets/levels.json")
    assert not is_locked(work_directory / "ad.json")
    assert list_files(driver)[0]["ad.json"]["isUnsaved"]
    assert "restored" in driver.service.open_file("", "ad.json")["notice"]
    assert driver.variant["name"] == "Tidy Up" and "name" not in driver.read_saved_file()


def test_open_file_lists_a_new_ad_that_was_never_saved(driver):
    assert driver.service.open_file("", None)["file"]["name"] == "my-ad.json"
    driver.set_field("name", "Draft")
    assert driver.service.open_file("", None)["file"]["name"] == "my-ad-2.json"
    assert "my-ad.json" in list_files(driver)[0]
    driver.service.open_file("", "my-ad.json")
    assert driver.variant == {"name": "Draft"}


def test_open_file_keeps_the_document_if_the_other_is_locked_or_invalid(driver, work_directory):
    (work_directory / "half.json").write_text("{half")
    driver.set_field("name", "Tidy Up")
    with closing(lock_document(work_directory / "sets/levels.json")):
        assert "already open" in driver.service.open_file("sets", "levels.json")["error"]
    assert "half.json" in driver.service.open_file("", "half.json")["error"]
    view = driver.service.open_file("", "ad.json")
    assert not view["error"] and view["canUndo"] and is_locked(work_directory / "ad.json")
    assert not is_locked(work_directory / "half.json")


def test_open_file_reaches_only_documents_under_the_start_directory(driver, work_directory):
    outside_path = work_directory.parent / "outside.json"
    for path in (outside_path, work_directory / ".hidden.json", work_directory / "notes.txt"):
        path.write_text(json.dumps([TUBES]))
    (work_directory / "package.json").write_text('{"name": "a", "dependencies": {}}')
    (work_directory / "link.json").symlink_to(outside_path)
    (work_directory / "parent").symlink_to(work_directory.parent)
    files, directories = list_files(driver)
    assert (list(files), directories) == (["ad.json"], ["sets"])
    names = [".hidden.json", "notes.txt", "package.json", "link.json", "parent/outside.json"]
    for name in [*names, "../outside.json", str(outside_path), "missing.json", ""]:
        assert driver.service.open_file("", name)["error"], name
    for directory in ("..", "parent", str(work_directory.parent)):
        assert driver.service.open_file(directory, None)["error"]
        with pytest.raises(InputError):
            list_files(driver, directory)
    assert driver.path == work_directory / "ad.json"


def test_prepare_sound_rejects_a_file_that_the_variant_does_not_reference(driver, work_directory):
    (work_directory / "private.wav").write_bytes(encode_wav(make_tone(440, 0.2)))
    with pytest.raises(InputError, match="does not use"):
        prepare_sound(driver.editor, "private.wav")


def test_describe_directory_omits_the_schema_but_lists_an_invalid_ad(driver, work_directory):
    (work_directory / SCHEMA_NAME).write_text(json.dumps(build_schema()))
    (work_directory / "half.json").write_text("{half")
    assert list(list_files(driver)[0]) == ["ad.json", "half.json"]
