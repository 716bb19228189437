"""The `Game` record that registers Arrow Pick & Match."""

from gameplay.arrow_pick import puzzle
from gameplay.arrow_pick.controller import PathController
from gameplay.arrow_pick.level import CAR_ART_SLOT, SEGMENTS_MODE_OPTION, TRAIL_OPTION
from gameplay.arrow_pick.rules import State
from gameplay.core.game import PIECES, Game, SkinEntry
from gameplay.core.values import Json

_SOUNDS = ("go", "drop")


def _has_passengers(level: Json) -> bool:
    return level.get("passengers") is not None


def _has_path_key(level: Json, key: str) -> bool:
    return any(isinstance(path, dict) and path.get(key) for path in level.get("arrows") or ())


def _get_identity(level: Json) -> Json:
    """Return `level` with each path object as a list of its items, sorted by key."""
    arrows = [
        [[key, path[key]] for key in sorted(path)] if isinstance(path, dict) else path
        for path in level["arrows"]
    ]
    return level | {"arrows": arrows}


GAME: Game[State] = Game(
    id="arrow_pick_match",
    package="gameplay.arrow_pick",
    level_keys=("arrows",),
    puzzle=puzzle,
    controller=PathController,
    skins=(
        SkinEntry("cars", "gameplay.arrow_pick.skins.cars", sounds=_SOUNDS),
        SkinEntry(
            "lines", "gameplay.arrow_pick.skins.lines", suits={"tray": False}, sounds=_SOUNDS
        ),
        SkinEntry(
            "buses", "gameplay.arrow_pick.skins.buses", suits={"passengers": True}, sounds=_SOUNDS
        ),
    ),
    options=(SEGMENTS_MODE_OPTION, TRAIL_OPTION),
    art_slots=(CAR_ART_SLOT, PIECES),
    level_modules=(
        ("gameplay.arrow_pick.skins.station", _has_passengers),
        ("gameplay.arrow_pick.passenger_solver", _has_passengers),
        ("gameplay.arrow_pick.skins.frozen", lambda level: _has_path_key(level, "frozen")),
        ("gameplay.arrow_pick.skins.hidden", lambda level: _has_path_key(level, "hidden")),
    ),
    get_identity=_get_identity,
)
