"""Language tag matching, based on CLDR data.

langcodes fills shared caches lazily and is not thread-safe, so `_LOCK` serialises those calls.
"""

from functools import cache
from threading import Lock

from langcodes import Language
from langcodes.data_dicts import LANGUAGE_REPLACEMENTS, LIKELY_SUBTAGS

from gameplay.core.values import Json

_LOCK = Lock()


def expand_tag(tag: str) -> Language:
    """Return `tag` with its likeliest language, script and region filled in."""
    with _LOCK:
        return Language.get(tag).maximize()


def get_tag_distance(requested_tag: str, supported_tag: str) -> int:
    with _LOCK:
        return Language.get(requested_tag).distance(Language.get(supported_tag))


def build_language_table(supported_tags: list[str]) -> Json:
    """Return the content of `languages.json`, which maps device tags to `supported_tags`.

    `supported_tags` must include "en".
    """
    table: dict[str, str] = {}
    for language_code in dict.fromkeys(map(_get_language_code, supported_tags)):
        table |= _build_language_rows(
            language_code,
            tuple(tag for tag in supported_tags if _get_language_code(tag) == language_code),
        )
    tags_by_length = sorted(table, key=len, reverse=True)
    return {"pattern": f"(?:^|,)({'|'.join(tags_by_length)})\\b", "table": table}


def find_matching_tag(tag: str, supported_tags: list[str]) -> str | None:
    """Return the closest of `supported_tags` with the language and script of `tag`, or None."""
    compatible_tags = [
        candidate
        for candidate in supported_tags
        if _get_language_and_script(candidate) == _get_language_and_script(tag)
    ]
    return _find_closest_tag(tag, compatible_tags) if compatible_tags else None


@cache
def get_script(tag: str) -> str:
    """Return the explicit or likeliest script of `tag`, such as "Latn" or "Hant"."""
    return Language.get(tag).script or expand_tag(tag).script or ""


def _get_language_and_script(tag: str) -> tuple[str, str]:
    return _get_language_code(tag), get_script(tag)


def _get_language_code(tag: str) -> str:
    """Return the language subtag of `tag`. Generic Norwegian ("no") becomes Bokmål ("nb")."""
    language_code = Language.get(tag).language or "und"
    return "nb" if language_code == "no" else language_code


@cache
def _build_language_rows(language_code: str, supported_tags: tuple[str, ...]) -> dict[str, str]:
    """Map one language's device tags to `supported_tags`, omitting rows that a prefix implies."""
    rows = {language_code: _find_closest_tag(language_code, list(supported_tags))}
    for tag in _list_device_tags(language_code, supported_tags) if len(supported_tags) > 1 else ():
        prefix = tag.rpartition("-")[0]
        if (candidate := _find_closest_tag(tag, list(supported_tags))) != rows.get(
            prefix, rows[language_code]
        ):
            rows[tag] = candidate
    return rows | dict.fromkeys(_list_legacy_codes(language_code), rows[language_code])


def _list_device_tags(language_code: str, supported_tags: tuple[str, ...]) -> list[str]:
    """List the tags that a device may report for `language_code`, each after its prefixes.

    A device includes the script only if the language has several.
    """
    scripts = {
        get_script(tag)
        for tag in (*supported_tags, *(f"{language_code}-{region}" for region in _list_regions()))
    }
    script_prefixes = (
        [f"{language_code}-{script}" for script in sorted(scripts)] if len(scripts) > 1 else []
    )
    regional_tags = [
        f"{prefix}-{region}"
        for prefix in (language_code, *script_prefixes)
        for region in _list_regions()
    ]
    return [tag.lower() for tag in (*script_prefixes, *regional_tags, *supported_tags)]


@cache
def _list_regions() -> list[str]:
    """List every country code, and the three macro-regions that devices use, such as 419."""
    countries = {tag.rpartition("-")[2] for tag in LIKELY_SUBTAGS.values()}
    return [*sorted(filter(str.isalpha, countries)), "001", "150", "419"]


def _list_legacy_codes(language_code: str) -> list[str]:
    """List old codes of `language_code`: Android used "iw" for Hebrew and "in" for Indonesian."""
    codes = [
        old_code
        for old_code, new_code in LANGUAGE_REPLACEMENTS.items()
        if new_code == language_code and len(old_code) == 2
    ]
    return [*codes, "no"] if language_code == "nb" else codes


def _find_closest_tag(tag: str, supported_tags: list[str]) -> str:
    """Return the exact match for `tag`, or else the closest tag, preferring the same script."""
    exact_matches = [candidate for candidate in supported_tags if candidate.lower() == tag.lower()]
    candidates = (
        exact_matches
        or [candidate for candidate in supported_tags if get_script(candidate) == get_script(tag)]
        or supported_tags
    )
    if len(candidates) == 1:
        return candidates[0]
    return min(
        candidates, key=lambda candidate: (get_tag_distance(tag, candidate), "-" in candidate)
    )
