import json
from pathlib import Path
from random import Random

import pytest

from gameplay import ball_sort
from gameplay.ball_sort.studio import playout
from gameplay.ball_sort.studio.validation import solving
from gameplay.core.puzzle import finish
from gameplay.core.registry import detect_game, get_game
from gameplay.design import rating
from gameplay.design.studio import get_studio
from tests.levels.brute_force import find_min_move_count
from tests.rules.boards import (
    create_lanes_level,
    create_random_tubes_level,
    create_tubes_level,
    is_solution,
)


def rate_levels(playable, levels):
    Path("a.json").write_text(json.dumps(levels))
    status, output, _ = playable("rate a.json --json")
    return status, [json.loads(line) for line in output.splitlines()]


def test_rate_accepts_levels_of_both_games(playable):
    limited = create_tubes_level("RR RR -", maxMoves=2)
    status, lines = rate_levels(
        playable, [limited, create_lanes_level("RB BR RB"), create_lanes_level("--- -")]
    )
    assert status == 0 and lines[0] == {
        "file": "a.json",
        "level": 0,
        "skill": "average",
        "difficulty": 0,
        "margin": 0.019,
        "expectedAttempts": 1,
        "par": 2,
        "traps": [[0, 2], [1, 2]],
    }
    assert [(line["difficulty"], line["par"], line["traps"]) for line in lines] == [
        (0, 2, [[0, 2], [1, 2]]),
        (0, 6, []),
        (0, 4, []),
    ]
    expected = "level 0: difficulty 0.0 +/- 0.019, 1.0 expected attempts, par 2, 2 traps: 0>2 1>2\n"
    assert expected in playable("rate a.json")[1]


def test_rate_lists_every_move_of_unsolvable_level_as_trap(playable):
    status, (line,) = rate_levels(playable, [create_tubes_level("RR RR", maxMoves=1)])
    assert (status, line["difficulty"], line["par"], line["traps"]) == (
        1,
        1,
        None,
        [[0, 1], [1, 0]],
    )
    assert "maxMoves is 1" in line["reason"]


@pytest.mark.parametrize("rule", ["top_ball_only", "pour"])
def test_traps_match_brute_force(rule):
    rng, trap_level_count = Random(0), 0
    for _ in range(40):
        level = create_random_tubes_level(rng, 4, 3, 1) | {"moveRule": rule}
        state, losing_moves = ball_sort.init(level), []
        for source, target, _ in ball_sort.find_valid_moves(state):
            next_state = ball_sort.move_ball(state, source, target).new_state
            if find_min_move_count(level | {"tubes": next_state.tubes}) is None:
                losing_moves.append((source, target))
        assert finish(rating.traps(level)) == (losing_moves, [])
        assert finish(rating.par(level)) == find_min_move_count(level)
        trap_level_count += bool(losing_moves and find_min_move_count(level))
    assert trap_level_count


def test_traps_are_undecided_when_budget_is_exhausted(monkeypatch):
    monkeypatch.setattr(solving, "BUDGET", 3)
    traps = finish(rating.traps({"colorCount": 9}))
    assert not traps.moves and len(traps.undecided) == 18


def test_traps_share_one_budget_per_level(monkeypatch):
    level = {"row": 60, "col": 1, "arrows": [[[0, y, y // 3]] for y in range(60)]}
    total_yields = sum(1 for _ in rating.traps(level))
    monkeypatch.setattr(rating, "_TRAP_YIELD_BUDGET", total_yields // 10)
    assert sum(1 for _ in rating.traps(level)) < total_yields // 5
    assert 0 < len(finish(rating.traps(level)).undecided) < 59


@pytest.mark.parametrize("query", [rating.verdict, rating.par, rating.difficulty, rating.traps])
def test_within_resumes_task_after_timeout(query):
    level = {"colorCount": 8, "seed": 2}
    task, timeout_count = query(level), 0
    while True:
        try:
            result = rating.within(task, 0)
            break
        except TimeoutError:
            timeout_count += 1
    assert timeout_count > 5 and result == finish(query(level))


@pytest.mark.parametrize(
    "options",
    ["ball_sort", "ball_sort --pour --hidden --spare 1", "ball_sort --slack 0", "arrow_pick_match"],
)
def test_generate_trap_makes_highest_weight_move_lose(playable, options):
    (level,) = json.loads(playable(f"generate {options} --trap")[1])
    game = detect_game(level)
    weighted_moves = get_studio(game).get_weighted_moves(
        get_game(game).puzzle.create_state(level, {})
    )
    top_move = max(weighted_moves, key=lambda pair: pair[1])[0]
    assert is_solution(level, level["solution"]) and top_move in finish(rating.traps(level)).moves


def test_generate_trap_fails_when_none_is_found(playable):
    status, _, errors = playable("generate ball_sort --trap --colors 2 --capacity 2 --spare 4")
    assert status == 2 and "no trap was found" in errors


def test_playout_ignores_covered_balls():
    """Boards that differ only in covered balls get equal weights, unless they are revealed."""
    first_board, second_board = "RRR BBBR BG GGG -", "GBR GBBR RG RBG -"
    hidden_moves = [
        playout.get_weighted_moves(ball_sort.init(create_tubes_level(notation, hidden=True)))
        for notation in (first_board, second_board)
    ]
    visible_moves = [
        playout.get_weighted_moves(ball_sort.init(create_tubes_level(notation)))
        for notation in (first_board, second_board)
    ]
    assert hidden_moves[0] == hidden_moves[1] != [] and visible_moves[0] != visible_moves[1]


def test_playout_counts_pour_as_one_move():
    level = create_tubes_level("RBBB BRRR -", maxMoves=3)
    assert finish(rating.difficulty(level)) == 1
    assert finish(rating.difficulty(level | {"moveRule": "pour"})) == 0
