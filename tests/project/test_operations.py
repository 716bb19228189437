"""The operations, called as functions, and the command line's event printer."""

import json
from types import SimpleNamespace

import pytest

from gameplay.cli import messages
from gameplay.common.reporting import LevelLocation, Notice, Progress
from gameplay.core.errors import InputError, OperationError
from gameplay.networks import NETWORKS
from gameplay.packaging.build_directory import BuildRequest, build_variants
from gameplay.packaging.pack.archive import PackRequest, pack_variants
from gameplay.video.operation import RecordRequest, record_variant
from gameplay.video.options import VideoOptions
from tests.support.boards import TUBES

UNFINISHED_LEVEL = {"tubeCapacity": 4, "tubes": [[0], [], []]}


@pytest.fixture
def write_variant(tmp_path):
    def write(**keys):
        path = tmp_path / "ad.json"
        path.write_text(json.dumps({"levels": [TUBES]} | keys))
        return path

    return write


def test_build_reports_events_and_prints_nothing(write_variant, tmp_path, runtime, capfd):
    path, events = write_variant(tutorialLock=True), []
    result = build_variants(BuildRequest([path], [NETWORKS["meta"]], tmp_path), events.append)
    assert ([upload.network for upload in result.uploads], result.errors) == (["meta"], [])
    assert list(dict.fromkeys(events)) == [
        Notice(f"{path}: tutorialLock has no effect, as no level has a tutorial"),
        *(
            Progress(stage, count, 1)
            for stage in ("Proving levels", "Building")
            for count in (0, 1)
        ),
    ]
    assert capfd.readouterr() == ("", "")


def test_build_without_store_link_raises_error_with_fields(write_variant, tmp_path):
    with pytest.raises(OperationError) as raised:
        build_variants(BuildRequest([write_variant()], [NETWORKS["applovin"]], tmp_path))
    assert (raised.value.code, raised.value.key_path) == ("missing_store_link", ("storeUrl",))
    assert raised.value.values["network_ids"] == "applovin"


def test_pack_raises_each_creatives_error_with_fields(write_variant, tmp_path):
    path = write_variant(levels=[TUBES, UNFINISHED_LEVEL], matrix={"look": {"a": {}, "b": {}}})
    with pytest.raises(ExceptionGroup) as raised:
        pack_variants(PackRequest([path], [NETWORKS["meta"]], tmp_path / "a.zip", is_static=True))
    assert [
        (error.code, error.key_path, error.message.location) for error in raised.value.exceptions
    ] == [("invalid_level", ("levels", 1), LevelLocation(path, 1))] * 2
    assert not (tmp_path / "a.zip").exists()


def test_record_reports_every_frame(write_variant, tmp_path):
    output_path, events = tmp_path / "ad.mp4", []
    request = RecordRequest(
        write_variant(), output_path, options=VideoOptions(None, 6, [(128, 224)])
    )
    assert record_variant(request, events.append) == [output_path]
    assert events == [Progress("Frames", count, 180, output_path) for count in range(181)]


@pytest.mark.parametrize(
    ("field", "value", "flag"),
    [
        ("sizes", [(129, 224)], "size"),
        ("sizes", [(128, 512)], "size"),
        ("seconds", 5, "seconds"),
        ("play_mode", "tie", "play"),
    ],
)
def test_record_rejects_invalid_parameter(write_variant, tmp_path, field, value, flag):
    with pytest.raises(InputError, match=f"^--{flag} must") as raised:
        record_variant(
            RecordRequest(
                write_variant(), tmp_path / "ad.mp4", options=VideoOptions(**{field: value})
            )
        )
    assert (raised.value.code, raised.value.key_path) == ("invalid_parameter", (flag,))


def test_event_printer_prints_only_slow_stages_and_each_notice_once(monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=iter([0, 1, 10, 13, 13, 14, 15, 15]).__next__)
    monkeypatch.setattr(messages, "time", clock)
    with messages.EventPrinter() as print_event:
        for event in [
            Notice("note"),
            Notice("note"),
            Progress("Fast", 0, 1),
            Progress("Fast", 1, 1),
        ]:
            print_event(event)
        for count in (0, 0, 1, 2):
            print_event(Progress("Slow", count, 2))
    expected = ["playable: note", "Slow: 0 of 2, 3 s", "Slow: 2 of 2, 5 s"]
    assert capsys.readouterr().err.splitlines() == expected
