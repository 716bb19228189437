"""`playable check`: each static rule has a sample ad that violates only that rule."""

import base64
import gzip
import json
import re
import sys
import zipfile
import zlib
from random import Random

import pytest

from gameplay.core.errors import InputError
from gameplay.networks import NETWORKS
from gameplay.networks.checker.package import read_package
from tests.ads.ad_tab import AD_NETWORKS
from tests.ads.samples import create_sample_page, create_zip, write_sample
from tests.support.boards import TUBES

RANDOM_BYTES = Random(0).randbytes(5_000_000)
STORAGE_SCRIPT = f"localStorage.x = '{RANDOM_BYTES[:200].hex(' ')}'".encode()
META_CALL = b"FbPlayableAd.onCTAClick();"


def format_base64_script(data):
    return f'var data = "{base64.b64encode(data).decode()}";'


def create_padding(count):
    return f"<!--{'. ' * (count // 2)}-->"


def create_tencent_config(**metadata):
    return json.dumps(metadata | {"config": {"play_direction": 0}})


CSP_TAG = """<meta http-equiv="Content-Security-Policy" content="script-src 'unsafe-inline'">"""
ERROR_CASES = [
    ("form", "moloco", {"form": "zip"}),
    ("form", "google", {"form": "html"}),
    ("form", "moloco", {"name": "ad.txt"}),
    ("size", "meta", {"tags": create_padding(2_000_000)}),
    ("size", "chartboost", {"tags": create_padding(3_000_000)}),
    ("size", "tiktok", {"files": {"a.bin": RANDOM_BYTES}}),
    ("page-size", "meta", {"form": "zip", "tags": create_padding(2_000_000)}),
    ("file-count", "meta", {"form": "zip", "files": {f"{n}.png": "" for n in range(100)}}),
    ("file-count", "google", {"files": {f"{n}.png": "" for n in range(512)}}),
    ("entry", "tiktok", {"entry": "ad/index.html"}),
    ("entry", "mintegral", {"entry": "index.html"}),
    ("entry", "snapchat", {"files": {"index.html": None}}),
    ("zip-name", "mintegral", {"name": "my-ad.zip"}),
    ("paths", "google", {"files": {"my picture.png": ""}}),
    ("paths", "vungle", {"files": {"art/a.png": ""}}),
    ("paths", "bigo", {"files": {"a.png": ""}}),
    ("paths", "liftoff", {"form": "zip", "files": {"é.png": ""}}),
    ("paths", "tiktok", {"files": {"../a.png": ""}}),
    ("config", "tiktok", {"files": {"config.json": None}}),
    ("config", "tiktok", {"files": {"config.json": "[1"}}),
    ("config", "snapchat", {"files": {"config.json": '{"orientation": 2}'}}),
    ("config", "tencent", {"files": {"config.json": '{"play_direction": 0}'}}),
    ("paths", "tencent", {"files": {"图.png": ""}}),
    ("paths", "mytarget", {"files": {"a.png": ""}}),
    ("size", "tapjoy", {"tags": create_padding(2_000_000)}),
    ("meta", "mytarget", {"swap": ("width=100%,height=100%", "width=320,height=480")}),
    ("lifecycle", "tapjoy", {"swap": ("gameplayFinished", "finished")}),
    ("lifecycle", "tencent", {"swap": ("GDTUnSdk(", "Other(")}),
    ("document-write", "tencent", {"script": "document.write(1)"}),
    ("mraid-text", "mytarget", {"tags": "<!-- mraid.js -->"}),
    ("encoding", "google", {"tags": "é", "encoding": "cp1252"}),
    ("sdk", "google", {"swap": ("script src", "script data-was")}),
    ("meta", "google", {"swap": ("portrait,landscape", "upright")}),
    ("frame", "google", {"tags": "<iframe></iframe>"}),
    ("external", "applovin", {"tags": "<IMG SRC=//cdn.example/a.png>"}),
    ("external", "meta", {"tags": "<style>a { background: url('https://cdn.example/a') }</style>"}),
    ("external", "vungle", {"files": {"a.css": '@import "https://cdn.example/a.css";'}}),
    ("external", "unity", {"tags": '<link rel="stylesheet" href="https://cdn.example/a.css">'}),
    ("external", "unity", {"tags": "<![CDATA[ > <img src=//cdn.example/a.png> ]]>"}),
    ("missing", "unity", {"tags": '<script src="game.js"></script>'}),
    ("missing", "vungle", {"tags": '<img src="A.png">', "files": {"a.png": ""}}),
    (
        "cta",
        "meta",
        {"swap": ("FbPlayableAd.onCTAClick()", "var a = FbPlayableAd; a.onCTAClick()")},
    ),
    ("cta", "moloco", {"swap": ("onCTAClick()", "onCTAClick(url)")}),
    ("cta", "vungle", {"swap": ("download", "install")}),
    ("cta", "mintegral", {"swap": ("window.install()", "plugin.install()")}),
    ("cta-text", "meta", {"swap": ("FbPlay", "f"), "script": format_base64_script(META_CALL * 9)}),
    ("lifecycle", "mintegral", {"swap": ("window.gameEnd()", "")}),
    ("lifecycle", "vungle", {"swap": ("complete", "done")}),
    ("xhr", "moloco", {"script": "new XMLHttpRequest()"}),
    ("mraid-text", "meta", {"tags": "<!-- mraid.js -->"}),
    ("preview-util", "mintegral", {"script": "// preview-util.js"}),
    ("redirect", "moloco", {"script": "window.location = url"}),
    ("redirect", "tiktok", {"files": {"a.js": "location.href=url"}}),
    ("redirect", "meta", {"tags": '<meta http-equiv="Refresh" content="0">'}),
    ("storage", "google", {"script": "document.cookie"}),
    ("storage", "google", {"script": format_base64_script(gzip.compress(STORAGE_SCRIPT))}),
    (
        "storage",
        "google",
        {"script": format_base64_script(zlib.compress(STORAGE_SCRIPT, wbits=-15))},
    ),
    (
        "storage",
        "google",
        {
            "script": format_base64_script(
                create_zip({"a.js": format_base64_script(zlib.compress(STORAGE_SCRIPT))})
            )
        },
    ),
    ("storage", "google", {"script": "document?.cookie"}),
    ("redirect", "moloco", {"script": "location?.assign?.(url)"}),
    ("redirect", "unity", {"tags": '<meta http-equiv="refresh" content="0">'}),
    ("mraid-close", "chartboost", {"script": "mraid.close()"}),
    ("console", "mintegral", {"script": "console.log = function () {}"}),
    ("window-top", "unity", {"script": "(isTop ? window.top : window).focus()"}),
    ("window-top", "ironsource", {"tags": "<!-- window.top -->"}),
    ("data-uri", "applovin", {"tags": '<img src="data:image/svg+xml,%3Csvg/%3E">'}),
    ("data-uri", "applovin", {"tags": "<img src='DATA:image/svg+xml;utf8,<svg/>'>"}),
    ("data-uri", "applovin", {"tags": "<style>a{mask:url(data:image/svg+xml,%3Csvg)}</style>"}),
    ("data-uri", "applovin", {"script": r'a = "data:text\/plain; charset=utf-8, hello"'}),
    ("data-uri", "applovin", {"script": "a = 'data:,hello'"}),
    ("csp", "mintegral", {"tags": CSP_TAG}),
    ("crossorigin", "tencent", {"swap": ("<script src", "<script CrossOrigin src")}),
    ("redirect", "tencent", {"script": "location.href = url"}),
    ("paths", "tencent", {"files": {"my picture.png": ""}}),
    ("config", "tencent", {"files": {"config.json": create_tencent_config(name="ad")}}),
    ("config", "tencent", {"files": {"config.json": create_tencent_config(version="1")}}),
    ("config", "tencent", {"files": {"config.json": create_tencent_config(name="", version="1")}}),
    ("redirect", "mytarget", {"script": "location.href = url"}),
    ("cta", "mytarget", {"swap": ("MTRG.", "ScPlay.")}),
]
WARNING_CASES = [
    ("encoding", "meta", {"encoding": "utf-16"}),
    ("xhr", "meta", {"script": "new XMLHttpRequest()"}),
    ("storage", "unity", {"script": format_base64_script(STORAGE_SCRIPT)}),
    ("fetch", "applovin", {"script": "fetch(url)"}),
    ("window-open", "applovin", {"script": "window?.open?.(url)"}),
    ("eval", "applovin", {"script": "eval('1')"}),
    ("redirect", "applovin", {"script": "function leave() { location.href = url }"}),
    ("frame", "applovin", {"tags": "<iframe></iframe>"}),
    ("missing", "applovin", {"tags": "<style>.unused { background: url(splash.png) }</style>"}),
    (
        "cta-text",
        "unity",
        {"swap": ("mraid.open", "f"), "script": format_base64_script(b"mraid.open(url);" * 9)},
    ),
    ("file-name", "unity", {"name": "ad.html"}),
    ("module", "mintegral", {"tags": '<script type="module"></script>'}),
    ("hooks", "mintegral", {"swap": ("gameClose", "other")}),
    ("stub", "meta", {"script": "window.FbPlayableAd = { onCTAClick: function () {} }"}),
    ("other-network", "meta", {"script": "ExitApi.exit()"}),
    ("advised-size", "digitalturbine", {"tags": create_padding(2_000_000)}),
    ("advised-size", "digitalturbine", {"tags": create_padding(6_000_000)}),
]
VALID_CASES = [
    ("mytarget", {"swap": ("MTRG.", "FbPlayableAd.")}),
    ("unity", {"script": "window.topScore = 1"}),
    ("applovin", {"script": "window.top.focus()", "tags": CSP_TAG + "<img crossorigin>"}),
    ("unity", {"tags": '<img src="data:image/svg+xml,%3Csvg/%3E">'}),
    ("applovin", {"tags": '<img src="data:image/svg+xml;charset=utf-8;base64,AAAA">'}),
    ("applovin", {"tags": '<link rel="icon" href="data:,"><img src=data:,>'}),
    ("applovin", {"script": 'a = "data:image/svg+xml," + b; a = `data:image/svg+xml;utf8,${b}`'}),
    ("applovin", {"script": "a = {data:image/2,b:1}; a = { data:width/2,b:1}"}),
    (
        "google",
        {
            "script": format_base64_script(
                zlib.compress(STORAGE_SCRIPT * 20 + b"\0 so it is data, not code")
            )
        },
    ),
    ("unity", {"swap": ("mraid.open(", "window.mraid?.open(")}),
    ("unity", {"swap": ("mraid.open(", "self?.mraid\n  ?.open?.(")}),
    ("meta", {"swap": ("FbPlayableAd.onCTAClick()", "window.FbPlayableAd?.onCTAClick?.()")}),
    ("mintegral", {"swap": ("window.game", "window?.game"), "script": "install?.()"}),
    ("vungle", {"swap": ("parent.postMessage", "window.parent?.postMessage?.")}),
    ("meta", {"script": "cache.fetch(1); retrieval(2); if (location.href == url) {}"}),
    ("moloco", {"script": f'var data = "{"A" * 200}/XMLHttpRequest/{"A" * 200}"'}),
    ("meta", {"tags": '<![odd]><img src="data:,"><a href="#">', "encoding": "utf-8-sig"}),
    ("meta", {"form": "zip", "files": {"a.bin": RANDOM_BYTES[:3_000_000]}}),
    ("vungle", {"swap": ('("download", "*")', "( 'download','*')"), "entry": "index.html"}),
    ("vungle", {"tags": '<img src="./a%20b.png?v=1">', "files": {"a b.png": ""}}),
    ("liftoff", {"form": "zip", "entry": "ad/game.html"}),
    (
        "google",
        {
            "swap": (
                'orientation" content="portrait,landscape',
                'size" content="width=320,height=480',
            )
        },
    ),
]


