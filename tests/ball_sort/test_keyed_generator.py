import pytest

from gameplay.ball_sort import init
from gameplay.ball_sort.studio import STUDIO
from gameplay.core.errors import InputError
from gameplay.design.difficulty import is_on_target
from tests.ball_sort.keyed_boards import count_shortest_win
from tests.rules.boards import is_solution


def generate_level(seed="1", difficulty=None, **options):
    defaults = {"colors": 6, "capacity": 4, "spare": 2}
    return STUDIO.generator.generate(defaults | options, difficulty, seed)


@pytest.mark.parametrize(
    "options",
    [
        {"locks": 4},
        {"giant": True, "pour": True},
        {"buffers": 2, "spare": 1, "hidden": True},
        {"locks": 2, "giant": True, "buffers": 1, "time": 90, "slack": 2},
        {"locks": 3, "colors": 12, "max-moves": 45, "pour": True},
    ],
)
def test_generated_level_is_valid_and_has_requested_keys(options):
    level = generate_level(**options)
    result, state = STUDIO.judge(level, {}), init(level)
    assert result.solvable and not result.flaws and is_solution(level, level["solution"])
    assert sum(state.locked) == options.get("locks", 0)
    assert sum(spec.is_buffer for spec in state.specs) == options.get("buffers", 0)
    assert sum(spec.capacity == 8 for spec in state.specs) == options.get("giant", 0)
    assert state.time_left == options.get("time")


@pytest.mark.parametrize("seed", "123")
def test_generated_par_matches_brute_force(seed):
    level = generate_level(seed, colors=3, capacity=2, spare=1, locks=1, giant=True, buffers=1)
    assert level["par"] == count_shortest_win(init(level))


def test_generator_reaches_difficulty_with_keys():
    level = generate_level(difficulty=0.45, locks=2, buffers=1, spare=1)
    assert is_on_target(level["difficulty"], 0.45)


def test_time_option_keeps_board_of_seed():
    assert generate_level(time=60) == generate_level() | {"levelTime": 60}


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"locks": 5}, "too_many_locks"),
        ({"time": 1}, "time_too_short"),
        ({"giant": True, "max-moves": 2}, "board_not_found"),
    ],
)
def test_generator_rejects_impossible_options(options, code):
    with pytest.raises(InputError) as error:
        generate_level(**options)
    assert error.value.code == code
