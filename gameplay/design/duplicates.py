"""Finds levels that are the same puzzle, in time linear in their count."""

import json
from collections.abc import Iterable
from hashlib import blake2b

from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.studio import get_studio


def compute_fingerprint(level: Json) -> bytes | None:
    """Return a digest that only duplicates of `level` share, or None if it cannot be read.

    In a game with no `compute_canonical_form`, only identical boards are duplicates.
    """
    try:
        game_id = registry.detect_game(level)
        if game_id is None:
            return None
        studio = get_studio(game_id)
        if studio.compute_canonical_form:
            form = repr(studio.compute_canonical_form(level))
        elif studio.judge(level, {}).flaws:  # `canonicalize` requires a validated level
            return None
        else:
            form = json.dumps(studio.canonicalize(level), sort_keys=True)
    except InputError:
        return None
    return blake2b(f"{game_id} {form}".encode(), digest_size=16).digest()


def find_duplicates(fingerprints: Iterable[bytes | None]) -> list[int | None]:
    """Return, for each fingerprint, the index of the first earlier one that equals it, or None."""
    first_indices: dict[bytes, int] = {}
    duplicates: list[int | None] = []
    for index, fingerprint in enumerate(fingerprints):
        first_index = index if fingerprint is None else first_indices.setdefault(fingerprint, index)
        duplicates.append(None if first_index == index else first_index)
    return duplicates
