"""The Arrow Pick & Match level generator and its options."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from gameplay.arrow_pick.game import GAME
from gameplay.arrow_pick.level import DEFAULT_TRAY_CAPACITY
from gameplay.arrow_pick.solver import search
from gameplay.arrow_pick.studio.generator import shapes
from gameplay.arrow_pick.studio.generator.cell_mask import CellMask, Cells, create_full_mask
from gameplay.arrow_pick.studio.generator.parking_lot import (
    SEATS_PER_CELL,
    generate_lot_layout,
    generate_queue,
)
from gameplay.arrow_pick.studio.generator.path_keys import add_path_keys, create_path_object
from gameplay.arrow_pick.studio.generator.path_layout import (
    generate_lines_layout,
    generate_tray_layout,
)
from gameplay.arrow_pick.studio.generator.traps import find_trap_coloring, generate_color_sequence
from gameplay.arrow_pick.studio.playout import create_playout
from gameplay.arrow_pick.studio.validation.errors import MAX_LIVES
from gameplay.arrow_pick.studio.validation.judging import MIN_SECONDS_PER_TAP, create_initial_state
from gameplay.arrow_pick.studio.validation.keys import group_passengers
from gameplay.arrow_pick.tray import MATCH_SIZE
from gameplay.arrow_pick.unpacking import serialize_path
from gameplay.core.colors import PALETTE
from gameplay.core.game import Option
from gameplay.core.puzzle import finish
from gameplay.core.values import Json
from gameplay.design.difficulty import generate_for_difficulty
from gameplay.design.options import create_option_error
from gameplay.design.rating import is_trap
from gameplay.design.studio import format_count

MAX_COLORS = 12
_MAX_KEYED_PATHS = 200
OPTIONS = (
    Option(
        "size",
        None,
        "Width in cells, such as 8, or width and height: 8x12.",
        3,
        shapes.MAX_SIDE,
        value_type="size",
    ),
    Option(
        "colors",
        None,
        "Each colour has 3 paths if cars match in threes.",
        1,
        MAX_COLORS,
        label="Colours",
    ),
    Option(
        "tray",
        None,
        f"The tray's capacity (default: {DEFAULT_TRAY_CAPACITY}).",
        MATCH_SIZE,
        30,
        label="Tray size",
    ),
    Option("no-tray", False, "A board of lines: many winding paths, and no matching."),
    Option("lives", None, "How many blocked taps lose the level.", 1, MAX_LIVES),
    Option("shape", None, "An outline to fill.", choices=shapes.SHAPE_NAMES, value_type="shape"),
    Option("paint", False, "Use the shape's own colours, on a board with no tray."),
    Option("time", None, "A time limit in seconds.", 1, 3600, label="Seconds"),
    Option("passengers", False, "A parking lot of buses, which a queue of passengers fills."),
    Option("frozen", None, "How many paths are frozen until others leave.", 0, _MAX_KEYED_PATHS),
    Option("hidden", None, "How many paths hide their colour while blocked.", 0, _MAX_KEYED_PATHS),
)

_CELLS_PER_COLOR = 16
_COLORINGS_PER_LAYOUT = 6  # candidates that reuse a layout before a new one is generated
_MAX_TRAP_LAYOUTS = 2000
_LINES_CELL_BUDGET = 75_000  # total cells over all candidates
_DEFAULT_LINES_SIZE = (16, 24)
_DEFAULT_LOT_SIZE = (8, 9)
_VEHICLES_PER_COLOR = 4
_MAX_DEFAULT_LOT_COLORS = 8
_LOT_CELL_BUDGET = 12_000  # total cells over all candidates for a difficulty
_TRAP_LOT_CELL_BUDGET = 60_000
_MAX_LOT_ATTEMPTS = 20  # for one candidate
_SPREAD_DECAY = 0.7  # after a queue that the hint search cannot solve
_MAX_KEY_ATTEMPTS = 18  # candidates to try for one with enough paths to freeze or hide


def generate_level(options: Json, target: float | None, seed: str) -> Json:
    """Generate a valid level with `solution` and `difficulty`, its paths in solution order.

    `target` is the difficulty to aim for, from 0 to 1, or None for any.
    """
    has_tray = not (options.get("no-tray") or options.get("paint"))
    _validate_options(options, has_tray, target)
    mask, rng = _create_mask(options, has_tray, target), Random(seed)
    if not mask.cell_colors:
        raise create_option_error(
            "shape_too_thin", "the shape is too thin to hold a path at this size: raise {size}"
        )
    create_candidate: Callable[[float], Json]
    if options.get("passengers"):
        generate_lot = _generate_trap_lot if options.get("trap") else _generate_lot
        create_candidate = partial(generate_lot, mask, options, rng)
    elif has_tray:
        create_candidate = _TrayLevelGenerator(mask, options, rng).generate_candidate
    else:
        create_candidate = partial(_generate_lines_candidate, mask, options, rng)
    if options.get("frozen") or options.get("hidden"):
        create_candidate = partial(_generate_keyed_candidate, create_candidate, options, rng)
    # Playouts nearly always take a trap's bait, so a trap's difficulty cannot be tuned.
    target = None if options.get("trap") else target
    if has_tray and not options.get("passengers"):
        return generate_for_difficulty(create_candidate, create_playout, target)
    max_attempts = (_LOT_CELL_BUDGET if has_tray else _LINES_CELL_BUDGET) // len(mask.cell_colors)
    return generate_for_difficulty(create_candidate, create_playout, target, max_attempts)


def list_sizes(options: Json) -> list[Json]:
    """Return each size or colour count that a difficulty curve may use, unless `options` fix it."""
    has_tray = not (options["no-tray"] or options["paint"])
    if has_tray and not options["passengers"]:
        return [] if options["colors"] else [{"colors": n} for n in range(4, MAX_COLORS + 1)]
    if options["size"] or options["shape"]:
        return []
    if has_tray:
        return [{"size": (width, width + 1)} for width in range(6, 12)]
    return [{"size": (width, width * 3 // 2)} for width in range(8, 30, 2)]


def _validate_options(options: Json, has_tray: bool, target: float | None) -> None:
    if options.get("paint") and not options.get("shape"):
        raise create_option_error(
            "missing_option", "{paint} takes its colours from a shape: add {shape}"
        )
    if options.get("paint") and options.get("colors"):
        raise create_option_error("conflicting_options", "give {paint} or {colors}, not both")
    if not has_tray and options.get("tray"):
        raise create_option_error(
            "conflicting_options",
            "{tray} is for a board with a tray, and {no-tray} or {paint} gives none",
        )
    if not has_tray and options.get("passengers"):
        raise create_option_error(
            "conflicting_options", "{passengers} needs a tray, and {no-tray} or {paint} gives none"
        )
    if options.get("hidden") and not (has_tray or options.get("paint") or options.get("colors")):
        raise create_option_error("missing_option", "{hidden} covers colours: add {colors}")
    if not has_tray and options.get("trap"):
        raise create_option_error(
            "conflicting_options",
            "{trap} needs a tray: without one, tapping a free path never loses",
        )
    if not has_tray and target and not options.get("lives"):
        raise create_option_error(
            "missing_option",
            "a board with no tray is lost only by running out of lives: add {lives}",
        )


def _create_mask(options: Json, has_tray: bool, target: float | None) -> CellMask:
    size = options.get("size")
    if options.get("shape"):
        return shapes.create_shape_mask(
            options["shape"], size, has_tray, bool(options.get("paint"))
        )
    if size:
        return create_full_mask(size[0], size[1] or size[0])
    if options.get("passengers"):
        return create_full_mask(*_DEFAULT_LOT_SIZE)
    if has_tray:
        side = round(((options.get("colors") or 6) * _CELLS_PER_COLOR) ** 0.5)
        return create_full_mask(side, side)
    scale = 1 if target is None else 0.7 + 0.7 * target  # a larger board causes more blocked taps
    return create_full_mask(
        round(_DEFAULT_LINES_SIZE[0] * scale), round(_DEFAULT_LINES_SIZE[1] * scale)
    )


def _generate_lines_candidate(mask: CellMask, options: Json, rng: Random, hardness: float) -> Json:
    paths = generate_lines_layout(mask, hardness, rng)
    colors = [mask.cell_colors[path[0]] for path in paths]
    if options.get("colors"):
        colors = [PALETTE[index % options["colors"]] for index in range(len(paths))]
    return _sort_by_solution(_build_level(mask, options, paths, colors) | {"tray": False})


def _generate_keyed_candidate(
    create_candidate: Callable[[float], Json], options: Json, rng: Random, hardness: float
) -> Json:
    """Return a candidate with frozen and hidden paths, which the hint search can still solve."""
    counts = options.get("frozen") or 0, options.get("hidden") or 0
    for _ in range(_MAX_KEY_ATTEMPTS):
        candidate = create_candidate(hardness)
        level = add_path_keys(candidate, *counts, bool(options.get("trap")), rng)
        if level and finish(search(create_initial_state(level))).solvable:
            return level
        if max(counts) > 2 * len(candidate["arrows"]):
            break
    raise create_option_error(
        "board_too_small",
        "too few of about {paths} can be frozen or hidden, as the first moves must stay open:"
        " lower {frozen} or {hidden}, or raise {size} and {colors}",
        paths=format_count(len(candidate["arrows"]), "path"),
    )


def _generate_lot(mask: CellMask, options: Json, rng: Random, hardness: float) -> Json:
    """Generate a level with passengers. A higher `hardness` fills more of the tray."""
    capacity, spread = options.get("tray") or DEFAULT_TRAY_CAPACITY, hardness
    for _ in range(_MAX_LOT_ATTEMPTS):
        paths = generate_lot_layout(mask, 0.1 + 0.3 * rng.random(), rng)
        color_count = options.get("colors") or min(
            _MAX_DEFAULT_LOT_COLORS, 1 + len(paths) // _VEHICLES_PER_COLOR
        )
        if color_count > len(paths):
            continue
        colors = [PALETTE[index % color_count] for index in range(len(paths))]
        rng.shuffle(colors)
        seats = [SEATS_PER_CELL * len(path) for path in paths]
        level = _build_level(mask, options, paths, colors)
        level["arrows"] = [
            create_path_object(raw_path, seats=seat_count)
            for raw_path, seat_count in zip(level["arrows"], seats)
        ]
        level["passengers"] = group_passengers(generate_queue(seats, colors, capacity, spread, rng))
        # The new order can change the search, so the sorted level is the one to prove.
        level = _sort_by_solution(level)
        if level["arrows"] and finish(search(create_initial_state(level))).solvable:
            return level
        spread *= _SPREAD_DECAY
    raise create_option_error(
        "board_too_small",
        "{vehicles} in {cells} cannot have {color_count} colours: raise {size} or lower {colors}",
        vehicles=format_count(len(paths), "vehicle"),
        cells=format_count(len(mask.cell_colors), "cell"),
        color_count=color_count,
    )


def _generate_trap_lot(mask: CellMask, options: Json, rng: Random, hardness: float) -> Json:
    for _ in range(_TRAP_LOT_CELL_BUDGET // max(len(mask.cell_colors), 100)):
        level = _generate_lot(mask, options, rng, 1)
        if finish(is_trap(GAME.id, create_initial_state(level))):
            return level
    raise create_option_error(
        "trap_not_found", "no trap was found for this tray capacity: raise {colors} or lower {tray}"
    )


class _TrayLevelGenerator:
    def __init__(self, mask: CellMask, options: Json, rng: Random) -> None:
        count = options.get("colors") or round(len(mask.cell_colors) / _CELLS_PER_COLOR)
        self._colors = PALETTE[: min(max(count, 1), MAX_COLORS)]
        self._mask = mask
        self._options = options
        self._rng = rng
        self._paths: list[Cells] = []
        self._candidate_count = 0

    def generate_candidate(self, hardness: float) -> Json:
        """Generate a solvable level. A higher `hardness` spreads each colour's paths further."""
        colors = (
            self._generate_trap_coloring()
            if self._options.get("trap")
            else self._generate_coloring(hardness)
        )
        return _sort_by_solution(_build_level(self._mask, self._options, self._paths, colors))

    def _generate_coloring(self, hardness: float) -> list[str]:
        if self._candidate_count % _COLORINGS_PER_LAYOUT == 0:
            # A high chain weight leaves few paths free at once, so there are few wrong moves.
            self._generate_layout(0.1 + 0.3 * self._rng.random() + max(0, 0.5 - 2 * hardness))
        self._candidate_count += 1
        capacity = self._options.get("tray") or DEFAULT_TRAY_CAPACITY
        return generate_color_sequence(self._colors, capacity, hardness**3, self._rng)

    def _generate_trap_coloring(self) -> list[str]:
        capacity = self._options.get("tray") or DEFAULT_TRAY_CAPACITY
        can_fill_tray = (MATCH_SIZE - 1) * len(self._colors) > capacity  # without any match
        for _ in range(_MAX_TRAP_LAYOUTS if can_fill_tray else 0):
            self._generate_layout(0.5 + 2 * self._rng.random())
            uncolored_level = _build_level(
                self._mask, self._options, self._paths, [""] * len(self._paths)
            )
            if coloring := find_trap_coloring(
                create_initial_state(uncolored_level), self._colors, self._rng
            ):
                return coloring
        raise create_option_error(
            "trap_not_found",
            "no trap was found for this tray capacity: raise {colors} or lower {tray}",
        )

    def _generate_layout(self, chain_weight: float) -> None:
        count = MATCH_SIZE * len(self._colors)
        self._paths = (
            generate_tray_layout(self._mask, count, chain_weight, self._rng) or self._paths
        )
        if not self._paths:
            cells = format_count(len(self._mask.cell_colors), "cell")
            raise create_option_error(
                "board_too_small",
                "{path_count} paths do not fit in {cells}: raise {size} or lower {colors}",
                path_count=count,
                cells=cells,
            )


def _build_level(mask: CellMask, options: Json, paths: list[Cells], colors: Sequence[str]) -> Json:
    seconds, capacity = options.get("time"), options.get("tray")
    if seconds and seconds < len(paths) * MIN_SECONDS_PER_TAP:
        raise create_option_error(
            "time_too_short",
            "{seconds} seconds is too short to tap {path_count} paths: raise {time}",
            path_count=len(paths),
            seconds=seconds,
        )
    keys = {
        "row": mask.rows,
        "col": mask.cols,
        "levelTime": seconds,
        "trayCapacity": None if capacity == DEFAULT_TRAY_CAPACITY else capacity,
        "lives": options.get("lives"),
        "arrows": [serialize_path(*pair, mask.rows, mask.cols) for pair in zip(paths, colors)],
    }
    return {key: value for key, value in keys.items() if value}


def _sort_by_solution(level: Json) -> Json:
    """Reorder the paths by the solver's solution, which completes one triple at a time.

    Hints that follow this order look natural. With no solution, the result has no paths.
    """
    arrows = [level["arrows"][path] for path in finish(search(create_initial_state(level))).moves]
    header = {key: value for key, value in level.items() if key != "arrows"}
    return header | {"arrows": arrows, "solution": list(range(len(arrows)))}
