"""`FileTransaction`: the replacement rule, atomicity and cleanup."""

import errno
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from gameplay.common.files import (
    FileTransaction,
    OutputExistsError,
    acquire_lock,
    serialize_level_lines,
    write_file_atomic,
)
from gameplay.core.errors import InputError
from tests.support.environment import ROOT

requires_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=["hard links", "no hard links", "another file system"])
def file_system(request, monkeypatch):
    """Simulates FAT, or a `site` directory that is a mount point."""
    real_replace = os.replace

    def reject_link(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    def replace_within_mount(source, target):
        if ("site" in Path(source).parts) != ("site" in Path(target).parts):
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        real_replace(source, target)

    if request.param != "hard links":
        monkeypatch.setattr(os, "link", reject_link)
    if request.param == "another file system":
        monkeypatch.setattr(os, "replace", replace_within_mount)


def read_tree():
    """Every path in the working directory, with None for a directory."""
    return {
        path.as_posix(): path.read_text() if path.is_file() else None for path in Path().rglob("*")
    }


def create_file(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return Path(name)


@pytest.mark.parametrize("old_text", ["old", "", "new and more"])
def test_write_replaces_different_content_only_with_force(old_text):
    path = create_file("a", old_text)
    with pytest.raises(OutputExistsError, match="a already exists.*--force"):
        write_file_atomic(path, b"new", force=False)
    assert read_tree() == {"a": old_text}
    write_file_atomic(path, b"new", force=True)
    assert read_tree() == {"a": "new"}


def test_write_leaves_identical_file_untouched():
    path = create_file("a", "same")
    inode = path.stat().st_ino
    write_file_atomic(path, b"same", force=False)
    assert (path.stat().st_ino, read_tree()) == (inode, {"a": "same"})


@requires_posix
@pytest.mark.parametrize("mode", [0o600, 0o444, 0o775], ids=oct)
def test_write_keeps_mode(mode, file_system):
    path = create_file("site/a", "old")
    path.chmod(mode)
    with FileTransaction(force=True, staging_root=Path("staging")) as transaction:
        transaction.write(path, b"new")
        transaction.commit()
    assert (stat.S_IMODE(path.stat().st_mode), path.read_text()) == (mode, "new")


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can chown")
def test_write_keeps_owner():
    path = create_file("a", "old")
    os.chown(path, 1234, 5678)
    write_file_atomic(path, b"new", force=True)
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


def test_write_gives_new_file_default_mode():
    write_file_atomic(Path("a"), b"new", force=False)
    assert Path("a").stat().st_mode == create_file("b", "").stat().st_mode


@pytest.mark.parametrize("name", ["logo", "sub/../logo", "symbolic", "hard"])
def test_stage_rejects_input_even_with_force(name):
    logo = create_file("logo", "mine")
    Path("sub").mkdir()
    Path("symbolic").symlink_to(logo)
    Path("hard").hardlink_to(logo)
    with (
        FileTransaction(force=True, input_paths=[Path("absent"), logo]) as transaction,
        pytest.raises(InputError, match="is an input of this command"),
    ):
        transaction.stage(Path(name))


@requires_posix
@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("pipe", "it is a device or a pipe"),
        ("directory", "it is a directory"),
        ("file/a", "a parent exists and is not a directory"),
        ("loop", ".*symbolic links"),
    ],
)
def test_write_rejects_path_that_cannot_be_a_file(name, message):
    os.mkfifo("pipe")
    os.mkdir("directory")
    os.symlink("loop", "loop")
    before = read_tree() | {create_file("file", "mine").name: "mine"}
    with pytest.raises(InputError, match=f"cannot write {name}: {message}"):
        write_file_atomic(Path(name), b"new", force=True)
    assert read_tree() == before


def test_write_follows_symbolic_link():
    Path("link").symlink_to(create_file("file", "old"))
    write_file_atomic(Path("link"), b"new", force=True)
    assert (Path("link").is_symlink(), Path("file").read_text()) == (True, "new")


def test_commit_rejects_file_that_appeared_after_staging():
    with FileTransaction(force=False) as transaction:
        transaction.write(Path("new/a"), b"new")
        transaction.write(Path("b"), b"new")
        create_file("b", "mine")
        with pytest.raises(OutputExistsError):
            transaction.commit()
    assert read_tree() == {"b": "mine"}


