import json

import pytest

from tests.golden.outputs import DIGEST_FILE, OUTPUTS, compute_digest


@pytest.mark.parametrize("name", OUTPUTS)
def test_output_matches_recorded_digest(name):
    assert compute_digest(name) == json.loads(DIGEST_FILE.read_bytes())[name]
