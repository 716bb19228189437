"""The star band, the no-win notice, a hint's cost and the result card's counters."""

import json
import random

import pytest

from gameplay.assets import ASSETS
from gameplay.ball_sort.rules import find_valid_moves
from gameplay.core.puzzle import finish
from gameplay.graphics.sprites import Z_CARD, Z_HUD
from gameplay.graphics.text_layout import strip_break_marks
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.recording_host import RecordingHost
from tests.session.support import get_level_flow, get_solution, list_stars, open_level
from tests.support.boards import TRAY_LEVEL, TRAY_LOSS, TUBES
from tests.ui.test_player_assistance import TRAY_TRAP, TUBE_TRAP

LEVEL_27 = {"game": "ball_sort", "levelMode": 27}  # par 19, maxMoves 22
AD = {"storeUrl": "https://example.com/app"}
HINT_COST = json.loads((ASSETS / "texts.json").read_bytes())["hintCost"]


def list_visible_images(game, z):
    placed = game.host.sprites.values()
    return [game.host.images[sprite[0]][0] for sprite in placed if sprite[1] == z and sprite[7]]


def list_texts(images):
    return [shape[1] for shapes in images for shape in shapes if shape[0] == "text"]


def get_star_band(game):
    """Return the number of filled stars that are drawn, and the threshold beside them."""
    sprite = game.app.navigator.get_screen()._hud._star_band
    shapes, lit_color = game.host.images[sprite.image][0], game.app.context.theme.meter
    return sum(lit_color in shape for shape in shapes[1:4]), "".join(list_texts([shapes]))


def has_cost_badge(game):
    images = list_visible_images(game, Z_HUD + 2)
    return any([shape[0] for shape in shapes] == ["box"] * 3 + ["path"] for shapes in images)


def test_star_band_threshold_is_capped_at_the_move_limit(offscreen):
    game = offscreen(**LEVEL_27)
    assert get_star_band(game) == (3, "20")
    game.tap("hint")
    assert get_star_band(game) == (2, "22")
    assert get_star_band(offscreen(levels=[TUBES | {"maxMoves": 3}])) == (3, "3")


def test_star_band_counts_the_moves_still_needed(offscreen):
    """After the first move 18 more are needed. Moves between the spare tubes do not change that."""
    game, bands = offscreen(**LEVEL_27), []
    game.play([(4, 6)])
    for move in [(6, 7), (7, 6)] * 9:
        game.play([move])
        bands.append(get_star_band(game))
    assert bands == [(3, "20")] + [(2, "22")] * 2 + [(0, "")] * 15
    assert game.wait_until_idle()["notice"] == "undoAdvice"
    game.tap(*["undo"] * 18)
    assert (get_star_band(game), game.wait_until_idle()["notice"]) == ((3, "20"), None)


@pytest.mark.parametrize(
    "level", [TUBE_TRAP, TUBES, TUBE_TRAP | {"moveRule": "pour", "maxMoves": 9}]
)
def test_star_bound_is_never_below_the_stars_of_a_later_win(offscreen, level):
    rng, win_count = random.Random(1), 0
    game = offscreen(levels=[level])
    session, score = get_level_flow(game).session, get_level_flow(game).score
    for _ in range(100):
        session.apply({"type": "restart"})
        bounds = []
        for _ in range(rng.randrange(6)):
            if moves := find_valid_moves(session.state):
                session.apply(session.puzzle.convert_move_to_action(rng.choice(moves)))
                bounds.append(score.get_stars())
        for move in finish(session.puzzle.search(session.state)).moves:
            session.apply(session.puzzle.convert_move_to_action(move))
            bounds.append(score.get_stars())
        if session.outcome == "won":
            win_count += 1
            assert min(bounds) == bounds[-1] >= 1
    assert win_count > 20


def test_star_band_follows_a_proved_loss_and_the_extra_tube(offscreen):
    game = offscreen(levels=[TUBE_TRAP])
    game.play([(1, 3), (0, 1)])
    assert get_star_band(game) == (0, "")
    game.tap("addTube")
    assert get_star_band(game)[0] > 0


def test_star_band_counts_the_undo_that_a_lost_position_needs(offscreen):
    game = offscreen(levels=[TRAY_LEVEL])
    game.play(TRAY_LOSS)
    assert get_star_band(game) == (2, "3")


