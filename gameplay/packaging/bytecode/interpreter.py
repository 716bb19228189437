"""Runs the page's MicroPython under Node, and records the modules and methods that it has."""

import json
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gameplay.assets import ASSETS
from gameplay.common.js_bundler import HOST_DIRECTORY, NO_RUNTIME_MESSAGE, load_script
from gameplay.core.errors import InputError
from gameplay.packaging.bytecode.romfs import create_romfs_image

WASM = ASSETS / "runtime/micropython.zlib"
CAPABILITIES_FILE = ASSETS / "runtime/micropython.json"

_LIST_MODULES = b"help('modules')"
_LIST_NAMES = "import json, {0}\nprint(json.dumps(['{0}', dir({0})]))"
_LIST_METHODS = b"""
import json, sys
kinds = (bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple)
methods = sorted({name for kind in kinds for name in dir(kind)})
print(json.dumps([methods, sys.implementation._mpy & 255]))
"""


class Capabilities(NamedTuple):
    modules: dict[str, list[str]]  # each importable module's attribute names
    methods: list[str]  # the union over all built-in types
    bytecode_version: int


@cache
def load_capabilities() -> Capabilities:
    if not CAPABILITIES_FILE.is_file():
        raise InputError(NO_RUNTIME_MESSAGE)
    return Capabilities(*json.loads(CAPABILITIES_FILE.read_bytes()))


def store_capabilities() -> None:
    """Probe the interpreter, and write its `Capabilities` to `CAPABILITIES_FILE`."""
    listing = _run_probes({"probe.py": _LIST_MODULES}).partition("Plus any")[0]
    names = [name.removesuffix("/__init__").replace("/", ".") for name in listing.split()]
    # Some modules need JavaScript that the loader omits. Their probes fail and print nothing.
    probes = {f"probe{i}.py": _LIST_NAMES.format(name).encode() for i, name in enumerate(names)}
    modules = dict(map(json.loads, _run_probes(probes).splitlines()))
    capabilities = Capabilities(modules, *json.loads(_run_probes({"probe.py": _LIST_METHODS})))
    CAPABILITIES_FILE.write_text(json.dumps(capabilities, sort_keys=True))


def run(
    files: Mapping[str, bytes], modules: Iterable[str], invokers: str = "wasm", node: str = "node"
) -> subprocess.CompletedProcess[str]:
    """Mount `files` in MicroPython and import each of `modules`.

    `invokers="js"` selects the JavaScript invokers that old engines use.
    """
    with tempfile.TemporaryDirectory() as directory:
        runner, image = Path(directory, "headless.cjs"), Path(directory, "image")
        runner.write_text(load_script(HOST_DIRECTORY / "headless.js"), "utf-8")
        image.write_bytes(create_romfs_image(files))
        command = [node, str(runner), str(WASM), str(image), invokers, *modules]
        return subprocess.run(command, capture_output=True, encoding="utf-8")


def _run_probes(files: dict[str, bytes]) -> str:
    process = run(files, [name.removesuffix(".py") for name in files])
    if not process.stdout:
        raise RuntimeError(f"MicroPython did not run: {process.stderr}")
    return process.stdout
