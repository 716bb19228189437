"""The `video` keys in the form, and recording a video's moves."""

from gameplay.variant.reader import parse_variants
from gameplay.video.plan import plan_video
from gameplay.video.recording_session import RecordingSession
from tests.editor.test_page import open_editor, save_with_shortcut  # noqa: F401
from tests.support.boards import BLOCKED_LEVEL, TRAY_LEVEL, TUBES
from tests.video.support import write_tone


def plan_moves(keys):
    session = RecordingSession(parse_variants(keys)[0], (128, 128), None)
    [plan] = plan_video(session.variant, None, 15, session.validation_cache)
    return plan.sequence.moves, plan.sequence.ending


def test_save_video_moves_records_loss_on_first_level(start_editor):
    driver = start_editor(BLOCKED_LEVEL | {"lives": 1}, TRAY_LEVEL)
    driver.run_command("select_level", level_index=1)
    assert driver.run_command("start_video_moves")["levelIndex"] == 0
    assert "Record them first" in driver.assert_rejected("save_video_moves")
    driver.run_command("apply_touch", cells=[(0, 2)])
    driver.run_command("apply_touch", cells=[(0, 1)])
    assert driver.wait_for_analysis()["title"] == "Out of lives"
    driver.run_command("save_video_moves")
    assert plan_moves(driver.variant) == ([2, 0], "lost")


def test_video_moves_exclude_refused_move_with_no_cost(start_editor):
    driver = start_editor(BLOCKED_LEVEL)
    driver.run_command("start_video_moves")
    assert driver.assert_rejected("apply_touch", cells=[(0, 1)]) == "That move is blocked."


def test_voice_over_upload_may_be_longer_than_a_sound_effect(start_editor, tmp_path):
    driver = start_editor(TUBES)
    write_tone(path := tmp_path / "source.wav", 300, [0.5] * 7)
    assert not driver.service.upload(("video", "voiceOver"), "voice.wav", path.read_bytes())[
        "error"
    ]
    assert driver.variant["video"] == {"voiceOver": "voice.wav"}


def test_page_writes_video_keys_without_json(open_editor, work_directory):  # noqa: F811
    editor = open_editor(TUBES)
    editor.press("Ad")
    editor.press("Record moves")
    editor.drag((0, 0), (2, 0))
    editor.press("Keep 1 move")
    editor.press("fail-then-win")
    editor.press("Add a caption")
    for label, text in {
        "Speed: first": "1",
        "Speed: last": "2.5",
        "Caption 1": "Oh no",
        "Caption 1: end": "3.5",
    }.items():
        editor.page.get_by_label(label, exact=True).fill(text)
        editor.wait_until_idle()
    assert save_with_shortcut(editor, work_directory)["video"] == {
        "moves": [[0, 2]],
        "play": "fail-then-win",
        "speed": [1, 2.5],
        "captions": [{"text": "Oh no", "start": 0, "end": 3.5}],
    }
