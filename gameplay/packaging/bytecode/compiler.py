"""Checks a module, lists its imports and compiles it to MicroPython bytecode.

This dominates build time, so the results are cached when the wheel is built. The cache key is a
hash of all inputs, so a changed module or toolchain is recompiled. A source checkout also caches
those new results on disk for later commands.
"""

import ast
import base64
import hashlib
import importlib.metadata
import json
import re
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import mpy_cross

from gameplay.assets import ASSETS
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.packaging.bytecode import interpreter, syntax
from gameplay.packaging.bytecode.lowering import lower
from gameplay.packaging.bytecode.micropython_checks import (
    LinkInfo,
    check_for_micropython,
    collect_link_info,
)
from gameplay.packaging.bytecode.pygbag_checks import parse_for_pygbag

_CACHE_FILE = ASSETS / "runtime/compiled.json"
_CHECKOUT_CACHE = ASSETS.parent / "node_modules/.cache/playable"
_USED_RESULTS: Json = {}


class Imports(NamedTuple):
    all: list[str]
    top_level: list[str]  # those outside any function


class CompiledModule(NamedTuple):
    code: bytes
    imports: Imports
    links: LinkInfo


def get_source_imports(file: Path) -> Imports:
    """Return the imports of the unmodified source, as pygbag runs it."""
    return Imports(*_get_cached("source", file, lambda: _collect_imports(parse_for_pygbag(file))))


def compile_file(file: Path) -> CompiledModule:
    """Return `compile_source`'s result for `file`, from the cache if possible."""

    def compute() -> list[object]:
        code, *rest = compile_source(file.read_text("utf-8"), file)
        return [base64.b64encode(code).decode(), *rest]

    text, imports, links = _get_cached("bytecode", file, compute)
    return CompiledModule(base64.b64decode(text), Imports(*imports), LinkInfo(*links))


def compile_source(source: str, file: Path) -> CompiledModule:
    """Lower, check and compile `source`. `file` names the module in errors and tracebacks."""
    tree, types = lower(source, file)
    check_for_micropython(tree, file)
    return CompiledModule(
        _run_mpy_cross(tree, file), _collect_imports(tree), collect_link_info(tree, types)
    )


def save_cache() -> None:
    """Write every result that this process computed or used to `_CACHE_FILE`."""
    _CACHE_FILE.write_text(json.dumps(_USED_RESULTS, sort_keys=True))


def _collect_imports(tree: ast.Module) -> Imports:
    return Imports(
        sorted(set(syntax.iter_imported_names(tree))),
        sorted(set(syntax.iter_top_level_imports(tree))),
    )


def _run_mpy_cross(tree: ast.Module, file: Path) -> bytes:
    # Use files, since Windows would translate LF to CRLF in a pipe.
    with tempfile.TemporaryDirectory() as directory:
        source, output = Path(directory, "module.py"), Path(directory, "module.mpy")
        source.write_text(ast.unparse(tree), "utf-8")
        command = [mpy_cross.mpy_cross, "-O3", "-s", file.stem, "-o", output, source]
        process = subprocess.run(command, capture_output=True, encoding="utf-8")
        if process.returncode:
            reason = process.stderr.strip().rpartition("\n")[2]
            line = _find_source_line(tree, process.stderr)
            raise syntax.BundlingError(file, line, f"MicroPython cannot compile this: {reason}")
        code = output.read_bytes()
    if code[1] != interpreter.load_capabilities().bytecode_version:
        raise InputError("this mpy-cross does not match the page's MicroPython: reinstall")
    return code


def _find_source_line(tree: ast.Module, error_output: str) -> int:
    """Map the line number in mpy-cross's `error_output` from the lowered text to the source."""
    match = re.search(r"line (\d+)", error_output)
    source_lines, lowered_lines = (
        [node.lineno for node in ast.walk(module) if isinstance(node, ast.stmt)]
        for module in (tree, ast.parse(ast.unparse(tree)))
    )
    reported_line = int(match[1]) if match else 1
    return max(
        (pair for pair in zip(lowered_lines, source_lines) if pair[0] <= reported_line),
        default=(1, 1),
    )[1]


def _get_cached(kind: str, file: Path, compute: Callable[[], object]) -> Any:
    digest = hashlib.sha256(
        _compute_toolchain_digest() + file.stem.encode() + file.read_bytes()
    ).hexdigest()
    key = f"{kind}-{digest[:24]}"
    if key not in _USED_RESULTS:
        _USED_RESULTS[key] = _load_cache().get(key) or _get_checkout_cached(key, compute)
    return _USED_RESULTS[key]


def _get_checkout_cached(key: str, compute: Callable[[], object]) -> object:
    file = _CHECKOUT_CACHE / f"{key}.json"
    with suppress(OSError, ValueError):  # missing, or partly written by another process
        return json.loads(file.read_bytes())
    result = compute()
    with suppress(OSError):  # the directory exists only in a source checkout
        file.write_text(json.dumps(result))
    return result


@cache
def _load_cache() -> Json:
    return json.loads(_CACHE_FILE.read_bytes()) if _CACHE_FILE.is_file() else {}


@cache
def _compute_toolchain_digest() -> bytes:
    """Hash every input of compilation except the module itself."""
    steps = ("compiler", "lowering", "micropython_checks", "pygbag_checks", "syntax")
    parts = [Path(__file__).with_stem(step).read_bytes() for step in steps]
    if interpreter.CAPABILITIES_FILE.is_file():
        parts.append(interpreter.CAPABILITIES_FILE.read_bytes())
    parts += [importlib.metadata.version("mpy-cross").encode()]
    return hashlib.sha256(b"".join(parts)).digest()
