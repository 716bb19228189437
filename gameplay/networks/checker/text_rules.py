"""Static rules for required and forbidden source text. Comments count, as networks scan them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from gameplay.networks import NETWORKS, Network
from gameplay.networks.checker.finding import (
    Finding,
    create_error,
    create_error_if_enforced,
    create_warning,
    quote_excerpt,
)
from gameplay.networks.checker.sources import Source
from gameplay.networks.network import get_callee_name

# Every pattern starts with a literal and puts its lookbehind after it, since `re` scans quickly for
# a literal prefix. A leading lookbehind would be tried at each of millions of offsets.


def _build_word_pattern(word: str) -> str:
    """Return a regex for the literal `word` when no word character precedes it."""
    word = re.escape(word)
    return rf"{word}(?<!\w{word})"


def _build_member_pattern(name: str, *owners: str) -> str:
    """Return a regex for `name` as a property of one of `owners`."""
    return f"{name}(?:{_build_owner_lookbehind(owners, name)})"


def _build_owner_lookbehind(owners: Sequence[str], name: str) -> str:
    return "|".join(rf"(?<=\b{owner}\.{name})" for owner in owners)


def _build_global_pattern(name: str) -> str:
    """Return a regex for the global `name`, either unqualified or as a property of the window."""
    in_window = _build_owner_lookbehind(("window", "self", "globalThis"), name)
    return rf"{name}(?:(?<![\w$.]{name})|{in_window})"


_ASSIGNED = r"\s*=(?![=>])"
_CALLED = r"\s*\("
_FORBIDDEN_PATTERNS = {
    "xhr": [_build_word_pattern("XMLHttpRequest") + r"\b"],
    "mraid-text": [_build_word_pattern("mraid.js") + r"\b"],
    "preview-util": [r"preview-util\.js"],
    "redirect": [
        _build_member_pattern("location", "window", "document", "top", "parent", "self")
        + _ASSIGNED,
        _build_word_pattern("location.")
        + f"(?:href{_ASSIGNED}|(?:assign|replace|reload){_CALLED})",
    ],
    "storage": ["localStorage", "sessionStorage", "indexedDB", r"document\.cookie"],
    "mraid-close": [_build_word_pattern("mraid.close") + _CALLED],
    "console": [_build_global_pattern("console") + r"(?:\.(?:log|info|warn|error))?" + _ASSIGNED],
    "document-write": [_build_word_pattern("document.write") + "(?:ln)?" + _CALLED],
    "window-top": [_build_word_pattern("window.top") + r"\b"],
    "fetch": [_build_global_pattern("fetch") + _CALLED],
    "window-open": [_build_word_pattern("window.open") + _CALLED],
    "eval": [_build_global_pattern("eval") + _CALLED],
}
_NETWORK_SPECIFIC_RULES = ("preview-util", "mraid-close", "console", "document-write", "window-top")
# A data URI with no base64 or base122 parameter, and the start of its payload. A prefix that code
# completes, as in `"data:image/svg+xml," + svg`, has no payload and does not match.
_TEXT_DATA_URI = (
    r"(?i)data:(?<![\w${,-]data:)"
    r"(?:(?:image|audio|video|font|text|application|model)\\?/[\w.+-]+)?"
    r"(?:; ?(?!base(?:64|122),)[\w.=-]+){0,8}, ?"
    r"""(?!\$\{|\\["'])[^\s"'`)>][^"'`\n]{0,40}"""
)


def check_source_text(
    sources: list[Source], network: Network, calls: Sequence[str]
) -> Iterator[Finding]:
    """Yield findings for required and forbidden text in `sources`.

    `calls` were observed in a browser run. Only ad networks are checked: a web page has no host API
    to call, and may use storage.
    """
    if network.is_ad_network:
        sources = [
            source._replace(text=_remove_optional_chaining(source.text)) for source in sources
        ]
        observed_calls = [Source("the run", "\n".join(calls))]
        yield from _check_store_call(sources, observed_calls, network)
        yield from _check_lifecycle(sources + observed_calls, network)
        yield from _check_host_stubs(sources, network)
        yield from _check_other_network_calls(sources, network)
        yield from _check_forbidden_patterns(sources, network)
        yield from _check_data_uris(sources, network)


def _remove_optional_chaining(code: str) -> str:
    """Rewrite `a?.b?.()` as `a.b()`, so that no pattern has to handle optional chaining."""
    return code.replace("?.(", "(").replace("?.", ".")


def _check_store_call(
    sources: list[Source], observed_calls: list[Source], network: Network
) -> Iterator[Finding]:
    plain_sources = [source for source in sources if not source.is_packed]
    if any(_find_call(plain_sources, call) for call in network.store_calls):
        return
    if calls := [
        call for call in network.store_calls if _find_call(sources + observed_calls, call)
    ]:
        message = f"the call {calls[0]} is not there as plain text, which a network may scan for"
        yield create_error_if_enforced(network, "cta-text", message)
    else:
        yield create_error("cta", f"the call {' or '.join(network.store_calls)} is missing")


def _check_lifecycle(sources: list[Source], network: Network) -> Iterator[Finding]:
    for call in network.lifecycle_calls:
        if not _find_call(sources, call):
            yield create_error("lifecycle", f"the call {call} is missing")
    for hook in network.hooks:
        if not _search_sources(sources, _build_word_pattern(hook) + r"\b"):
            yield create_warning("hooks", f"window.{hook} is not defined; the host calls it")


def _check_host_stubs(sources: list[Source], network: Network) -> Iterator[Finding]:
    """Warn if the ad defines the host's API object itself."""
    for owner in (get_callee_name(call).split(".")[0] for call in network.store_calls):
        pattern = _build_word_pattern(f"window.{owner}") + _ASSIGNED + r"\s*(?:\{|function\b)"
        if match := _search_sources(sources, pattern):
            yield create_warning(
                "stub", f"{match[0].location} defines {owner}, which may replace the host's"
            )


def _check_other_network_calls(sources: list[Source], network: Network) -> Iterator[Finding]:
    calls = {other.store_call for other in NETWORKS.values() if other.is_ad_network}
    calls -= set(network.store_calls)
    if found_calls := sorted(call for call in calls if _find_call(sources, call)):
        yield create_warning(
            "other-network", f"it has other networks' calls: {', '.join(found_calls)}"
        )


def _check_forbidden_patterns(sources: list[Source], network: Network) -> Iterator[Finding]:
    for rule, patterns in _FORBIDDEN_PATTERNS.items():
        if rule in _NETWORK_SPECIFIC_RULES and rule not in network.enforced_rules:
            continue
        if rule == "mraid-text" and network.has_mraid:
            continue
        if match := _search_sources(sources, *patterns):
            yield create_error_if_enforced(
                network, rule, f"{match[0].location} has the text {quote_excerpt(match[1])}"
            )


def _check_data_uris(sources: list[Source], network: Network) -> Iterator[Finding]:
    """Yield an error for a data URI that is not base64, if `network` enforces that rule.

    Packed payloads are already base64, so only plain sources are searched.
    """
    plain_sources = [source for source in sources if not source.is_packed]
    if "data-uri" in network.enforced_rules and (
        match := _search_sources(plain_sources, _TEXT_DATA_URI)
    ):
        uri = quote_excerpt(match[1])
        yield create_error(
            "data-uri", f"{match[0].location} has a data URI that is not base64: {uri}"
        )


def _find_call(sources: list[Source], call: str) -> tuple[Source, str] | None:
    return _search_sources(sources, _build_call_pattern(call))


@cache
def _build_call_pattern(call: str) -> str:
    """Return a regex that matches `call` in handwritten or minified JavaScript."""
    first, *members = get_callee_name(call).split(".")
    if members:
        callee_pattern = r"\s*\.\s*".join([_build_word_pattern(first), *members])
    else:
        callee_pattern = f"{_build_global_pattern(first)}(?<!function {first})"
    argument = call.partition("(")[2]
    if argument.startswith('"'):
        argument_pattern = "[\"'`]{}[\"'`]".format(argument.split('"')[1])
    else:
        argument_pattern = r"\)" if argument == ")" else ""
    return rf"{callee_pattern}{_CALLED}\s*{argument_pattern}"


def _search_sources(sources: list[Source], *patterns: str) -> tuple[Source, str] | None:
    """Return the first (source, matched text) for any of the regex `patterns`, or None."""
    for source in sources:
        for pattern in patterns:
            if match := re.search(pattern, source.text):
                return source, match[0]
    return None
