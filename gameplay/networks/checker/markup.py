"""Scans HTML for the tags, meta values and resource URLs that the rules check."""

import re
from html.parser import HTMLParser

_URL_ATTRIBUTES = ("src", "poster", "data", "background")
_FETCHED_LINK_RELATIONS = {
    "stylesheet",
    "preload",
    "modulepreload",
    "prefetch",
    "preconnect",
    "icon",
}
_CSS_URL = re.compile(r"""(?:url\(\s*["']?|@import\s*["'])([^"'()\s]+)""", re.IGNORECASE)


def find_css_urls(css: str) -> list[str]:
    """Return the URLs in the `url()` and `@import` references of `css`."""
    return _CSS_URL.findall(css)


class MarkupScanner(HTMLParser):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.meta_tags: dict[str, str] = {}
        self.http_headers: set[str] = set()  # the `http-equiv` of each meta tag, in lower case
        self.cross_origin_tags: list[str] = []  # the names of tags with a `crossorigin` attribute
        self.script_urls: list[str] = []
        self.resource_urls: list[str] = []  # URLs that tags load
        self.style_urls: list[str] = []  # URLs in CSS, loaded only if their rule applies
        self.has_module = False
        self._is_in_style = False
        # A browser ends `<![CDATA[` at the first `>`, while Python's parser would read on to `]]>`.
        self.feed(text.replace("<![", "<!-"))
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: (value or "").strip() for name, value in reversed(attrs)}
        self.tags.add(tag)
        self._is_in_style = tag == "style"
        self.resource_urls += [values[name] for name in _URL_ATTRIBUTES if values.get(name)]
        self.style_urls += find_css_urls(values.get("style", ""))
        if "crossorigin" in values:
            self.cross_origin_tags.append(tag)
        if tag == "meta":
            self.meta_tags[values.get("name", "").lower()] = values.get("content", "")
            self.http_headers.add(values.get("http-equiv", "").lower())
        elif tag == "link" and _FETCHED_LINK_RELATIONS & set(values.get("rel", "").lower().split()):
            self.resource_urls.append(values.get("href", ""))
        elif tag == "script":
            self.script_urls.append(values.get("src", ""))
            self.has_module |= values.get("type", "").lower() == "module"

    def handle_endtag(self, tag: str) -> None:
        self._is_in_style = False

    def handle_data(self, data: str) -> None:
        if self._is_in_style:
            self.style_urls += find_css_urls(data)
