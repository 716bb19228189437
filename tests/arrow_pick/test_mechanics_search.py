"""The searches for levels with passengers or frozen paths, against brute force."""

from collections import Counter
from random import Random

import pytest

from gameplay.arrow_pick import find_free_paths, passenger_solver, puzzle, solver
from gameplay.arrow_pick.studio import STUDIO
from gameplay.arrow_pick.studio.validation.judging import create_initial_state
from gameplay.core.puzzle import WON, apply_move, finish
from tests.levels.brute_force import can_clear
from tests.rules.boards import create_lanes_level, is_solution, set_path_keys


def create_random_level(rng, has_passengers):
    """Create up to 9 paths in lanes. A few levels have an uncoloured path or a wrong queue."""
    cars = (
        rng.choices("RBG", k=rng.randint(5, 9))
        if has_passengers
        else [*rng.choice(["RBG", "RRB"]) * 3]
    )
    rng.shuffle(cars)
    if rng.random() < 0.1:
        cars.insert(rng.randrange(len(cars)), "-")
    for _ in range(rng.randint(2, 4)):
        cars.insert(rng.randrange(len(cars)), " ")
    level = create_lanes_level(
        "".join(cars), trayCapacity=rng.randint(2, 4 if has_passengers else 6)
    )
    path_count, frozen_probability = len(level["arrows"]), rng.choice([0.1, 0.3])
    for index in range(path_count):
        frozen = rng.randrange(path_count) if rng.random() < frozen_probability else 0
        level = set_path_keys(level, index, frozen=frozen, seats=rng.randint(1, 4))
    if has_passengers:
        queue = [
            path["color"] for path in level["arrows"] if path["color"] for _ in range(path["seats"])
        ]
        rng.shuffle(queue)
        level["passengers"] = rng.choice([queue] * 8 + [queue[1:], [*queue, "red"]])
    return level


@pytest.mark.parametrize("has_passengers", [True, False])
@pytest.mark.parametrize("is_large", [False, True])
def test_search_matches_brute_force(has_passengers, is_large, monkeypatch):
    if is_large:  # force the large-board code paths on a small board
        monkeypatch.setattr(passenger_solver, "_MAX_BOUNDED_PATHS", 0)
        monkeypatch.setattr(solver, "_FAST_PATH_FREE_COUNT", 0)
    rng, verdicts = Random(is_large), Counter()
    for _ in range(300):
        level = create_random_level(rng, has_passengers) | {"tray": rng.random() < 0.95}
        segments = rng.choice([0, 0, 0, rng.randint(1, 10)])
        state, taps = create_initial_state(level, {"segmentsMode": segments}), []
        for _ in range(rng.choice([0, 0, 1, 3])):
            if not puzzle.get_outcome(state):
                taps.append(rng.choice(find_free_paths(state)))
                state = apply_move(puzzle, state, taps[-1])
        result = finish(puzzle.search(state))
        assert result.solvable == can_clear(state), (level, segments, taps)
        assert not result.solvable or is_solution(level, [*taps, *result.moves], segments)
        verdicts[result.solvable] += 1
    assert min(verdicts[True], verdicts[False]) > 50


def test_search_parks_a_small_vehicle_early_so_that_it_departs_first():
    runs = [["red", 4], ["blue", 1], ["green", 2], ["yellow", 4], ["green", 2], ["blue", 4]]
    # Path 3 must exit before path 1 does, or else it still holds a slot when yellow arrives.
    level = create_lanes_level("RB YB G", passengers=runs, trayCapacity=3)
    level = set_path_keys(level, 3, seats=1)
    assert finish(puzzle.search(create_initial_state(level))).moves[:3] == (3, 1, 0)


@pytest.mark.parametrize("has_passengers", [True, False])
def test_search_refutes_late_thawing_paths_without_enumerating_exits(has_passengers):
    level = create_lanes_level(" ".join(["RB", "GY", "BG", "YR"] * 3), trayCapacity=3)
    if has_passengers:
        level["passengers"] = [[color, 8] for color in ["red", "blue", "green", "yellow"] * 3]
    for index in (0, 2, 4):
        level = set_path_keys(level, index, frozen=21)
    assert finish(solver.search(create_initial_state(level), 50)).solvable is False


def test_search_is_undecided_when_the_budget_runs_out():
    level = create_lanes_level("R B G", passengers=[["red", 4], ["blue", 4], ["green", 4]])
    assert finish(solver.search(create_initial_state(level), 10)).solvable is None


@pytest.mark.parametrize("seed", range(4))
def test_search_decides_40_buses_within_the_hint_budget(seed):
    options = {"passengers": True, "size": (10, 10), "frozen": 4}
    level = STUDIO.generator.generate(options, None, str(seed))
    verdicts = [
        finish(puzzle.search(create_initial_state(level | {"trayCapacity": capacity}))).solvable
        for capacity in range(1, 8)
    ]
    assert set(verdicts) == {False, True}
    assert verdicts == sorted(verdicts)


@pytest.mark.parametrize("has_passengers", [True, False])
def test_playout_wins_only_if_the_reducer_can(has_passengers):
    rng = Random(1)
    for _ in range(60):
        level = create_random_level(rng, has_passengers) | {"trayCapacity": 12}
        if all(path["color"] for path in level["arrows"]):
            state = create_initial_state(level)
            while not puzzle.get_outcome(state):  # the tray cannot fill, so any order is as good
                state = apply_move(puzzle, state, find_free_paths(state)[0])
            assert STUDIO.create_playout(level, {})(rng) == (puzzle.get_outcome(state) == WON)
