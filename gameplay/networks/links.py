"""Selects the store link for each device. A native URL scheme opens only on its platform."""

from urllib.parse import urlsplit, urlunsplit

_PLAY_PAGES = {
    "details": "apps/details",
    "launch": "apps/details",
    "dev": "apps/dev",
    "developer": "apps/developer",
}


def convert_to_web_link(link: str) -> str:
    """Convert an `itms-apps:` or `market:` link to https. Return any other link unchanged."""
    parts = urlsplit(link)
    if parts.scheme == "itms-apps":
        return parts._replace(scheme="https").geturl()
    if parts.scheme == "market":
        page = _PLAY_PAGES.get(parts.netloc.lower(), parts.netloc) + parts.path.rstrip("/")
        return urlunsplit(("https", "play.google.com", f"/store/{page}", *parts[3:]))
    return link


def get_links_by_user_agent(links: dict[str, str]) -> list[tuple[str, str]]:
    """Return (user agent regex, link) pairs, of which the first match applies.

    `links` has the keys `ios` and `android`. The last regex is empty, so it matches every device.
    """
    ios, android = links["ios"], links["android"]
    return [
        ("iPhone|iPad|iPod", _get_platform_link(ios, "itms-apps")),
        ("Macintosh", convert_to_web_link(ios)),  # an iPad may send this user agent too
        ("Android", _get_platform_link(android, "market")),
        ("", convert_to_web_link(android)),
    ]


def _get_platform_link(link: str, native_scheme: str) -> str:
    """Return `link` if it uses `native_scheme`, and otherwise its https form."""
    return link if urlsplit(link).scheme == native_scheme else convert_to_web_link(link)
