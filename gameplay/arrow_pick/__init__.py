"""Arrow Pick & Match: send paths off the board, and match their colours in threes."""

from gameplay.arrow_pick.level import Level, Path, Point, parse_level_json
from gameplay.arrow_pick.rules import (
    PathCheck,
    PickResult,
    State,
    check_path,
    check_win,
    dispatch,
    find_free_paths,
    get_state,
    init,
    is_on_board,
    lose_reason,
    path_at,
    pick_path,
    rewind,
    tick,
)
from gameplay.arrow_pick.space import (
    CoordinateSystem,
    GridPoint3D,
    direction_to_angle_y,
    direction_to_delta_3d,
    parse_level_for_3d,
)
from gameplay.core.background import Background

__all__ = [
    "Background",
    "CoordinateSystem",
    "GridPoint3D",
    "Level",
    "Path",
    "PathCheck",
    "PickResult",
    "Point",
    "State",
    "check_path",
    "check_win",
    "direction_to_angle_y",
    "direction_to_delta_3d",
    "dispatch",
    "find_free_paths",
    "get_state",
    "init",
    "is_on_board",
    "lose_reason",
    "parse_level_for_3d",
    "parse_level_json",
    "path_at",
    "pick_path",
    "rewind",
    "tick",
]
