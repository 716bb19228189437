"""`playable preview`, as a command and a server."""

import json
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from PIL import Image

from gameplay.preview.builds import BuildCache
from gameplay.preview.selection import Selection
from gameplay.preview.watcher import FileWatcher
from gameplay.variant.reader import parse_variants
from tests.preview.preview_client import get, get_json
from tests.support.boards import TUBES

STATUS_PATH = "/status?variant=yours/variant.json&network=meta"


def test_server_rebuilds_when_referenced_file_changes(preview, variant_file, tmp_path):
    address = preview("preview", variant_file(levels=["level.json"], assets={"logo": "logo.png"}))

    def get_status():
        return get_json(address, STATUS_PATH)

    assert "level.json" in get_status()["error"]
    (tmp_path / "level.json").write_text(json.dumps(TUBES))
    assert "logo.png" in get_status()["error"]
    Image.new("RGB", (9, 9)).save(tmp_path / "logo.png")
    first = get_status()
    assert (first["error"], first["build"]["maxBytes"], get_status()) == (None, 2_000_000, first)
    Image.effect_noise((300, 300), 90).save(tmp_path / "logo.png")
    assert get_status()["build"]["bytes"] > first["build"]["bytes"]
    (tmp_path / "level.json").write_text(json.dumps(TUBES | {"tubes": [[0], []]}))
    assert "level 0" in get_status()["error"]


def test_server_rejects_other_files_and_foreign_hosts(preview, variant_file, tmp_path):
    variant_file("sibling", game="ball_sort")
    (tmp_path / "secret.json").write_text('{"password": 1}')
    address = preview("preview", variant_file(levels=[TUBES]))
    assert urlsplit(address).hostname == "127.0.0.1"
    entries = get_json(address, "/choices")["variants"]
    assert [entry["label"] for entry in entries if entry["group"] == "Yours"] == [
        "variant",
        "sibling",
    ]
    for path in (
        "/secret.json",
        "/../secret.json",
        "/server.py",
        STATUS_PATH.replace("variant.", "secret."),
    ):
        assert get(address, path)[0] == 404
    assert get(address, "/", Host="example.com")[0] == 403
    assert get(address, "/", Host="127.0.0.1.example.com")[0] == 403
    assert get(address, "/")[0] == get(address, "/", Host="localhost:1")[0] == 200
    assert get(address, STATUS_PATH, "POST")[0] == 405


def test_preview_reports_busy_port_and_missing_variant(playable, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        status, _, error = playable("preview", "--port", port, "--no-browser")
    assert status == 2 and f"port {port} cannot be used" in error
    status, _, error = playable("preview", tmp_path / "absent.json", "--no-browser")
    assert status == 2 and "absent.json" in error


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send one process a Ctrl-C")
def test_server_exits_cleanly_on_sigint_during_long_poll(preview, variant_file):
    address = preview("preview", variant_file(levels=[TUBES]))
    get(address, "/status")
    with ThreadPoolExecutor() as pool:
        pool.submit(get, address, "/wait")
        get(address, "/choices")
        preview.processes[0].send_signal(signal.SIGINT)
        assert preview.processes[0].wait(20) == 130


def test_watcher_wait_returns_when_file_is_replaced(tmp_path):
    file, temporary_file = tmp_path / "a.json", tmp_path / "draft"
    file.write_text("1")
    watcher = FileWatcher([file])
    with ThreadPoolExecutor() as pool:
        future = pool.submit(watcher.wait, 30)
        temporary_file.write_text("22")
        with pytest.raises(TimeoutError):
            future.result(0.3)
        temporary_file.replace(file)
        future.result(20)
    assert watcher.has_changed()


def test_build_cache_rebuilds_only_after_invalidate(runtime):
    raw_variant = {"levels": [TUBES], "name": "One"}
    builds = BuildCache(lambda: parse_variants(raw_variant)[0])
    first = builds.get_status(Selection()).latest
    raw_variant["name"] = "Two"
    assert builds.get_status(Selection()).latest is first
    builds.invalidate()
    assert builds.get_status(Selection()).latest.revision != first.revision


def test_catalog_tracks_matrix_changes(preview, variant_file):
    def get_creative_ids():
        entries = get_json(address, "/choices")["variants"]
        return {
            entry["label"]: entry["id"] for entry in entries if entry["group"] == "Yours: variant"
        }

    def get_revision(label):
        return get_json(address, f"/status?variant={get_creative_ids()[label]}")["build"][
            "revision"
        ]

    patches = {"night": {}, "sea": {"themeId": "ocean"}}
    address = preview("preview", variant_file(levels=[TUBES], matrix={"look": patches}))
    night, sea = get_revision("night"), get_revision("sea")
    variant_file(levels=[TUBES], matrix={"look": {"night": {}, "ocean": patches["sea"]}})
    assert list(get_creative_ids()) == ["night", "ocean"]
    assert get_revision("ocean") == sea != night


def test_preview_warnings_consider_all_creatives(preview, variant_file):
    games = {"tubes": {"game": "ball_sort"}, "arrows": {"game": "arrow_pick_match"}}
    file = variant_file(segmentsMode=3, tutorialLock=True, matrix={"game": games})
    warnings = get_json(preview("preview", file), "/status")["build"]["warnings"]
    assert warnings == [f"{file}: tutorialLock has no effect, as no level has a tutorial"]
