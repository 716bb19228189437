"""Saving, external changes and restarts lose neither the file nor unsaved changes."""

import json
from pathlib import Path

import pytest

from gameplay.core.errors import InputError
from gameplay.editor.state.source_file import serialize_json
from tests.editor.editor_driver import BALL_SORT
from tests.support.boards import TRAY_LEVEL, TUBES

HIDDEN_LEVEL = TUBES | {"hidden": True}


def list_file_names(directory):
    return sorted(file.name for file in directory.iterdir() if file.suffix != ".lock")


def test_new_document_writes_no_file_before_first_edit(start_editor, work_directory):
    driver = start_editor()
    assert list_file_names(work_directory) == []
    driver.run_command("add_level", game=BALL_SORT)
    assert driver.run_command("save", name="Summer")["notice"] == "Saved as Summer.json."
    assert (
        list_file_names(work_directory) == ["Summer.json"]
        and driver.read_saved_file() == driver.variant
    )


def test_save_preserves_unknown_keys_and_order(start_editor):
    driver = start_editor(TUBES | {"author": "Ann"}, mascot={"é": [1]}, endCard={"confetti": 2})
    driver.apply_stroke("Erase", (3, 0))
    driver.set_field("endCard.afterMoves", "9")
    driver.run_command("save")
    saved = driver.read_saved_file()
    assert list(saved) == ["levels", "mascot", "endCard"] and saved["mascot"] == {"é": [1]}
    assert saved["levels"][0]["author"] == "Ann"
    assert saved["endCard"] == {"confetti": 2, "afterMoves": 9}


def test_save_failure_preserves_file_and_unsaved_changes(start_editor, work_directory, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    driver = start_editor(TUBES)
    driver.set_level_property("Hidden", True)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fail)
        assert "No space left" in driver.assert_rejected("save")
    assert driver.read_saved_file() == {"levels": [TUBES]} and list_file_names(work_directory) == [
        ".ad.json.unsaved",
        "ad.json",
    ]
    assert start_editor().level == HIDDEN_LEVEL


@pytest.mark.parametrize(
    "wrap_level",
    [
        lambda level: level,
        lambda level: [level, TRAY_LEVEL],
        lambda level: {"author": "A", "levels": [level]},
    ],
)
def test_save_preserves_level_file_format(start_editor, work_directory, wrap_level):
    (work_directory / "ad.json").write_text(json.dumps(wrap_level(TUBES)))
    driver = start_editor()
    driver.set_level_property("Hidden", True)
    driver.run_command("save")
    assert driver.read_saved_file() == wrap_level(HIDDEN_LEVEL) and list_file_names(
        work_directory
    ) == ["ad.json"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"// mine\n{json.dumps({'levels': [TUBES]})}", "has comments"),
        (json.dumps({"__type__": "cc.JsonAsset", "json": TUBES}), "wraps its levels"),
        (json.dumps([1, 0, 0, [], [], [[0, "one", TUBES]]]), "wraps its levels"),
        (json.dumps({"1": TUBES}), "wraps its levels"),
        (json.dumps({"themeId": "ocean", "levels": [{"levels": [TUBES]}]}), "in a pack"),
    ],
)
def test_save_forks_file_that_cannot_be_rewritten(start_editor, work_directory, text, reason):
    (work_directory / "ad.json").write_text(text)
    (work_directory / "ad-edited.json").write_text("someone else's")
    driver = start_editor()
    driver.set_level_property("Hidden", True)
    assert reason in driver.run_command("save")["notice"]
    assert (
        driver.path.name == "ad-edited-2.json" and driver.read_saved_file()["levels"][0]["hidden"]
    )
    assert (work_directory / "ad.json").read_text() == text


def test_save_forks_level_file_with_ad_settings(start_editor, work_directory):
    (work_directory / "ad.json").write_text(json.dumps(TUBES))
    driver = start_editor()
    driver.set_field("themeId", "ocean")
    assert (
        "is a level file" in driver.run_command("save")["notice"]
        and driver.path.name == "ad-edited.json"
    )


