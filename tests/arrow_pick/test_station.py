"""The passenger queue, the bays and their animations, in every Arrow skin."""

import random

import pytest

from gameplay.arrow_pick.skins.station.art import SeatPlan
from gameplay.arrow_pick.skins.tray_view import Z_PARKED
from gameplay.assets import load_built_in_texts
from gameplay.core.colors import PALETTE
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.recording_host import RecordingHost
from gameplay.ui.theme import ALERT_COLOR
from tests.support.boards import (
    BLUE,
    GREEN,
    PASSENGER_LEVEL,
    PASSENGER_LOSS,
    PASSENGER_WIN,
    RED,
    TRAY_LEVEL,
)

SKINS = ["buses", "cars", "lines"]
SIZES = [(390, 844), (320, 480), (844, 390)]
EMPTY_SEAT_COLOR = "#aab3cc"


def create_level(seat_counts, capacity, rng=None):
    """Return unblocked vehicles of three colours, and a queue that `rng` shuffles if given."""
    arrows = [
        {"points": [[0, y], [1, y]], "color": PALETTE[y % 3], "seats": seat_count}
        for y, seat_count in enumerate(seat_counts)
    ]
    passengers = [path["color"] for path in arrows for _ in range(path["seats"])]
    if rng:
        rng.shuffle(passengers)
    keys = {"trayCapacity": capacity, "arrows": arrows, "passengers": passengers}
    return {"row": len(arrows), "col": 3} | keys


def list_sprites(game, z):
    """Return the x, y and shapes of each sprite at depth `z`, oldest first."""
    sprites = [sprite for _, sprite in sorted(game.host.sprites.items()) if sprite[1] == z]
    return [(x, y, game.host.images[image][0]) for image, _, x, y, *_ in sprites]


def count_empty_seats(shapes):
    return sum(EMPTY_SEAT_COLOR in shape for shape in shapes)


def list_queue_colors(game):
    """Return the colour of each figure's torso, front first."""
    images = [shapes for _, _, shapes in list_sprites(game, Z_PARKED)]
    return [shapes[4][6] for shapes in images if not count_empty_seats(shapes)]


def list_free_seats(game):
    """Return the drawn empty seats and the badge's number of each vehicle, in bay order."""
    seat_counts = [count_empty_seats(shapes) for *_, shapes in sorted(list_sprites(game, Z_PARKED))]
    badges = [int(shapes[-1][1]) for *_, shapes in sorted(list_sprites(game, Z_PARKED + 1))]
    return list(zip(filter(None, seat_counts), badges, strict=True))


def wait_for_animations(game):
    game.step()
    game.wait_until_idle()


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("skin", SKINS)
def test_station_shows_queue_and_free_seats_of_state(offscreen, skin, size):
    game = offscreen(size, levels=[PASSENGER_LEVEL], skin=skin, autoHint=False)
    queue = [RED, BLUE, RED, BLUE, BLUE, BLUE] + [GREEN] * 4
    assert (list_queue_colors(game), list_free_seats(game)) == (queue, [])
    for target, boarded_count, free_seats in [
        ("path:2", 0, [2]),
        ("path:0", 1, [2, 1]),
        ("path:1", 4, [2]),
        ("undo", 1, [2, 1]),
    ]:
        game.tap(target)
        wait_for_animations(game)
        assert list_queue_colors(game) == queue[boarded_count:]
        assert list_free_seats(game) == [(count, count) for count in free_seats]
        assert str(len(queue) - boarded_count) in game.host.get_text_lines()


def test_station_seats_passengers_one_at_a_time(offscreen):
    game = offscreen(levels=[create_level([6, 4], 3)], autoHint=False)
    game.tap("path:0")
    badges = []
    for _ in range(80):
        game.step()
        badges += [int(shapes[-1][1]) for *_, shapes in list_sprites(game, Z_PARKED + 1)]
    assert list(dict.fromkeys(badges)) == [6, 5, 4, 3, 2, 1]


