"""`playable check` in Chromium: each run-time rule has a sample ad that violates it."""

import json
import mimetypes
import socket

import pytest

from gameplay.networks import NETWORKS
from gameplay.networks.checker.package import Ad, read_package
from gameplay.networks.checker.verdict import check_ads
from tests.ads.samples import LINK, write_sample
from tests.ads.test_check import parse_rule_ids
from tests.support.boards import TUBES

pytestmark = pytest.mark.usefixtures("chromium")

PLAY_TONE = (
    "var c = new AudioContext(), o = c.createOscillator(); o.connect(c.destination); o.start();"
)
ALIASED_CALL = "var host = {0}; host['{1}']({2})"
# Each case is (network, `write_sample` arguments, expected errors, expected warnings).
CASES = {
    "rules that the network states": (
        "applovin",
        {
            "script": f"{PLAY_TONE} mraid.getMaxSize(); mraid.open(url);"
            "onpointerdown = (e) => e.y < 300 && mraid.open(url)"
        },
        ["early-sound", "auto-open", "early-mraid", "first-tap", "hidden-sound"],
        [],
    ),
    "rules that only other networks state": (
        "chartboost",
        {"script": f"{PLAY_TONE} mraid.getMaxSize()"},
        [],
        ["early-sound", "early-mraid", "hidden-sound"],
    ),
    "a late, double call with no link": (
        "unity",
        {"script": "go.onclick = () => setTimeout(() => [mraid.open(), mraid.open()]); oops()"},
        ["once", "link", "script-error"],
        ["gesture"],
    ),
    "a request and a redirect": (
        "meta",
        {"script": "new Image().src = 'a.png'; go.onclick = () => (top['loc' + 'ation'] = url)"},
        ["leaves", "request"],
        ["cta-unreached"],
    ),
    "a new window": (
        "meta",
        {"script": "go.addEventListener('click', () => open(url))"},
        ["leaves"],
        [],
    ),
    "blank and never ready": (
        "mintegral",
        {"script": "onload = null; go.hidden = true"},
        ["blank", "ready"],
        ["cta-unreached"],
    ),
    "blank because it throws": (
        "applovin",
        {"script": "go.hidden = true; begin()"},
        ["blank", "script-error"],
        ["cta-unreached"],
    ),
    "blank without WebAssembly": (
        "moloco",
        {"script": "go.hidden = !window.WebAssembly"},
        [],
        ["no-wasm"],
    ),
    "a loader that is never used": (
        "unity",
        {"script": "function load() { return new XMLHttpRequest() }"},
        [],
        ["xhr"],
    ),
    "a loader that is used": (
        "unity",
        {"script": "var r = new XMLHttpRequest(); r.open('GET', 'a.json'); r.send()"},
        ["request"],
        ["xhr"],
    ),
    "a call by another name": (
        "unity",
        {"swap": ("mraid.open(url)", ALIASED_CALL.format("mraid", "open", "url"))},
        [],
        ["cta-text"],
    ),
    "a call by another name, where the text is scanned": (
        "meta",
        {
            "swap": (
                "FbPlayableAd.onCTAClick()",
                ALIASED_CALL.format("FbPlayableAd", "onCTAClick", ""),
            )
        },
        ["cta-text"],
        [],
    ),
    "a lifecycle call by another name": (
        "mintegral",
        {"swap": ("window.gameReady()", ALIASED_CALL.format("window", "gameReady", ""))},
        [],
        [],
    ),
    "an alternative store call": ("mytarget", {"swap": ("MTRG.", "FbPlayableAd.")}, [], []),
    "a zip of several files": (
        "tiktok",
        {
            "tags": '<script src="code/my game.js"></script>',
            "files": {"code/my game.js": "document.body.append('loaded')"},
        },
        [],
        [],
    ),
}
SLOW_FRAMES = """(function frame() {
  for (const end = performance.now() + 700; performance.now() < end; );
  requestAnimationFrame(frame);
})();"""


def check_files(files):
    """Check each `(file, network)` pair in a browser, and return the results."""
    ads = [Ad(read_package(file), NETWORKS[network]) for file, network in files]
    verdicts = list(check_ads(ads))
    assert [verdict.run_skip_reason for verdict in verdicts] == [None] * len(ads)
    return verdicts


def test_check_passes_built_ads_without_warnings(build_ad):
    networks = ["applovin", "mintegral", "vungle", "tencent"]
    verdicts = check_files([(build_ad(network), network) for network in networks])
    assert verdicts == [([], [], None, None, True)] * len(networks)


