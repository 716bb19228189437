"""`playable edit`: request validation, and where the server writes files."""

import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import quote, urlsplit

import pytest

from gameplay.editor.forms.uploads import MAX_UPLOAD_BYTES
from tests.editor.editor_driver import create_png
from tests.preview.conftest import ServerLauncher
from tests.preview.preview_client import get, get_json
from tests.support.boards import TUBES

WRITE_PATHS = [
    "do/copy_level",
    "upload?name=a.png&key=assets&key=logo",
    "pack",
    "video",
    "stop",
]


class EditorClient:
    def __init__(self, address, directory):
        self.address, self.directory, self.parts = address, directory, urlsplit(address)

    def post(self, path, body=b"{}", **headers):
        headers = {"Origin": f"http://{self.parts.netloc}"} | headers
        headers = {name: value for name, value in headers.items() if value is not None}
        with closing(HTTPConnection(self.parts.netloc, timeout=60)) as connection:
            path = path if path[:1] == "/" else self.parts.path + path
            connection.request("POST", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()

    def read_files(self):
        files = self.directory.parent.rglob("*.*")
        return {file: file.read_bytes() for file in files if file.suffix != ".lock"}


@pytest.fixture(scope="module")
def server(runtime, tmp_path_factory):
    directory = tmp_path_factory.mktemp("served") / "work"
    directory.mkdir()
    (directory / "ad.json").write_text(json.dumps({"levels": [TUBES]}))
    (directory / "private.png").write_bytes(create_png())
    commands = ServerLauncher(directory)
    yield EditorClient(commands("edit", "ad"), directory)
    commands.stop()


def test_server_binds_loopback_and_requires_token(server):
    assert server.parts.hostname == "127.0.0.1" and len(server.parts.path) > 20
    assert get_json(server.address, "view")["file"]["name"] == "ad.json"
    for path in ("/", "/view", "/wrong/view"):
        assert get(server.address, path)[0] == 403
    assert server.post("/wrong/do/copy_level")[0] == 403


@pytest.mark.parametrize("path", WRITE_PATHS)
def test_post_requires_matching_origin_and_host(server, path):
    before = server.read_files()
    for origin in (None, "null", "https://other.invalid", "http://127.0.0.1"):
        assert server.post(path, Origin=origin)[0] == 403
    assert server.post(path, Host="other.invalid", Origin="http://other.invalid")[0] == 403
    assert get(server.address, path)[0] == 405
    assert server.read_files() == before


def test_get_rejects_foreign_host_header(server):
    assert get(server.address, "view", Host="other.invalid")[0] == 403


def test_post_limits_body_size_with_or_without_content_length(server):
    length_header = {"Content-Length": str(MAX_UPLOAD_BYTES + 1)}
    status, text = server.post(WRITE_PATHS[1], b"", **length_header)
    assert status == 413 and b"larger than the limit" in text
    assert server.post("stop", iter([b" " * 101]))[0] == 413


@pytest.mark.parametrize("name", ["../up", "..\\back", "{outside}/whole", "con", ".hidden"])
def test_server_writes_only_in_variant_directory(server, name):
    name, before = name.format(outside=server.directory.parent), server.read_files()
    upload = f"upload?name={quote(name)}.png&key=assets&key=logo"
    for path, body in ((upload, create_png()), ("do/save", json.dumps({"name": name}))):
        assert json.loads(server.post(path, body)[1])["error"] == ""
    new_files = server.read_files().keys() - before.keys()
    assert sorted(file.suffix for file in new_files) == [".json", ".png"]
    assert all(file.parent == server.directory and file.name[0].isalpha() for file in new_files)


def test_file_route_rejects_unreferenced_image(server):
    assert get(server.address, "file?name=private.png")[0] == 400


def test_server_returns_400_for_malformed_request(server):
    for path, body in (("do/undo", b"[]"), ("do/undo", b"{"), ("upload", b""), ("pack", b"{}")):
        assert server.post(path, body)[0] == 400
    for path in ("board?width=1", "thumbnail", "sample?game=chess"):
        assert get(server.address, path)[0] == 400


def test_preview_server_has_no_write_routes(preview, variant_file, work_directory):
    client = EditorClient(preview("preview", variant_file(levels=[TUBES])), work_directory)
    assert {client.post(path)[0] for path in WRITE_PATHS} == {404}


def test_edit_command_reports_unreadable_file(playable, work_directory):
    (work_directory / "ad.json").write_text("{half")
    for file, expected in (
        (work_directory / "ad.json", "ad.json"),
        (work_directory / "no/ad.json", "no such directory"),
    ):
        status, _, errors = playable("edit", file, "--no-browser")
        assert status and expected in errors
