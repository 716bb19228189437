"""Caches level validation, so that a level shared by many creatives is solved once."""

import json
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from gameplay.common.reporting import EventCallback, LocatedMessage, Notice, Progress
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.studio import ValidationResult, get_studio
from gameplay.design.tutorial import validate_with_tutorial

_LOGGER = logging.getLogger(__name__)


@dataclass(frozen=True)
class ValidationRequest:
    """The inputs of a validation, as strings so that they are hashable and picklable."""

    game: str
    level: str
    options: str
    label: object = field(compare=False)  # the level's location, for a warning


class Proof(NamedTuple):
    result: ValidationResult
    par: int | None  # None unless the search proved it
    canonical: Json  # the validated level in canonical form; empty if it has errors


type ValidationOutcome = Proof | InputError
type Mapper = Callable[
    [Callable[[ValidationRequest], ValidationOutcome], list[ValidationRequest]],
    Iterable[ValidationOutcome],
]


def _log_notice(event: Progress | Notice) -> None:
    if isinstance(event, Notice):
        _LOGGER.warning("playable: %s", event.message)


class ValidationCache:
    def __init__(self, on_event: EventCallback = _log_notice) -> None:
        """`on_event` receives each level's warnings when that level is first validated."""
        self._on_event = on_event
        self._outcomes: dict[ValidationRequest, ValidationOutcome] = {}

    def prepare(self, requests: Iterable[ValidationRequest], mapper: Mapper = map) -> None:
        """Validate the uncached `requests`. `mapper` may be a parallel `map`."""
        new_requests = [
            request for request in dict.fromkeys(requests) if request not in self._outcomes
        ]
        if not new_requests:
            return
        for request, outcome in zip(new_requests, list(mapper(_validate_level, new_requests))):
            self._outcomes[request] = outcome
            for warning in outcome.result.warnings if isinstance(outcome, Proof) else ():
                self._on_event(Notice(LocatedMessage(request.label, warning)))

    def get_proof(self, request: ValidationRequest) -> Proof:
        """Return the proof for `request`. Raise `InputError` if the level is malformed."""
        self.prepare([request])
        outcome = self._outcomes[request]
        if isinstance(outcome, InputError):
            raise outcome
        return outcome


def _validate_level(request: ValidationRequest) -> ValidationOutcome:
    studio, level = get_studio(request.game), json.loads(request.level)
    try:
        result = validate_with_tutorial(request.game, level, json.loads(request.options))
        if result.flaws:
            return Proof(result, None, {})
        if not (studio.optimize_solution and result.solvable):
            return Proof(result, None, studio.canonicalize(level))
        shortest = studio.optimize_solution(level, result)
        par = len(shortest.moves) if shortest.optimal else None
        return Proof(shortest, par, studio.canonicalize(level))
    except InputError as error:
        return error