def parse_rule_ids(lines):
    """Return the rule id that ends each finding in `lines`."""
    return [re.search(r"\[([^[]*)\]$", line)[1] for line in lines]


@pytest.fixture
def check_file(playable):
    def run(file, network, *argv):
        status, output, _ = playable("check", file, "--network", network, "--json", *argv)
        verdict = json.loads(output)
        assert (verdict["file"], verdict["network"]) == (str(file), network)
        assert verdict["ok"] == (status == 0) == (not verdict["errors"])
        return parse_rule_ids(verdict["errors"]), parse_rule_ids(verdict["warnings"])

    return run


@pytest.mark.parametrize("network", AD_NETWORKS)
def test_static_check_passes_built_ads_and_samples(check_file, build_ad, tmp_path, network):
    assert check_file(build_ad(network), network, "--static") == ([], [])
    assert check_file(write_sample(tmp_path, network), network, "--static") == ([], [])


@pytest.mark.parametrize("rule, network, change", ERROR_CASES)
def test_static_check_reports_error(check_file, tmp_path, rule, network, change):
    assert check_file(write_sample(tmp_path, network, **change), network, "--static") == (
        [rule],
        [],
    )


@pytest.mark.parametrize("rule, network, change", WARNING_CASES)
def test_static_check_reports_warning_or_strict_error(check_file, tmp_path, rule, network, change):
    file = write_sample(tmp_path, network, **change)
    assert check_file(file, network, "--static") == ([], [rule])
    assert check_file(file, network, "--static", "--strict") == ([rule], [])


