"""Generates the mock host script for a `Network`, and injects it into a page."""

import re
from pathlib import Path

from gameplay.common.js_bundler import encode_script_json, load_script
from gameplay.networks import Network
from gameplay.networks.network import format_sdk_tag, get_callee_name

_SCRIPT_DIRECTORY = Path(__file__).parent
_DOCTYPE = re.compile(rb"(\xef\xbb\xbf)?(\s*<!doctype[^>]*>)?", re.IGNORECASE)


def create_mock_script(
    network: Network, *, is_shown: bool = True, is_late: bool = False, is_lexical: bool = False
) -> str:
    """Return JavaScript that defines `window.mockHost`. It must run before the ad's scripts.

    With `is_late`, the host's API is absent, or MRAID is loading, until `mockHost.finishLoading()`.
    With `is_lexical`, `mraid` is declared with `let`, so it is not a property of `window`.
    """
    calls = (*network.store_calls, *network.lifecycle_calls, *network.optional_calls)
    store_functions = [*map(get_callee_name, network.store_calls)]
    store_argument = re.search(r'\("(\w+)"', network.store_call)
    settings = {
        "sdkFunctions": [*map(get_callee_name, calls)] if network.is_ad_network else [],
        "storeFunctions": store_functions if network.is_ad_network else ["open"],
        "storeArgument": store_argument and store_argument[1],
        "readyFunction": get_callee_name(network.lifecycle_calls[0])
        if network.lifecycle_calls
        else None,
        "hooks": network.hooks,
        "visibilityEvents": network.events,
        "hasMraid": network.has_mraid,
        "mraidVersion": network.mraid_version,
        "isShown": is_shown,
        "isLate": is_late,
    }
    parts = [
        load_script(_SCRIPT_DIRECTORY / "host.js", settings=settings),
        load_script(_SCRIPT_DIRECTORY / "audio_monitor.js"),
    ]
    network_mock_paths = (_SCRIPT_DIRECTORY / f"{name}.js" for name in network.scripts)
    parts += [load_script(path) for path in network_mock_paths if path.exists()]
    if network.has_mraid:
        parts.append(f"{'let mraid' if is_lexical else 'window.mraid'} = mockHost.mraid;")
    return "".join(parts) + "mockHost.start();"


def inject_mock_host(
    page: bytes, network: Network, language: str | None = None, **options: bool
) -> bytes:
    """Return `page` with the mock host before its first script, and without the SDK tag.

    `language` overrides `navigator.languages`. `options` go to `create_mock_script`.
    """
    doctype = _DOCTYPE.match(page)
    start = doctype.end() if doctype else 0
    descriptor = encode_script_json({"value": [language]})
    language_override = f'Object.defineProperty(navigator, "languages", {descriptor});'
    code = create_mock_script(network, **options) + (language_override if language else "")
    mock = f'<meta charset="utf-8"><script>{code}</script>'.encode()
    return page[:start] + mock + page[start:].replace(format_sdk_tag(network).encode(), b"", 1)
