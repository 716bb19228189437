"""Replays: timestamped actions on one level. Used for saved boards and an ad's intro."""

from gameplay.core.puzzle import Action, Move, Puzzle
from gameplay.session.session import Session, create_tick_action

# Each action, with the seconds from the first touch of the board.
type Replay = list[tuple[float, Action]]


def create_replay[S](puzzle: Puzzle[S], moves: list[Move], move_interval: float) -> Replay:
    """Return a replay of `moves`, `move_interval` seconds apart."""
    return [
        (index * move_interval, puzzle.convert_move_to_action(move))
        for index, move in enumerate(moves)
    ]


def run_replay[S](session: Session[S], replay: Replay) -> bool:
    """Apply all of `replay` to `session` immediately.

    Return False at the first rejected action or decreasing timestamp, leaving `session` partly
    updated.
    """
    attempt = session.attempt
    for seconds, action in replay:
        if not seconds >= attempt.seconds:
            return False
        session.apply(create_tick_action(seconds - attempt.seconds))
        attempt.seconds = seconds  # the float sum can slightly exceed `seconds`
        action_count = len(attempt.actions)
        session.apply(action)
        if len(attempt.actions) == action_count:
            return False
    return True