@pytest.mark.parametrize("network, change", VALID_CASES)
def test_static_check_has_no_false_positive(check_file, tmp_path, network, change):
    assert check_file(write_sample(tmp_path, network, **change), network, "--static") == ([], [])


@pytest.mark.parametrize("network, max_bytes", [("meta", 2_000_000), ("moloco", 4_999_999)])
def test_size_caps_are_decimal_and_exact(check_file, tmp_path, network, max_bytes):
    for size, errors in ((max_bytes, []), (max_bytes + 1, ["size"])):
        (tmp_path / "ad.html").write_text(create_sample_page(network).replace("\n", "").ljust(size))
        assert check_file(tmp_path / "ad.html", network, "--static")[0] == errors


def test_check_reports_each_of_several_files(playable, tmp_path):
    good = write_sample(tmp_path, "moloco", name="good.html")
    bad = write_sample(tmp_path, "moloco", "XMLHttpRequest", name="bad.html")
    argv = ["--network", "moloco", "--static", "--json"]
    status, output, _ = playable("check", bad, good, bad, *argv)
    verdicts = [(line["file"], line["ok"]) for line in map(json.loads, output.splitlines())]
    assert (status, verdicts) == (1, [(str(bad), False), (str(good), True)])
    status, output, error = playable("check", tmp_path / "absent.html", good, *argv)
    assert (status, json.loads(output)["ok"], "absent.html" in error) == (2, True, True)


