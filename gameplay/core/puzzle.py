"""The rules interface that a session calls. Each game's `puzzle` module implements it."""

from collections.abc import Callable, Generator
from typing import Any, NamedTuple, Protocol

from gameplay.core.values import Json

type Action = Json  # a player's input, as `dispatch` takes it: {"type": "move", ...}
type Event = object  # describes an action's effect, for a skin to animate
type Move = Any  # one step of a solution, as `playable solve` prints it

WON = "won"
DEADLOCK = "deadlock"  # the only losing outcome after which play can continue


class Transition[S](NamedTuple):
    """The result of applying an action to a state."""

    state: S
    event: Event
    is_move: bool = False  # only moves are counted and can be undone
    extends_combo: bool = False  # it completed a unit, such as a tube; a combo earns praise
    is_mistake: bool = False  # it resets the combo
    completes_unit: bool = False  # as `extends_combo`, for a unit too small to extend the combo


class SearchResult(NamedTuple):
    """The result of a search. `solvable` is None if the search exhausted its budget."""

    solvable: bool | None
    moves: tuple[Move, ...] = ()


class Scoring(NamedTuple):
    """A level's star thresholds. A lower count of moves or undos earns more stars."""

    counts_undos: bool  # if False, moves are counted
    par: int | None  # the minimum winning count, if known
    three_star_limit: int  # the highest count that earns three stars
    two_star_limit: int
    # For a count of moves: maps a state to a lower bound on the moves that a win still needs.
    get_move_lower_bound: Callable[[Any], int] | None = None


# A task yields after each small step, so that its caller can suspend it between frames.
type Task[T] = Generator[None, None, T]
type Search = Task[SearchResult]


def finish[T](work: Task[T]) -> T:
    """Run the generator `work` to completion, and return its result."""
    try:
        while True:
            next(work)
    except StopIteration as stop:
        result: T = stop.value
        return result


class Puzzle[S](Protocol):
    """A game's rules, as pure functions over its immutable state type `S`."""

    def create_state(self, level: Json, options: Json) -> S:
        """Return the initial state of `level`. A key missing from `options` has its default."""

    def step(self, state: S, action: Action) -> Transition[S] | None:
        """Apply `action` to `state`. Return None if the action is not available."""

    def convert_move_to_action(self, move: Move) -> Action:
        """Return the action that performs the solution step `move`."""

    def get_position_key(self, state: S) -> object:
        """Return a key that is equal for two states exactly when the same moves solve both."""

    def get_outcome(self, state: S) -> str | None:
        """Return `WON`, the reason for a loss, or None while the game is in progress."""

    def is_dead_end(self, state: S) -> bool:
        """Return whether the remaining moves make no progress, by a check that does no search."""

    def tick(self, state: S, seconds: float) -> S:
        """Return `state` with its clock advanced by `seconds`."""

    def get_time_left(self, state: S) -> float | None:
        """Return the seconds remaining, or None if the level has no time limit."""

    def get_moves_left(self, state: S) -> int | None:
        """Return the moves remaining, or None if the level has no move limit."""

    def rewind(self, state: S, earlier: S) -> S:
        """Return `earlier` for an undo, with the fields of `state` that undo preserves."""

    def get_progress(self, state: S) -> float:
        """Return the completed fraction of the level, from 0 to 1."""

    def get_scoring(self, initial_state: S, level: Json) -> Scoring:
        """Return the level's star thresholds."""

    def get_help_text(self, state: S) -> tuple[str, int]:
        """Return the text key of the level's instructions, and the value of its `{n}`."""

    def search(self, state: S, max_moves: int | None = None) -> Search:
        """Return a task that searches for a solution of at most `max_moves` from `state`."""

    def describe(self, state: S) -> Json:
        """Return `state` as JSON: the game's `get_state`."""


def apply_move[S](puzzle: Puzzle[S], state: S, move: Move) -> S | None:
    """Return the state after `move`, or None if the move is illegal."""
    transition = puzzle.step(state, puzzle.convert_move_to_action(move))
    return transition.state if transition and transition.is_move else None
