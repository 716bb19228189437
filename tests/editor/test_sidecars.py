"""The lock that allows one editor per file, and the fork of a file that cannot be written back."""

import json
import os
import subprocess
import sys
from contextlib import closing

import pytest

from gameplay.core.errors import InputError
from gameplay.editor.server.service import EditorService
from tests.support.boards import TRAY_LEVEL, TUBES

COMMENTED = f"// mine\n{json.dumps({'levels': [TUBES]})}"


def list_visible_files(directory):
    return sorted(file.name for file in directory.iterdir() if not file.name.startswith("."))


def test_lock_rejects_second_editor_and_keeps_unsaved_changes(
    start_editor, work_directory, playable
):
    driver = start_editor(TUBES)
    driver.set_level_property("Hidden", True)
    (work_directory.parent / "alias").symlink_to(work_directory)
    for path in (work_directory / "ad.json", work_directory.parent / "alias" / "ad"):
        status, _, errors = playable("edit", path, "--no-browser")
        assert status and "ad.json is already open in another editor" in errors
    assert start_editor().level["hidden"]


def test_lock_file_is_removed_on_close_and_on_failed_open(work_directory):
    EditorService(work_directory / "ad.json").close()
    assert not list(work_directory.iterdir())
    (work_directory / "ad.json").write_text("{half")
    with pytest.raises(InputError, match="not JSON"):
        EditorService(work_directory / "ad.json")
    assert [file.name for file in work_directory.iterdir()] == ["ad.json"]


