"""The `gameplay.core.puzzle.Puzzle` protocol, implemented for Arrow Pick & Match."""

from typing import NamedTuple

from gameplay.arrow_pick import rules
from gameplay.arrow_pick.blocking import count_set_bits
from gameplay.arrow_pick.level import SEGMENTS_MODE_OPTION, parse_level_json
from gameplay.arrow_pick.rules import PickResult, State, count_paths_to_win
from gameplay.arrow_pick.rules import rewind as rewind
from gameplay.arrow_pick.rules import tick as tick
from gameplay.core.puzzle import WON, Action, Move, Scoring, Search, SearchResult, Transition
from gameplay.core.values import Json

_PATHS_PER_COMBO_STEP = 3  # without a tray, this many exits extend the combo as a match would


class PickEvent(NamedTuple):
    """The result of a tap on `path`, which exited, or was blocked or frozen."""

    path: int
    result: PickResult


def create_state(level: Json, options: Json) -> State:
    return rules.init(parse_level_json(level), SEGMENTS_MODE_OPTION.get_value(options))


def step(state: State, action: Action) -> Transition[State] | None:
    path = rules.get_clicked_path(state, action) if action["type"] == "clickPath" else None
    if path is None:
        return None
    result = rules.pick_path(state, path)
    new_state, event = result.new_state, PickEvent(path, result)
    if result.is_frozen or result.check.blocker is not None:
        return Transition(new_state, event, is_mistake=True)
    extends_combo = (
        result.parking.matched
        if result.parking
        else not new_state.removed_count % _PATHS_PER_COMBO_STEP
    )
    return Transition(new_state, event, True, extends_combo, completes_unit=not result.parking)


def convert_move_to_action(move: Move) -> Action:
    return {"type": "clickPath", "pathIndex": move}


def get_position_key(state: State) -> object:
    """Return the remaining paths, and the free seats of each colour's vehicles in parking order.

    Without passengers, the remaining paths determine the tray's contents.
    """
    if not state.vehicles:
        return state.remaining
    return state.remaining, tuple(
        tuple([vehicle.free_seats for vehicle in state.vehicles if vehicle.color == color])
        for color in sorted(set(state.tray))
    )


def get_outcome(state: State) -> str | None:
    """Return `WON`, a value of `rules.lose_reason`, or None while the game is in progress."""
    return WON if rules.check_win(state) else rules.lose_reason(state)


def is_dead_end(state: State) -> bool:
    """Return False: a board with no free path is already lost, as `stuck`."""
    return False


def get_time_left(state: State) -> float | None:
    return state.time_left


def get_moves_left(state: State) -> int | None:
    return None


def get_progress(state: State) -> float:
    """Return the fraction of the required paths that have exited."""
    required_count = count_paths_to_win(state)
    return state.removed_count / required_count if required_count else 1


def get_scoring(initial_state: State, level: Json) -> Scoring:
    """Score by undo count: three stars for none, and two for up to three."""
    return Scoring(True, 0, 0, 3)


def get_help_text(state: State) -> tuple[str, int]:
    if count_paths_to_win(state) < state.removed_count + count_set_bits(state.remaining):
        return "arrow_pick_match.helpGoal", count_paths_to_win(state)
    if state.level.passengers is not None:
        return "arrow_pick_match.helpPassengers", 0
    return "arrow_pick_match.help" if state.level.has_tray else "arrow_pick_match.helpNoTray", 0


def search(state: State, max_moves: int | None = None) -> Search:
    """Search for a winning tap order of at most `max_moves`. All solutions have equal length."""
    from gameplay.arrow_pick.solver import search as search_board

    if max_moves is not None and count_paths_to_win(state) - state.removed_count > max_moves:
        return SearchResult(False)
    return (yield from search_board(state))


describe = rules.get_state