def test_build_treats_warning_as_error(playable, runtime, variant_file, tmp_path, monkeypatch):
    storage_network = NETWORKS["meta"]._replace(store_call="FbPlayableAd.onCTAClick(localStorage)")
    monkeypatch.setitem(NETWORKS, "meta", storage_network)
    argv = ["--network", "meta", "--out", tmp_path / "out"]
    status, _, error = playable("build", variant_file(levels=[TUBES]), *argv)
    assert (status, "[storage]" in error) == (1, True)


@pytest.mark.parametrize("options", [[], ["--strict"]])
@pytest.mark.parametrize(
    "cause, message",
    [
        ("no browser", "Chromium was not found"),
        ("mistyped variable", "PLAYABLE_CHROMIUM is 'chromuim'"),
        ("no playwright", "the check extra is missing"),
    ],
)
def test_check_without_browser_has_no_verdict(
    playable, tmp_path, monkeypatch, options, cause, message
):
    program = {"no browser": "", "mistyped variable": "chromuim"}.get(cause, sys.executable)
    monkeypatch.setenv("PLAYABLE_CHROMIUM", program)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("gameplay.networks.checker.chromium._get_default_install_paths", list)
    monkeypatch.setattr("gameplay.networks.checker.run.find_spec", lambda name: None)
    argv = ["check", write_sample(tmp_path, "meta", "oops()"), "--network", "meta", *options]
    status, output, _ = playable(*argv)
    assert (status, message in output, "has no verdict" in output) == (1, True, True)
    assert "passes" not in output
    status, output, _ = playable(*argv, "--json")
    verdict = json.loads(output)
    assert (status, verdict["ok"], message in verdict["runSkipped"]) == (1, False, True)
    status, output, _ = playable(*argv, "--static")
    assert (status, output.endswith("passes the static rules for Meta\n")) == (0, True)


