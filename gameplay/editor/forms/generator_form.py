"""The editor's front end of the generate operation."""

from gameplay.common.reporting import EventCallback
from gameplay.core.errors import InputError
from gameplay.core.game import Option
from gameplay.core.values import Json, format_value
from gameplay.design.duplicates import compute_fingerprint
from gameplay.design.editing import update_keys
from gameplay.design.generation import (
    DIFFICULTY,
    GenerationRequest,
    generate_levels,
    get_generator_options,
)
from gameplay.design.options import parse_values
from gameplay.design.studio import TRAP, get_studio
from gameplay.editor.forms.controls import describe_option, with_option_labels
from gameplay.variant.levels.file_formats import MAX_LEVELS

_LEVEL_COUNT = Option("level-count", 20, "How many to add.", 2, 1000, label="Levels")
_CURVE_ENDS = (
    Option("start", 10, "The percentage of games that are lost.", 0, 100, label="First difficulty"),
    Option("end", 80, "The percentage at the end of the curve.", 0, 100, label="Last difficulty"),
)


def describe_generator_fields(game: str) -> list[Json]:
    return [describe_option(option) for option in get_generator_options(game)]


def describe_level_set_fields(game: str) -> list[Json]:
    """Return the fields of `parse_level_set_form`, or [] if the game cannot follow a curve."""
    studio = get_studio(game)
    if not (studio.generator and studio.create_playout):
        return []
    return [describe_option(option) for option in _get_level_set_options(game)]


def generate_level(game: str, form_values: Json, seed: str) -> Json:
    """Generate one level from `form_values`, keyed by option key. An empty field is unset."""
    options = get_generator_options(game)
    with with_option_labels(options):
        request = GenerationRequest(game, _parse_form(options, form_values), seed)
        (level,) = generate_levels(request)
    return _prepare_level(request, level)


def parse_level_set_form(
    game: str, form_values: Json, seed: str, existing_count: int
) -> GenerationRequest:
    """Return the request for a curve of levels, to add to a file of `existing_count` levels."""
    options = _get_level_set_options(game)
    with with_option_labels(options):
        values = _parse_form(options, form_values)
    level_count = values.pop(_LEVEL_COUNT.key)
    if existing_count + level_count > MAX_LEVELS:
        raise InputError(f"A file can have at most {MAX_LEVELS:,} levels.")
    curve = tuple(values.pop(option.key) / 100 for option in _CURVE_ENDS)
    values |= {DIFFICULTY.key: curve, TRAP.key: False}
    return GenerationRequest(game, values, seed, level_count)


def generate_level_set(
    request: GenerationRequest, existing_levels: list[Json], on_event: EventCallback
) -> list[Json]:
    """Generate the levels of `request`, none a duplicate of one of `existing_levels`."""
    excluded = frozenset(filter(None, map(compute_fingerprint, existing_levels)))
    with with_option_labels(get_generator_options(request.game_id)):
        levels = list(generate_levels(request._replace(excluded=excluded), on_event))
    return [_prepare_level(request, level) for level in levels]


def _get_level_set_options(game: str) -> tuple[Option, ...]:
    options = (item for item in get_generator_options(game) if item not in (DIFFICULTY, TRAP))
    return (_LEVEL_COUNT, *_CURVE_ENDS, *options)


def _parse_form(options: tuple[Option, ...], form_values: Json) -> Json:
    if unknown_keys := form_values.keys() - {option.key for option in options}:
        raise InputError(f"The generator has no option {format_value(min(unknown_keys))}.")
    # The page must not name a file on the server, so a shape is only a choice here.
    form_options = [
        option._replace(value_type="") if option.value_type == "shape" else option
        for option in options
    ]
    raw_values = {key: value for key, value in form_values.items() if value != ""}
    return parse_values(form_options, raw_values)


def _prepare_level(request: GenerationRequest, level: Json) -> Json:
    """Return `level` with any shape recorded, and without the keys that an edit would outdate."""
    editing = get_studio(request.game_id).editing
    has_shape = any(
        option.value_type == "shape" and request.values[option.key]
        for option in get_generator_options(request.game_id)
    )
    if editing and editing.record_shape and has_shape:
        level = editing.record_shape(level)
    return update_keys(level, name=None, solution=None, difficulty=None)
