"""Pack and video exports, which run in a child process."""

import json
import multiprocessing
import threading
from types import SimpleNamespace

import pytest

from gameplay.editor.server.exports import PackJob, VideoJob
from gameplay.editor.server.phone import Scene
from gameplay.preview.selection import Selection
from tests.support.boards import TRAY_LEVEL, TUBES


def wait_for_export(driver):
    return driver.wait_until(lambda view: view["export"]["state"] != "running")["export"]


def test_video_export_saves_and_records_current_edits(start_editor):
    driver = start_editor(TUBES)
    driver.set_field("themeId", "ocean")
    driver.service.start_export(VideoJob(size="128x224", seconds="6"))
    export = wait_for_export(driver)
    assert (export["state"], export["file"]) == ("done", "ad.mp4"), export
    assert (
        driver.service.export.output_path.read_bytes()[4:8] == b"ftyp"
        and driver.read_saved_file()["themeId"] == "ocean"
    )


def test_pack_export_reports_missing_store_link(start_editor, runtime):
    driver = start_editor(TUBES)
    driver.service.start_export(PackJob(networks=["applovin"]))
    export = wait_for_export(driver)
    assert export["state"] == "failed"
    assert export["messages"] == ["a store link is needed for applovin; enter one under Ad"]


def test_stop_export_returns_before_export_closes(start_editor):
    driver, may_end, has_ended = start_editor(TUBES), threading.Event(), threading.Event()
    driver.service.export = SimpleNamespace(close=lambda: may_end.wait(60) and has_ended.set())
    assert driver.service.stop_export()["export"] is None
    may_end.set()
    assert has_ended.wait(10)


UNFINISHED_LEVEL = {"tubeCapacity": 4, "tubes": [[0], [], []]}
PACK_JOB = PackJob(networks=["meta"])


def get_phone_error(driver, level_index):
    driver.service.set_phone_scene(Scene(level_index=level_index))
    return driver.service.phone.builds.get_status(Selection(network="meta")).error


def test_export_and_phone_ignore_unfinished_level_beyond_end_of_ad(start_editor, runtime):
    driver = start_editor(TUBES, TUBES, UNFINISHED_LEVEL)
    assert [get_phone_error(driver, index) for index in (0, 1)] == [None, None]
    assert "level 3: " in get_phone_error(driver, 2)
    driver.service.start_export(PACK_JOB)
    assert wait_for_export(driver)["state"] == "done"


@pytest.mark.parametrize(("after_levels", "state"), [(1, "done"), (2, "failed")])
def test_video_ignores_unfinished_level_only_beyond_end_of_ad(start_editor, after_levels, state):
    driver = start_editor(TUBES, UNFINISHED_LEVEL, endCard={"afterLevels": after_levels})
    driver.service.start_export(VideoJob(size="128x224", seconds="12"))
    assert wait_for_export(driver)["state"] == state


@pytest.mark.parametrize("is_in_level_file", [False, True])
def test_export_and_phone_errors_count_levels_from_one(
    start_editor, work_directory, runtime, is_in_level_file
):
    level = TUBES | {"tutorial": [[0, 2], [3, 0]]}
    (work_directory / "more.json").write_text(json.dumps(level))
    driver = start_editor(TUBES, "more.json" if is_in_level_file else level)
    expected = "level 2: tutorial move 2: "
    assert expected in get_phone_error(driver, 0)
    driver.service.start_export(PACK_JOB)
    assert wait_for_export(driver)["messages"][-1].startswith(expected)
    driver.run_command("select_level", level_index=1)
    assert driver.wait_for_analysis()["annotations"][0]["text"].startswith("Tutorial move 2: ")


def test_form_and_rejection_count_levels_from_one(start_editor):
    driver = start_editor(TUBES, TRAY_LEVEL, game="ball_sort")
    assert "level 2 is a level of" in driver.get_fields()["game"]["error"]
    driver = start_editor(TUBES, TUBES | {"maxMove": 3})
    assert driver.service.start_export(PACK_JOB)["error"].startswith("Level 2: ")


def test_export_reports_progress_and_is_cancelled(start_editor, capfd):
    driver = start_editor(TUBES)
    other_processes = set(multiprocessing.active_children())
    driver.service.start_export(VideoJob(seconds="120"))
    step = driver.wait_until(lambda view: view["export"]["progressText"] != "Starting")["export"][
        "progressText"
    ]
    assert step.startswith("Frames: ") and step.endswith(" of 3600")
    export, (process,) = (
        driver.service.export,
        set(multiprocessing.active_children()) - other_processes,
    )
    export.close()
    assert process.exitcode == 0 and export.state == "failed"
    assert not export.output_path.parent.exists() and "Traceback" not in capfd.readouterr().err


def test_export_fails_if_its_process_is_killed(start_editor):
    driver = start_editor(TUBES)
    other_processes = set(multiprocessing.active_children())
    driver.service.start_export(VideoJob(seconds="120"))
    (process,) = set(multiprocessing.active_children()) - other_processes
    process.kill()
    export = wait_for_export(driver)
    assert export["state"] == "failed" and "stopped unexpectedly" in export["messages"][0]


def test_rejection_leaves_user_text_that_resembles_a_location_unchanged(start_editor):
    driver = start_editor(TUBES, **{"see level 7: tutorial step 0: x": 1})
    assert "'see level 7: tutorial step 0: x'" in driver.service.start_export(PACK_JOB)["error"]


def test_phone_error_numbers_level_with_unreadable_background(start_editor, runtime):
    driver = start_editor(TUBES, TUBES | {"background": {"dataUrl": "data:image/png;base64,AAAA"}})
    assert get_phone_error(driver, 0).startswith("level 2: background: not a valid PNG")
