import json
from random import Random

import pytest

from gameplay.ball_sort.studio import STUDIO
from gameplay.ball_sort.unpacking import unpack
from gameplay.core.mixed_radix import MixedRadixDecoder, convert_count_to_digits, encode_digits
from tests.rules.boards import create_random_tubes_level


@pytest.mark.parametrize("rule", ["top_ball_only", "pour"])
@pytest.mark.parametrize("par", [{}, {"par": 99}])
def test_pack_round_trips_every_key(rule, par):
    rng = Random(rule)
    for _ in range(10):
        level = create_random_tubes_level(rng, 4, 5, 3) | {
            "moveRule": rule,
            "hidden": True,
            "later": [1],
        }
        level |= par | {"solution": list(map(list, STUDIO.judge(level, {}).moves))}
        assert unpack(json.loads(json.dumps(STUDIO.pack(level)))) == level


def test_mixed_radix_digits_round_trip():
    rng = Random(0)
    bases = rng.choices([1, 2, 3, 64, 4097, 65536], k=500)
    pairs = [(rng.randrange(base), base) for base in bases]
    decoder = MixedRadixDecoder(encode_digits(convert_count_to_digits(70_000) + pairs))
    assert decoder.read_count() == 70_000
    assert [(decoder.read_digit(base), base) for base in bases] == pairs
