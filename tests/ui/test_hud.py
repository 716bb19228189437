"""The HUD's contents, and the size of the images that it rasterizes."""

import pytest

from tests.support.boards import TUBES, create_lanes_level
from tests.ui.test_brand import AD, get_displayed_text

LONG_LEVEL = create_lanes_level(*(color for color in range(7) for _ in range(3)))
PRAISE_TEXTS = {"Nice!", "Great!", "Amazing!", "Genius!"}


def test_praise_escalates_with_streak_and_resets_on_undo(offscreen):
    def play_and_get_praise(paths):
        game.play(paths)
        game.wait(0.6)
        displayed_texts = game.host.get_text_lines() & PRAISE_TEXTS
        game.wait(1)
        assert not game.host.get_text_lines() & PRAISE_TEXTS
        return "".join(displayed_texts)

    game = offscreen(levels=[LONG_LEVEL])
    praise_texts = [play_and_get_praise(range(first, first + 3)) for first in range(0, 18, 3)]
    assert praise_texts == ["", "Nice!", "Great!", "Amazing!", "Genius!", "Amazing!"]
    game.tap("undo")
    assert play_and_get_praise([17]) == ""


def test_hud_shows_par_and_updates_star_band(offscreen):
    game = offscreen(levels=[TUBES | {"maxMoves": None}])
    assert {"Par 3", "4"} <= game.host.get_text_lines()
    game.tap("hint")
    game.wait_until_idle()
    assert "6" in game.host.get_text_lines() and "4" not in game.host.get_text_lines()


@pytest.mark.parametrize("keys", [{}, AD], ids=["game", "ad"])
def test_goal_counter_shows_progress(offscreen, keys):
    game = offscreen(levels=[LONG_LEVEL], segmentsMode=9, hide="moves", **keys)
    game.play([0, 1])
    assert "Goal 2 / 9" in get_displayed_text(game)
    assert "Goal" not in get_displayed_text(offscreen(levels=[LONG_LEVEL], **keys))


def test_hard_level_shows_banner(offscreen):
    game = offscreen(game="arrow_pick_match")
    levels = game.app.context.get_levels("arrow_pick_match")
    assert "Hard level" not in get_displayed_text(game)
    game.app.flow.open_level(levels.game, next(filter(levels.is_hard, range(len(levels)))))
    game.wait_until_idle()
    assert "Hard level" in get_displayed_text(game)


@pytest.mark.parametrize("keys", [{}, AD], ids=["game", "ad"])
def test_hud_updates_create_only_small_images(offscreen, keys):
    game = offscreen(levels=[LONG_LEVEL], segmentsMode=20, **keys)
    initial_images, painted = set(game.host.images), {}
    for path in range(18):
        game.play([path])
        game.wait(0.5)
        painted |= {
            image: record
            for image, record in game.host.images.items()
            if image not in initial_images
        }
    text_images = [
        record for record in painted.values() if any(shape[0] == "text" for shape in record[0])
    ]
    assert text_images
    assert max(width * height * unit**2 for _, width, height, unit in text_images) < 390 * 844 / 12