@pytest.mark.parametrize("skin", SKINS)
def test_station_equals_fresh_draw_after_quick_taps(offscreen, skin):
    rng = random.Random(skin)
    for size in SIZES * 3:
        seat_counts = [rng.choice([1, 1, 2, 4, 30]) for _ in range(12)]
        level = create_level(seat_counts, rng.choice([3, 5, 14]), rng.choice([None, rng]))
        game = offscreen(size, levels=[level], skin=skin, autoHint=False, allowUnwinnable=True)
        for index in range(rng.randrange(6, 12)):
            if game.snapshot()["state"]["loseReason"] is None:
                game.tap(f"path:{index}")
                game.wait(rng.choice([0, 0, 0.1, 0.5]))
        game.wait(0.1)
        game.wait_until(lambda _, game=game: game.is_idle)
        frame = game.host.describe_frame()
        game.resize(size)
        game.wait(0.1)
        game.wait_until(lambda _, game=game: game.is_idle)
        assert frame == game.host.describe_frame()


def test_long_queue_shows_its_count_and_boards_within_seconds(offscreen):
    game = offscreen(levels=[create_level([99] * 6, 3)], autoHint=False)
    assert "594" in game.host.get_text_lines() and 10 < len(list_queue_colors(game)) <= 60
    game.tap("path:0", "path:1", "path:2")
    game.step()
    game.wait_until(lambda snapshot: not snapshot["busy"], 5)
    assert "297" in game.host.get_text_lines()


@pytest.mark.parametrize("skin", SKINS)
def test_station_keeps_up_with_rapid_taps(offscreen, skin):
    game = offscreen(levels=[create_level([4] * 40, 2)], skin=skin, autoHint=False)
    game.frame_seconds = 1 / 60
    for index in range(40):
        game.tap(f"path:{index}")
        game.wait(0.15)
    game.wait_for_screen("won", 4)


def test_station_warns_when_one_bay_is_left(offscreen):
    game = offscreen(levels=[PASSENGER_LEVEL], autoHint=False)
    for target, has_warning in [("path:2", False), ("path:3", True), ("undo", False)]:
        game.tap(target)
        wait_for_animations(game)
        shapes = [shape for *_, shapes in list_sprites(game, Z_PARKED - 1) for shape in shapes]
        assert any(shape[6:] == (ALERT_COLOR, 4) for shape in shapes) == has_warning


@pytest.mark.parametrize("skin", SKINS)
def test_reduced_motion_shows_nothing_in_transit(staged, skin):
    host = RecordingHost(staged(levels=[PASSENGER_LEVEL], skin=skin, autoHint=False))
    host.reduced_motion = True
    game = OffscreenPlayer(host, (390, 844), 1 / 60)
    game.tap("path:0", "path:1")
    game.wait(0.3)
    assert list_queue_colors(game) == [BLUE] * 2 + [GREEN] * 4
    assert not game.snapshot()["busy"]


@pytest.mark.parametrize("seat_count", range(1, 100, 7))
def test_seat_plan_shows_free_seat_until_full(seat_count):
    plan = SeatPlan(seat_count)
    assert plan.count_drawn_passengers(seat_count - 1) == len(plan.centers) - 1
    assert plan.count_drawn_passengers(seat_count) == len(plan.centers) == min(seat_count, 18)


def test_passengers_select_buses_and_its_texts(offscreen):
    game = offscreen(levels=[PASSENGER_LEVEL], autoHint=False)
    assert game.snapshot()["skin"] == "buses"
    game.play(PASSENGER_LOSS)
    game.wait_for_screen("lost")
    game.wait(1)
    assert "Every bay is taken" in game.host.get_text_lines()
    mixed_game = offscreen(levels=[PASSENGER_LEVEL, TRAY_LEVEL])
    default_text = load_built_in_texts(["arrow_pick_match"])["en"]["tray_full"]
    assert mixed_game.app.context.get_text("tray_full") == default_text


@pytest.mark.parametrize("skin", SKINS)
def test_browser_loses_and_wins_passenger_level(build, tab, skin):
    game = tab().open(build(levels=[PASSENGER_LEVEL], skin=skin, autoHint=False))
    game.play(PASSENGER_LOSS)
    assert game.wait_for_screen("lost")["state"]["loseReason"] == "tray_full"
    game.tap("restart")
    game.play(PASSENGER_WIN)
    assert game.wait_for_screen("won")["state"]["passengersLeft"] == 0
