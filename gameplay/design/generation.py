"""The generate operation, which `playable generate` and the editor both call."""

from collections.abc import Callable, Container, Generator, Sequence
from contextlib import closing, suppress
from functools import partial
from math import ceil, copysign
from typing import NamedTuple

from gameplay.common.parallel import map_processes
from gameplay.common.reporting import EventCallback, Message, Notice, ignore_event
from gameplay.core.errors import InputError
from gameplay.core.game import Option
from gameplay.core.puzzle import finish
from gameplay.core.values import Json
from gameplay.design.curve import get_curve_target
from gameplay.design.difficulty import is_on_target
from gameplay.design.duplicates import compute_fingerprint
from gameplay.design.options import CURVE_SEPARATOR, create_option_error
from gameplay.design.players import DEFAULT_MARGIN
from gameplay.design.rating import rate_level
from gameplay.design.studio import TRAP, LevelGenerator, get_studio, require_studio_field

DIFFICULTY = Option(
    "difficulty",
    None,
    "The fraction of games that are lost, or its curve from the first level to the last.",
    0,
    1,
    value_type="curve",
    presets=(("easy", 0.1), ("medium", 0.45), ("hard", 0.8)),
)
_MAX_REPEATS = 200  # consecutive known boards, after which the options count as exhausted
_MAX_CURVE_CANDIDATES = 10
_SCREENING_MARGIN = 0.07  # enough to discard a candidate that is far from the target


class _BoardsExhaustedError(Exception):
    """The generator returns only known boards."""


class GenerationRequest(NamedTuple):
    game_id: str
    values: Json  # the parsed value of each of `get_generator_options(game_id)`, by key
    seed: int | str
    level_count: int = 1
    excluded: frozenset[bytes] = frozenset()  # `compute_fingerprint` of the levels to avoid


def get_generator_options(game_id: str) -> tuple[Option, ...]:
    generator = get_studio(game_id).generator
    return (DIFFICULTY, *(generator.options if generator else ()), TRAP)


def generate_levels(
    request: GenerationRequest, on_event: EventCallback = ignore_event
) -> Generator[Json]:
    """Yield distinct solvable levels named from 1, and a `Notice` if any missed the difficulty.

    A level depends only on the request and the level's name, unless it would repeat an earlier one.
    If the options have too few boards, it stops with a `Notice`, or `InputError` if it has none.
    """
    _validate_request(request)
    known_fingerprints, missed_difficulties = set(request.excluded), []
    names, level_count = range(1, request.level_count + 1), 0
    create_level = partial(_generate_new_level, request, request.excluded)
    with (
        suppress(_BoardsExhaustedError),
        closing(generate_named_levels(create_level, names, on_event)) as levels,
    ):
        for level, name in zip(levels, names):
            if (fingerprint := compute_fingerprint(level)) in known_fingerprints:
                level = {"name": name} | _generate_new_level(request, known_fingerprints, name)
                fingerprint = compute_fingerprint(level)
            if fingerprint:
                known_fingerprints.add(fingerprint)
            target = _get_target(request, name)
            if target is not None and not is_on_target(level["difficulty"], target):
                missed_difficulties.append(level["difficulty"])
            level_count += 1
            yield level
    if level_count < request.level_count:
        on_event(Notice(_describe_shortage(request, level_count)))
    if missed_difficulties:
        target = request.values[DIFFICULTY.key]
        message = Message(
            "{missed_count} of {level_count} levels missed difficulty {target} and measure"
            " {minimum} to {maximum}; more pieces, or less room for mistakes, make a level harder",
            code="difficulty_missed",
            missed_count=len(missed_difficulties),
            level_count=level_count,
            target=CURVE_SEPARATOR.join(map(str, target)) if _has_curve(request) else target,
            minimum=min(missed_difficulties),
            maximum=max(missed_difficulties),
        )
        on_event(Notice(message))


def generate_named_levels(
    create_level: Callable[[int], Json], names: Sequence[int], on_event: EventCallback
) -> Generator[Json]:
    """Yield `create_level(name)` with that `name`, in order, computed on all cores."""
    with closing(map_processes(create_level, names, "Making levels", on_event)) as levels:
        for level, name in zip(levels, names):
            yield {"name": name} | level


def _get_generator(game_id: str) -> LevelGenerator:
    generator: LevelGenerator = require_studio_field(game_id, "generator", "generating levels")
    return generator


