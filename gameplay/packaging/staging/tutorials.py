"""Converts level tutorials to run-time records, and extracts their texts for the catalog."""

import json
import zlib

from gameplay.common.reporting import LocatedMessage
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.tutorial import TutorialStep, read_tutorial
from gameplay.variant.levels.entries import LevelEntry
from gameplay.variant.texts import read_translations


def create_tutorial_record(entry: LevelEntry) -> list[Json] | None:
    """Return the tutorial's steps with each text replaced by its key, or None if there are none."""
    steps, texts = read_tutorial(entry.game, entry.level), collect_tutorial_texts([entry])
    return [
        {"move": step.move}
        | ({"text": _get_text_key(step)} if _get_text_key(step) in texts else {})
        for step in steps
    ] or None


def collect_tutorial_texts(entries: list[LevelEntry]) -> dict[str, dict[str, str]]:
    """Return the tutorial texts of `entries`, by text key and then by language tag."""
    texts: dict[str, dict[str, str]] = {}
    for entry in entries:
        try:
            texts |= read_tutorial_texts(entry.game, entry.level)
        except InputError as error:
            raise InputError(LocatedMessage(entry.label, error)) from None
    return texts


def read_tutorial_texts(game: str, level: Json) -> dict[str, dict[str, str]]:
    """Return one level's texts by key and language. Raise `InputError` for an invalid text."""
    steps = read_tutorial(game, level)
    try:
        texts = {_get_text_key(step): read_translations(step.text) for step in steps if step.text}
    except InputError as error:
        raise InputError(f"tutorial text: {error}") from None
    return {key: by_language for key, by_language in texts.items() if by_language}


def _get_text_key(step: TutorialStep) -> str:
    return f"tutorial.{zlib.crc32(json.dumps(step.text, sort_keys=True).encode()):08x}"
