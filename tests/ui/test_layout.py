"""On every screen and size, targets are in the safe area, large enough and do not overlap."""

from itertools import combinations

import pytest

from gameplay.core.colors import PALETTE
from gameplay.graphics.rect import Rect
from gameplay.graphics.symbols import assign_symbols, create_symbol_shape
from gameplay.session.settings import AD_FLOW
from gameplay.ui.layout import RESERVED_CORNER_SIZE
from tests.support.boards import TRAY_LEVEL, TRAY_LOSS, TUBES, TUBES_WIN

SIZES = [(320, 480), (480, 320), (360, 640), (390, 844), (844, 390), (600, 600), (768, 1024)]
SIZES += [(1280, 720), (2560, 1080)]
NOTCHED_SIZES = [(390, 844, 47, 0, 34, 0), (844, 390, 0, 47, 21, 47)]


def is_overlapping(rect, other_rect):
    overlap_width = (rect.width + other_rect.width) / 2 - abs(rect.x - other_rect.x)
    return (
        min(overlap_width, (rect.height + other_rect.height) / 2 - abs(rect.y - other_rect.y)) > 0.5
    )


def assert_layout_fits(game, viewport):
    game.app.handle("size", *viewport)
    safe, targets = (
        game.app.context.view.safe.inflate(0.5),
        game.app.navigator.get_screen().list_targets(),
    )
    corner_size = 2 * RESERVED_CORNER_SIZE
    corners = [Rect(x, 0, corner_size, corner_size) for x in (0, viewport[0])]
    is_ad = game.app.context.settings.flow_module == AD_FLOW
    for name, target_rect in targets:
        assert safe.contains_point(
            target_rect.x - target_rect.width / 2, target_rect.y - target_rect.height / 2
        ), (name, viewport)
        assert safe.contains_point(
            target_rect.x + target_rect.width / 2, target_rect.y + target_rect.height / 2
        ), (name, viewport)
        if not name.startswith(("tube:", "path:")):
            assert min(target_rect.width, target_rect.height) >= 44, (name, viewport)
            assert not (is_ad and any(is_overlapping(target_rect, corner) for corner in corners)), (
                name,
                viewport,
            )
    for (name, rect), (other_name, other_rect) in combinations(targets, 2):
        assert not is_overlapping(rect, other_rect), (name, other_name, viewport)


@pytest.mark.parametrize("store_url", [None, "https://example.com/app"], ids=["game", "ad"])
def test_layout_fits_every_screen_and_size(window, store_url):
    def check_all_sizes():
        visited_screens.add(game.snapshot()["screen"])
        for viewport in SIZES + NOTCHED_SIZES + [(390, 844)]:
            assert_layout_fits(game, viewport)

    visited_screens, game = set(), window(levels=[TUBES] + [TRAY_LEVEL] * 30, storeUrl=store_url)
    check_all_sizes()
    if not store_url:
        game.tap("game:ball_sort")
        check_all_sizes()
    game.play(TUBES_WIN)
    game.wait_for_screen("won")
    check_all_sizes()
    game.tap(*(["next"] if store_url else ["next", "game:arrow_pick_match"]))
    check_all_sizes()
    game.play(TRAY_LOSS)
    game.wait_for_screen("lost")
    check_all_sizes()
    game.tap("next" if store_url else "levels")
    check_all_sizes()
    assert visited_screens == {"play", "won", "lost"} | (
        {"end"} if store_url else {"menu", "levels"}
    )


@pytest.mark.parametrize("size", [(320, 480), (390, 844), (844, 390), (1280, 720)])
@pytest.mark.parametrize("keys", [{"storeUrl": "https://example.com/app"}, {}], ids=["ad", "game"])
def test_layout_gives_the_board_three_fifths_of_the_screen(offscreen, size, keys):
    _, _, width, height = offscreen(size, levels=[TUBES], **keys).snapshot()["layers"]["board"][
        "rect"
    ]
    assert width * height >= 0.6 * size[0] * size[1]


def test_symbols_are_unique_per_color():
    colors = ["#123456", *PALETTE[3:9], *(f"#0000{n:02x}" for n in range(40)), PALETTE[0]]
    marks = assign_symbols(colors)
    assert len({create_symbol_shape(marks[color], "#000000", 0, 0, 10) for color in colors}) == len(
        colors
    )
