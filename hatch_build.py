"""The wheel's build hook. It compiles the Ball Sort search and builds assets from npm packages."""

import hashlib
import json
import os
import re
import shutil
import struct
import subprocess
import sys
import sysconfig
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import zopfli.zlib
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).resolve().parent
PACKAGES = ROOT / "node_modules"
ASSETS = ROOT / "assets"
RUNTIME = ASSETS / "runtime"
WASM = PACKAGES / "@micropython/micropython-webassembly-pyscript/micropython.wasm"
FONT = PACKAGES / "@fontsource/lilita-one/files/lilita-one-latin-400-normal.woff"
SEARCH_SOURCE = ROOT / "gameplay/ball_sort/studio/astar.py"
ZIG_REQUIREMENT = "ziglang>=0.17.1"

# As published, the interpreter needs Chrome 96 and Safari 15. These leave only WebAssembly 1.0.
WASM_LOWERING = [
    "--enable-bulk-memory",
    "--enable-nontrapping-float-to-int",
    "--llvm-memory-copy-fill-lowering",
    "--llvm-nontrapping-fptoint-lowering",
    "--signext-lowering",
]
WASM_SHRINKING = [
    "--mvp-features",  # fails if any post-1.0 feature remains
    *(f"--remove-exports={unused}*" for unused in ("__em_js", "mp_js_do_exec", "mp_js_repl")),
    "-Oz",
]


class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        return [] if _has_system_compiler() else [ZIG_REQUIREMENT]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable" and not shutil.which("npm"):
            self.app.display_warning("No npm: the desktop game works, but pages cannot be built.")
        else:
            build_runtime()
        extension = build_search()
        if version != "editable":
            build_data |= {"pure_python": False, "infer_tag": True}
            build_data["force_include"][str(extension)] = extension.relative_to(ROOT).as_posix()
            build_data["force_include"][str(ASSETS)] = "gameplay/_home/assets"
            build_data["force_include"][str(ROOT / "main.py")] = "gameplay/_home/main.py"


def build_search() -> Path:
    """Compile `SEARCH_SOURCE` unless that is done, and return the path of the extension module.

    Its name has the source's checksum, so `compiled_search.py` cannot import a stale one.
    """
    suffix = sysconfig.get_config_var("EXT_SUFFIX")
    checksum = zlib.crc32(SEARCH_SOURCE.read_bytes())
    extension = SEARCH_SOURCE.with_name(f"_astar_{checksum:08x}{suffix}")
    if not extension.is_file():
        for stale_extension in extension.parent.glob(f"_astar_*{suffix}"):
            with suppress(PermissionError):  # Windows cannot delete a module that is in use
                stale_extension.unlink()
        _build_cached(extension, _compile_search, SEARCH_SOURCE)
    return extension


def build_runtime() -> None:
    if not _are_packages_installed():
        _run("npm", "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund")
    _build_cached(ASSETS / "fonts/display.ttf", _make_font, FONT, ROOT / "scripts/make_font.py")
    shutil.copyfile(FONT.parents[1] / "LICENSE", ASSETS / "fonts/LICENSE.txt")
    _build_cached(
        RUNTIME / "micropython.zlib", _pack_interpreter, WASM, PACKAGES / "binaryen/package.json"
    )
    _call("gameplay.common.js_bundler", "store_scripts")
    _build_cached(
        RUNTIME / "micropython.json",
        lambda _: _call("gameplay.packaging.bytecode.interpreter", "store_capabilities"),
        RUNTIME / "micropython.zlib",
        ROOT / "gameplay/hosts/canvas/js/python.js",
        ROOT / "gameplay/packaging/bytecode/interpreter.py",
    )
    _call("gameplay.packaging.bytecode.modules", "precompile")
    _call("gameplay.packaging.bytecode.image", "store_images")


def _are_packages_installed() -> bool:
    """Whether npm has installed the locked version of every package that the runtime requires."""
    installed_lock = PACKAGES / ".package-lock.json"
    if not installed_lock.is_file():
        return False
    installed = json.loads(installed_lock.read_bytes())["packages"]
    locked = json.loads((ROOT / "package-lock.json").read_bytes())["packages"]
    return all(
        installed.get(path, {}).get("version") == package["version"]
        for path, package in locked.items()
        if path and not package.get("dev") and not package.get("optional")
    )


