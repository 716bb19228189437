"""Licence notices for the third-party code and assets in a build."""

from gameplay.assets import ASSETS

_FILE = ASSETS / "NOTICES.txt"
_PAGE_NOTICES_END = "\n====="


def get_notices_file() -> dict[str, bytes]:
    """Return `NOTICES.txt` as `{name: content}`, for a site's directory."""
    return {_FILE.name: _FILE.read_bytes()}


def get_notices_comment() -> str:
    """Return a JavaScript comment for a page's script.

    It has every notice, and the licence texts that must accompany each copy.
    """
    return f"/*\n{_FILE.read_text('utf-8').partition(_PAGE_NOTICES_END)[0]}*/"
