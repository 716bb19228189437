"""The wheel works when unpacked alone and run from another directory without Node."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.boards import TUBES, TUBES_WIN
from tests.support.environment import ROOT

PRINT_ASSETS_PATH = "import gameplay.assets as a; print(a.ASSETS)"
PLAY_AND_QUIT = """
import pygame, sys
from gameplay.cli.main import main
pygame.event.wait = lambda _: pygame.event.Event(pygame.QUIT)
sys.exit(main(["play"]))
"""
PRINT_EDITOR_BUNDLE = """
import json, pathlib, gameplay
from gameplay.common.js_bundler import load_script
print(json.dumps(load_script(pathlib.Path(gameplay.__file__).parent / "editor/static/main.jsx")))
"""
# Prints whether an ad uses the bytecode precompiled in the wheel, without running a compiler.
PRINT_IS_PRECOMPILED = """
import base64, subprocess
from gameplay.packaging.bytecode import image
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import AD
from gameplay.variant.reader import parse_variants
(variant,) = parse_variants({"game": "ball_sort", "storeUrl": "https://example.com/app"})
modules = Stager(variant).stage("canvas", AD).modules
subprocess.run = None
packed = image.create_compressed_image(modules, {})
print(any(base64.b64decode(code)[2:-4] in packed for code in image._load_cache().values()))
"""


def test_wheel_has_one_package_and_runs_standalone(runtime, tab, tmp_path, variant_file):
    # Built from a copy, since its hook rewrites the runtime that other tests are reading.
    copy, site = tmp_path / "copy", tmp_path / "site"
    subprocess.run([sys.executable, "-m", "build", "-sn", "-o", tmp_path], cwd=ROOT, check=True)
    subprocess.run(
        [sys.executable, "-m", "tarfile", "-e", *tmp_path.glob("*.tar.gz"), copy], check=True
    )
    (source,) = copy.iterdir()
    subprocess.run([sys.executable, "-m", "build", "-wn", "-o", tmp_path], cwd=source, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert not wheel.name.endswith("-any.whl")
    with zipfile.ZipFile(wheel) as archive:
        top_level_names = {name.split("/")[0] for name in archive.namelist()}
        archive.extractall(site)
    assert {
        top_level_name
        for top_level_name in top_level_names
        if not top_level_name.endswith(".dist-info")
    } == {"gameplay"}

    def run_python(*arguments):
        environment = os.environ | {"PATH": "", "PYTHONPATH": str(site)}
        command = [sys.executable, *map(str, arguments)]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    assert Path(run_python("-c", PRINT_ASSETS_PATH).strip()).is_relative_to(site)
    run_python("-c", PLAY_AND_QUIT)
    lines = run_python(
        "-m",
        "gameplay",
        "build",
        variant_file(levels=[TUBES]),
        "--network",
        "html,pygbag,site",
        "--json",
    )
    output_paths = {
        row["network"]: tmp_path / row["path"] for row in map(json.loads, lines.splitlines())
    }
    assert output_paths["pygbag"].exists() and output_paths["site"].with_suffix(".zip").is_file()
    (pygbag_archive,) = output_paths["pygbag"].parent.rglob("*.apk")
    with zipfile.ZipFile(pygbag_archive) as archive:
        assert not [name for name in archive.namelist() if "astar" in name]
    assert run_python("-c", PRINT_IS_PRECOMPILED).strip() == "True"
    assert "PREAMBLE" in next(site.glob("*.dist-info/**/NOTICES.txt")).read_text("utf-8")
    editor_bundle = json.loads(run_python("-c", PRINT_EDITOR_BUNDLE))
    assert (ROOT / "node_modules/preact/LICENSE").read_text("utf-8") in editor_bundle
    assert "Make a playable ad" in editor_bundle
    assert "Damien P. George" in output_paths["html"].read_text("utf-8")
    game = tab().open(output_paths["html"])
    game.play(TUBES_WIN)
    game.wait_for_screen("won")
