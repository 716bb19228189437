"""Builds the pygbag site by running pygbag offline on a temporary directory."""

import io
import re
import subprocess
import sys
import tempfile
import zipfile
from functools import cache
from pathlib import Path

from gameplay.assets import ASSETS, MAIN_SCRIPT
from gameplay.common.files import write_tree
from gameplay.common.js_bundler import load_script
from gameplay.core.errors import OperationError
from gameplay.networks import NETWORKS
from gameplay.packaging.archives import create_tar_gz, create_zip
from gameplay.packaging.bytecode.modules import (
    PYGAME_ENTRIES,
    collect_sources,
    list_optional_modules,
)
from gameplay.packaging.notices import get_notices_file
from gameplay.packaging.pages.card import create_card_script
from gameplay.packaging.pages.markup import create_bridge_script, create_fonts_script, render_head
from gameplay.packaging.staging import StagedBuild

_NAME = "playable"
_TEMPLATE = Path(__file__).with_name("pygbag.tmpl")


def build_pygbag_site(staged: StagedBuild, links: dict[str, str]) -> dict[str, bytes]:
    """Return the site's files by name. `staged` must be staged for the pygame host."""
    assets = {f"assets/{name}": data for name, data in staged.files.items()}
    assets["assets/icon.png"] = (ASSETS / "icon.png").read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        directory = Path(scratch, _NAME)
        write_tree(directory, _collect_code(tuple(staged.modules)) | assets)
        site = _run_pygbag(directory)
    page = _fill_template(site["index.html"].decode(), staged, links)
    return (
        site
        | _create_deterministic_archives(site[f"{_NAME}.apk"])
        | {"index.html": page.encode()}
        | get_notices_file()
    )


@cache
def _collect_code(modules: tuple[str, ...]) -> dict[str, bytes]:
    code = collect_sources([*PYGAME_ENTRIES, *modules], list_optional_modules())
    return code | {"main.py": MAIN_SCRIPT.read_bytes()}


def _run_pygbag(directory: Path) -> dict[str, bytes]:
    # With a local template and icon, pygbag downloads nothing. It can fail with exit status 0.
    command = [sys.executable, "-X", "utf8", "-m", "pygbag", "--build", "--no_opt"]
    command += ["--template", str(_TEMPLATE), "--icon", str(ASSETS / "icon.png"), str(directory)]
    process = subprocess.run(command, cwd=directory.parent, capture_output=True, encoding="utf-8")
    web = directory / "build/web"
    if process.returncode or not (web / "index.html").is_file():
        last_line = (process.stdout + process.stderr).strip().rpartition("\n")[2]
        raise OperationError(f"pygbag failed: {last_line}")
    return {file.name: file.read_bytes() for file in sorted(web.iterdir())}


def _fill_template(page: str, staged: StagedBuild, links: dict[str, str]) -> str:
    """Substitute the `{{head}}` and `{{bridge}}` placeholders.

    This runs after pygbag and in one pass, so that user text is never expanded as a placeholder.
    """
    network = NETWORKS["pygbag"]
    card = create_fonts_script(staged) + create_card_script(staged, should_embed_images=True)
    loading = load_script(Path(__file__).with_name("pygbag.js"))
    parts = {
        "head": render_head(staged, network),
        "bridge": create_bridge_script(staged, network, links) + card + loading,
    }
    return re.sub(r"\{\{(head|bridge)\}\}", lambda match: parts[match[1]], page)


def _create_deterministic_archives(apk: bytes) -> dict[str, bytes]:
    """Repack pygbag's archives, which contain timestamps and depend on directory order."""
    with zipfile.ZipFile(io.BytesIO(apk)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return {f"{_NAME}.apk": create_zip(files, 6), f"{_NAME}.tar.gz": create_tar_gz(files)}
