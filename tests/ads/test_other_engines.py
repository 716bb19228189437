"""A complete ad with both games, in Firefox and WebKit."""

import shutil

import pytest

from gameplay.networks import NETWORKS
from gameplay.networks.mocks import inject_mock_host
from tests.ads.ad_tab import read_page, win_every_board
from tests.ads.test_networks import EXPECTED_CALLS
from tests.support.boards import TRAY_LEVEL
from tests.support.engines import launch_firefox, launch_webkit, serve_page, wait_until
from tests.support.environment import require_dependency


def start_firefox(home, proxy):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    return launch_firefox(require_dependency(program, "Firefox"), home, proxy)


def start_webkit(home, proxy, direct_hosts=()):
    programs = [
        require_dependency(shutil.which(name), name) for name in ("xvfb-run", "WebKitWebDriver")
    ]
    return launch_webkit(*programs, home, proxy, direct_hosts)


@pytest.mark.parametrize("start, vendor", [(start_firefox, ""), (start_webkit, "Apple")])
def test_ad_plays_through_in_other_engines(build_ad, tmp_path, start, vendor):
    page = inject_mock_host(read_page(build_ad("mintegral", "both")), NETWORKS["mintegral"])
    with serve_page(page) as port, start(tmp_path, port) as browser:
        browser.open(f"http://127.0.0.1:{port}/")
        assert browser.run("navigator.vendor").partition(" ")[0] == vendor
        win_every_board(browser)
        assert browser.snapshot()["state"]["removedCount"] == 6
        browser.tap("cta")
        calls = wait_until(lambda: len(calls := browser.run("mockHost.calls")) > 2 and calls)
    assert [call["text"] for call in calls] == EXPECTED_CALLS["mintegral"]
    assert calls[-1]["isInGesture"]


def test_webkit_boots_on_every_load(build, tmp_path):
    """Without the `nop` in invokers_source.js, about one load in seven fails."""
    page = inject_mock_host(read_page(build("meta", levels=[TRAY_LEVEL])), NETWORKS["meta"])
    with serve_page(page) as port, start_webkit(tmp_path, port) as browser:
        for _ in range(40):
            browser.open(f"http://127.0.0.1:{port}/")
            assert browser.snapshot()["screen"] == "play"
