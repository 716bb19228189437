"""Minifies the package's JavaScript files with esbuild.

The output is cached by source hash when the package is built. An installed `playable` therefore
needs no Node, and a script that has been edited since is minified again.
"""

import hashlib
import json
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from gameplay.assets import ASSETS
from gameplay.core.errors import InputError

_PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
HOST_DIRECTORY = _PACKAGE_DIRECTORY / "hosts/canvas/js"  # bundled with their imports
_PREACT_ENTRY_POINT = "main.jsx"  # bundled with Preact and the modules in its directory
_CACHE_PATH = ASSETS / "runtime/scripts.json"
NO_RUNTIME_MESSAGE = (
    "the browser runtime is missing or stale: install Node 26 or later, then reinstall"
)


def load_script(file: Path, **values: object) -> str:
    """Return `file` minified, with each `$name` replaced by the JSON of `values[name]`."""
    script_cache, key = _load_script_cache(), _compute_cache_key(file)
    if key not in script_cache:
        (script_cache[key],) = _minify_scripts([file])
    if not values:
        return script_cache[key]
    name_pattern = "|".join(values)
    return re.sub(
        rf"\$({name_pattern})\b",
        lambda match: encode_script_json(values[match[1]]),
        script_cache[key],
    )


def encode_script_json(value: object) -> str:
    """Encode `value` as JSON with `<` escaped, so that it is safe inside a script element."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def store_scripts() -> None:
    """Minify every script in the package, and write the cache file."""
    files = [file for file in sorted(_PACKAGE_DIRECTORY.rglob("*.js")) if not _is_bundled(file)]
    files += [HOST_DIRECTORY / "main.js", HOST_DIRECTORY / "headless.js"]
    files += sorted(_PACKAGE_DIRECTORY.rglob(_PREACT_ENTRY_POINT))
    _CACHE_PATH.write_text(
        json.dumps(dict(zip(map(_compute_cache_key, files), _minify_scripts(files))))
    )
    _load_script_cache.cache_clear()


@cache
def _load_script_cache() -> dict[str, str]:
    return json.loads(_CACHE_PATH.read_bytes()) if _CACHE_PATH.is_file() else {}


def _is_bundled(file: Path) -> bool:
    """Whether `file` is in a directory whose scripts are bundled with their imports."""
    return file.parent.samefile(HOST_DIRECTORY) or file.with_name(_PREACT_ENTRY_POINT).is_file()


def _compute_cache_key(file: Path) -> str:
    siblings = sorted(file.parent.iterdir()) if _is_bundled(file) else []
    modules = [path for path in siblings if path.suffix in (".js", ".jsx")]
    sources = b"".join(path.read_bytes() for path in [file, HOST_DIRECTORY / "build.js", *modules])
    return hashlib.sha256(file.parent.name.encode() + sources).hexdigest()[:24]


def _minify_scripts(files: list[Path]) -> list[str]:
    """Return the minified source of each of `files`. Without Node, only unbundled files work."""
    if not shutil.which("node"):
        if any(map(_is_bundled, files)):
            raise InputError(NO_RUNTIME_MESSAGE)
        return [file.read_text("utf-8") for file in files]  # neither minified nor lowered to ES5
    command = ["node", *map(str, [HOST_DIRECTORY / "build.js", *files])]
    process = subprocess.run(command, capture_output=True, encoding="utf-8")
    if process.returncode:
        raise InputError(f"esbuild could not minify a script: {process.stderr.strip()}")
    return list(json.loads(process.stdout))
