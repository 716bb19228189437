"""Runs Python source on the page's own MicroPython and loader, under Node."""

import json
import shutil
from pathlib import Path

from gameplay.core.registry import GAME_IDS
from gameplay.packaging.bytecode import interpreter
from gameplay.packaging.bytecode.compiler import compile_source
from gameplay.packaging.bytecode.modules import collect_bytecode, list_game_modules
from tests.support.environment import require_dependency


def run_on_micropython(source, invokers="wasm", node="node"):
    """Run `source`, and return its standard output.

    Garbage is collected only between calls into Python, so a long script should `import page` and
    pass `page.setFrameCallback` a function, which is called until it returns false.
    """
    require_dependency(
        shutil.which(node) and interpreter.WASM.is_file(), "Node and the browser runtime"
    )
    script = compile_source(source, Path("script.py"))
    code = collect_bytecode([*list_game_modules(GAME_IDS), *script.imports.all])
    process = interpreter.run(code | {"script.mpy": script.code}, ["script"], invokers, node)
    assert process.returncode == 0, process.stderr[-1500:]
    return process.stdout


_PRINT_EACH = """
import page
lines = %s()

def step():
    for line in lines:
        print(line)
        return True

page.setFrameCallback(step)
"""


def run_on_both_interpreters(source, generator):
    """Return the JSON values that `generator` in `source` yields on CPython and on MicroPython."""
    scope = {}
    exec(source, scope)
    micropython_lines = run_on_micropython(source + _PRINT_EACH % generator).splitlines()
    return [list(map(json.loads, lines)) for lines in (scope[generator](), micropython_lines)]