@pytest.mark.parametrize("keys", [{}, AD | {"endCard": {"onLoss": False}}], ids=["game", "ad"])
def test_no_win_notice_returns_after_restart_and_undo(offscreen, keys):
    game = offscreen(levels=[TUBE_TRAP], autoHint=False, **keys)
    game.play([(1, 3), (0, 1)])
    notices = []
    for button in ("undo", "restart", "undo"):
        game.tap(button)
        game.wait(1)
        notices.append(game.snapshot()["notice"])
    assert notices == ["undoAdvice", None, "undoAdvice"]


def test_no_win_notice_returns_after_restart_reload_and_undo(offscreen):
    storage = {}
    game = offscreen(saves=storage, levels=[TRAY_TRAP])
    game.play([0, 6])
    game.tap("restart")
    game = offscreen(saves=storage, levels=[TRAY_TRAP], autoHint=False)
    game.tap("undo")
    game.wait(1)
    assert game.snapshot()["notice"] == "undoAdvice"


def test_no_win_notice_is_not_shown_before_the_search_after_the_extra_tube(offscreen):
    game = offscreen(levels=[TUBE_TRAP])
    game.play([(1, 3), (0, 1)])
    assert game.wait_until_idle()["notice"] == "deadEnd"
    game.tap("addTube")
    assert (game.snapshot()["notice"], game.wait_until_idle()["notice"]) == (None, None)


def test_no_win_notice_is_not_shown_before_the_search_after_an_undo(offscreen):
    game = offscreen(levels=[TRAY_TRAP], autoHint=False)
    game.play([6, 0, 1])
    game.wait_for_screen("lost")
    game.tap("undo")
    assert game.wait_until_idle()["notice"] == "undoAdvice"
    game.tap("undo")
    assert (game.snapshot()["notice"], game.wait_until_idle()["notice"]) == (None, None)


@pytest.mark.parametrize("language", HINT_COST)
def test_hint_cost_is_stated_in_play_on_the_card_and_in_the_settings(staged, language):
    game = OffscreenPlayer(RecordingHost(staged(levels=[TUBES]), language), (1200, 1600), 0.05)

    def is_stated():
        game.wait_until_idle()
        placed_images = [game.host.images[sprite[0]][0] for sprite in game.host.sprites.values()]
        drawn_text = strip_break_marks("".join(list_texts(placed_images)))
        return HINT_COST[language].replace(" ", "") in drawn_text.replace(" ", "")

    assert (is_stated(), has_cost_badge(game)) == (False, True)
    game.tap("hint")
    assert (is_stated(), has_cost_badge(game)) == (True, False)
    game.play(get_solution(game)[:1])
    assert not is_stated()
    game.tap("settings", "idleHints")
    assert is_stated()
    game.tap("back")
    game.play(get_solution(game)[1:])
    game.wait_for_screen("won")
    game.wait_until_idle()
    card_lines = [strip_break_marks(line) for line in list_texts(list_visible_images(game, Z_CARD))]
    assert (HINT_COST[language] in card_lines, list_stars(game)) == (True, [2])


def test_hint_cost_is_not_stated_when_the_third_star_is_already_lost(offscreen):
    game = offscreen(levels=[TRAY_LEVEL])
    game.tap("path:0", "undo")
    assert not has_cost_badge(game)
    game.tap("hint")
    assert game.wait_until_idle()["hint"] and HINT_COST["en"] not in game.host.get_text_lines()


def test_hint_cost_is_stated_for_an_idle_hint_only_if_the_player_chose_it(offscreen):
    game, results = offscreen(game="arrow_pick_match"), []
    open_level(game, 2)
    for buttons in ((), ("settings", "idleHints", "idleHints", "back")):
        game.tap(*buttons)
        game.wait(9)
        results.append((HINT_COST["en"] in game.host.get_text_lines(), get_star_band(game)[0]))
    assert results == [(False, 3), (True, 2)]


@pytest.mark.parametrize("keys", [{}, AD], ids=["game", "ad"])
@pytest.mark.parametrize(
    ("level", "hide", "expected_lines"),
    [
        (TUBES, [], ["Moves: 3    Par 3"]),
        (TUBES, ["moves"], []),
        (TRAY_LEVEL, [], ["Moves: 6    Undos: 0"]),
        (TRAY_LEVEL, ["undo"], ["Moves: 6"]),
        (TRAY_LEVEL, ["moves"], []),
    ],
)
def test_result_card_omits_hidden_counters(offscreen, keys, level, hide, expected_lines):
    game = offscreen(levels=[level], hide=hide, **keys)
    game.play(get_solution(game))
    game.wait_for_screen("won")
    game.wait(1)
    lines = set(list_texts(list_visible_images(game, Z_CARD)))
    assert lines == {"Perfect!", *expected_lines}
