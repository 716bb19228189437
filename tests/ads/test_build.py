"""`playable build`: its output for each network, and its handling of invalid input."""

import io
import json
import os
import re
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from random import Random

import pytest
from PIL import Image

from gameplay.networks import NETWORKS
from gameplay.packaging.build_record import RECORD_DIRECTORY
from gameplay.packaging.names import get_package_name
from tests.ads.ad_tab import AD_NETWORKS, ANDROID, read_page
from tests.support.boards import TUBES

pytestmark = pytest.mark.usefixtures("runtime")

EXPECTED_PACKAGES = {
    "meta": ("short_meta.html", None),
    "google": ("short_google.zip", {"index.html": None}),
    "applovin": ("short_applovin.html", None),
    "unity": ("index.html", None),
    "ironsource": ("index.html", None),
    "mintegral": ("short_mintegral.zip", {"short_mintegral/short_mintegral.html": None}),
    "tiktok": (
        "short_tiktok.zip",
        {"index.html": None, "config.json": {"playable_orientation": 0}},
    ),
    "liftoff": ("short_liftoff.html", None),
    "vungle": ("short_vungle.zip", {"ad.html": None}),
    "moloco": ("short_moloco.html", None),
    "snapchat": ("short_snapchat.zip", {"index.html": None, "config.json": {"orientation": 1}}),
    "chartboost": ("short_chartboost.html", None),
    "inmobi": ("short_inmobi.html", None),
    "bigo": ("short_bigo.zip", {"index.html": None, "config.json": {"orientation": 0}}),
    "digitalturbine": ("short_digitalturbine.html", None),
    "mytarget": ("short_mytarget.zip", {"index.html": None}),
    "tapjoy": ("short_tapjoy.html", None),
    "tencent": (
        "short_tencent.zip",
        {
            "index.html": None,
            "config.json": {
                "name": "short_tencent",
                "version": "1.0.0",
                "config": {"play_direction": 0},
            },
        },
    ),
}
MRAID_NETWORKS = {
    "applovin",
    "unity",
    "ironsource",
    "liftoff",
    "chartboost",
    "inmobi",
    "digitalturbine",
}
NETWORKS_BY_MARKER = {
    "mraid.open(url)": MRAID_NETWORKS,
    '<script src="mraid.js"></script>': MRAID_NETWORKS,
    "mraid.js": MRAID_NETWORKS,
    ANDROID: MRAID_NETWORKS,
    "FbPlayableAd.onCTAClick()": {"meta", "moloco"},
    "ScPlayableAd.onCTAClick()": {"snapchat"},
    "ExitApi.exit()": {"google"},
    'exitapi.js"></script></head>': {"google"},
    '<meta name="ad.orientation" content="portrait,landscape">': {"google"},
    "ALPlayableAnalytics": {"applovin"},
    "window.install()": {"mintegral"},
    "gameReady": {"mintegral", "bigo"},
    "window.openAppStore()": {"tiktok"},
    'playable-sdk.js"></script><script>': {"tiktok"},
    "window.BGY_MRAID.open()": {"bigo"},
    "MTRG.onCTAClick()": {"mytarget"},
    '<meta name="ad.size" content="width=100%,height=100%">': {"mytarget"},
    "TJ_API.click()": {"tapjoy"},
    "_gdtUnSdk.playAble.onClick()": {"tencent"},
    'unsdk.js"></script></head>': {"tencent"},
    "postMessage": {"vungle"},
    "localStorage": set(),
}


def read_tree(directory):
    files = (
        file
        for file in directory.rglob("*")
        if file.is_file() and file.parent.name != RECORD_DIRECTORY
    )
    return {file.relative_to(directory).as_posix(): file.read_bytes() for file in files}


@pytest.fixture
def output_directory(tmp_path):
    return tmp_path / "out"


@pytest.mark.parametrize("network", AD_NETWORKS)
def test_build_has_network_package_layout_and_no_other_networks_code(build_ad, network):
    file, (name, members) = build_ad(network), EXPECTED_PACKAGES[network]
    assert file.name == name
    if members:
        with zipfile.ZipFile(file) as archive:
            configs = {
                member: member == "config.json" and json.loads(archive.read(member))
                for member in archive.namelist()
            }
        assert {member: value or None for member, value in configs.items()} == members
    page = read_page(file).decode()
    assert [text for text in NETWORKS_BY_MARKER if text in page] == [
        marker for marker in NETWORKS_BY_MARKER if network in NETWORKS_BY_MARKER[marker]
    ]


