"""The `Studio` record of Ball Sort, for the commands and the editor."""

from gameplay.ball_sort.config import (
    MAX_CAPACITY,
    MAX_COLORS,
    MAX_MOVES,
    MAX_TUBES,
    POUR,
    TOP_BALL_ONLY,
)
from gameplay.ball_sort.rules import State, find_valid_moves, init
from gameplay.ball_sort.studio import canonical_form, diagram, packing, playout
from gameplay.ball_sort.studio.editing import EDITING
from gameplay.ball_sort.studio.generator import campaign, level_generator
from gameplay.ball_sort.studio.validation import judging, keys
from gameplay.ball_sort.studio.validation.judging import judge as judge
from gameplay.ball_sort.studio.validation.judging import solve as solve
from gameplay.core.game import Option
from gameplay.core.puzzle import Move
from gameplay.core.values import Json
from gameplay.design.studio import Campaign, LevelFactory, LevelGenerator, Studio

_DEAL_PARAMETERS = (
    Option("colorCount", 6, "Colours.", 1, MAX_COLORS),
    Option("tubeCapacity", 4, "Balls in a full tube.", 1, MAX_CAPACITY),
    Option("emptyTubeCount", 2, "Empty tubes.", 0, MAX_TUBES - MAX_COLORS),
    Option("maxMoves", None, "A limit on moves.", 0, MAX_MOVES),
    Option("moveRule", None, "Whether a move pours a whole run.", choices=(TOP_BALL_ONLY, POUR)),
    Option("hidden", False, "Cover each ball until it has been on top."),
    Option("seed", 0, "The first board's seed; each later board adds 1.", -(2**53), 2**53),
    Option("count", 1, "Boards to deal.", 1, 100),
)


def _list_moves(state: State) -> list[Move]:
    return [(move.from_tube, move.to_tube) for move in find_valid_moves(state)]


def _deal_levels(values: Json) -> list[Json]:
    config = {key: value for key, value in values.items() if key != "count"}
    return [
        config | {"name": index + 1, "seed": values["seed"] + index}
        for index in range(values["count"])
    ]


STUDIO = Studio(
    judge=judge,
    solve=solve,
    canonicalize=keys.canonicalize_level,
    pack=packing.pack,
    create_diagram=diagram.create_diagram,
    key_aliases=keys.KEY_ALIASES,
    find_ignored_keys=keys.find_ignored_keys,
    get_colors=lambda level: [key for key in init(level).colors if key.startswith("#")],
    generator=LevelGenerator(
        level_generator.OPTIONS, level_generator.generate_level, level_generator.list_sizes
    ),
    campaign=Campaign(campaign.LEVEL_NUMBERS, campaign.create_level),
    level_factories=(
        LevelFactory(
            "deal",
            "Ball Sort boards dealt at random, in place of levels.",
            _DEAL_PARAMETERS,
            _deal_levels,
        ),
    ),
    optimize_solution=judging.optimize_solution,
    create_playout=playout.create_playout,
    create_player=playout.create_player,
    uncover_level=playout.uncover_level,
    get_weighted_moves=playout.get_weighted_moves,
    list_moves=_list_moves,
    find_solution=judging.find_solution,
    find_optimal_solution=judging.find_optimal_solution,
    editing=EDITING,
    judge_incrementally=judging.judge_incrementally,
    compute_canonical_form=canonical_form.compute_canonical_form,
)