def create_encrypted_zip():
    data = bytearray(create_zip({"index.html": "<html>"}))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


UNREADABLE_FILES = {
    "the file is empty": lambda: b"",
    "neither HTML nor a zip": lambda: b"\x89PNG" + RANDOM_BYTES[:999],
    "damaged or cut short": lambda: create_zip({"index.html": RANDOM_BYTES[:999]})[:500],
    "unpacks to more than the limit": lambda: create_zip({"index.html": bytes(100_000_001)}),
    "more files than the limit": lambda: create_zip(dict.fromkeys(map(str, range(5001)), "")),
    "a method other than deflate": lambda: create_zip({"index.html": ""}, zipfile.ZIP_BZIP2),
    "has a password": create_encrypted_zip,
    "two files of the same name": lambda: create_zip({"a.js": "", "b.js": ""}).replace(
        b"b.js", b"a.js"
    ),
    "larger than the limit": lambda: bytes(50_000_001),
}


@pytest.mark.parametrize("expected_message", UNREADABLE_FILES)
def test_check_reports_unreadable_file_in_one_line_with_status_2(
    playable, tmp_path, expected_message
):
    (tmp_path / "ad.zip").write_bytes(UNREADABLE_FILES[expected_message]())
    status, output, error = playable("check", tmp_path / "ad.zip", "--network", "google")
    assert (status, output, error.count("\n")) == (2, "", 1)
    assert expected_message in error and "ad.zip" in error


@pytest.mark.parametrize("network", ["all", "pygbag", "meta,google", "metta"])
def test_check_requires_exactly_one_known_network(playable, tmp_path, network):
    assert playable("check", write_sample(tmp_path, "meta"), "--network", network)[0] == 2


def test_read_package_raises_only_input_error_for_corrupt_zip(tmp_path):
    file, rng, rejected_count = write_sample(tmp_path, "tiktok"), Random(0), 0
    original_bytes = file.read_bytes()
    for _ in range(2000):
        data = bytearray(original_bytes)
        for _ in range(3):
            data[rng.randrange(len(data))] = rng.choice((0, 255, rng.randrange(256)))
        file.write_bytes(data)
        try:
            read_package(file)
        except InputError:
            rejected_count += 1
    assert 0 < rejected_count < 2000


def test_build_accepts_size_over_advisory_cap(
    playable, runtime, variant_file, tmp_path, monkeypatch
):
    monkeypatch.setitem(
        NETWORKS, "digitalturbine", NETWORKS["digitalturbine"]._replace(max_bytes=1000)
    )
    variant = variant_file(levels=[TUBES], storeUrl="https://example.com/app")
    argv = ["--network", "digitalturbine", "--out", tmp_path / "out", "--json"]
    status, output, _ = playable("build", variant, *argv)
    assert (status, json.loads(output)["bytes"] > 1000) == (0, True)