@pytest.mark.parametrize(
    "network", ["html", "applovin", "mintegral", "vungle", "bigo", "tapjoy", "tencent"]
)
def test_build_uses_es5_outside_game_scripts(build_ad, network):
    scripts = "".join(
        re.findall(r"(?s)<script>(.*?)</script>", read_page(build_ad(network)).decode())
    )
    assert "playableBridge" in scripts
    assert re.findall(r"=>|`|\?[.?]|\.\.\.|\b(?:let|const|class|async) |catch ?\{", scripts) == []


def test_build_without_arguments_writes_default_games_to_build_directory(
    playable, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    status, output, _ = playable("build", "--json")
    files = read_tree(Path("build/playable"))
    site = sum(len(data) for name, data in files.items() if name.startswith("pygbag/"))
    assert (status, [*map(json.loads, output.splitlines())]) == (
        0,
        [
            {
                "variant": "playable",
                "network": network,
                "path": str(Path(path)),
                "bytes": size,
                "axes": {},
            }
            for network, path, size in (
                ("html", "build/playable/html/index.html", len(files["html/index.html"])),
                ("pygbag", "build/playable/pygbag", site),
            )
        ],
    )
    with tarfile.open(fileobj=io.BytesIO(files["pygbag/playable.tar.gz"])) as archive:
        assert (
            archive.getnames() == zipfile.ZipFile("build/playable/pygbag/playable.apk").namelist()
        )


def test_build_is_reproducible_for_all_networks(variant_file, tmp_path):
    Image.new("RGB", (50, 50), "red").save(tmp_path / "logo.png")
    file = variant_file(levels=[TUBES], storeUrl=ANDROID, assets={"logo": "logo.png"})
    for seed, zone, mask in (("1", "UTC0", 0o022), ("2", "JST-9", 0o077)):
        command = ["-m", "gameplay", "build", file, "--network", "all", "--out", tmp_path / seed]
        environment = os.environ | {"PYTHONHASHSEED": seed, "TZ": zone}
        subprocess.run([sys.executable, *command], env=environment, umask=mask, check=True)
    first = read_tree(tmp_path / "1/variant")
    assert {name.split("/")[0] for name in first} == {*NETWORKS, "pygbag.zip", "site.zip"}
    assert first == read_tree(tmp_path / "2/variant")


def test_build_requires_store_link_only_where_store_call_takes_one(
    playable, variant_file, output_directory
):
    file = variant_file(levels=[TUBES])
    status, _, error = playable("build", file, "--network", "all", "--out", output_directory)
    assert (status, output_directory.exists()) == (1, False)
    assert {network for network in NETWORKS if f" {network}" in error} == MRAID_NETWORKS
    assert "--store-url" in error
    assert playable("build", file, "--network", "meta, Google", "--out", output_directory)[0] == 0
    assert (
        playable(
            "build", file, "--network=unity", "--store-url", ANDROID, "--out", output_directory
        )[0]
        == 0
    )


@pytest.mark.parametrize(
    "argv, keys, expected_message",
    [
        (["--network", "aplovin"], {}, "did you mean 'applovin'?"),
        (["--network", ","], {}, "there is no network"),
        (["--store-url", "javascript:alert(1)"], {}, "--store-url must be a link"),
        ([], {"storeUrl": " JavaScript://x/%0aalert(1)"}, "storeUrl must be a link"),
        ([], {"storeUrl": {"ios": "javascript:alert(1)"}}, "storeUrl.ios must be a link"),
        ([], {"assets": {"background": "absent.png"}}, "absent.png"),
        (
            ["--sdk-url", "https://example.com/a.js"],
            {},
            "just one of google, tiktok, bigo, tencent",
        ),
        (["--network=bigo", "--sdk-url", "javascript:1"], {}, "must start with https://"),
    ],
)
def test_build_reports_invalid_input_in_one_line_with_status_2(
    playable, variant_file, output_directory, argv, keys, expected_message
):
    status, output, error = playable(
        "build", variant_file(levels=[TUBES], **keys), *argv, "--out", output_directory
    )
    assert (status, output, error.count("\n"), output_directory.exists()) == (2, "", 1, False)
    assert expected_message in error


def test_build_applies_sdk_url_override(playable, variant_file, output_directory):
    sdk_argv = ["--network", "tiktok", "--sdk-url", 'https://example.com/sdk.js?a="&b']
    assert (
        playable("build", variant_file(levels=[TUBES]), *sdk_argv, "--out", output_directory)[0]
        == 0
    )
    (file,) = output_directory.rglob("*.zip")
    assert b'<script src="https://example.com/sdk.js?a=&quot;&amp;b">' in read_page(file)
    assert playable("check", file, *sdk_argv, "--static")[0] == 0
    assert playable("check", file, *sdk_argv[:2], "--static")[0] == 1


def test_build_over_size_cap_lists_part_sizes_and_keeps_previous_files(
    playable, variant_file, output_directory, monkeypatch
):
    argv = ["--network", "html,google,meta", "--out", output_directory]
    file = variant_file(levels=[TUBES])
    assert playable("build", file, *argv)[0] == 0
    previous_files = read_tree(output_directory)
    Image.frombytes("RGBA", (1280, 1280), Random(1).randbytes(4 * 1280**2)).save(
        output_directory.parent / "a.png"
    )
    file = variant_file(levels=[TUBES], assets={"background": "a.png"})
    monkeypatch.setitem(NETWORKS, "meta", NETWORKS["meta"]._replace(max_bytes=600_000))
    status, output, error = playable("build", file, *argv)
    assert (status, output, read_tree(output_directory) == previous_files) == (1, "", True)
    total = re.search(r"meta: it is ([\d,]+) bytes, [\d,]+ over the cap of 600,000", error)[1]
    parts = re.findall(r"(?m)^ +([\d,]+)  (.*)", error)
    assert parts[0][1] == "pictures: background.png"
    assert f"{sum(int(size.replace(',', '')) for size, _ in parts):,}" == total


def test_build_invalid_level_fails_only_its_variant(playable, variant_file, output_directory):
    bad = variant_file("bad", levels=[{"tubeCapacity": 2, "tubes": [[0, 1], [1], []]}])
    good = variant_file("good", levels=[TUBES])
    status, _, error = playable("build", bad, good, "--network", "html", "--out", output_directory)
    assert (status, [*read_tree(output_directory)]) == (1, ["good/html/index.html"])
    assert "bad.json: level 0" in error


def test_build_replaces_site_atomically_and_keeps_unrecorded_files(
    playable, variant_file, output_directory
):
    site, argv = (
        output_directory / "variant/pygbag",
        ["--network", "pygbag", "--out", output_directory],
    )
    playable("build", variant_file(levels=[TUBES]), *argv)
    (site / "notes.txt").write_text("mine")
    (site / "playable.tar.gz").unlink()
    (site / "playable.tar.gz").mkdir()
    previous_files, file = (
        read_tree(output_directory),
        variant_file(levels=[TUBES], themeId="white"),
    )
    assert (playable("build", file, *argv)[0], read_tree(output_directory) == previous_files) == (
        2,
        True,
    )
    (site / "playable.tar.gz").rmdir()
    assert playable("build", file, *argv)[0] == 0
    changed = {
        Path(name).name
        for name, data in read_tree(output_directory).items() - previous_files.items()
    }
    assert changed == {"index.html", "playable.apk", "playable.tar.gz", "pygbag.zip"}
    assert (site / "notes.txt").read_text() == "mine"


def test_build_gives_colliding_stems_unique_names(playable, tmp_path, output_directory):
    names = ["a/v", "b/v", "c/a/V", "a-v", "彩球", "挪车", "my ad-1", ".."]
    files = [tmp_path / f"{name}.json" for name in names]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps({"levels": [TUBES], "name": str(len(str(file)))}))
    status, output, _ = playable(
        "build", *files, files[0], "--network=mintegral", "--out", output_directory, "--json"
    )
    paths = [Path(json.loads(line)["path"]) for line in output.splitlines()]
    assert (status, len(paths), len(read_tree(output_directory))) == (0, len(names), len(names))
    assert len({path.name.lower() for path in paths}) == len(names)
    assert all(re.fullmatch(r"[A-Za-z0-9_]+\.zip", path.name) for path in paths)


def test_package_name_truncates_long_names_uniquely():
    first_name, second_name = (get_package_name("x" * 240 + end, "meta") for end in "ab")
    assert first_name != second_name and len(first_name) < 100
