"""The rating of a level by simulated players, and its table and chart."""

import csv
import json
from pathlib import Path
from random import Random

import pytest
from PIL import Image, ImageColor

from gameplay.core.puzzle import finish
from gameplay.design.chart import SPIKE_COLOR
from gameplay.design.curve import find_spikes
from gameplay.design.players import AVERAGE, EXPERT, NOVICE, SKILLS, choose_move, measure_rating
from gameplay.design.rating import rate_level
from tests.rules.boards import create_lanes_level, create_tubes_level

EASY_LEVEL = create_tubes_level("RR RR -")
FREE_PATHS = {"row": 114, "col": 2, "arrows": [[[0, y], [1, y]] for y in range(114)]}


def get_difficulty(level, skill=AVERAGE, max_margin=0.05):
    return finish(rate_level(level, None, skill, max_margin)).difficulty


def get_built_in_level(game_id, name):
    return json.loads((Path(__file__).parents[2] / f"assets/levels/{game_id}.json").read_bytes())[
        name - 1
    ]


@pytest.mark.parametrize("loss_rate", [0.03, 0.5, 0.9])
def test_measure_rating_brackets_the_true_loss_rate(loss_rate):
    def measure(draw_count):
        def playout(rng):
            return [rng.random() for _ in range(draw_count)][-1] >= loss_rate, 1

        return finish(measure_rating(playout, AVERAGE, None, 0.05))

    ratings = [measure(draw_count) for draw_count in range(1, 101)]
    assert sum(abs(rating.difficulty - loss_rate) <= rating.margin for rating in ratings) >= 90
    assert all(0.02 < rating.margin <= 0.05 for rating in ratings)
    assert ratings[0].expected_attempts == round(1 / (1 - ratings[0].difficulty), 1)


def test_measure_rating_widens_the_margin_of_very_long_games():
    rating = finish(measure_rating(lambda rng: (False, 50_000), AVERAGE, None, 0.02))
    assert rating == ("average", 1, 0.071, None, 50)


def test_choose_move_applies_lookahead_and_memory():
    def count_first_moves(weights, losing_indices, skill):
        indices = [
            choose_move(weights, losing_indices.__contains__, skill, Random(seed))
            for seed in range(400)
        ]
        return indices.count(0)

    novice, average, expert = (count_first_moves([1e6, 1], {0}, skill) for skill in SKILLS.values())
    assert (novice, expert) == (400, 0) and average == pytest.approx(240, abs=30)
    assert count_first_moves([1e6, 1], {0, 1}, EXPERT) == 400
    counts = [count_first_moves([1e6] + [1] * 15, set(), skill) for skill in SKILLS.values()]
    assert counts == pytest.approx([100, 200, 400], abs=30)


def test_rate_level_counts_the_clock():
    difficulties = [get_difficulty(FREE_PATHS | {"levelTime": time}) for time in (30, 70, 200, 0)]
    assert difficulties[0] > 0.95 and 0.2 < difficulties[1] < 0.8 and difficulties[2:] == [0, 0]
    timed_level = {"colorCount": 3, "levelTime": 15}
    novice, average, expert = (get_difficulty(timed_level, skill) for skill in SKILLS.values())
    assert novice > average > expert and get_difficulty({"colorCount": 3}, NOVICE) == 0


@pytest.mark.parametrize(
    ("game_id", "name"), [("ball_sort", 127), ("arrow_pick_match", 165), ("arrow_pick_match", 70)]
)
def test_rate_level_falls_with_skill(game_id, name):
    level = get_built_in_level(game_id, name)
    novice, average, expert = (get_difficulty(level, skill) for skill in SKILLS.values())
    assert novice > average > expert + 0.1


def test_rate_level_never_falls_when_balls_are_hidden():
    levels = [{"colorCount": 8, "seed": seed} for seed in range(8)]
    increases = [
        get_difficulty(level | {"hidden": True}) - get_difficulty(level) for level in levels
    ]
    assert min(increases) >= 0 and sum(increases) > 0.1


def test_expert_does_not_look_under_a_hidden_ball():
    level = get_built_in_level("ball_sort", 70)
    assert get_difficulty(level | {"hidden": True}, EXPERT) > get_difficulty(level, EXPERT) + 0.2


@pytest.mark.parametrize(
    ("difficulties", "expected"),
    [
        ([], []),
        ([0.9], []),
        ([0.1, 0.1, 0.35, 0.1, None, 0.34, 0.1], [2]),
        ([0.1, 0.1, 0.1, 0.7, 0.7, 0.7], []),
        ([0.8, 0.1, 0.1, 0.1, 0.8, 0.8, 0.1, 0.1, 0.1, 0.8], [0, 4, 5, 9]),
    ],
)
def test_find_spikes_compares_with_both_sides(difficulties, expected):
    assert find_spikes(difficulties) == expected


def test_rate_writes_csv_and_chart(playable):
    unsolvable = create_lanes_level("RBG", trayCapacity=3)
    levels = [EASY_LEVEL | {"name": "=1+1"}, {"tubes": 3}, unsolvable, EASY_LEVEL | {"name": 'é,"'}]
    Path("@a.json").write_text(json.dumps(levels))
    assert playable("rate @a.json --skill Expert --csv a.csv --chart a.png")[0] == 2
    with open("a.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert rows[0] == {
        "file": "'@a.json",
        "level": "0",
        "name": "'=1+1",
        "skill": "expert",
        "difficulty": "0.0",
        "margin": "0.019",
        "expectedAttempts": "1.0",
        "par": "2",
        "traps": "0",
        "spike": "false",
        "errors": "",
    }
    assert [(row["difficulty"], row["spike"]) for row in rows[1:3]] == [
        ("", "false"),
        ("1.0", "true"),
    ]
    assert "tubes must be a list" in rows[1]["errors"] and rows[3]["name"] == 'é,"'
    with Image.open("a.png") as chart:
        colors = chart.get_flattened_data()
        y, x = divmod(colors.index(ImageColor.getrgb(SPIKE_COLOR)), chart.width)
        assert 0.55 < x / chart.width < 0.7 and y < chart.height / 4


@pytest.mark.parametrize("option", ["--csv out.csv", "--chart out.png"])
def test_rate_replaces_a_different_file_only_with_force(playable, option):
    Path("a.json").write_text(json.dumps(EASY_LEVEL))
    path = Path(option.split()[1])
    path.write_text("mine")
    status, _, errors = playable(f"rate a.json {option}")
    assert (status, path.read_text()) == (2, "mine") and "--force" in errors
    assert playable(f"rate a.json {option} --force")[0] == playable(f"rate a.json {option}")[0] == 0
    assert path.read_bytes() != b"mine"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--csv a.json --force", "it is an input"),
        ("--chart a.pdf", "must name a .png"),
        ("--csv a.png --chart ./a.png", "different files"),
    ],
)
def test_rate_rejects_an_output_path_before_rating(playable, options, expected):
    Path("a.json").write_text(json.dumps(EASY_LEVEL))
    status, output, errors = playable(f"rate a.json {options}")
    assert (status, output) == (2, "") and expected in errors
