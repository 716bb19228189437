"""The `Game` record of Ball Sort."""

from gameplay.ball_sort import puzzle
from gameplay.ball_sort.controller import TubeController
from gameplay.ball_sort.rules import State
from gameplay.core.game import PIECES, ArtSlot, Booster, Game, SkinEntry
from gameplay.core.values import Json

_POUR_RULE = {"moveRule": "pour"}
_ADD_TUBE_ICON = "M-36-38V22A16 16 0 0 0-4 22V-38M-42-38H2M16 0H46M31-15V15"


def _has_tube_keys(level: Json) -> bool:
    """A canonical level writes a tube as an object only if it has keys."""
    return any(isinstance(tube, dict) for tube in level.get("tubes") or ())


GAME: Game[State] = Game(
    id="ball_sort",
    package="gameplay.ball_sort",
    level_keys=("tubes", "colorCount"),
    puzzle=puzzle,
    controller=TubeController,
    skins=(
        SkinEntry("balls", "gameplay.ball_sort.skins.balls", sounds=("lift", "drop")),
        SkinEntry(
            "water",
            "gameplay.ball_sort.skins.water",
            _POUR_RULE,
            _POUR_RULE,
            sounds=("lift", "pour"),
        ),
        SkinEntry(
            "nuts",
            "gameplay.ball_sort.skins.nuts",
            sounds=("lift", "screw", "drop"),
            post_slots=("tube",),
        ),
    ),
    art_slots=(
        PIECES,
        ArtSlot(
            "tube",
            "A container with a clear inside, or the post for nuts.",
            640,
            is_trimmed=True,
            is_container=True,
        ),
        ArtSlot("cap", "What closes a finished tube.", 192, is_trimmed=True),
    ),
    booster=Booster("addTube", ("", _ADD_TUBE_ICON), "t"),
    get_identity=puzzle.get_identity,
    level_modules=(
        ("gameplay.ball_sort.solver.keyed", puzzle.needs_keyed_solver),
        ("gameplay.ball_sort.tube_keys", _has_tube_keys),
        ("gameplay.ball_sort.skins.keys", _has_tube_keys),
    ),
)
