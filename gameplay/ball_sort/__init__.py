"""Ball Sort: move balls between tubes until each is full of one colour."""

from gameplay.ball_sort.config import Config, parse_config
from gameplay.ball_sort.rules import (
    MoveResult,
    State,
    ValidMove,
    add_tube,
    check_win,
    dispatch,
    find_valid_moves,
    get_state,
    init,
    is_valid_move,
    move_ball,
    rewind,
)

__all__ = [
    "Config",
    "MoveResult",
    "State",
    "ValidMove",
    "add_tube",
    "check_win",
    "dispatch",
    "find_valid_moves",
    "get_state",
    "init",
    "is_valid_move",
    "move_ball",
    "parse_config",
    "rewind",
]
