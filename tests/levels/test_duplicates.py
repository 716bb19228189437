"""Canonical forms, and the duplicates that `validate` reports."""

import json
from itertools import permutations
from random import Random

import pytest

from gameplay.design.duplicates import compute_fingerprint, find_duplicates

TUBES = {"tubeCapacity": 3, "tubes": [[0, 1, 0], [1, 2, 2], [2, 0, 1], []]}
PATHS = {
    "row": 4,
    "col": 5,
    "arrows": [
        {"points": [[0, 0], [0, 2], [2, 2]], "color": "red"},
        {"points": [[4, 3], [4, 1]], "color": "red"},
        {"points": [[3, 0], [1, 0]], "color": "blue"},
    ],
}
BUSES = PATHS | {"passengers": [["red", 8], ["blue", 4]]}


def set_tube_keys(index, **keys):
    tubes = list(TUBES["tubes"])
    tubes[index] = {"balls": tubes[index], **keys}
    return TUBES | {"tubes": tubes}


def set_path_keys(level, index, **keys):
    paths = list(level["arrows"])
    paths[index] = paths[index] | keys
    return level | {"arrows": paths}


def shuffle_tubes(tubes, rng):
    colors = rng.sample(range(20), 20)
    return rng.sample([[colors[ball] for ball in tube] for tube in tubes], len(tubes))


def test_fingerprint_partitions_tube_boards_as_brute_force_does():
    rng, pairs = Random(0), set()
    for _ in range(1500):
        balls = rng.sample([0, 1, 2, 3] * 2, 8)
        cuts = [0, *sorted(rng.choices(range(9), k=3)), 8] if rng.random() < 0.5 else range(0, 9, 2)
        tubes = [balls[start:end] for start, end in zip(cuts, cuts[1:])]
        expected = min(
            sorted([colors[ball] for ball in tube] for tube in tubes)
            for colors in permutations(range(4))
        )
        pairs.add((repr(expected), compute_fingerprint({"tubeCapacity": 8, "tubes": tubes})))
    assert len(pairs) == len(dict(pairs)) == len({fingerprint for _, fingerprint in pairs}) > 100


def test_fingerprint_separates_symmetric_boards():
    def create_cycles(*lengths):
        starts = [sum(lengths[:index]) for index in range(len(lengths))]
        return [
            [start + offset, start + (offset + 1) % length]
            for start, length in zip(starts, lengths)
            for offset in range(length)
        ]

    rng = Random(0)
    boards = [create_cycles(*lengths) for lengths in ([18], [9, 9], [2, 2, 3, 3, 4, 4], [2] * 9)]
    levels = [{"tubeCapacity": 2, "tubes": shuffle_tubes(tubes, rng)} for tubes in boards * 3]
    assert find_duplicates(map(compute_fingerprint, levels)) == [None] * 4 + [0, 1, 2, 3] * 2


def test_fingerprint_distinguishes_every_rule_and_key():
    tube_keys = [
        {"capacity": 4},
        {"buffer": True},
        {"receiveOnly": True},
        {"onlyColor": 0},
        {"onlyColor": 1},
        {"lock": {"color": 0}},
        {"lock": {"color": 1}},
        {"lock": {"tubes": 1}},
        {"lock": {"tubes": 2}},
    ]
    tube_rules = [{}, {"maxMoves": 9}, {"moveRule": "pour"}, {"hidden": True}, {"levelTime": 9}]
    path_rules = [{}, {"lives": 2}, {"levelTime": 9}, {"trayCapacity": 5}, {"tray": False}]
    path_keys = [{"frozen": 1}, {"hidden": True}, {"color": "blue"}, {"points": [[4, 1], [4, 3]]}]
    levels = [
        *(TUBES | rules for rules in tube_rules),
        *(set_tube_keys(3, **keys) for keys in tube_keys),
        set_tube_keys(0, hidden=1),
        *(PATHS | rules for rules in path_rules),
        *(set_path_keys(PATHS, 1, **keys) for keys in path_keys),
        BUSES,
        BUSES | {"passengers": [["blue", 4], ["red", 8]]},
        set_path_keys(BUSES, 0, seats=6),
    ]
    assert len(set(map(compute_fingerprint, levels)) - {None}) == len(levels)


def test_fingerprint_renames_the_colors_of_tube_keys():
    renamed = [{"balls": [], "onlyColor": "c"}, list("cab"), list("bcc"), list("aba")]
    level = {"name": "copy", "tubeCapacity": 3, "tubes": renamed}
    assert compute_fingerprint(level) == compute_fingerprint(set_tube_keys(3, onlyColor=2))


@pytest.mark.parametrize(
    "transform",
    [
        lambda x, y: [4 - x, y],
        lambda x, y: [x, 3 - y],
        lambda x, y: [y, x],
        lambda x, y: [5 - y, x + 2],
    ],
)
def test_fingerprint_ignores_orientation_order_and_colors_of_paths(transform):
    colors = {"red": "green", "blue": "red"}
    paths = [
        {"points": [transform(*point) for point in path["points"]], "color": colors[path["color"]]}
        for path in reversed(BUSES["arrows"])
    ]
    level = {"row": 8, "col": 8, "arrows": paths, "passengers": [["green", 8], ["red", 4]]}
    assert compute_fingerprint(level) == compute_fingerprint(BUSES) is not None


def test_fingerprint_ignores_points_within_a_segment():
    level = set_path_keys(PATHS, 1, points=[[4, 3], [4, 2], [4, 1]])
    assert compute_fingerprint(level) == compute_fingerprint(PATHS)


def test_find_duplicates_skips_unreadable_levels():
    levels = [{"tubes": 3}, {"tubes": 3}, TUBES, {}, {}, TUBES]
    assert find_duplicates(map(compute_fingerprint, levels)) == [None] * 5 + [2]


def test_validate_warns_of_duplicates_within_each_file(playable, tmp_path):
    copy = TUBES | {"tubes": shuffle_tubes(TUBES["tubes"], Random(1))}
    path = tmp_path / "levels.json"
    path.write_text(json.dumps([{"colorCount": 3}, TUBES, copy, TUBES]))
    status, output, _ = playable("validate levels.json levels.json", "--json")
    lines = [json.loads(line) for line in output.splitlines()]
    assert [line.get("duplicateOf") for line in lines] == [None, None, 1, 1] * 2
    assert lines[2]["warnings"] == ["duplicate of level 1"]
    assert status == 0
    assert "level 3: valid (duplicate of level 1)" in playable("validate levels.json")[1]
