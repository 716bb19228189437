"""`preview --host`. A second loopback address substitutes for the computer's LAN address."""

import io
import re
import socket
from urllib.parse import urlsplit

import pytest
import segno

from tests.ads.ad_tab import ANDROID
from tests.preview.preview_client import get, get_json, open_page
from tests.support.boards import TUBES

HOST = "127.0.0.2"


@pytest.fixture
def server_urls(preview, variant_file):
    """The URLs of the preview server and the phone server."""
    try:
        socket.create_server((HOST, 0)).close()
    except OSError:
        pytest.skip(f"this system has no {HOST}")
    variant_file("private", game="ball_sort")
    address = preview("preview", variant_file(levels=[TUBES], storeUrl=ANDROID), "--host", HOST)
    return address, preview.read_line().split()[-1]


def test_phone_server_is_disabled_by_default(preview):
    address = preview()
    assert get_json(address, "/phone") is None
    assert urlsplit(address).hostname == "127.0.0.1"


def test_phone_server_prints_new_token_and_qr_code(server_urls, preview):
    link, code = server_urls[1], io.StringIO()
    assert re.fullmatch(rf"http://{HOST}:\d+/[\w-]{{22}}/", link)
    segno.make_qr(link).terminal(code, compact=True, border=2)
    lines = [line.strip() for line in code.getvalue().splitlines()]
    assert [preview.read_line() for _ in lines] == lines
    preview("preview", "--host", HOST)
    assert urlsplit(link).path not in preview.read_line()


def test_phone_server_exposes_no_other_variant_or_path(server_urls, variant_file, tmp_path):
    link = server_urls[1]
    assert {get(link, path)[0] for path in ("", "status", "ad", "ad?network=unity")} == {200}
    private_paths = ("ad?variant=yours/private.json", "status?variant=built-in", "choices", "phone")
    tokenless_paths = ("/", "/ad", "/status", "/wait", f"/{'a' * 22}/ad", "../ad")
    assert {get(link, path)[0] for path in (*private_paths, *tokenless_paths)} == {404}
    assert get(link, Host="example.com")[0] == 403
    assert get(link, "ad", "PUT")[0] == 405
    assert str(tmp_path).encode() not in get(link, "ad")[1]
    variant_file(levels=["private-level.json"])
    assert get_json(link, "status")["error"]
    assert not re.search(rb"private|variant\.json", get(link, "status")[1])


def test_phone_page_fills_screen_confirms_store_tap_and_reloads(server_urls, ad_tab, variant_file):
    tab = open_page(ad_tab, server_urls[1], (390, 844), touch=True)
    assert tab.run("[innerWidth, innerHeight]") == [390, 844]
    tab.wait_until_idle()
    tab.assert_install_opens_store()
    tab.page.wait_for_selector("#store-notice")
    variant_file(levels=[TUBES], storeUrl=ANDROID, texts={"en": {"cta": "Changed"}})
    tab.page.frame_locator("#ad").get_by_label("Changed").wait_for()


def test_qr_code_follows_selected_network(server_urls, ad_tab):
    address, link = server_urls
    page = open_page(ad_tab, address).page
    page.select_option("#network", "unity")
    page.wait_for_selector(f"#link[href='{link}?network=unity'] #qr")
    page.select_option("#variant", "yours/private.json")
    page.wait_for_selector("#share-status:has-text('only the variant')")
    assert page.get_attribute("#link", "href") == link


def test_phone_link_uses_opaque_creative_id(server_urls, variant_file):
    address, link = server_urls
    patches = {name: {"name": f"Title {name}"} for name in ("early", "late")}
    variant_file(levels=[TUBES], storeUrl=ANDROID, matrix={"look": patches})
    late = get_json(address, "/phone?variant=yours/variant.json/late")["link"]
    query = urlsplit(late).query
    assert late.startswith(link) and "late" not in query
    assert b"Title late" in get(link, f"ad?{query}")[1]
    assert b"Title early" in get(link, "ad")[1]
    assert b"late" not in get(link, f"status?{query}")[1]


@pytest.mark.parametrize("text", ["", "my laptop", f"http://{HOST}", f"{HOST}:80"])
def test_host_option_rejects_invalid_address(playable, text):
    status, output, error = playable("preview", "--host", text, "--no-browser")
    assert (status, output) == (2, "") and "--host takes this computer's IP address" in error
