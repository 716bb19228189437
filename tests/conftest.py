import json
import os
from pathlib import Path

import pytest

from gameplay.assets import ASSETS
from gameplay.cli.main import main
from gameplay.common.files import write_tree
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.recording_host import RecordingHost
from gameplay.networks.checker.chromium import FEATURES_FLAG, find_chromium
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import select_build_kind
from gameplay.variant.reader import read_variant
from tests.support.environment import require_dependency

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"
os.environ["SDL_NO_SIGNAL_HANDLERS"] = "1"  # or workers forked later could not be terminated


def pytest_collection_modifyitems(items):
    for item in items:
        if {"runtime", "window"} & set(item.fixturenames):
            item.add_marker("integration")


@pytest.fixture(autouse=True)
def saves(tmp_path, monkeypatch):
    """Redirect desktop saves to a temporary directory."""
    monkeypatch.setenv("PLAYABLE_SAVES", str(tmp_path / "saves"))
    return tmp_path / "saves"


@pytest.fixture(scope="session")
def runtime():
    require_dependency(
        (ASSETS / "runtime/scripts.json").is_file(), "the browser runtime, which npm fetches"
    )


@pytest.fixture(scope="session")
def chromium(runtime):
    from importlib.util import find_spec

    require_dependency(find_spec("playwright"), "playwright")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # the same as every other Playwright wait
    program = require_dependency(find_chromium(), "Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[FEATURES_FLAG])
        yield browser
        browser.close()


@pytest.fixture
def tab(chromium):
    """Return a tab factory. The test fails if a tab logs an error or makes a request."""
    from tests.support.tab import Tab

    instances = []

    def open_tab(*arguments, **options):
        instances.append(Tab(chromium, *arguments, **options))
        return instances[-1]

    yield open_tab
    for instance in instances:
        instance.context.close()
    assert [
        instance.errors + instance.requests
        for instance in instances
        if instance.errors or instance.requests
    ] == []


@pytest.fixture
def variant_file(tmp_path):
    def write(stem="variant", /, **keys):
        file = tmp_path / f"{stem}.json"
        file.write_text(json.dumps(keys))
        return file

    return write


@pytest.fixture
def build(runtime, variant_file, tmp_path, capsys):
    """Return a function that runs `playable build` on a variant and returns the output path."""

    def run(network="html", **keys):
        files = [str(variant_file(**keys))] if keys else []
        argv = ["build", *files, "--network", network, "--out", str(tmp_path / "out"), "--json"]
        assert main(argv) == 0, capsys.readouterr().err
        return Path(json.loads(capsys.readouterr().out)["path"])

    return run


@pytest.fixture
def staged(variant_file):
    """Return a function that stages a variant, by default the built-in one, for pygame."""

    def stage(**keys):
        variant = read_variant(variant_file(**keys) if keys else None)
        return Stager(variant).stage("pygame", select_build_kind(variant)).files

    return stage


@pytest.fixture
def offscreen(staged):
    """Return a function that opens a variant on a `RecordingHost`, with `saves` as storage."""

    def open_game(size=(390, 844), saves=None, **keys):
        host = RecordingHost(staged(**keys))
        host.saves = {} if saves is None else saves
        return OffscreenPlayer(host, size, 0.05)

    return open_game


@pytest.fixture
def window(staged, tmp_path):
    """Return a function that opens a variant on the desktop host, as `playable play` does."""
    from tests.support.window import Window

    instances = []

    def open_window(size=(390, 844), host_attributes=None, **keys):
        directory = tmp_path / f"staged{len(instances)}"
        write_tree(directory, staged(**keys))
        instances.append(Window.open(directory, size, **(host_attributes or {})))
        return instances[-1]

    yield open_window
    for instance in instances:
        instance.close()
