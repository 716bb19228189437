"""What a video shows and when, checked without drawing."""

import json
import re
from itertools import groupby, pairwise

import pytest
from PIL import Image

from gameplay.assets import ASSETS, load_built_in_texts
from gameplay.core.errors import InputError, OperationError
from gameplay.video.mp4 import FRAME_RATE
from gameplay.video.plan import plan_video
from tests.support.boards import (
    RED,
    SKINS,
    TRAY_LEVEL,
    TRAY_LOSS,
    TRAY_WIN,
    TUBES,
    TUBES_LOSS,
    create_lanes_level,
)
from tests.support.environment import ROOT
from tests.video.support import create_session, open_playback, simulate_video

LONG_LEVEL = create_lanes_level(*[RED] * 30, tray=False)
CONTROLS = {"next", "replay", "restart", "undo", "hint", "mute"}


def list_screens(snapshots):
    return [screen for screen, _ in groupby(snapshot["screen"] for snapshot in snapshots)]


def get_texts(snapshots, screen):
    return " | ".join({snapshot["texts"] for snapshot in snapshots if snapshot["screen"] == screen})


def create_plans(play=None, seconds=15, on_event=lambda _: None, **keys):
    session = create_session(**keys)
    return plan_video(session.variant, play, seconds, session.validation_cache, on_event)


@pytest.mark.parametrize("seconds", [6, 12])
@pytest.mark.parametrize(
    ("play", "screens"),
    [
        ("win", ["play", "won", "end"]),
        ("fail", ["play", "lost", "end"]),
        ("fail-then-win", ["play", "lost", "play", "won", "end"]),
    ],
)
@pytest.mark.parametrize("game", ["ball_sort", "arrow_pick_match"])
def test_playback_fills_duration_with_no_control(game, play, screens, seconds):
    snapshots = simulate_video(play, seconds, game=game)
    frame_screens = [snapshot["screen"] for snapshot in snapshots]
    assert list_screens(snapshots) == screens
    assert 1.4 * FRAME_RATE <= frame_screens.count("end") <= 2.6 * FRAME_RATE
    assert frame_screens.count(screens[-2]) >= 0.85 * FRAME_RATE
    assert snapshots[-1]["state"]["win"] == (play != "fail")
    for snapshot in snapshots:
        assert CONTROLS.isdisjoint(snapshot["targets"])
        assert ("cta" in snapshot["targets"]) == (snapshot["screen"] == "end")
        assert not snapshot.get("hint") and not snapshot.get("notice")


@pytest.mark.parametrize("seconds", [6, 15])
@pytest.mark.parametrize(("game", "skin"), SKINS)
def test_playback_wins_whole_board_and_settles_before_end_card(game, skin, seconds):
    with open_playback(create_session(game=game, skin=skin), "win", seconds) as (playback, [plan]):
        screen = playback.player.app.navigator.current
        move_counts = []
        for _ in playback.iter_frames(round((plan.end_time - 0.2) * FRAME_RATE)):
            move_counts.append(screen.session.get_move_count())
        is_animating = screen.board.skin.group.is_animating()
    assert (move_counts[0], move_counts[-1]) == (0, len(plan.sequence.moves))
    assert screen.name == "won" and not is_animating


@pytest.mark.parametrize("skin", [None, "cars", "buses"])
def test_plan_video_skips_built_in_levels_made_for_another_skin(skin):
    for play in ("win", "fail"):
        plans = create_plans(play, game="arrow_pick_match", skin=skin)
        assert all(plan.sequence.entry.level.get("tray", True) for plan in plans)


def test_plan_video_stops_built_in_solution_at_goal():
    [plan] = create_plans(game="arrow_pick_match", levelMode=1000, segmentsMode=9)
    assert (len(plan.sequence.moves), plan.sequence.ending) == (9, "won")


def test_plan_video_gives_retry_at_least_half_of_the_play_time():
    loss, win = create_plans("fail-then-win", 6, game="arrow_pick_match")
    assert win.gestures[-1].end - loss.end_time >= loss.gestures[-3].end


def test_default_texts_have_every_built_in_language():
    texts = json.loads((ROOT / "gameplay/video/default_texts.json").read_bytes())
    assert {tuple(translations) for translations in texts.values()} == {(*load_built_in_texts(()),)}


def test_playback_plays_long_board_from_first_move_at_rising_pace():
    snapshots = simulate_video("win", 6, levels=[LONG_LEVEL])
    tap_times = [tap.end for tap in create_plans("win", 6, levels=[LONG_LEVEL])[0].gestures]
    assert len(snapshots[0]["targets"]) == 30 and snapshots[-1]["state"]["win"]
    assert 0.3 < tap_times[0] < 0.7 and tap_times[-1] - tap_times[-6] < 0.3


