"""HTTP and browser clients for a preview server that a test has started."""

import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit


def get(address, path="", method="GET", **headers):
    """Return the status and body of `path`, relative to `address` unless it starts with /."""
    parts = urlsplit(address)
    with closing(HTTPConnection(parts.netloc, timeout=60)) as connection:
        connection.request(method, path if path[:1] == "/" else parts.path + path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()


def get_json(address, path):
    return json.loads(get(address, path)[1])


def open_page(ad_tab, address, size=(1400, 1000), touch=False):
    """Open `address` in a tab that may request only that server, and wait for the ad."""
    tab = ad_tab(size=size, touch=touch)
    tab.allow(f"http://{urlsplit(address).netloc}/")
    tab.page.goto(address)
    tab.page.frame_locator("#ad").locator("canvas").wait_for()
    return tab.wait_until_ready()
