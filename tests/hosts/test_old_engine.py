"""The page's interpreter and scripts on V8 7.8, the engine of Chrome 78 and of Node 12."""

import os
import re
import subprocess

import pytest

from tests.support.environment import require_dependency
from tests.support.micropython import run_on_micropython

# Exercises each lowered instruction: bulk memory, sign extension and float-to-integer conversion.
SOURCE = """
import json, struct
from gameplay import ball_sort
state = ball_sort.init({"colorCount": 5, "seed": 7})
print(ball_sort.get_state(state)["tubes"], len(ball_sort.find_valid_moves(state)))
data = bytearray(bytes(range(9)) * 999)
data[1:-1] = data[2:]
print(sum(data), struct.unpack("<bh", b"\\xff\\xfe\\xff"), int(-2.9), int(1e18), round(2.5))
try:
    json.loads("{")
except ValueError:
    print("caught")
"""


@pytest.fixture
def old_node(runtime):
    node = require_dependency(
        os.environ.get("PLAYABLE_OLD_NODE"), "Node 12, named in PLAYABLE_OLD_NODE"
    )
    assert subprocess.check_output([node, "-p", "process.versions.v8"]).startswith(b"7.8.")
    return node


def test_interpreter_matches_cpython_on_old_v8(old_node, capsys):
    exec(SOURCE, {})
    assert run_on_micropython(SOURCE, node=old_node) == capsys.readouterr().out


def test_page_scripts_parse_on_old_v8(old_node, build, tmp_path):
    scripts = re.findall(r"(?s)<script[^>]*>(.+?)</script>", build().read_text("utf-8"))
    assert any("WebAssembly.instantiate" in script for script in scripts)
    for script in scripts:
        (tmp_path / "script.js").write_text(script, "utf-8")
        subprocess.run([old_node, "--check", tmp_path / "script.js"], check=True)