def _has_curve(request: GenerationRequest) -> bool:
    return isinstance(request.values[DIFFICULTY.key], tuple)


def _validate_request(request: GenerationRequest) -> None:
    """Raise `InputError` before any worker starts."""
    _get_generator(request.game_id)
    if request.values[DIFFICULTY.key] is not None:
        require_studio_field(request.game_id, "create_playout", "a target difficulty")
    if request.values[TRAP.key]:
        require_studio_field(request.game_id, "get_weighted_moves", "generating a trap level")
        if _has_curve(request):
            raise create_option_error(
                "conflicting_options", "a {trap} level cannot follow a curve: give one {difficulty}"
            )


def _describe_shortage(request: GenerationRequest, level_count: int) -> Message:
    """Return the message for a batch that ended at `level_count`, or raise it if that is 0."""
    message = Message(
        "only {level_count} of {requested_count} levels were made: these options have too few"
        " different boards{scope}; more pieces give more",
        code="too_few_boards",
        level_count=level_count,
        requested_count=request.level_count,
        scope=" besides the existing ones" if request.excluded else "",
    )
    if not level_count:
        raise InputError(message)
    return message


def _get_target(request: GenerationRequest, name: int) -> float | None:
    if _has_curve(request):
        start, end = request.values[DIFFICULTY.key]
        return get_curve_target(start, end, name - 1, request.level_count)
    target: float | None = request.values[DIFFICULTY.key]
    return target


def _generate_new_level(
    request: GenerationRequest, known_fingerprints: Container[bytes | None], name: int
) -> Json:
    """Return the first level for `name` whose fingerprint is not in `known_fingerprints`."""
    generator, target = _get_generator(request.game_id), _get_target(request, name)

    def is_new(level: Json) -> bool:
        return not known_fingerprints or compute_fingerprint(level) not in known_fingerprints

    if target is not None and _has_curve(request):
        seed = f"{request.seed} {name}"
        return _generate_curve_level(generator, request.values, target, seed, is_new)
    for attempt in range(_MAX_REPEATS):
        seed = f"{request.seed} {name}" + (f" {attempt}" if attempt else "")
        if is_new(level := generator.generate(request.values, target, seed)):
            return level
    raise _BoardsExhaustedError


def _generate_curve_level(
    generator: LevelGenerator,
    values: Json,
    target: float,
    seed: str,
    is_new: Callable[[Json], bool],
) -> Json:
    """Return the new level whose rating is nearest to `target`, with that as its `difficulty`.

    The generator aims with a rough estimate that ignores the clock, so each miss corrects its aim.
    The size changes when that is not enough, or when the options rule the size out.
    """
    sizes = generator.list_sizes(values) or [{}]
    size_index, aim = round(target * (len(sizes) - 1)), target
    candidates: list[Json] = []
    for attempt in range(_MAX_REPEATS):
        size_index = min(len(sizes) - 1, max(0, size_index))
        size_values = values | {DIFFICULTY.key: aim} | sizes[size_index]
        try:
            level = generator.generate(size_values, aim, f"{seed} curve {attempt}")
        except InputError:
            del sizes[size_index]
            if sizes:
                continue
            if candidates:
                break
            raise
        if not is_new(level):
            size_index += 1
            continue
        measured = _rate_level(level, _SCREENING_MARGIN)
        if abs(target - measured) <= _SCREENING_MARGIN:
            measured = _rate_level(level, DEFAULT_MARGIN)
            if is_on_target(measured, target):
                return level | {"difficulty": measured}
        candidates.append(level | {"difficulty": measured})
        if len(candidates) == _MAX_CURVE_CANDIDATES:
            break
        error = target - measured
        if not is_on_target(level["difficulty"], aim) or not 0 <= aim + error <= 1:
            size_index += int(copysign(ceil(abs(error) * len(sizes) / 2), error))
        else:
            aim += error / 2
    if not candidates:
        raise _BoardsExhaustedError
    nearest = min(candidates, key=lambda level: abs(target - level["difficulty"]))
    return nearest | {"difficulty": _rate_level(nearest, DEFAULT_MARGIN)}


def _rate_level(level: Json, max_margin: float) -> float:
    rating = finish(rate_level(level, max_margin=max_margin))
    assert rating, "_validate_request requires a playout"
    return rating.difficulty
