"""The interface between a game and the tools. Each game's `studio` exports a `STUDIO`."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.game import Option
from gameplay.core.puzzle import Move, Search, Task
from gameplay.core.values import Json
from gameplay.design.diagram import Diagram
from gameplay.design.difficulty import Playout
from gameplay.design.editing import EditorSupport
from gameplay.design.players import Skill, TimedPlayout

# A game's options, by variant key. A missing option has its default value.
type Options = Mapping[str, Any]


class ValidationResult(NamedTuple):
    """The result of validating a level, which is valid if `flaws` is empty and it is solvable."""

    flaws: tuple[str, ...]  # error messages, in the level file's coordinates
    solvable: bool | None  # None if the budget ran out
    moves: tuple[Move, ...] = ()
    reason: str | None = None  # why it is unsolvable or undecided
    optimal: bool = False  # whether `moves` is proved to be a shortest solution
    warnings: tuple[str, ...] = ()  # claims in the level that the search could not verify


# The option that every `LevelGenerator` receives in addition to its own.
TRAP = Option("trap", False, "The most tempting opening loses, and a win exists.")


class LevelGenerator(NamedTuple):
    """A game's level generator, for `playable generate` and the editor."""

    options: tuple[Option, ...]
    # (option values by key, target difficulty, seed) -> a valid level with its `solution`. If
    # `TRAP` is set, the level must satisfy `rating.is_trap`.
    generate: Callable[[Json, float | None, str], Json]
    # For a difficulty curve: returns the option values of each board size, from the easiest to the
    # hardest. It returns none if the given option values already fix the size.
    list_sizes: Callable[[Json], list[Json]] = lambda values: []


class Campaign(NamedTuple):
    """The generator of a game's built-in levels."""

    level_numbers: dict[str, tuple[int, ...]]  # by the suffix of the file that stores them
    create_level: Callable[[int], Json]


class LevelFactory(NamedTuple):
    """A variant key that generates levels, as an alternative to `levels`."""

    key: str
    description: str
    parameters: tuple[Option, ...]
    create_levels: Callable[[Json], list[Json]]  # receives a value for every parameter


class Studio(NamedTuple):
    """A game's functions for the commands and the editor.

    Each raises `InputError` for a malformed level. An operation that needs an optional field gets
    it from `require_studio_field`.
    """

    # Returns every error in a level, and any solution.
    judge: Callable[[Json, Options], ValidationResult]
    # Like `judge`, with the shortest solution found within the budget.
    solve: Callable[[Json, Options], ValidationResult]
    # Returns a validated level in the canonical JSON form that a page receives, with exactly the
    # keys that the rules read. Staging adds `name`, `background`, `solution` and `par`.
    canonicalize: Callable[[Json], Json]
    # Returns a built-in level in its most compact encoding, for a full game.
    pack: Callable[[Json], Json] = lambda level: level
    # Returns a diagram of a level and a solution.
    create_diagram: Callable[[Json, tuple[Move, ...]], Diagram] | None = None
    # Each level key that affects the game, with the names that are commonly mistaken for it.
    # Differences in case or underscores, and small typos, are detected without being listed.
    key_aliases: Mapping[str, tuple[str, ...]] = {}
    generator: LevelGenerator | None = None
    campaign: Campaign | None = None
    level_factories: tuple[LevelFactory, ...] = ()
    # Returns a message for each other part of a level that the rules would ignore. No search.
    find_ignored_keys: Callable[[Json], Iterable[str]] = lambda level: ()
    # For a game that scores by par: returns a solvable level's result with the shortest solution
    # that a brief search finds. If that is `optimal`, its length is the shipped par.
    optimize_solution: Callable[[Json, ValidationResult], ValidationResult] | None = None
    # Returns an error message if the level is too large for a page to play. No search.
    get_size_error: Callable[[Json], str | None] = lambda level: None
    # Returns the level's colours that must be distinguishable, each as `#rrggbb`.
    get_colors: Callable[[Json], Iterable[str]] = lambda level: ()
    # Returns a function that plays the level once as the casual player.
    create_playout: Callable[[Json, Options], Playout] | None = None
    # The next five take a state. This returns the casual player's candidate moves and weights.
    get_weighted_moves: Callable[[Any], list[tuple[Move, float]]] | None = None
    # Returns every move that changes the state.
    list_moves: Callable[[Any], list[Move]] | None = None
    # Returns True if, with no search, the move is known to keep a solvable board solvable.
    is_safe_move: Callable[[Any, Move], bool] = lambda state, move: False
    # A search with a larger budget than `Puzzle.search`, which is the fallback.
    find_solution: Callable[[Any], Search] | None = None
    # None if all solutions have the same length.
    find_optimal_solution: Callable[[Any], Task[ValidationResult]] | None = None
    # Without this, the editor lists the game's levels but cannot change them.
    editing: EditorSupport | None = None
    # Keys of the canonical form that do not affect play. A level's id in a save excludes them.
    layout_keys: tuple[str, ...] = ()
    # For a game whose `judge` can be slow: the same result, as a task that the editor can cancel.
    judge_incrementally: Callable[[Json, Options], Task[ValidationResult]] | None = None
    # Returns a value whose `repr` is equal only for levels that are the same puzzle, such as
    # recoloured or mirrored copies. Without it, only identical levels are duplicates.
    compute_canonical_form: Callable[[Json], object] | None = None
    # Returns a function that plays the level once with a skill. Without it, `create_playout` is the
    # average player, and there is no other.
    create_player: Callable[[Json, Options, Skill], TimedPlayout] | None = None
    # Returns the level with no hidden information. A level never rates below that one.
    uncover_level: Callable[[Json], Json] = lambda level: level


def get_studio(game_id: str) -> Studio:
    return registry.import_attribute(
        registry.get_game(game_id).package + ".studio", "STUDIO", Studio
    )


def require_studio_field(game_id: str, field: str, operation: str) -> Any:
    """Return an optional `field` of the game's `Studio`, or raise `InputError` if it is None."""
    value = getattr(get_studio(game_id), field)
    if value is None:
        path = f"{registry.get_game(game_id).package}.studio.STUDIO.{field}"
        raise InputError(f"{operation} needs {path}, which game {game_id} does not define")
    return value


def format_count(count: int, noun: str) -> str:
    """Return `count` followed by `noun`, pluralized: `1 ball`, `3 balls`."""
    return f"{count} {noun}" + ("" if count == 1 else "s")