@pytest.mark.parametrize("game", ["ball_sort", "arrow_pick_match"])
def test_near_miss_solves_most_of_board_without_winning(game):
    with open_playback(create_session(game=game), "near-miss") as (playback, _):
        session = playback.player.app.navigator.current.session
        list(playback.iter_frames(15 * FRAME_RATE))
    assert 0.7 <= session.puzzle.get_progress(session.state) < 1


def test_loss_has_slow_last_move_then_stamp_shake_and_challenge():
    keys = {"levels": [TRAY_LEVEL], "video": {"moves": TRAY_LOSS, "speed": [2, 2]}}
    snapshots, [plan] = simulate_video(**keys), create_plans(**keys)
    first, second, last = (gesture.end for gesture in plan.gestures if gesture.is_tap)
    assert last - second > 4 * (second - first)
    assert "FAIL" in get_texts(snapshots, "lost") and "tray is full" in get_texts(snapshots, "lost")
    shaken = [snapshot["screen"] for snapshot in snapshots if any(snapshot["cameraOffset"])]
    assert len(shaken) >= 8 and set(shaken) == {"lost"}
    assert "Can you do better?" in get_texts(snapshots, "end")


@pytest.mark.parametrize(
    ("moves", "keys", "expected"),
    [
        (TRAY_WIN, {}, "Ready for more?"),
        (TRAY_WIN[:2], {}, "Can you finish it?"),
        (TRAY_LOSS, {"language": "de"}, "Kannst du es besser?"),
        (TRAY_LOSS, {"texts": {"en": {"endTitle": "Mine"}}}, "Mine"),
        (TRAY_WIN[:2], {"texts": {"en": {"endTitle": "Mine"}}}, "Mine"),
        (TRAY_LOSS, {"texts": {"de": {"endTitle": "Meins"}}, "language": "de-AT"}, "Meins"),
    ],
)
def test_end_card_headline_follows_ending_unless_customized(moves, keys, expected):
    snapshots = simulate_video(None, 6, levels=[TRAY_LEVEL], video={"moves": moves}, **keys)
    assert expected in snapshots[-1]["texts"]


def test_playback_follows_tutorial_and_wins_within_time_limit():
    snapshots = simulate_video("win", 30, levels=[TRAY_LEVEL | {"levelTime": 2, "tutorial": [3]}])
    trays = (snapshot["state"]["tray"] for snapshot in snapshots)
    assert snapshots[-1]["state"]["win"] and next(filter(None, trays)) == ["#0000ff"]
    assert "Time" in snapshots[0]["texts"]


def test_playback_loses_level_with_lives_by_blocked_taps():
    level = {"row": 2, "col": 5, "lives": 1, "arrows": [[[0, 0], [1, 0]], [[4, 0], [4, 1]]]}
    for keys in ({"play": "fail"}, {"video": {"moves": [0]}}):
        snapshots = simulate_video(seconds=8, levels=[level], **keys)
        assert snapshots[-1]["state"]["loseReason"] == "no_lives"


def test_playback_shows_both_clock_and_move_limit():
    texts = simulate_video("win", 6, levels=[TUBES | {"levelTime": 30}])[0]["texts"]
    assert "Time" in texts and "Moves left" in texts


def test_playback_shows_progress_only_if_scene_has_it():
    for scene, expected in (({}, False), ({"play": {"progress": {"visible": True}}}, True)):
        snapshot = simulate_video("win", 6, levels=[TUBES], scene=scene)[0]
        assert snapshot["layers"]["progress"]["visible"] == expected


@pytest.mark.parametrize(
    ("play", "video_play", "endings", "notice"),
    [
        (None, None, ["lost"], ""),
        ("fail", None, ["lost"], ""),
        (None, "fail-then-win", ["lost", "won"], ""),
        ("win", None, ["won"], "a win is planned instead"),
        (None, "win", ["lost"], "video.play has no effect"),
    ],
)
def test_plan_video_combines_custom_moves_with_play_mode(play, video_play, endings, notice):
    moves, notices = ["0>2", *map(list, TUBES_LOSS[1:])], []
    video = {"moves": moves, "play": video_play}
    plans = create_plans(play, on_event=notices.append, levels=[TUBES], video=video)
    assert [plan.sequence.ending for plan in plans] == endings
    assert (plans[0].sequence.moves == list(map(list, TUBES_LOSS))) == (endings[0] == "lost")
    assert [notice in event.message for event in notices] == [True] * bool(notice)


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ([[0, 2], [0, 2]], r"move 2, \[0, 2\], is not legal"),
        ([[0, 9]], "move 1, .* is not legal"),
        ([3], "move 1, 3, is not a move"),
        ([{"from": 0}], "move 1, .* is not a move"),
        ([*map(list, TUBES_LOSS), [3, 2]], "move 5, .* after the end"),
    ],
)
def test_plan_video_rejects_unplayable_custom_move(moves, message):
    with pytest.raises(InputError, match=f"video.moves: {message}"):
        create_plans(levels=[TUBES], video={"moves": moves})


