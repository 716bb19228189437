"""Editor operations on a level's `passengers`: enable, read, write, balance and generate it."""

from collections import Counter
from random import Random

from gameplay.arrow_pick.level import DEFAULT_SEATS, parse_level_json
from gameplay.arrow_pick.solver import iter_exit_order
from gameplay.arrow_pick.studio.editing.paths import PathEditor, has_passengers
from gameplay.arrow_pick.studio.generator.lot_filling import QUEUE_SPREAD
from gameplay.arrow_pick.studio.generator.parking_lot import generate_queue
from gameplay.arrow_pick.studio.validation.judging import create_initial_state
from gameplay.arrow_pick.studio.validation.keys import group_passengers
from gameplay.core.colors import parse_piece_color
from gameplay.core.errors import InputError
from gameplay.core.values import Json, parse_int
from gameplay.design.editing import ColorRun, update_keys


def set_passengers_enabled(level: Json, is_enabled: int) -> Json:
    """Add a generated queue, or remove the queue and every path's `seats`."""
    if is_enabled:
        return level if has_passengers(level) else generate_passengers(level, "")
    editor = PathEditor(level)
    for index, path in enumerate(editor.paths):
        if "seats" in path.keys:
            editor.set_key(index, "seats", None)
    return update_keys(editor.to_level(), passengers=None)


def read_runs(level: Json) -> list[ColorRun] | None:
    """Return the runs as `level` lists them, so that adjacent ones of a colour stay separate."""
    if not has_passengers(level):
        return None
    pairs = [run if isinstance(run, (list, tuple)) else (run, 1) for run in level["passengers"]]
    return [
        ColorRun(parse_piece_color(color) or str(color), parse_int(count) or 1)
        for color, count in pairs
    ]


def write_runs(level: Json, runs: list[ColorRun]) -> Json:
    new_level = level | {"passengers": [list(run) for run in runs]}
    parse_level_json(new_level)  # raises `InputError` past the limit on passengers
    return new_level


def count_unassigned_seats(level: Json) -> Counter[str]:
    """Return, by colour, the seats minus the passengers. It is negative for surplus passengers."""
    counts = Counter[str]()
    for path in parse_level_json(level).paths:
        if path.color:
            counts[path.color] += path.seats
    for color, length in read_runs(level) or ():
        counts[color] -= length
    return counts


def suggest_run(level: Json) -> ColorRun:
    """Return a run for the colour with the most unassigned seats."""
    for color, count in count_unassigned_seats(level).most_common(1):
        return ColorRun(color, count if 0 < count < DEFAULT_SEATS else DEFAULT_SEATS)
    raise InputError("Draw a path first: passengers take the colours of the paths.")


def balance_passengers(level: Json) -> Json:
    """Remove surplus passengers from the back of the queue, and append the missing ones."""
    unassigned_counts, runs = count_unassigned_seats(level), []
    if not any(unassigned_counts.values()):
        return level
    for color, length in reversed(read_runs(level) or []):
        surplus_count = min(length, max(0, -unassigned_counts[color]))
        unassigned_counts[color] += surplus_count
        if surplus_count < length:
            runs.append(ColorRun(color, length - surplus_count))
    return write_runs(level, runs[::-1] + [ColorRun(*run) for run in (+unassigned_counts).items()])


def generate_passengers(level: Json, seed: str) -> Json:
    """Replace the queue with a random one, which is winnable if every path can exit."""
    state = create_initial_state(update_keys(level, passengers=None))
    paths = state.level.paths
    exit_order = dict.fromkeys([*iter_exit_order(state), *range(len(paths))])
    vehicles = [paths[index] for index in exit_order if paths[index].color]
    queue = generate_queue(
        [vehicle.seats for vehicle in vehicles],
        [str(vehicle.color) for vehicle in vehicles],
        state.level.tray_capacity,
        QUEUE_SPREAD,
        Random(seed),
    )
    return level | {"passengers": group_passengers(queue)}
