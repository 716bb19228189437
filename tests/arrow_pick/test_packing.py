import json

import pytest

from gameplay.arrow_pick.studio.generator.level_generator import generate_level
from gameplay.arrow_pick.studio.packing import pack_level
from gameplay.arrow_pick.unpacking import unpack
from tests.rules.boards import create_lanes_level

IRREGULAR_LEVELS = [
    create_lanes_level("RB BR RB", levelTime="7.5", trayCapacity=4, name="first"),
    create_lanes_level("--- -"),
    {"row": 3, "col": 3, "arrows": [[], [[1, 1]], [[0, 0], [1, 0], [1, 0], [2, 0], [2, 1]]]},
    {"row": 3, "col": 3, "arrows": [[[0, 0], [2, 0], [1, 0]]]},
    {"row": 2, "col": 2, "arrows": [[[0, 0], [0, 1], [1, 1], [1, 0], [0, 0]]]},
    {"row": 3, "col": 1, "arrows": [[[0, 2], [0, 0]]]},
]


@pytest.mark.parametrize(
    "options", [{"tray": 5}, {"no-tray": True, "lives": 2}, {"shape": "fish", "paint": True}]
)
def test_pack_level_shrinks_generated_level_and_keeps_keys(options):
    level = generate_level(options, None, "1") | {"theme": "ocean", "unheardOf": [1, {"a": None}]}
    record = json.dumps(pack_level(level))
    assert unpack(json.loads(record)) == level and len(record) < len(json.dumps(level)) / 3


@pytest.mark.parametrize("level", IRREGULAR_LEVELS)
@pytest.mark.parametrize("solution", [{}, {"solution": [0]}])
def test_pack_level_round_trips_irregular_level(level, solution):
    assert unpack(pack_level(level | solution)) == level | solution
