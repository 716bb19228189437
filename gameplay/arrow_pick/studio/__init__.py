"""The `Studio` record that gives the tools Arrow Pick & Match's solver, generator and editor."""

from gameplay.arrow_pick.level import get_matchable_colors, parse_level_json
from gameplay.arrow_pick.studio import canonical_form, diagram, packing, playout
from gameplay.arrow_pick.studio.editing import EDITING
from gameplay.arrow_pick.studio.generator import campaign, level_generator, traps
from gameplay.arrow_pick.studio.validation import errors, keys
from gameplay.arrow_pick.studio.validation.judging import judge as judge
from gameplay.design.studio import Campaign, LevelGenerator, Studio

solve = judge  # every win takes the same number of taps

STUDIO = Studio(
    judge=judge,
    solve=solve,
    canonicalize=keys.canonicalize_level,
    pack=packing.pack_level,
    create_diagram=diagram.create_diagram,
    key_aliases=keys.KEY_SYNONYMS,
    find_ignored_keys=keys.find_ignored_settings,
    get_size_error=errors.check_page_limits,
    get_colors=lambda level: get_matchable_colors(parse_level_json(level)),
    generator=LevelGenerator(
        level_generator.OPTIONS, level_generator.generate_level, level_generator.list_sizes
    ),
    campaign=Campaign(campaign.LEVEL_NAMES_BY_SUFFIX, campaign.generate_campaign_level),
    create_playout=playout.create_playout,
    create_player=playout.create_player,
    uncover_level=playout.uncover_level,
    get_weighted_moves=playout.get_weighted_moves,
    list_moves=traps.get_candidate_moves,
    is_safe_move=traps.is_safe_move,
    find_solution=traps.find_solution,
    editing=EDITING,
    layout_keys=("row", "col", "turnable"),
    compute_canonical_form=canonical_form.compute_canonical_form,
)