def test_commit_rejects_file_that_appeared_after_validation(monkeypatch):
    real_link = os.link
    monkeypatch.setattr(os, "link", lambda *paths: (create_file("a", "mine"), real_link(*paths)))
    with pytest.raises(OutputExistsError):
        write_file_atomic(Path("a"), b"new", force=False)
    assert read_tree() == {"a": "mine"}


def test_allow_replace_expires_when_file_is_edited():
    path = create_file("a", "old")
    with FileTransaction(force=False) as transaction:
        transaction.mark_replaceable(path)
        transaction.write(path, b"new")
        transaction.validate(path)
        path.write_text("edited")
        with pytest.raises(OutputExistsError):
            transaction.commit()
    assert read_tree() == {"a": "edited"}


def test_commit_rolls_back_every_step_after_an_error(file_system, monkeypatch):
    for name in ("replaced", "removed", "locked"):
        create_file(f"site/{name}", "old")
    before, real_replace = read_tree(), os.replace

    def replace_unless_locked(source, target):
        if Path(target).name == "locked":
            raise PermissionError(errno.EACCES, "Permission denied")
        real_replace(source, target)

    def commit_changes():
        with FileTransaction(force=True, staging_root=Path("staging")) as transaction:
            transaction.remove(Path("site/removed"))
            for name in ("replaced", "new/created", "locked"):
                transaction.write(Path("site", name), b"new")
            transaction.commit()

    monkeypatch.setattr(os, "replace", replace_unless_locked)
    with pytest.raises(InputError, match="cannot write site.locked: Permission denied"):
        commit_changes()
    assert read_tree() == before
    monkeypatch.setattr(os, "replace", real_replace)
    commit_changes()
    assert {name: text for name, text in read_tree().items() if text} == {
        f"site/{name}": "new" for name in ("replaced", "new/created", "locked")
    }


def test_validate_prefix_raises_at_first_difference():
    path = create_file("a", "abcdef")
    with FileTransaction(force=False) as transaction, transaction.stage(path).open("wb", 0) as file:
        for chunk in (b"ab", b"cd"):
            file.write(chunk)
            transaction.validate_prefix(path)
        file.write(b"x")
        with pytest.raises(OutputExistsError):
            transaction.validate_prefix(path)


def run_with_signal(signal_name, is_after_commit=False):
    script = f"""
import signal
from pathlib import Path
from gameplay.common.files import FileTransaction
signal.signal(signal.SIGHUP, signal.SIG_DFL)
with FileTransaction(force=False) as transaction:
    transaction.write(Path("out/a"), b"new")
    if {is_after_commit}:
        transaction.commit()
    signal.raise_signal(signal.{signal_name})
assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
"""
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run([sys.executable, "-c", script], env=environment).returncode


@requires_posix
@pytest.mark.parametrize(("signal_name", "status"), [("SIGTERM", 143), ("SIGHUP", 129)])
def test_signal_before_commit_leaves_nothing(signal_name, status):
    assert (run_with_signal(signal_name), read_tree()) == (status, {})


@requires_posix
def test_signal_after_commit_is_ignored():
    assert run_with_signal("SIGTERM", is_after_commit=True) == 0
    assert read_tree() == {"out": None, "out/a": "new"}


@requires_posix
def test_staging_directory_is_deleted_only_if_its_process_is_dead():
    assert run_with_signal("SIGKILL") == -signal.SIGKILL
    assert "new" in read_tree().values()
    with FileTransaction(force=False) as transaction:
        transaction.write(Path("out/b"), b"first")
        write_file_atomic(Path("out/c"), b"second", force=False)
        transaction.commit()
    assert read_tree() == {"out": None, "out/b": "first", "out/c": "second"}


def test_hold_lock_excludes_second_holder_and_deletes_its_file():
    path = Path("lock")
    with acquire_lock(path), pytest.raises(TimeoutError), acquire_lock(path, blocking=False):
        pass
    assert read_tree() == {}


@pytest.mark.parametrize(
    ("levels", "expected"), [([], b"[\n\n]\n"), ([{"a": 1}, {}], b'[\n{"a":1},\n{}\n]\n')]
)
def test_level_lines_writes_one_level_per_line(levels, expected):
    assert serialize_level_lines(levels) == expected