def test_lock_is_released_when_its_process_is_killed(start_editor, work_directory):
    script = (
        "import pathlib, sys; from gameplay.editor.sidecars import lock_document;"
        "lock = lock_document(pathlib.Path(sys.argv[1])); print(flush=True); input()"
    )
    command = [sys.executable, "-c", script, work_directory / "ad.json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        with pytest.raises(InputError, match="already open"):
            start_editor(TUBES)
        process.kill()
    assert start_editor().level == TUBES


def test_lock_moves_with_save_as(start_editor, work_directory):
    start_editor(TUBES).run_command("save", name="other")
    EditorService(work_directory / "ad.json").close()
    with pytest.raises(InputError, match=r"other\.json is already open"):
        EditorService(work_directory / "other.json")


def test_save_skips_name_of_another_unsaved_document(start_editor, work_directory):
    (work_directory / "ad.json").write_text(COMMENTED)
    with closing(EditorService(work_directory / "ad-edited.json")) as stopped:
        stopped.run("add_level", {"game": "ball_sort"})
    unsaved_work = (work_directory / ".ad-edited.json.unsaved").read_bytes()
    driver = start_editor()
    driver.set_level_property("Hidden", True)
    with closing(EditorService(work_directory / "ad-edited-2.json")):
        assert "has unsaved changes" in driver.assert_rejected("save", name="ad-edited")
        assert "already open" in driver.assert_rejected("save", name="ad-edited-2")
        driver.run_command("save")
    driver.set_level_property("Pour", True)
    assert driver.path.name == "ad-edited-3.json"
    assert (work_directory / ".ad-edited.json.unsaved").read_bytes() == unsaved_work


def test_lock_failure_is_an_error_only_in_writable_directory(start_editor, monkeypatch):
    def raise_permission_error(*_, **__):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("gameplay.editor.sidecars.acquire_lock", raise_permission_error)
    with pytest.raises(InputError, match=r"cannot lock .*Permission denied"):
        start_editor(TUBES)
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert start_editor().level == TUBES


def test_document_restores_unsaved_changes_of_earlier_release(start_editor, work_directory):
    (work_directory / "ad.json").write_text(
        '{"levels": [{"tubeCapacity": 2, "tubes": [[0, 1], [1, 0], []]}]}'
    )
    (work_directory / ".ad.json.unsaved").write_text(
        '{"from":"84a3b3de31397336503197da2f1620b7e554b07c78ce9119cecc0e039628c8de",'
        '"variant":{"levels":[{"tubeCapacity":2,"tubes":[[0,1],[1,0],[]],'
        '"hidden":true}],"name":"Caf\\u00e9"}}'
    )
    driver = start_editor()
    view = driver.service.poll_view()
    assert (view["notice"], view["hasConflict"]) == ("Your unsaved changes were restored.", False)
    level = {"tubeCapacity": 2, "tubes": [[0, 1], [1, 0], []], "hidden": True}
    assert driver.variant == {"levels": [level], "name": "Café"}


@pytest.mark.parametrize(
    "text",
    [
        COMMENTED,
        json.dumps({"__type__": "cc.JsonAsset", "json": TUBES}),
        json.dumps({"themeId": "ocean", "levels": [{"levels": [TUBES]}]}),
        json.dumps(TUBES),
    ],
    ids=["comments", "wrapper", "pack", "level file"],
)
def test_fork_is_resumed_in_later_runs(start_editor, work_directory, text):
    (work_directory / "ad.json").write_text(text)
    for setting in ("Hidden", "Pour"):
        driver = start_editor()
        driver.set_level_property(setting, True)
        driver.set_field("name", setting)
        driver.run_command("save")
    driver = start_editor()
    assert driver.service.poll_view()["notice"].startswith("Opened ad-edited.json")
    assert driver.level["hidden"] and driver.level["moveRule"] == "pour"
    assert list_visible_files(work_directory) == ["ad-edited.json", "ad.json"]
    assert (work_directory / "ad.json").read_text() == text


def test_fork_of_symlink_is_resumed(start_editor, work_directory):
    (work_directory.parent / "target.json").write_text(json.dumps(TUBES))
    (work_directory / "ad.json").symlink_to(work_directory.parent / "target.json")
    driver = start_editor()
    driver.set_level_property("Hidden", True)
    driver.run_command("save")
    assert start_editor().path.name == "ad-edited.json"


@pytest.fixture
def forked_directory(start_editor, work_directory):
    (work_directory / "ad.json").write_text(COMMENTED)
    driver = start_editor()
    driver.set_level_property("Hidden", True)
    driver.run_command("save")
    return work_directory


def test_fork_does_not_hide_later_change_to_original(start_editor, forked_directory):
    (forked_directory / "ad.json").write_text(f"// newer\n{json.dumps({'levels': [TRAY_LEVEL]})}")
    driver = start_editor()
    assert driver.level == TRAY_LEVEL and "ad-edited.json" in driver.service.poll_view()["notice"]
    driver.set_level_property("Lives", 2)
    driver.run_command("save")
    assert start_editor().path.name == "ad-edited-2.json"
    assert json.loads((forked_directory / "ad-edited.json").read_text())["levels"][0]["hidden"]


def test_fork_is_ignored_once_renamed(start_editor, forked_directory):
    (forked_directory / "ad-edited.json").rename(forked_directory / "final.json")
    driver = start_editor()
    assert (driver.path.name, driver.level) == ("ad.json", TUBES)


def test_fork_of_fork_is_resumed(start_editor, forked_directory):
    (forked_directory / "ad-edited.json").write_text(COMMENTED)
    driver = start_editor()
    driver.set_level_property("Pour", True)
    driver.run_command("save")
    assert start_editor().path.name == "ad-edited-edited.json"


@pytest.mark.parametrize("record", ["{half", "[]", '{"from": "", "name": "../ad.json"}'])
def test_fork_record_is_ignored_when_malformed(start_editor, forked_directory, record):
    (forked_directory / ".ad.json.fork").write_text(record)
    assert start_editor().path == forked_directory / "ad.json"


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes")
def test_unsaved_changes_and_fork_of_private_file_are_private(start_editor, work_directory):
    (work_directory / "ad.json").write_text(COMMENTED)
    (work_directory / "ad.json").chmod(0o400)
    driver = start_editor()
    driver.set_level_property("Hidden", True)
    assert (work_directory / ".ad.json.unsaved").stat().st_mode & 0o777 == 0o600
    driver.run_command("save")
    assert (work_directory / "ad-edited.json").stat().st_mode & 0o777 == 0o600
