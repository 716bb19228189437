"""The pygbag page's scripts, against mocks that reproduce the failures of pygbag's loader."""

import asyncio
import contextlib
import gzip
import importlib.util
import io
import re
import sys
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from gameplay.networks import NETWORKS
from gameplay.packaging.creative import Creative
from gameplay.variant.reader import read_variant
from tests.support.tab import Tab

ADDRESS = "http://127.0.0.1:1/"  # never connected to: every request is answered by the test
LOADER = """
addEventListener("error", (event) => alert(event.message));
addEventListener("unhandledrejection", (event) => alert(event.reason));
window.isLoaded = true;
"""
LOAD_SCRIPT = (
    "document.head.appendChild(document.createElement('script')).src = config.cdn + 'a.js'"
)


@pytest.fixture(scope="module")
def site(runtime):
    return Creative(read_variant(None), "default").build(NETWORKS["pygbag"]).files


@pytest.fixture
def loading(chromium, site):
    """The page, after its loader has started. The test fails if an alert opens."""
    tab, alerts = Tab(chromium), []
    script = {"content-type": "text/javascript", "access-control-allow-origin": "*"}
    tab.responses[ADDRESS] = {"body": site["index.html"], "content_type": "text/html"}
    tab.context.route("**/pythons.js", lambda route: route.fulfill(body=LOADER, headers=script))
    tab.context.route("**/gone.*", lambda route: route.fulfill(status=404, headers=script))
    tab.page.on("dialog", lambda alert: (alerts.append(alert.message), alert.dismiss()))
    tab.page.goto(ADDRESS)
    tab.page.wait_for_function("window.isLoaded")
    yield tab.page
    tab.context.close()
    assert alerts == []


def run_in(page, script):
    page.add_script_tag(content=f"setTimeout(() => {{ {script} }})")
    for _ in ("the script", "a rejection that it leaves"):  # each is a task of its own
        page.evaluate("new Promise((resolve) => setTimeout(resolve))")


@pytest.mark.parametrize(
    "failure",
    [
        LOAD_SCRIPT,
        "fetch(config.cdn + 'gone.py').catch(() => {})",
        "fetch(config.cdn.replace('0.9.3/', 'cp312/refused.whl')).catch(() => {})",
        "throw new Error('NetworkError for: main.data')",
        "Promise.reject(new WebAssembly.CompileError())",
        "playableBridge.emitEvent('ready'); throw new WebAssembly.RuntimeError('Aborted')",
    ],
)
def test_runtime_failure_shows_fallback_card(loading, failure):
    run_in(loading, failure)
    loading.wait_for_selector("#fallback")
    assert not loading.is_visible("#progress")
    assert "Check your connection" in loading.inner_text("#fallback p")


def test_blocked_audio_shows_no_alert_or_card(loading):
    reject_resume = "() => Promise.reject(new DOMException('', 'NotAllowedError'))"
    run_in(
        loading, f"window.Module = {{ SDL2: {{ audioContext: {{ resume: {reject_resume} }} }} }}"
    )
    run_in(loading, "document.dispatchEvent(new Event('visibilitychange'))")
    run_in(loading, "Module.SDL2.audioContext.resume()")  # as SDL itself does
    run_in(loading, "playableBridge.emitEvent('ready'); throw new Error('harmless')")
    assert not loading.is_visible("#fallback")


def test_progress_bar_shows_percentage_until_ready(loading):
    run_in(loading, "progress.max = null; progress.value = 2")
    assert loading.evaluate("progress.position") == pytest.approx(0.02)
    run_in(loading, "progress.value = null; progress.hidden = true")
    assert loading.is_visible("#progress") and loading.evaluate("progress.position") == -1
    run_in(loading, "playableBridge.emitEvent('ready')")
    assert not loading.is_visible("#progress")


@pytest.fixture
def boot(site, tmp_path, monkeypatch):
    """Return a function that runs the page's Python, and returns the CDNs used and the failures."""

    def run(files, host="localhost:8000", has_wheel=True):
        @contextlib.asynccontextmanager
        async def fopen(name, mode):
            yield io.BytesIO(files[name])

        async def source(main, callback):
            assert main.is_file()
            requested_cdns.append(config.pkg_repolist[0]["-CDN-"])

        requested_cdns, failures = [], []
        config = Mock(pkg_repolist=[{"-CDN-": f"http://{host}/cdn/"}], PKG_BASE_DEFAULT="the CDN")
        window = Mock(**{"location.host": host, "playableBridge.reportFailure": failures.append})
        code = re.search(r"(?s)async defer>(.*?)</script>", site["index.html"].decode())[1]
        names = {"PyConfig": None, "TopLevel_async_handler": AsyncMock(), "__name__": "embed"}
        with monkeypatch.context() as patch:
            patch.setitem(sys.modules, "platform", Mock(window=window, fopen=fopen))
            patch.setitem(sys.modules, "embed", SimpleNamespace(counter=lambda: 0))
            patch.setitem(sys.modules, "aio.pep0723", Mock(Config=config))
            patch.setattr(importlib.util, "find_spec", lambda name: has_wheel)
            patch.setattr(asyncio, "run", finish)
            exec(
                code.replace("/data/data", tmp_path.as_posix()),
                names | {"shell": Mock(source=source)},
            )
        return requested_cdns, failures

    return run


def finish(coroutine):
    """Run `coroutine` without an event loop: it never suspends, and Playwright's may be running."""
    with pytest.raises(StopIteration):
        coroutine.send(None)


def test_boot_uses_cdn_on_localhost_8000(boot, site):
    assert boot(site) == (["the CDN"], [])


def test_boot_reads_archive_decompressed_by_browser(boot, site):
    assert boot({"playable.tar.gz": gzip.decompress(site["playable.tar.gz"])}) == (["the CDN"], [])


def test_boot_reads_apk_on_itch(boot, site):
    assert boot({"playable.apk": site["playable.apk"]}, "html.itch.zone") == (["the CDN"], [])


@pytest.mark.parametrize("files", [{}, {"playable.tar.gz": b"<h1>Not found</h1>"}])
def test_boot_reports_missing_archive(boot, files):
    requested_cdns, failures = boot(files)
    assert not requested_cdns and len(failures) == 1


def test_boot_reports_missing_wheel(boot, site):
    assert "pygame-ce" in boot(site, has_wheel=False)[1][0]
