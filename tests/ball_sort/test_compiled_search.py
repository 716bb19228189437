from random import Random

import pytest

from gameplay.ball_sort import check_win, find_valid_moves, init, move_ball, studio
from gameplay.ball_sort.studio import compiled_search
from gameplay.ball_sort.studio.compiled_search import search_compiled
from gameplay.core.errors import OperationError
from gameplay.core.puzzle import finish

RULES = ["top_ball_only", "pour"]
BUDGET = 10**7
HARD_DEAL = {"colorCount": 14, "tubeCapacity": 5, "emptyTubeCount": 3, "seed": 1}
KEY_FACTORIES = {
    "buffer": lambda rng, colors: True,
    "onlyColor": lambda rng, colors: rng.choice(colors),
    "receiveOnly": lambda rng, colors: True,
    "lock": lambda rng, colors: rng.choice([{"tubes": rng.randint(1, 2)}, {"color": colors[0]}]),
}


def create_keyed_level(rng, keys):
    """Return a small level with mixed capacities, colours that fill two tubes, and `keys`."""
    capacities = [rng.choice([1, 2, 3, 3, 3, 4]) for _ in range(5)]
    colors = [rng.choice([index, index, 0]) for index in range(3)]
    tubes = [{"balls": [], "capacity": capacity} for capacity in capacities]
    balls = [color for color, capacity in zip(colors, capacities) for _ in range(capacity)]
    for ball in rng.sample(balls, len(balls)):
        open_tubes = [tube for tube in tubes[:4] if len(tube["balls"]) < tube["capacity"]]
        rng.choice(open_tubes)["balls"].append(ball)
    for key in keys:
        for tube in rng.sample(tubes, rng.randint(1, 2) if len(keys) == 1 else rng.randint(0, 1)):
            tube[key] = KEY_FACTORIES[key](rng, colors)
    return {"tubes": tubes}


def find_min_move_count(state):
    """Search breadth first over every move that the reducer allows."""
    layer, visited, move_count = [state], set(), 0
    while layer:
        if any(map(check_win, layer)):
            return move_count
        successors = {
            (successor.board, successor.locked): successor
            for parent in layer
            for move in find_valid_moves(parent)
            for successor in [move_ball(parent, move.from_tube, move.to_tube).new_state]
        }
        layer = [successor for key, successor in successors.items() if key not in visited]
        visited |= successors.keys()
        move_count += 1
    return None


def is_win(state, moves):
    for source, target in moves:
        state = move_ball(state, source, target).new_state
    return check_win(state)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("keys", [[], *([key] for key in KEY_FACTORIES), [*KEY_FACTORIES]], ids=str)
def test_search_compiled_matches_brute_force(keys, rule):
    rng, verdicts = Random(str(keys)), set()
    for _ in range(40):
        level = create_keyed_level(rng, keys) | {"moveRule": rule}
        state = init(level)
        expected = find_min_move_count(state)
        shortest = finish(search_compiled(state, None, BUDGET))
        greedy = finish(search_compiled(state, None, BUDGET, run_weight=4))
        assert shortest.solvable is greedy.solvable is (expected is not None), level
        if expected:
            bounded = finish(search_compiled(state, expected, BUDGET, run_weight=1))
            assert len(shortest.moves) == len(bounded.moves) == expected, level
            assert all(is_win(state, result.moves) for result in (shortest, greedy, bounded))
            assert finish(search_compiled(state, expected - 1, BUDGET)).solvable is False, level
        verdicts.add(shortest.solvable)
    assert verdicts == {True, False}


@pytest.mark.parametrize("rule", RULES)
def test_search_compiled_completes_tube_temporarily_to_open_lock(rule):
    tubes = [
        {"balls": ["red"] * 2, "capacity": 3},
        {"balls": ["red"], "lock": {"color": "red"}, "capacity": 2, "buffer": True},
        {"balls": [], "capacity": 1},
    ]
    state = init({"tubes": tubes, "moveRule": rule})
    moves = finish(search_compiled(state, None, BUDGET)).moves
    assert len(moves) == 3 and moves[0] == (0, 2) and is_win(state, moves)


@pytest.mark.parametrize(("rule", "expected"), [("top_ball_only", 64 * 16), ("pour", 64)])
def test_search_compiled_solves_board_at_size_limits(rule, expected):
    """Each tube's upper half belongs on the next tube's lower half; one of those starts bare."""
    tubes = [[color] * 16 + [color + 1] * 16 for color in range(63)] + [[63] * 16, [0] * 16]
    state = init({"tubeCapacity": 32, "tubes": tubes + [[]] * 35, "moveRule": rule})
    moves = finish(search_compiled(state, None, BUDGET)).moves
    assert len(moves) == expected and is_win(state, moves)


@pytest.mark.parametrize("rule", RULES)
def test_solve_fills_giant_tube(rule):
    tubes = [[color] * 2 + ["gold"] * 2 for color in range(8) for _ in range(2)]
    giant = {"balls": [], "capacity": 32, "onlyColor": "gold", "receiveOnly": True}
    level = {"tubes": [*tubes, giant], "moveRule": rule}
    result = studio.solve(level)
    assert result.optimal and len(result.moves) == (24 if rule == "pour" else 48)
    assert is_win(init(level), result.moves)


def test_search_compiled_yields_often_and_stops_at_budget():
    search = search_compiled(init(HARD_DEAL), None, 20_000)
    assert 100 < sum(1 for _ in search) < 400
    assert finish(search_compiled(init(HARD_DEAL), None, 20_000)).solvable is None


def test_search_compiled_stops_at_memory_limit(monkeypatch):
    state = init({"colorCount": 12})
    assert finish(search_compiled(state, None, BUDGET)).solvable
    monkeypatch.setattr(compiled_search, "MAX_BYTES", 20_000)
    assert finish(search_compiled(state, None, BUDGET)).solvable is None


def test_load_search_class_rejects_binary_of_other_source(monkeypatch, tmp_path):
    edited_source = tmp_path / "astar.py"
    edited_source.write_bytes(compiled_search._SOURCE.read_bytes() + b"# an edit\n")
    monkeypatch.setattr(compiled_search, "_SOURCE", edited_source)
    with pytest.raises(OperationError, match="has not been compiled since it last changed"):
        compiled_search._load_search_class.__wrapped__()