def test_plan_video_ramps_between_given_speeds():
    def get_taps(speed, seconds=30):
        [plan] = create_plans("win", seconds, levels=[LONG_LEVEL], video={"speed": speed})
        return [later.end - tap.end for tap, later in pairwise(plan.gestures)]

    nominal, ramped = get_taps(1), get_taps([1, 4])
    assert nominal[0] / ramped[0] == pytest.approx(1.1, abs=0.1)
    assert nominal[-1] / ramped[-1] == pytest.approx(4, abs=0.1)
    with pytest.raises(OperationError, match=r"at video\.speed, the moves overrun 6 s by 1\d s"):
        get_taps(1, 6)


def test_captions_replace_headline_between_their_times():
    captions = [
        {"text": {"en": "First", "de": "Erstens"}, "start": 1, "end": 2},
        {"text": "Last {n}", "start": 4, "end": 6},
    ]
    snapshots = simulate_video(
        "win", 6, language="de", levels=[TUBES], video={"captions": captions}
    )

    def list_frames(text):
        return [index for index, snapshot in enumerate(snapshots) if text in snapshot["texts"]]

    assert list_frames("Erstens") == [*range(30, 60)]
    assert list_frames("Last {n}") == [*range(120, 180)]
    assert list_frames("Kannst") == [*range(30), *range(60, 120)]


def test_full_game_playback_has_game_controls_and_no_ad_parts():
    snapshots = simulate_video("fail-then-win", is_full_game=True, levels=[TRAY_LEVEL] * 2)
    assert list_screens(snapshots) == ["play", "lost", "play", "won"]
    assert "undo" in snapshots[0]["targets"]
    assert not any("cta" in snapshot["targets"] for snapshot in snapshots)


def read_template(name):
    """Return a template's keys, with one small image in place of each SVG, which is slow."""
    text = (ASSETS / f"templates/{name}.json").read_text("utf-8")
    keys = json.loads(re.sub(r"[\w/]+\.svg", "art.png", text))
    return keys | {"assets": {"logo": "art.png"}}


CORNER_SCENE = {
    "play": {
        "tip": {"text": "Tip", "x": 0.9, "y": 0.97, "on": {"move": {"x": 0.05, "y": 0.02}}},
        "board": {"y": 0.8},
        "headline": {"width": 1},
    },
    "endCard": {"cta": {"y": 0.95, "width": 0.9}},
}


@pytest.mark.parametrize(
    "keys",
    [
        *({"game": game, "skin": skin} for game, skin in SKINS),
        *map(read_template, ("rescue", "juice_bar", "fox_painting")),
        {"levels": [TUBES], "scene": CORNER_SCENE},
        {"levels": [TUBES], "endCard": {"style": "overlay"}},
    ],
    ids=lambda keys: str(keys.get("name") or keys.get("skin") or [*keys][-1]),
)
def test_social_safe_zone_contains_texts_logo_and_board(tmp_path, keys):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "art.png")
    snapshots = simulate_video("win", 6, size=(1080, 1920), path=tmp_path / "ad.json", **keys)
    checked_ids, ratio = set(), 1080 / 400
    for snapshot in snapshots[::15]:
        for layer_id in ("board", "headline", "title", "logo", "cta", "tip"):
            if (layer := snapshot["layers"].get(layer_id)) and layer["visible"]:
                left, top, width, height = (round(length * ratio) for length in layer["rect"])
                assert top >= 288 and top + height <= 1920 - 671, layer_id
                assert layer_id == "board" or (left >= 120 and left + width <= 889), layer_id
                checked_ids.add(layer_id)
    assert checked_ids >= {"board", "headline", "cta"}


@pytest.mark.parametrize(
    ("size", "zone", "is_inset"),
    [
        ((1080, 1920), None, True),
        ((1080, 1920), "none", False),
        ((1080, 1350), None, False),
        ((1920, 1080), "social", True),
    ],
)
def test_safe_zone_defaults_to_social_only_in_tall_frame(size, zone, is_inset):
    session = create_session(size, levels=[TUBES], video={"safeZone": zone})
    with open_playback(session) as (playback, _):
        layers = playback.player.snapshot()["layers"]
    bottom = sum(layers["board"]["rect"][1::2]) / layers["background"]["rect"][3]
    assert bottom == pytest.approx(0.65 if is_inset else 0.98, abs=0.01)