def test_check_attributes_findings_to_each_ad_in_shared_browser(tmp_path_factory, monkeypatch):
    monkeypatch.setattr("gameplay.networks.checker.run_rules.START_TIMEOUT_SECONDS", 1)
    verdicts = check_files(
        (write_sample(tmp_path_factory.mktemp("case"), network, **change), network)
        for network, change, *_ in CASES.values()
    )
    actual = {
        name: (
            parse_rule_ids(verdict.errors),
            parse_rule_ids(verdict.warnings),
            verdict.run_abort_reason,
        )
        for name, verdict in zip(CASES, verdicts)
    }
    assert actual == {name: (*case[2:], None) for name, case in CASES.items()}


def test_check_fails_hung_page_without_blocking_others(tmp_path, monkeypatch):
    monkeypatch.setattr("gameplay.networks.checker.runner.HANG_TIMEOUT_SECONDS", 8)
    frozen, good = check_files(
        (write_sample(tmp_path, "meta", script, name=f"{n}.html"), "meta")
        for n, script in enumerate(["for (;;);", ""])
    )
    assert (parse_rule_ids(frozen.errors), good.status) == (["hang"], "pass")


def test_check_timeout_is_not_a_pass_and_keeps_findings(playable, tmp_path, monkeypatch):
    monkeypatch.setattr("gameplay.networks.checker.runner.RUN_TIMEOUT_SECONDS", 12)
    slow = write_sample(tmp_path, "meta", SLOW_FRAMES, name="slow.html")
    broken = write_sample(tmp_path, "meta", SLOW_FRAMES + "oops()", name="broken.html")
    status, output, _ = playable("check", slow, broken, "--network", "meta", "--json")
    verdicts = [json.loads(line) for line in output.splitlines()]
    assert status == 1
    assert [
        (verdict["ok"], parse_rule_ids(verdict["errors"]), verdict["runUnfinished"])
        for verdict in verdicts
    ] == [(False, errors, "it ran out of time after 12 s") for errors in ([], ["script-error"])]


def test_check_reports_timeout_in_text_output(playable, tmp_path, monkeypatch):
    monkeypatch.setattr("gameplay.networks.checker.runner.RUN_TIMEOUT_SECONDS", 0.5)
    status, output, _ = playable("check", write_sample(tmp_path, "meta"), "--network", "meta")
    assert (status, "ran out of time" in output) == (1, True)
    assert "passes" not in output and "fails" not in output


def test_check_names_browser_that_fails_to_start(playable, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYABLE_CHROMIUM", "false")
    status, output, _ = playable("check", write_sample(tmp_path, "meta"), "--network", "meta")
    assert (status, "false did not start" in output, "no verdict" in output) == (1, True, True)


def test_check_blocks_all_requests_from_ad(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url_suffix = f"//127.0.0.1:{listener.getsockname()[1]}/"
        in_worker = f"new WebSocket('ws:{url_suffix}worker')"
        script = (
            f"new Image().src = 'http:{url_suffix}'; new WebSocket('ws:{url_suffix}');"
            f"navigator.sendBeacon('http:{url_suffix}beacon');"
            f'new Worker(URL.createObjectURL(new Blob(["{in_worker}"])))'
        )
        (verdict,) = check_files([(write_sample(tmp_path, "meta", script), "meta")])
        assert set(parse_rule_ids(verdict.errors)) == {"request"}
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_check_ignores_operating_system_mime_types(tmp_path, monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css", ".wasm"):  # as in a Windows registry
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    files = {
        "game.js": 'await WebAssembly.compileStreaming(self["fetch"]("game.wasm"));'
        "go.hidden = false",
        "game.wasm": b"\0asm\1\0\0\0",
        "game.css": "#go { visibility: visible !important }",
    }
    tags = '<link rel="stylesheet" href="game.css"><script type="module" src="game.js"></script>'
    script = "go.hidden = true; go.style.visibility = 'hidden'"
    file = write_sample(tmp_path, "tiktok", script, tags, files=files)
    (verdict,) = check_files([(file, "tiktok")])
    assert verdict.errors == []
    assert "cta-unreached" not in parse_rule_ids(verdict.warnings)


def test_pack_accepts_size_over_advisory_cap(playable, variant_file, tmp_path, monkeypatch):
    monkeypatch.setitem(
        NETWORKS, "digitalturbine", NETWORKS["digitalturbine"]._replace(max_bytes=1000)
    )
    variant = variant_file(levels=[TUBES], storeUrl=LINK)
    argv = ["--network", "digitalturbine", "--out", tmp_path / "pack.zip"]
    status, _, stderr = playable("pack", variant, *argv)
    assert (status, stderr, (tmp_path / "pack.zip").is_file()) == (0, "", True)
