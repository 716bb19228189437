import tracemalloc
from random import Random

import pytest

from gameplay.arrow_pick import find_free_paths, puzzle, solver, studio
from gameplay.arrow_pick.solver import search
from gameplay.arrow_pick.studio.validation import judging
from gameplay.arrow_pick.studio.validation.judging import create_initial_state
from gameplay.core.errors import InputError
from gameplay.core.puzzle import apply_move, finish
from tests.levels.brute_force import can_clear
from tests.rules.boards import create_lanes_level, create_random_arrows_level, is_solution

COLORINGS = {
    "threes": [0, 1, 2, 3] * 3,
    "sixes": [0, 0, 1, 2] * 3,
    "nines": [0, 0, 0, 1] * 3,
    "uncoloured": [None] * 7,
    "mixed": [0, 1, None] * 3,
    "unbalanced": [0, 0, 0, 0, 1, 1, 1, 2, 2],
}


def create_random_lanes(rng, colors):
    """Create a level with no dependency cycles, so only the tray can make it unsolvable."""
    cars = ["-" if color is None else "RBGY"[color] for color in colors]
    rng.shuffle(cars)
    for _ in range(rng.randint(1, 3)):
        cars.insert(rng.randrange(len(cars)), " ")
    return create_lanes_level("".join(cars))


@pytest.mark.parametrize("create_level", [create_random_arrows_level, create_random_lanes])
@pytest.mark.parametrize("coloring", COLORINGS)
@pytest.mark.parametrize("overrides", [{}, {"_FAST_PATH_FREE_COUNT": 0, "_MAX_CACHED_DEPTHS": 1}])
def test_search_matches_brute_force(coloring, create_level, overrides, monkeypatch):
    for name, value in overrides.items():  # force the large-board code paths on a small board
        monkeypatch.setattr(solver, name, value)
    rng = Random(coloring)
    for _ in range(40):
        level = create_level(rng, COLORINGS[coloring]) | {"trayCapacity": rng.randint(2, 6)}
        level["tray"] = rng.random() < 0.9
        segments = rng.choice([0, 0, rng.randint(1, 13)])
        state, taps = create_initial_state(level, {"segmentsMode": segments}), []
        for _ in range(rng.choice([0, 0, 2, 4])):
            if not puzzle.get_outcome(state):
                taps.append(rng.choice(find_free_paths(state)))
                state = apply_move(puzzle, state, taps[-1])
        result = finish(puzzle.search(state))
        assert result.solvable is can_clear(state), (level, segments, taps)
        assert not result.solvable or is_solution(level, [*taps, *result.moves], segments)


def test_judge_reports_exact_minimum_tray_capacity():
    rng = Random(5)
    for _ in range(20):
        level = create_random_lanes(rng, COLORINGS["threes"])
        capacities = (
            capacity
            for capacity in range(3, 10)
            if can_clear(create_initial_state(level | {"trayCapacity": capacity}))
        )
        reason = studio.judge(level | {"trayCapacity": 2}).reason
        assert reason.endswith(f"the smallest solvable trayCapacity is {next(capacities)}")


def test_judge_reports_cycle_separately_from_its_dependents():
    arrows = [[[0, 0], [1, 0]], [[2, 0], [3, 0]], [[5, 0], [4, 0]]]
    assert studio.judge({"row": 2, "col": 6, "arrows": arrows}).reason == (
        "it cannot be won: paths 1 and 2 block each other (1, head at [3, 0], meets 2 at [4, 0];"
        " 2, head at [4, 0], meets 1 at [3, 0]); that blocks 1 more path"
    )


def test_judge_returns_unknown_when_budget_is_exhausted(monkeypatch):
    monkeypatch.setattr(judging, "SEARCH_BUDGET", 1)
    result = studio.judge(create_lanes_level("RBG GBR BRG"))
    assert result.solvable is None and "budget" in result.reason


def test_judge_solves_100_by_100_board():
    level = create_lanes_level(" ".join(["RBGY" * 3] * 100)) | {"col": 100}
    result = studio.judge(level)
    assert not result.flaws and is_solution(level, result.moves)


def create_queues_level(colors, rows, **keys):
    """Create right-facing one-cell paths, distributed round-robin over `rows` queues."""
    arrows = [[[255 - index // rows, index % rows, color]] for index, color in enumerate(colors)]
    return {"row": 256, "col": 256, "arrows": arrows, **keys}


def create_shuffled_colors(count, colors):
    color_indices = [index // 3 % colors for index in range(count)]
    Random(0).shuffle(color_indices)
    return color_indices


def measure_search(level, budget=judging.SEARCH_BUDGET):
    """Return the search result, its step count, and its peak memory in bytes."""
    steps, task = 0, search(create_initial_state(level), budget)
    tracemalloc.start()
    try:
        while True:
            next(task)
            steps += 1
    except StopIteration as stop:
        return stop.value, steps, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("colors", [1, 12])
def test_search_bounds_steps_and_memory_at_path_limit(colors):
    level = create_queues_level(create_shuffled_colors(9999, colors), 256)
    result, steps, peak_bytes = measure_search(level)
    assert is_solution(level, result.moves) and steps < 5 * 9999 and peak_bytes < 40_000_000


def test_search_stays_within_budget_on_hard_board():
    level = create_queues_level(create_shuffled_colors(3000, 12), 100, trayCapacity=4)
    level["arrows"] += [[[x, 200, 20 + x % 4]] for x in range(12)]  # an unsolvable queue
    result, steps, peak_bytes = measure_search(level, 100_000)
    assert result.solvable is None and steps < 100_000 and peak_bytes < 20_000_000


def test_judge_rejects_thousands_of_overlapping_paths():
    with pytest.raises(InputError, match="too many paths overlap"):
        studio.judge({"row": 9, "col": 9, "arrows": [[[index % 2, 0]] for index in range(9999)]})
