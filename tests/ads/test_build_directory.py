"""`playable build`: overwrite protection, the build record, shared work and signal handling."""

import errno
import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from gameplay.ball_sort import studio
from gameplay.common import parallel
from gameplay.common.files import FileTransaction, acquire_lock, write_tree
from gameplay.packaging import build_directory
from tests.support.boards import TRAY_LEVEL, TUBES

pytestmark = pytest.mark.usefixtures("runtime")

MATRIX = {"look": {"sea": {"themeId": "ocean"}, "night": {}}, "hint": {"on": {}, "off": {}}}


def read_tree(directory="build"):
    files = (file for file in Path(directory).rglob("*") if file.is_file())
    return {file.relative_to(directory).as_posix(): file.read_bytes() for file in files}


def write_variant(name, /, **keys):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps({"levels": [TUBES]} | keys))
    return name


@pytest.fixture(autouse=True)
def project_directory(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


@pytest.mark.parametrize("network", ["html", "meta"])
def test_build_rejects_directory_of_other_variant_with_same_stem(playable, network):
    assert playable("build", write_variant("a/summer.json"), "--network=html,google")[0] == 0
    Path("build/summer/notes.txt").write_text("mine")
    before, argv = (
        read_tree(),
        ["build", write_variant("b/summer.json", name="B"), "--network", network],
    )
    status, _, error = playable(*argv)
    assert (status, error.count("\n"), read_tree()) == (2, 1, before)
    assert "another variant file" in error and "--force" in error
    assert playable(*argv, "--force")[0] == 0
    assert {name.split("/")[0] for name in read_tree("build/summer")} == {network, "notes.txt"}
    assert playable(*argv)[0] == 0
    assert playable("build", "a/summer.json", "--network=html")[0] == 2


def test_build_recognizes_variant_from_other_directory_and_after_move(playable, monkeypatch):
    assert playable("build", write_variant("a/summer.json"), "--network=html")[0] == 0
    assert playable("build", write_variant("a/summer.json", name="New"), "--network=meta")[0] == 0
    shutil.copytree(".", "../moved")
    monkeypatch.chdir("../moved/a")
    assert playable("build", "summer.json", "--network=html,meta", "--out=../build")[0] == 0
    shutil.rmtree("../build/summer")
    assert (
        playable("build", write_variant("b/summer.json"), "--network=html", "--out=../build")[0]
        == 0
    )


@pytest.mark.parametrize("was_built", [False, True])
def test_build_keeps_unrecorded_or_edited_file_without_force(playable, was_built):
    argv = ["build", write_variant("summer.json"), "--network=meta,html"]
    assert not was_built or playable(*argv)[0] == 0
    write_variant("build/summer/html/index.html", mine=True)
    before = read_tree()
    status, _, error = playable(*argv)
    assert (status, "index.html already exists" in error, read_tree()) == (2, True, before)
    assert playable(*argv, "--force")[0] == 0


def test_build_writes_matrix_creatives_to_one_directory(playable):
    file = write_variant("v.json", matrix=MATRIX, storeUrl="https://example.com/a")
    status, output, _ = playable("build", file, "--network=meta,unity", "--json")
    rows = [json.loads(line) for line in output.splitlines()]
    assert (status, len(rows), len(read_tree("build/v"))) == (0, 8, 8)
    assert rows[1] | {"bytes": 0} == {
        "variant": "v_sea_on",
        "network": "unity",
        "path": str(Path("build/v/unity/v_sea_on_unity/index.html")),
        "bytes": 0,
        "axes": {"look": "sea", "hint": "on"},
    }
    sea, night = (Path(f"build/v/meta/v_{patch}_on_meta.html") for patch in MATRIX["look"])
    assert sea.read_bytes() != night.read_bytes()


def test_file_name_sets_upload_or_directory_name(playable):
    matrix = {"hook": {"../夏 1": {}}}
    file = write_variant("v.json", matrix=matrix, fileName="PP-{hook}.v2_{network}.html")
    assert playable("build", file, "--network=html,meta,mintegral")[0] == 0
    html, meta, mintegral = sorted(read_tree("build/v"))
    assert (html, meta) == ("html/PP-_夏_1.v2_html/index.html", "meta/PP-_夏_1.v2_meta.html")
    assert mintegral.startswith("mintegral/PP_1_v2_mintegral_") and mintegral.isascii()


@pytest.mark.parametrize("command", ["build", "validate"])
@pytest.mark.parametrize(
    ("keys", "expected_hint"),
    [
        ({"matrix": MATRIX, "fileName": "{look}"}, "put {hint} in fileName"),
        ({"matrix": {"a": {"Sea": {}, "sea": {}}}, "fileName": "{a}"}, "rename one"),
        ({"matrix": {"a": {"x y": {}, "x-y": {}}}}, "rename one"),
    ],
)
def test_name_collision_is_an_input_error(playable, command, keys, expected_hint):
    status, _, error = playable(command, write_variant("v.json", **keys))
    assert (status, expected_hint in error, Path("build").exists()) == (2, True, False)


def test_build_validates_each_shipped_level_once(playable, monkeypatch):
    calls = []

    def create_spy(name):
        original = getattr(studio.STUDIO, name)
        return lambda level, argument: (
            calls.append((name, level["maxMoves"])) or original(level, argument)
        )

    spied_studio = studio.STUDIO._replace(
        **{name: create_spy(name) for name in ("judge", "solve", "optimize_solution")}
    )
    monkeypatch.setattr(studio, "STUDIO", spied_studio)
    monkeypatch.setattr(parallel, "count_cpus", lambda: 1)
    levels = [TUBES | {"maxMoves": limit} for limit in (7, 8)]
    file = write_variant("v.json", levels=levels, endCard={"afterLevels": 1}, matrix=MATRIX)
    assert playable("build", file, "--network=meta,google")[0] == 0
    assert calls == [("judge", 7), ("optimize_solution", 7)]


def test_build_rejects_oversized_board_before_validation(playable, monkeypatch):
    limited = studio.STUDIO._replace(get_size_error=lambda level: "too many tubes", judge=None)
    monkeypatch.setattr(studio, "STUDIO", limited)
    file = write_variant("v.json", levels=[TRAY_LEVEL, TUBES])
    status, _, error = playable("build", file, "--network=html")
    assert (status, "v.json: level 1: " in error, Path("build").exists()) == (2, True, False)


def write_matrix(*patch_names, **keys):
    return write_variant("v.json", matrix={"hook": dict.fromkeys(patch_names, {})}, **keys)


def read_recorded_names(stem="v"):
    return set(json.loads(Path(f"build/.built/{stem}.json").read_text())["files"])


def test_build_removes_uploads_of_renamed_patch(playable):
    link = "https://example.com/app"
    playable("build", write_matrix("old", "b", storeUrl=link), "--network=meta,unity,site,google")
    Path("build/v/meta/notes.txt").write_text("mine")
    path = write_matrix("new", "b", storeUrl=link)
    status, _, errors = playable("build", path, "--network=meta,unity,site")
    assert (status, errors.count("removed"), "v_old_meta.html and " in errors) == (0, 1, True)
    assert [path.name for path in Path("build").rglob("*old*")] == ["v_old_google.zip"]
    assert read_recorded_names() == read_tree("build/v").keys() - {"meta/notes.txt"}
    assert read_tree("build/v")["meta/notes.txt"] == b"mine"


def test_build_removes_uploads_when_variant_gains_a_matrix(playable):
    playable("build", write_variant("v.json"), "--network=site,html")
    assert playable("build", write_matrix("a"), "--network=site,html")[0] == 0
    assert [name for name in read_tree("build/v") if "v_a_" not in name] == []


@pytest.mark.parametrize("options", [[], ["--force"]])
def test_build_keeps_and_reports_edited_stale_upload(playable, options):
    playable("build", write_matrix("old"), "--network=meta")
    Path("build/v/meta/v_old_meta.html").write_text("mine")
    status, _, errors = playable("build", write_matrix("new"), "--network=meta", *options)
    assert (status, read_tree("build/v")["meta/v_old_meta.html"]) == (0, b"mine")
    assert "v_old_meta.html is no longer built, and was kept" in errors


def test_build_keeps_previous_upload_of_failed_creative(playable):
    playable("build", write_matrix("a", "b", "old"), "--network=meta,html")
    before = {name: data for name, data in read_tree("build/v").items() if "old" not in name}
    path = write_variant(
        "v.json", matrix={"hook": {"a": {}, "b": {"levels": [TUBES | {"maxMoves": 1}]}}}
    )
    assert playable("build", path, "--network=meta,html")[0] == 1
    assert (read_tree("build/v"), read_recorded_names()) == (before, set(before))


def test_build_accepts_identical_files_without_record(playable):
    arguments = ["build", write_variant("v.json"), "--network=site,pygbag,google"]
    playable(*arguments)
    before = read_tree()
    shutil.rmtree("build/.built")
    assert (playable(*arguments)[0], read_tree()) == (0, before)


def test_build_never_replaces_its_input(playable):
    playable("build", write_variant("v.json"), "--network=site")
    icon = next(Path("build/v/site").glob("*.png"))
    before, path = read_tree(), write_variant("v.json", assets={"icon": icon.as_posix()})
    status, _, errors = playable("build", path, "--network=site", "--force")
    assert (status, "is an input" in errors, read_tree()) == (2, True, before)


def test_build_record_holds_no_local_path(playable):
    playable("build", write_variant("secret-client/v.json"), "--network=meta")
    assert list(read_tree("build/.built")) == ["v.json"]
    assert [name for name, data in read_tree().items() if b"secret-client" in data] == []


def write_version_1_build(stem, source):
    """Write a build directory and its record in the format of release ca1e703."""
    files = {f"meta/{stem}_meta.html": b"old", f"meta/{stem}_a_meta.html": b"stale"}
    write_tree(Path("build", stem), files)
    digests = {name: hashlib.sha256(data).hexdigest()[:32] for name, data in files.items()}
    record = json.dumps({"files": digests, "source": source}, indent=1)
    write_tree(Path("build/.built"), {f"{stem}.json": record.encode()})


def test_build_migrates_version_1_records(playable):
    write_version_1_build("v", "../secret-client/v.json")
    write_version_1_build("w", "../secret-client/w.json")
    write_version_1_build("playable", "")
    assert playable("build", write_variant("other/v.json"), "--network=meta")[0] == 2
    assert playable("build", write_variant("secret-client/v.json"), "--network=meta")[0] == 0
    assert [name for name, data in read_tree().items() if b"secret-client" in data] == []
    assert playable("build", write_variant("other/w.json"), "--network=meta")[0] == 2
    assert playable("build", write_variant("secret-client/w.json"), "--network=meta")[0] == 0
    assert playable("build", "--network=meta")[0] == 0
    for stem in ("v", "w", "playable"):
        assert list(read_tree(f"build/{stem}")) == [f"meta/{stem}_meta.html"]
        assert read_tree(f"build/{stem}")[f"meta/{stem}_meta.html"] != b"old"


@pytest.mark.parametrize("record", ["", "[]", '{"source": 1, "files": {}}', '{"version": 3}'])
def test_build_treats_malformed_record_as_empty(playable, record):
    playable("build", write_variant("v.json"), "--network=meta")
    Path("build/.built/v.json").write_text(record)
    assert playable("build", write_variant("v.json", name="New"), "--network=meta")[0] == 2
    assert playable("build", write_variant("v.json"), "--network=meta")[0] == 0
    assert read_recorded_names() == {"meta/v_meta.html"}


@pytest.mark.parametrize(
    ("other_path", "expected_status", "expected_names"),
    [
        ("v.json", 0, {"meta/v_meta.html", "html/index.html"}),
        ("other/v.json", 2, {"html/index.html"}),
    ],
)
def test_build_honours_record_of_concurrent_build(
    playable, monkeypatch, other_path, expected_status, expected_names
):
    real_acquire_lock = build_directory.acquire_lock

    def run_other_build_first(path):
        monkeypatch.setattr(build_directory, "acquire_lock", real_acquire_lock)
        assert playable("build", write_variant(other_path), "--network=html")[0] == 0
        return real_acquire_lock(path)

    monkeypatch.setattr(build_directory, "acquire_lock", run_other_build_first)
    assert playable("build", write_variant("v.json"), "--network=meta")[0] == expected_status
    assert read_recorded_names() == set(read_tree("build/v")) == expected_names


def test_build_commits_under_record_lock(playable, monkeypatch):
    real_commit = FileTransaction.commit

    def commit_if_locked(transaction):
        with pytest.raises(TimeoutError), acquire_lock(Path("build/.built/lock"), blocking=False):
            pass
        real_commit(transaction)

    monkeypatch.setattr(FileTransaction, "commit", commit_if_locked)
    assert playable("build", write_variant("v.json"), "--network=meta")[0] == 0


def test_build_rolls_back_if_one_target_is_locked(playable, monkeypatch):
    arguments = ["build", write_variant("v.json"), "--network=meta,google,html"]
    playable(*arguments)
    write_variant("v.json", name="New")
    before, real_replace = read_tree(), os.replace

    def replace_unless_locked(source, target):
        if Path(target).name == "v_google.zip":
            raise PermissionError(errno.EACCES, "Permission denied")
        real_replace(source, target)

    monkeypatch.setattr(os, "replace", replace_unless_locked)
    status, output, errors = playable(*arguments)
    assert (status, output, "v_google.zip" in errors, read_tree()) == (2, "", True, before)
    monkeypatch.setattr(os, "replace", real_replace)
    assert playable(*arguments)[0] == 0
    assert [name for name, data in read_tree().items() if data == before[name]] == []


@pytest.mark.parametrize(
    ("patch_name", "expected"),
    [
        ("हिन्दी", "हिन्दी"),
        ("น้ำ", "น้ำ"),
        ("می\u200cخواهم", "می\u200cخواهم"),
        ("cafe\u0301", "caf\u00e9"),
        ("a \u2764\ufe0f/\u0301b", "a_b"),
    ],
)
def test_upload_name_keeps_combining_marks(playable, patch_name, expected):
    path = write_matrix(patch_name, fileName="हिंदी-{hook}")
    assert playable("build", path, "--network=meta")[0] == 0
    assert list(read_tree("build/v")) == [f"meta/हिंदी-{expected}.html"]


def stop_command(arguments, signal_number):
    """Signal a long command once it has staged data. Return its exit status and stderr."""
    path = write_variant("v.json", matrix={axis: dict.fromkeys("0123456789", {}) for axis in "abc"})
    with subprocess.Popen(
        [sys.executable, "-m", "gameplay", *arguments, path, "--network=site,google"],
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not any(read_tree("out").values()):
            time.sleep(0.05)
        process.send_signal(signal_number)
        errors = process.communicate(timeout=60)[1]  # returns only when every worker has exited
    return process.returncode, errors


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("command", ["build --out=out", "pack --static --out=out/a.zip"])
def test_signal_stops_command_and_leaves_nothing(command, signal_number):
    status, errors = stop_command(command.split(), signal_number)
    assert (status, b"Traceback" in errors) == (128 + signal_number, False)
    assert os.listdir() == ["v.json"]


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
def test_killed_build_leaves_nothing_in_site_and_next_build_cleans_up(playable):
    stop_command(["build", "--out=out"], signal.SIGKILL)
    assert os.listdir("out") == [".built"]
    assert playable("build", write_variant("v.json"), "--network=meta", "--out=out")[0] == 0
    assert set(read_tree("out")) == {".built/v.json", "v/meta/v_meta.html"}
