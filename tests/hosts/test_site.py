"""`--network site`, served by a local static server."""

import io
import json
import re
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from PIL import Image

from gameplay.common.files import write_tree
from gameplay.networks import NETWORKS
from gameplay.packaging.creative import Creative
from gameplay.variant.reader import read_variant
from tests.support.boards import TUBES, TUBES_WIN
from tests.support.tab import Tab

WAIT_FOR_CACHE = """async () => {
  const registration = await navigator.serviceWorker.ready;
  await registration.update();
  const isBusy = () => registration.installing || registration.waiting;
  while (isBusy() || registration.active.state !== "activated") await new Promise(setTimeout);
  return caches.keys();
}"""
MAINTENANCE_PAGE = b"<!DOCTYPE html><html><title>Back soon</title></html>"


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        failure_mode = self.server.failure_mode
        if failure_mode == "slow":
            self.server.released.wait(30)
        if failure_mode == "down":
            self.send_error(503)
        elif failure_mode == "maintenance":
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(MAINTENANCE_PAGE)
        elif failure_mode == "redirects" and self.path.endswith("index.html"):
            self.send_response(308)
            self.send_header("Location", "./")
            self.end_headers()
        elif failure_mode != "offline":
            super().do_GET()

    def log_message(self, *_):
        pass

    def send_header(self, name, value):
        if name != "Last-Modified":  # its one-second resolution would hide a second upload
            super().send_header(name, value)


@pytest.fixture
def site(runtime, variant_file):
    def build(network="site", **keys):
        variant = read_variant(variant_file(levels=[TUBES], **keys))
        return Creative(variant, "sample").build(NETWORKS[network])

    return build


@pytest.fixture
def host(tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "www"))
    server.failure_mode, server.released = None, threading.Event()
    server.address = f"http://127.0.0.1:{server.server_port}/"
    server.upload = lambda path, build: write_tree(tmp_path / "www" / path, build.files)
    threading.Thread(target=server.serve_forever).start()
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def visit(chromium, host):
    tab = Tab(chromium)
    tab.context.route(host.address + "**", lambda route: route.continue_())

    def open_path(path):
        tab.page.goto("about:blank")
        tab.page.goto(host.address + path)
        return tab.wait_until_ready()

    yield open_path
    tab.context.close()
    assert tab.requests == []


def test_site_is_installable_and_plays_offline(site, host, visit):
    host.upload("my games/sort", site())
    tab = visit("my games/sort/")
    tab.page.evaluate(WAIT_FOR_CACHE)
    devtools = tab.context.new_cdp_session(tab.page)
    assert devtools.send("Page.getAppManifest")["errors"] == tab.errors == []
    reasons = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {reason["errorId"] for reason in reasons} <= {"in-incognito"}
    host.failure_mode = "offline"
    for path in ("", "?from=friend", "index.html"):
        tab = visit("my games/sort/" + path)
    tab.play(TUBES_WIN)
    tab.wait_for_screen("won")


def test_worker_updates_own_cache_and_keeps_other_sites(site, host, visit):
    for path in ("a", "a/inner"):
        host.upload(path, site(name=path))
        before = visit(path + "/").page.evaluate(WAIT_FOR_CACHE)
    host.upload("a", site(name="Second"))
    tab = visit("a/")
    assert tab.page.title() == "Second"
    after = tab.page.evaluate(WAIT_FOR_CACHE)
    assert (len(after), len(set(after) - set(before))) == (2, 1)
    host.failure_mode = "offline"
    assert [visit(path).page.title() for path in ("a/", "a/inner/")] == ["Second", "a/inner"]


@pytest.mark.parametrize("failure_mode", ["slow", "down", "maintenance"])
def test_worker_serves_cache_when_server_fails(site, host, visit, failure_mode):
    host.upload("", site(name="Kept"))
    visit("").page.evaluate(WAIT_FOR_CACHE)
    host.upload("", site(name="Out of reach"))
    host.failure_mode = failure_mode
    assert visit("").page.title() == "Kept"