def test_save_as_rejects_existing_or_empty_name(start_editor, work_directory):
    (work_directory / "other.json").write_text("{}")
    driver = start_editor(TUBES)
    assert "already exists" in driver.assert_rejected("save", name="other")
    assert "Enter a file name" in driver.assert_rejected("save", name=" ")


def test_external_change_reloads_saved_document(start_editor):
    driver = start_editor(TUBES)
    driver.path.write_text(json.dumps({"levels": [TRAY_LEVEL]}))
    assert "changed on disk" in driver.service.poll_view()["notice"] and driver.level == TRAY_LEVEL


@pytest.mark.parametrize("external_text", [json.dumps({"levels": [TRAY_LEVEL]}), "{half"])
def test_save_never_overwrites_external_change(start_editor, work_directory, external_text):
    driver = start_editor(TUBES)
    driver.set_level_property("Hidden", True)
    driver.path.write_text(external_text)
    assert "changed by another program" in driver.run_command("save")["notice"]
    assert (
        work_directory / "ad.json"
    ).read_text() == external_text and driver.read_saved_file() == {"levels": [HIDDEN_LEVEL]}


def test_load_file_is_undoable(start_editor):
    driver = start_editor(TUBES)
    driver.set_level_property("Hidden", True)
    driver.path.write_text(json.dumps({"levels": [TRAY_LEVEL]}))
    assert driver.service.poll_view()["hasConflict"]
    assert not driver.run_command("load_file")["hasConflict"] and driver.level == TRAY_LEVEL
    driver.run_command("undo")
    assert driver.level == HIDDEN_LEVEL


def test_conflict_clears_when_file_is_restored(start_editor):
    driver = start_editor(TUBES)
    text = driver.path.read_text()
    for content, has_conflict in (("{half", True), (text, False)):
        driver.path.write_text(content)
        assert driver.service.poll_view()["hasConflict"] == has_conflict


def test_unsaved_changes_survive_restart(start_editor, work_directory):
    start_editor(TUBES).set_level_property("Hidden", True)
    driver = start_editor()
    view = driver.service.poll_view()
    assert view["notice"] == "Your unsaved changes were restored." and not view["hasConflict"]
    assert driver.level == HIDDEN_LEVEL
    assert driver.run_command("undo")["isSaved"] and list_file_names(work_directory) == ["ad.json"]


def test_conflict_persists_over_restarts(start_editor):
    start_editor(TUBES).set_level_property("Hidden", True)
    start_editor(TRAY_LEVEL).set_level_property("Pour", True)
    driver = start_editor()
    assert driver.service.poll_view()["hasConflict"] and driver.level["hidden"]


def test_document_survives_file_deletion(start_editor):
    driver = start_editor(TUBES)
    driver.path.unlink()
    assert not driver.service.poll_view()["isSaved"]
    assert start_editor().level == TUBES


def test_corrupt_unsaved_sidecar_is_renamed(start_editor, work_directory):
    (work_directory / ".ad.json.unsaved").write_text("{half")
    assert start_editor(TUBES).level == TUBES
    assert (work_directory / ".ad.json.unreadable").read_text() == "{half"


def test_document_rejects_malformed_file(start_editor, work_directory):
    (work_directory / "ad.json").write_text("{half")
    with pytest.raises(InputError, match="ad.json"):
        start_editor()


def test_serialize_json_wraps_long_flat_list():
    level = {"arrows": [[[x, x] for x in range(30)]]}
    lines = serialize_json(level).decode().splitlines()
    assert json.loads("".join(lines)) == level and len(lines) < 12 and max(map(len, lines)) <= 100


def test_unsaved_sidecar_does_not_follow_symlink(start_editor, work_directory, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "file"
    (work_directory / ".ad.json.unsaved").symlink_to(outside)
    start_editor(TUBES).set_level_property("Hidden", True)
    assert not outside.exists() and start_editor().level == HIDDEN_LEVEL
