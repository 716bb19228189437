"""What pygbag packs, played under native pygame-ce."""

import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

from gameplay.assets import ASSETS
from tests.support.environment import ROOT

RUNTIME_PACKAGES = {"arrow_pick", "ball_sort", "core", "graphics", "hosts", "session", "ui"}


def assert_has_runtime_files_only(names):
    paths = [Path(name) for name in names]
    modules = [path for path in paths if path.is_relative_to("assets/gameplay")]
    assert {path.parts[2] for path in modules if len(path.parts) > 3} == RUNTIME_PACKAGES
    assert (ROOT / "gameplay/ball_sort/studio").is_dir()
    assert [path for path in paths if "studio" in path.parts or path.suffix == ".mp3"] == []


def play(archive, directory):
    zipfile.ZipFile(archive).extractall(directory)
    script = Path(__file__).with_name("play_archive.py")
    done = subprocess.run(
        [sys.executable, script], cwd=directory / "assets", capture_output=True, text=True
    )
    assert done.stdout.splitlines()[-2:] == ["ball_sort won", "arrow_pick_match won"], done.stderr


def test_built_archive_plays_both_games(build, tmp_path):
    site = build("pygbag")
    site = site if site.is_dir() else site.parent
    (apk,), (tar,) = site.glob("*.apk"), site.glob("*.tar.gz")
    with tarfile.open(tar) as archive:
        names = archive.getnames()
    assert sorted(names) == sorted(zipfile.ZipFile(apk).namelist())
    assert_has_runtime_files_only(names)
    play(apk, tmp_path / "unpacked")


def test_plain_pygbag_packs_only_runtime_files(tmp_path):
    project = tmp_path / "project"
    shutil.copytree(ROOT, project, ignore=shutil.ignore_patterns(".*", "node_modules", "build"))
    for stray in (".venv/lib/big.py", "node_modules/x/big.js", ".ruff_cache/1/x", ".ci/run"):
        (project / stray).parent.mkdir(parents=True)
        (project / stray).write_text("stray")
    (tmp_path / "page.tmpl").write_text("{{cookiecutter.archive}}")
    offline = ["--template", tmp_path / "page.tmpl", "--icon", ASSETS / "icon.png"]
    command = [sys.executable, "-m", "pygbag", "--build", *offline, "."]
    subprocess.run(command, cwd=project, check=True, capture_output=True, timeout=120)
    archive = project / "build/web/project.apk"
    names = zipfile.ZipFile(archive).namelist()
    assert {name.split("/")[1] for name in names} == {"LICENSE", "assets", "gameplay", "main.py"}
    assert "assets/gameplay/hosts/page/bridge.js" in names
    assert_has_runtime_files_only(names)
    play(archive, tmp_path / "unpacked")