def _build_cached(file: Path, write: Callable[[Path], None], *sources: Path) -> None:
    """Call `write(file)`, or copy the cached result if `sources` are unchanged."""
    source_bytes = b"".join(source.read_bytes() for source in (Path(__file__), *sources))
    cached_file = (
        PACKAGES
        / ".cache/playable"
        / f"{hashlib.sha256(source_bytes).hexdigest()[:24]}-{file.name}"
    )
    for directory in (file.parent, cached_file.parent):
        directory.mkdir(parents=True, exist_ok=True)
    if not cached_file.is_file():
        write(file)
        # An atomic rename, since checkouts that share the packages may build concurrently.
        Path(shutil.copyfile(file, f"{cached_file}.{os.getpid()}")).replace(cached_file)
    shutil.copyfile(cached_file, file)


def _compile_search(file: Path) -> None:
    if _has_system_compiler():
        compiler, *options = ["cc"]
    elif find_spec("ziglang"):
        # Without a CPU model, Zig uses instructions that other machines may lack.
        compiler, *options = [sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline", "-g0"]
    else:
        raise RuntimeError(f'no C compiler was found: run pip install "{ZIG_REQUIREMENT}"')
    python_library = Path(sys.base_prefix, f"libs/python3{sys.version_info.minor}.lib")
    platform_options = {
        "darwin": ["-undefined", "dynamic_lookup"],
        "win32": [str(python_library)],
    }.get(sys.platform, ["-fPIC"])
    module = ".".join([*file.parent.relative_to(ROOT).parts, file.name.partition(".")[0]])
    with tempfile.TemporaryDirectory() as directory:
        c_file, output = Path(directory, "search.c"), Path(directory, file.name)
        _run(sys.executable, "-m", "cython", "--module-name", module, SEARCH_SOURCE, "-o", c_file)
        options += ["-shared", "-O2", "-DNDEBUG", "-fwrapv", "-I", sysconfig.get_path("include")]
        _run(compiler, *options, c_file, *platform_options, "-o", output)
        shutil.copyfile(output, file)


def _has_system_compiler() -> bool:
    """Whether `cc` can compile against the C library. On Windows, Zig is always used."""
    if sys.platform == "win32" or not shutil.which("cc"):
        return False
    command = ["cc", "-fsyntax-only", "-x", "c", "-"]
    return not subprocess.run(command, input=b"#include <stdio.h>", capture_output=True).returncode


def _pack_interpreter(file: Path) -> None:
    wasm_opt = PACKAGES / "binaryen/bin/wasm-opt"
    with tempfile.TemporaryDirectory() as directory:
        wasm = Path(directory, WASM.name)
        wasm.write_bytes(_strip_frozen_modules(WASM.read_bytes()))
        for options in (WASM_LOWERING, WASM_SHRINKING):
            _run("node", wasm_opt, wasm, *options, "-o", wasm)
        file.write_bytes(zopfli.zlib.compress(wasm.read_bytes()))


def _strip_frozen_modules(wasm: bytes) -> bytes:
    """Zero the frozen Python modules in `wasm`, such as unittest, which are a tenth of an ad.

    The data segment holds their names, then three addresses for each, then the modules. With the
    names zeroed, the interpreter never reads the rest. Modules written in C are unaffected.
    """
    *_, names = re.finditer(rb"(?:[\w/]+\.py\0){30,}\0+", wasm)
    table = wasm[names.end() :][: 12 * names[0].count(b".py\0")]
    starts = [start for start, _, _ in struct.iter_unpack("<3I", table)]
    size = starts[-1] - starts[0]
    if starts != sorted(starts) or not 30_000 < size < 60_000:
        raise RuntimeError("unexpected layout of frozen modules in micropython.wasm")
    return wasm[: names.start()] + bytes(len(names[0]) + size) + wasm[names.end() + size :]


def _make_font(file: Path) -> None:
    _run(sys.executable, ROOT / "scripts/make_font.py", FONT, file)


def _call(module: str, function: str) -> None:
    """Call `module.function()` in a subprocess; the package is not importable during its build."""
    _run(sys.executable, "-c", f"from {module} import {function}; {function}()")


def _run(program: str, *arguments: str | Path) -> None:
    executable = shutil.which(program)
    if executable is None:
        raise RuntimeError(
            f"building the wheel needs Node 26 or later, and {program} was not found"
        )
    subprocess.run([executable, *arguments], cwd=ROOT, check=True)


if __name__ == "__main__":
    build_runtime()
    build_search()
