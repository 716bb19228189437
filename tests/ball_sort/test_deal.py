import zlib

import pytest

from gameplay import ball_sort as game
from gameplay.ball_sort import studio
from tests.rules.boards import is_solution

# CRCs of version 0.1's deals, by colours, capacity, empty tubes and move limit. Saves depend on
# these boards.
RELEASED_CHECKSUMS = {
    (1, 2, 1, None): 0x7189BC85,
    (2, 2, 1, 1): 0xC22FC689,
    (3, 3, 1, None): 0xAAA7404A,
    (6, 4, 2, None): 0x7D4CCE3F,
    (6, 4, 2, 19): 0x4754A68E,
    (6, 4, 1, 21): 0xE5F6B081,
    (9, 4, 1, None): 0xBFEBDBF9,
    (10, 4, 2, 36): 0x78268251,
    (12, 4, 2, None): 0x6C871E23,
    (12, 4, 2, 46): 0xA4255B83,
    (14, 5, 2, None): 0x1FD64121,
    (8, 6, 2, 52): 0x6783F7DF,
    (5, 12, 2, 75): 0xF8385B0C,
    (20, 4, 2, None): 0x182EF94E,
    (20, 4, 3, 80): 0x98FCBED2,
    (30, 4, 3, None): 0x2B14CF03,
}


@pytest.mark.parametrize("size", RELEASED_CHECKSUMS, ids=str)
def test_deal_matches_released_checksum(size):
    config = dict(zip(("colorCount", "tubeCapacity", "emptyTubeCount", "maxMoves"), size))
    boards = [game.init(config | {"seed": seed}).tubes for seed in (0, 1, -7, 2**40)]
    assert zlib.crc32(repr(boards).encode()) == RELEASED_CHECKSUMS[size]


def test_deal_without_limit_is_independent_of_rules():
    for seed in range(12):
        config = {"colorCount": 9, "emptyTubeCount": 1 + seed % 2, "seed": seed}
        modified_config = config | {"moveRule": "pour", "hidden": True}
        assert game.init(modified_config).tubes == game.init(config).tubes


@pytest.mark.parametrize("limit", [None, 1, 3, 5, 20])
@pytest.mark.parametrize(
    ("color_count", "capacity", "empty_count"),
    [(1, 2, 1), (2, 2, 1), (6, 4, 2), (12, 4, 1), (20, 6, 2)],
)
def test_deal_is_solvable_and_unsorted(color_count, capacity, empty_count, limit):
    for seed, rule in enumerate([None, "pour", None, "pour"][: 2 if color_count > 12 else 4]):
        config = {
            "colorCount": color_count,
            "tubeCapacity": capacity,
            "emptyTubeCount": empty_count,
        }
        config |= {"maxMoves": limit, "seed": seed, "moveRule": rule}
        result = studio.judge(config)
        assert not result.flaws and result.moves and is_solution(config, result.moves)
        assert len(game.init(config).tubes) == color_count + empty_count


def test_deal_is_deterministic_and_distinct_per_seed():
    boards = [game.init({"seed": seed % 10}).tubes for seed in range(20)]
    assert boards[:10] == boards[10:] and len(set(boards)) == 10
