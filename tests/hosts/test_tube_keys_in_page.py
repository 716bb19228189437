"""A page bundles and runs the modules that its levels' tube keys need."""

import pytest

from tests.ball_sort.keyed_boards import KEYED_LEVEL

REPEATED_COLOR_LEVEL = {"tubeCapacity": 2, "tubes": [[0, 1], [1, 0], [0, 0], []]}


@pytest.mark.parametrize(
    ("level", "move"),
    [(KEYED_LEVEL, (1, 5)), (REPEATED_COLOR_LEVEL, (2, 3))],
    ids=["tube_keys", "repeated_color"],
)
def test_page_restores_board_and_wins_by_searched_hints(build, tab, level, move):
    game = tab().open(build(levels=[level | {"levelTime": 600}]))
    game.play([move])
    saved_state = game.wait_until_idle()["state"]
    game.page.reload()
    state = game.wait_until_ready().snapshot()["state"]
    assert (state["tubes"], state["locked"]) == (saved_state["tubes"], saved_state["locked"])
    assert state["moves"] == 1
    game.play_by_hints()
    state = game.wait_for_screen("won")["state"]
    assert state["win"] and 0 < state["timeLeft"] < 600