def test_worker_does_not_cache_maintenance_page(site, host, visit):
    host.upload("", site(name="Kept"))
    tab = visit("")
    tab.page.evaluate(WAIT_FOR_CACHE)
    read_manifest_name = (
        "fetch('manifest.json').then(response => response.json()).then(m => m.name)"
    )
    for host.failure_mode in ("maintenance", "offline"):
        assert (visit("").page.title(), tab.run(read_manifest_name)) == ("Kept", "Kept")


@pytest.mark.parametrize("is_truncated", [False, True])
def test_worker_update_with_invalid_page_keeps_cached_site(
    site, host, visit, tmp_path, is_truncated
):
    host.upload("", site(name="Kept"))
    visit("").page.evaluate(WAIT_FOR_CACHE)
    update = site(name="Second")
    host.upload("", update)
    page = update.files["index.html"][:-5000] if is_truncated else MAINTENANCE_PAGE
    (tmp_path / "www/index.html").write_bytes(page)
    visit("").page.evaluate(WAIT_FOR_CACHE)
    host.failure_mode = "offline"
    assert visit("").page.title() == "Kept"


def test_worker_serves_replacement_page_when_site_is_removed(site, host, visit, tmp_path):
    host.upload("", site(name="Kept"))
    page = visit("").page
    page.evaluate(WAIT_FOR_CACHE)
    (tmp_path / "www/worker.js").unlink()
    (tmp_path / "www/index.html").write_bytes(MAINTENANCE_PAGE)
    page.reload()
    assert page.title() == "Back soon"
    host.failure_mode = "offline"
    assert visit("").page.title() == "Kept"


def test_worker_caches_page_with_script_injected_by_host(site, host, visit, tmp_path):
    host.upload("", site(name="Kept"))
    file = tmp_path / "www/index.html"
    file.write_bytes(file.read_bytes() + b"<script>window.isInjected = true</script>")
    visit("").page.evaluate(WAIT_FOR_CACHE)
    host.failure_mode = "offline"
    assert visit("").run("isInjected")


def test_worker_handles_index_redirect_online_and_offline(site, host, visit):
    host.upload("", site(name="Kept"))
    host.failure_mode = "redirects"
    visit("").page.evaluate(WAIT_FOR_CACHE)
    assert visit("index.html").page.url == host.address
    host.failure_mode = "offline"
    assert visit("index.html").page.title() == "Kept"


def test_site_plays_from_file_url(site, chromium, tmp_path):
    write_tree(tmp_path, site().files)
    opened = Tab(chromium).open(tmp_path / "index.html")
    assert opened.snapshot()["screen"] == "play"
    opened.context.close()


def test_site_icons_and_share_tags_come_from_variant(site, tmp_path):
    Image.new("RGB", (300, 100), "#00ff00").save(tmp_path / "logo.png")
    name = 'Tom & "Jerry" </head><script>'
    files = site(name=name, assets={"logo": "logo.png"}, siteUrl="https://example.com/a").files
    manifest, page = json.loads(files["manifest.json"]), files["index.html"].decode()
    assert manifest["name"] == name and name not in page
    for icon in manifest["icons"]:
        image = Image.open(io.BytesIO(files[icon["src"]])).convert("RGB")
        assert "{}x{}".format(*image.size) == icon["sizes"]
        assert image.getpixel((image.width // 2, image.height // 2)) == (0, 255, 0)
    assert 'property="og:image" content="https://example.com/a/share.jpg"' in page
    assert {*re.findall('<link [^>]*href="(.*?)"', page), "share.jpg"} <= set(files)


@pytest.mark.parametrize("network", ["site", "pygbag"])
def test_site_zip_has_root_files_and_licenses(site, network):
    build = site(network)
    with zipfile.ZipFile(io.BytesIO(build.sibling_files[f"{network}.zip"])) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == build.files
    assert "index.html" in build.files
    for words in (b"Permission is hereby", b"binary form", b"Altered source", b"PREAMBLE"):
        assert words in build.files["NOTICES.txt"]
