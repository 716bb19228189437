from random import Random

import pytest

from gameplay.ball_sort import init, move_ball, puzzle, studio
from gameplay.ball_sort.puzzle import is_dead_end
from gameplay.ball_sort.solver.search import search_board
from gameplay.ball_sort.studio.compiled_search import search_compiled
from gameplay.ball_sort.studio.validation import solving
from gameplay.core.puzzle import finish
from tests.levels.brute_force import find_min_move_count, iter_bfs_layers
from tests.rules.boards import create_random_tubes_level, create_tubes_level, is_solution

SIZES = [(3, 3, 1), (3, 4, 1), (4, 3, 1), (4, 4, 1), (3, 5, 1), (5, 2, 1), (4, 3, 2), (3, 4, 2)]
RULES = ["top_ball_only", "pour"]


def search_hint(level, max_moves=None):
    return finish(puzzle.search(init(level), max_moves))


def has_redundant_move(level, moves):
    """Return whether a move goes from a single-colour tube to an empty one, or is undone."""
    state = init(level)
    for index, (source, target) in enumerate(moves):
        if len(set(state.board[source])) == 1 and not state.board[target]:
            return True
        if index and moves[index - 1] == (target, source):
            return True
        state = move_ball(state, source, target).new_state
    return False


def assert_matches_brute_force(level):
    min_moves, solved = find_min_move_count(level), studio.solve(level)
    assert solved.solvable is (min_moves is not None), level
    if min_moves:
        assert (
            len(solved.moves) == min_moves and solved.optimal and is_solution(level, solved.moves)
        ), level
        exact = level | {"maxMoves": min_moves}
        assert is_solution(exact, studio.judge(exact).moves), level
        assert min_moves == 1 or studio.judge(level | {"maxMoves": min_moves - 1}).solvable is False
        assert not is_dead_end(init(level)), level
    return solved


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("size", SIZES, ids=str)
def test_solvers_match_brute_force(size, rule):
    rng = Random(str(size))
    for _ in range(30):
        level = create_random_tubes_level(rng, *size) | {"moveRule": rule}
        solved, hinted = assert_matches_brute_force(level), search_hint(level)
        assert hinted.solvable is solved.solvable, level
        if min_moves := len(solved.moves):
            assert is_solution(level, hinted.moves), level
            assert not has_redundant_move(level, hinted.moves) and not has_redundant_move(
                level, solved.moves
            )
            assert len(search_hint(level, min_moves).moves) == min_moves, level
            assert search_hint(level, min_moves - 1).solvable is False, level


@pytest.mark.parametrize("size", [(3, 6, 1), (2, 8, 1), (5, 4, 1), (6, 4, 2), (4, 6, 2)], ids=str)
def test_search_compiled_is_optimal_without_upper_bound(size):
    """On boards too large for brute force, the hint search proves that no solution is shorter."""
    rng = Random(str(size))
    for _ in range(25):
        level = create_random_tubes_level(rng, *size)
        result = finish(search_compiled(init(level), None, 10**7))
        assert result.solvable is search_hint(level).solvable, level
        if result.moves:
            assert (
                is_solution(level, result.moves)
                and search_hint(level, len(result.moves) - 1).solvable is False
            )


def test_solve_handles_tube_borrowed_before_any_bottom_run_is_exposed():
    assert (
        len(assert_matches_brute_force(create_tubes_level("BRGRBG GBRRRB GRBBGG -", 6)).moves) == 29
    )


def test_solvability_is_independent_of_move_rule():
    rng, results = Random(3), set()
    for _ in range(100):
        level = create_random_tubes_level(rng, 7, 5, 1)
        results.add(
            (search_hint(level).solvable, search_hint(level | {"moveRule": "pour"}).solvable)
        )
    assert results == {(True, True), (False, False)}


@pytest.mark.parametrize("rule", RULES)
def test_solve_matches_brute_force_on_nonstandard_boards(rule):
    rng = Random(1)
    for _ in range(30):
        level = create_random_tubes_level(rng, 3, 3, 1) | {"moveRule": rule}
        doubled = [[ball % 2 for ball in tube] for tube in level["tubes"]]
        assert_matches_brute_force(level | {"tubes": doubled})
        first, second, *rest = level["tubes"]
        assert_matches_brute_force(level | {"tubes": [first + second[-1:], second[:-1], *rest]})
    assert studio.judge(create_tubes_level("RRRR BBB -")).solvable is False


def test_search_rejects_limit_below_lower_bound_without_yielding():
    assert list(puzzle.search(init({"colorCount": 12}), 5)) == []


@pytest.mark.parametrize("rule", RULES)
def test_is_dead_end_matches_brute_force(rule):
    def get_run_colors(board):
        return sorted(
            tuple(ball for index, ball in enumerate(tube) if tube[index - 1 : index] != (ball,))
            for tube in board
        )

    rng, results = Random(2), set()
    for _ in range(150):
        level = create_random_tubes_level(rng, 4, 4, 1) | {"moveRule": rule}
        run_colors = (get_run_colors(board) for layer in iter_bfs_layers(level) for board in layer)
        initial_runs = next(run_colors)
        is_dead = all(other == initial_runs for other in run_colors)
        assert is_dead_end(init(level)) == is_dead, level
        results.add((is_dead, puzzle.get_outcome(init(level))))
    assert results == {(False, None), (True, None), (True, "deadlock")}
    assert not is_dead_end(init(create_tubes_level("RRRR -")))


def test_search_is_undecided_when_budget_is_exhausted(monkeypatch):
    level = {"colorCount": 12}
    assert finish(search_board(init(level).board, init(level).config, budget=5)).solvable is None
    monkeypatch.setattr(solving, "BUDGET", 5)
    result = studio.solve(level)
    assert result.solvable is None and "budget" in result.reason


def test_solve_returns_solution_not_proved_optimal(monkeypatch):
    level = {"colorCount": 14, "tubeCapacity": 5, "emptyTubeCount": 3, "seed": 1}
    monkeypatch.setattr(solving, "BUDGET", 3000)
    result = studio.solve(level)
    assert result.solvable and not result.optimal and is_solution(level, result.moves)


def test_solve_handles_fourteen_colors():
    level = {"colorCount": 14, "seed": 3}
    moves = studio.solve(level).moves
    assert is_solution(level, moves) and len(moves) <= len(search_hint(level).moves)
