"""Validates a variant's levels, and converts them to run-time records."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from gameplay.common.reporting import LocatedMessage, Message
from gameplay.core.errors import InputError, OperationError
from gameplay.core.values import Json
from gameplay.design.studio import get_studio
from gameplay.packaging.staging.build_kind import BuildKind
from gameplay.packaging.staging.tutorials import create_tutorial_record
from gameplay.packaging.staging.validation_cache import Proof, ValidationCache, ValidationRequest
from gameplay.variant.levels.entries import LevelEntry
from gameplay.variant.variant import Variant


def list_validation_requests(
    variant: Variant, kind: BuildKind
) -> list[tuple[LevelEntry, ValidationRequest]]:
    """Return each shipped level that is not yet proved, with its request.

    Levels that do not ship are checked only by `playable validate`.
    """
    entries = kind.select_entries(variant)
    return [(entry, _create_request(entry, variant)) for entry in entries if not entry.is_proved]


def validate_level_sizes(variant: Variant, kind: BuildKind) -> None:
    """Raise `InputError` if a shipped custom level exceeds its game's size limit."""
    for entry in kind.select_entries(variant):
        with _locate_errors(entry):
            if entry.origin and (reason := get_studio(entry.game).get_size_error(entry.level)):
                raise InputError(reason)


def create_level_records(
    variant: Variant, kind: BuildKind, validation_cache: ValidationCache
) -> list[tuple[LevelEntry, Json]]:
    """Return each shipped level with its record. Raise `OperationError` for an invalid level."""
    proved = {
        id(entry): _require_valid_level(entry, request, variant, validation_cache)
        for entry, request in list_validation_requests(variant, kind)
    }
    should_pack = kind.packs_levels and not variant.keys.level_mode
    return [
        (entry, _create_record(entry, proved.get(id(entry)), should_pack, kind))
        for entry in kind.select_entries(variant)
    ]


def _create_request(entry: LevelEntry, variant: Variant) -> ValidationRequest:
    level = {key: value for key, value in entry.level.items() if key not in ("name", "background")}
    options = variant.get_options(entry.game)
    return ValidationRequest(entry.game, json.dumps(level), json.dumps(options), entry.label)


def _require_valid_level(
    entry: LevelEntry,
    request: ValidationRequest,
    variant: Variant,
    validation_cache: ValidationCache,
) -> Proof:
    with _locate_errors(entry):
        proof = validation_cache.get_proof(request)
    errors, reason = proof.result.flaws, proof.result.reason
    if errors:
        suffix = f" (and {len(errors) - 1} more: see playable validate)" if len(errors) > 1 else ""
        message = Message("{error}" + suffix, "invalid_level", entry.key_path, error=errors[0])
        raise OperationError(LocatedMessage(entry.label, message))
    if not proof.result.solvable and not variant.keys.allow_unwinnable:
        template = '{reason}; if that is intended, set "allowUnwinnable": true in the variant'
        message = Message(template, "unwinnable_level", entry.key_path, reason=reason)
        raise OperationError(LocatedMessage(entry.label, message))
    return proof


def _create_record(
    entry: LevelEntry, proof: Proof | None, should_pack: bool, kind: BuildKind
) -> Json:
    """Return the run-time record of `entry`.

    `proof` is None for a built-in level, which includes its solution and par.
    """
    studio, level = get_studio(entry.game), entry.level
    if proof is None and should_pack:
        return _pack_level(entry.game, json.dumps(level))
    solution = proof.result.moves if proof else level.get("solution")
    par = proof.par if proof else level.get("par")
    extras = {"name": level.get("name"), "solution": solution or None, "par": par}
    extras["tutorial"] = create_tutorial_record(entry)
    if not entry.origin:
        extras |= {key: level.get(key) for key in kind.presentation_keys}
    canonical = proof.canonical if proof else studio.canonicalize(level)
    return canonical | {k: v for k, v in extras.items() if v is not None}


@cache  # every host and creative packs the same campaign
def _pack_level(game: str, level: str) -> Json:
    return get_studio(game).pack(json.loads(level))


@contextmanager
def _locate_errors(entry: LevelEntry) -> Iterator[None]:
    """Prefix an `InputError` raised in the `with` block with the location of `entry`."""
    try:
        yield
    except InputError as error:
        raise InputError(LocatedMessage(entry.label, error)) from None
