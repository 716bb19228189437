"""The rules and the solver must produce identical results on CPython and MicroPython."""

from tests.support.micropython import run_on_both_interpreters

RANDOM_GAMES_SCRIPT = """
import json
from gameplay import arrow_pick
from gameplay.arrow_pick.solver import search
from gameplay.core.seeded_random import SeededRandom
from gameplay.core.puzzle import finish

COLORS = ["red", "#00f", "#0F0", None]


def play_game(seed):
    randrange = SeededRandom(seed).randrange
    arrows = []
    for _ in range(3 + randrange(9)):
        x, y = randrange(9), randrange(9)
        corner = [x + randrange(5) - 2, y]
        tail = [x, y, COLORS[randrange(3 + seed % 2)]]
        arrows.append([tail, corner, [corner[0], y + randrange(3) - 1]])
    raw = {"row": 9, "col": "9", "arrows": arrows, "levelTime": 3 * randrange(3)}
    raw["trayCapacity"] = 3 + randrange(5)
    raw["lives"], raw["tray"] = randrange(5), randrange(4) > 0
    state = initial_state = arrow_pick.init(arrow_pick.parse_level_json(raw), 3 * randrange(2))
    yield {"indices": [list(path.indices) for path in state.level.paths]}
    for _ in range(40):
        roll = randrange(30)
        action = {"type": "clickPath", "pathIndex": randrange(len(arrows) + 1)}
        if roll < 7:
            action = {"type": "tick", "seconds": roll * 0.1} if roll else {"type": "reset"}
        state = arrow_pick.dispatch(state, action)
        if roll == 29:
            state = arrow_pick.rewind(state, initial_state)
        yield arrow_pick.get_state(state)
        if roll == 28:
            yield {"hint": finish(search(state)).moves}


def play_games():
    for seed in range(300):
        yield json.dumps(list(play_game(seed)))
"""

MECHANICS_SCRIPT = """
import json
from gameplay import arrow_pick
from gameplay.arrow_pick import puzzle
from gameplay.core.seeded_random import SeededRandom
from gameplay.core.puzzle import finish

COLORS = ["red", "#00f", 3, "gold"]


def create_level(randrange, has_passengers):
    arrows, runs = [], []
    for index in range(6 * (1 + randrange(3)) if randrange(9) else 36):
        x, y = 2 * (index % 3), index // 3
        color, seats = COLORS[randrange(4) if has_passengers else index % 2], 2 + 2 * randrange(2)
        path = {"points": [[x, y], [x + 1, y]], "color": color, "seats": seats}
        path["hidden"], path["frozen"] = randrange(3) == 0, 0 if randrange(5) else randrange(6)
        arrows.append(path)
        for run in (color, [color, seats - 1]):
            runs.insert(max(0, len(runs) - randrange(6)), run)
    level = {"row": 14, "col": 6, "arrows": arrows, "trayCapacity": 3 + randrange(3), "lives": 9}
    level["passengers"] = runs if has_passengers else None
    return level


def play_game(seed):
    randrange = SeededRandom(seed).randrange
    state = puzzle.create_state(create_level(randrange, seed % 3), {})
    hint = finish(puzzle.search(state))
    yield {"solvable": hint.solvable, "moves": hint.moves}
    path_count = len(state.level.paths)
    for path in [randrange(path_count) for _ in range(seed % 2 * 30)] + list(hint.moves):
        transition = puzzle.step(state, puzzle.convert_move_to_action(path))
        if transition:
            result = transition.event.result
            boardings = result.parking.boardings if result.parking else ()
            is_undone = seed % 2 and not randrange(5)
            state = puzzle.rewind(transition.state, state) if is_undone else transition.state
            yield arrow_pick.get_state(state) | {
                "isFrozen": result.is_frozen,
                "thawed": result.thawed,
                "revealed": result.revealed,
                "boardings": [[tuple(vehicle), count] for vehicle, count in boardings],
                "covered": str(state.covered),
                "key": str(puzzle.get_position_key(state)),
            }


def play_games():
    for seed in range(45):
        yield json.dumps(list(play_game(seed)))
"""


def test_frozen_hidden_and_passengers_match_on_cpython_and_micropython():
    cpython_games, micropython_games = run_on_both_interpreters(MECHANICS_SCRIPT, "play_games")
    assert micropython_games == cpython_games
    assert {game[0]["solvable"] for game in cpython_games} == {True, False}
    keys = {key for game in cpython_games for step in game for key, value in step.items() if value}
    assert keys >= {"isFrozen", "thawed", "revealed", "boardings", "freeSeats", "win", "loseReason"}


def test_random_games_match_on_cpython_and_micropython():
    cpython_games, micropython_games = run_on_both_interpreters(RANDOM_GAMES_SCRIPT, "play_games")
    assert micropython_games == cpython_games
    outcomes = {
        (state.get("win"), state.get("loseReason")) for game in cpython_games for state in game
    }
    losses = {(False, reason) for reason in ("tray_full", "timeout", "no_lives", "stuck")}
    assert outcomes >= {(True, None), *losses}
