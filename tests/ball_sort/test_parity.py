"""Ball Sort gives identical results on CPython and MicroPython."""

import json
from random import Random

from gameplay.ball_sort.studio import STUDIO
from tests.ball_sort.keyed_boards import create_random_keyed_level
from tests.levels.level_assertions import load_campaign
from tests.support.micropython import run_on_both_interpreters, run_on_micropython

RANDOM_GAMES_SCRIPT = """
import json
from gameplay import ball_sort
from gameplay.core.seeded_random import SeededRandom


def play_random_game(seed):
    pick = SeededRandom(seed).randrange
    config = {"colorCount": 2 + pick(5), "tubeCapacity": 2 + pick(3), "seed": seed}
    config.update({"emptyTubeCount": 1 + pick(2), "maxMoves": 30 * pick(2)})
    config.update({"moveRule": (None, "pour")[pick(2)], "hidden": pick(2) == 1})
    state = initial_state = ball_sort.init(config)
    for _ in range(40):
        legal, roll = ball_sort.find_valid_moves(state), pick(40)
        if legal and roll > 8:
            move = legal[pick(len(legal))]
            action = {"type": "move", "from": move.from_tube, "to": move.to_tube}
        elif roll > 2:
            action = {"type": "move", "from": pick(9) - 1, "to": pick(9)}
        else:
            action = {"type": ("reset", "addTube", "check")[roll]}
        state = ball_sort.dispatch(state, action)
        if roll == 3:
            state = ball_sort.rewind(state, initial_state)
        yield ball_sort.get_state(state)


def iter_games():
    for seed in range(300):
        yield json.dumps(list(play_random_game(seed)))
"""


def test_random_games_match_across_interpreters():
    cpython_games, micropython_games = run_on_both_interpreters(RANDOM_GAMES_SCRIPT, "iter_games")
    assert micropython_games == cpython_games
    assert any(state["win"] for game in cpython_games for state in game)


SEARCH_SCRIPT = """
from gameplay.ball_sort import puzzle
from gameplay.core.puzzle import finish
from gameplay.core.registry import unpack_level

for colors, spare, limit in ((3, 1, 2), (6, 2, None), (6, 2, 19), (9, 1, None), (12, 2, None)):
    for seed, rule in ((1, None), (-7, None), (2**40, None), (1, "pour"), (2, "pour")):
        config = {"colorCount": colors, "emptyTubeCount": spare, "maxMoves": limit, "seed": seed}
        config["moveRule"] = rule
        state = puzzle.create_state(config, {})
        moves = finish(puzzle.search(state)).moves
        print(state.tubes, moves, puzzle.is_dead_end(state))
        print(finish(puzzle.search(state, len(moves) - 1)).moves if colors < 7 else "")
for record in %r:
    level = unpack_level("ball_sort", record)
    print(level["solution"], finish(puzzle.search(puzzle.create_state(level, {}))).moves)
"""


def test_deal_unpack_and_search_match_across_interpreters(capsys):
    script = SEARCH_SCRIPT % list(map(STUDIO.pack, load_campaign("ball_sort")[::40]))
    exec(script, {})
    assert run_on_micropython(script) == capsys.readouterr().out


KEYED_GAMES_SCRIPT = """
import json
from gameplay import ball_sort
from gameplay.ball_sort import puzzle
from gameplay.core.puzzle import finish
from gameplay.core.seeded_random import SeededRandom


def iter_games():
    pick = SeededRandom(1).randrange
    for text in %r:
        level = json.loads(text)
        state = initial_state = ball_sort.init(level)
        log = [puzzle.get_identity(level)["tubes"], [spec.position for spec in state.specs]]
        for _ in range(8):
            result = finish(puzzle.search(state, 6 if pick(3) == 0 else None))
            log.append([result.solvable, result.moves, puzzle.is_dead_end(state)])
            log.append([puzzle.get_state_lower_bound(state), puzzle.get_outcome(state)])
            move = result.moves[0] if result.moves and pick(4) else (pick(3), pick(3))
            action = puzzle.convert_move_to_action(move) if pick(12) else {"type": "addTube"}
            transition = puzzle.step(state, action)
            if transition:
                event, state = transition.event, puzzle.tick(transition.state, pick(30) / 10)
                log.append([getattr(event, key, None) for key in ("opened", "reason")])
            state = state if pick(12) else ball_sort.rewind(state, initial_state)
            log.append(ball_sort.get_state(state))
        yield json.dumps(log)
"""


def test_tube_keys_match_across_interpreters():
    levels = [create_random_keyed_level(Random(seed)) for seed in range(80)]
    for level in levels[::3]:
        level["levelTime"] = 9.5
        level["tubes"] = [
            (tube if isinstance(tube, dict) else {"balls": tube}) | {"position": [1.5 * index, 0]}
            for index, tube in enumerate(level["tubes"])
        ]
    script = KEYED_GAMES_SCRIPT % [json.dumps(STUDIO.canonicalize(level)) for level in levels]
    cpython_games, micropython_games = run_on_both_interpreters(script, "iter_games")
    assert micropython_games == cpython_games
    for expected in ("won", "timeout", "deadlock", "locked", "receive_only", "only_color"):
        assert f'"{expected}"]' in json.dumps(cpython_games)


def test_canonical_color_labels_match_across_interpreters():
    names = [
        ["Rouge", "Été"],
        ["e\u0301té", "ROUGE"],
        ["\u00a0red", "ÉTÉ"],
        ["#f00", "\u212a", "k"],
    ]
    level = STUDIO.canonicalize({"tubes": names})
    script = f"from gameplay.ball_sort import init\nprint([list(t) for t in init({level}).board])"
    assert json.loads(run_on_micropython(script)) == [[0, 1], [1, 0], [2, 1], [2, 3, 3]]
