"""Batches of `generate`: no repeats, `--exclude`, and difficulty curves."""

import json
from pathlib import Path

import pytest

from gameplay.core.puzzle import finish
from gameplay.design import rating
from gameplay.design.curve import find_spikes, get_curve_target
from gameplay.design.duplicates import compute_fingerprint
from gameplay.design.generation import get_generator_options
from gameplay.design.options import parse_values
from gameplay.design.studio import get_studio
from tests.levels.level_assertions import assert_valid_generated_level

TINY_OPTIONS = "ball_sort --colors 2 --capacity 3"


def generate(playable, options):
    status, output, errors = playable(f"generate {options}")
    assert status == 0, errors
    return json.loads(output), errors


def get_fingerprints(levels):
    return set(map(compute_fingerprint, levels))


def test_generate_replaces_only_the_repeated_boards(playable):
    levels, errors = generate(playable, "ball_sort --colors 3 --capacity 3 --count 40")
    assert len(get_fingerprints(levels)) == 40 and "too few" not in errors
    values = parse_values(get_generator_options("ball_sort"), {"colors": 3, "capacity": 3})
    repeat_count = 0
    for name, level in enumerate(levels, 1):
        first = {"name": name} | get_studio("ball_sort").generator.generate(
            values, None, f"0 {name}"
        )
        is_repeat = compute_fingerprint(first) in get_fingerprints(levels[: name - 1])
        assert (level != first) == is_repeat and level["name"] == name
        repeat_count += is_repeat
    assert repeat_count


def test_generate_reports_too_few_boards(playable):
    levels, errors = generate(playable, f"{TINY_OPTIONS} --count 50")
    assert len(levels) == len(get_fingerprints(levels)) == 6
    assert "only 6 of 50 levels were made: these options have too few different boards" in errors
    Path("all.json").write_text(json.dumps(levels))
    status, _, errors = playable(f"generate {TINY_OPTIONS} --exclude all.json --out new.json")
    assert status == 2 and "besides the existing ones" in errors and not Path("new.json").exists()


@pytest.mark.parametrize("options", ["ball_sort --colors 4", "arrow_pick_match --colors 2"])
def test_generate_avoids_excluded_boards(playable, options):
    existing, _ = generate(playable, f"{options} --count 3")
    Path("a.json").write_text(json.dumps(existing[0]))
    Path("ad.json").write_text(json.dumps({"game": options.split()[0], "levels": existing[2:]}))
    levels, _ = generate(playable, f"{options} --count 3 --exclude a.json --exclude ad.json")
    assert levels[1] == existing[1] and len(get_fingerprints(levels + existing)) == 5


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ({"colorCount": 3}, "--out a.json --force", "it is an input"),
        ([{"colorCount": 3}, {"tubes": 3}], "", "a.json: level 1: cannot be read"),
        ({"colorCount": 3}, "missing.json", "missing.json"),
        ({"colorCount": 3}, "--trap --difficulty 0..1", "cannot follow a curve"),
        ({"colorCount": 3}, "--max-moves 9 --slack 1 --difficulty 0..1", "not both"),
    ],
)
def test_generate_rejects_invalid_set_options(playable, content, options, expected):
    Path("a.json").write_text(json.dumps(content))
    status, output, errors = playable(f"generate ball_sort --exclude a.json {options}")
    assert (status, output) == (2, "") and expected in errors
    assert json.loads(Path("a.json").read_text()) == content


def test_get_curve_target_has_peaks_and_breathers_but_no_spikes():
    targets = [get_curve_target(0.1, 0.8, index, 15) for index in range(15)]
    assert (
        targets[:7] == [0.1, 0.15, 0.2, 0.25, 0.4, 0.2, 0.4] and targets[-1] == max(targets) == 0.8
    )
    assert find_spikes(targets) == []
    assert [get_curve_target(0.8, 0.2, index, 3) for index in range(3)] == [0.8, 0.5, 0.2]
    assert get_curve_target(0.3, 0.9, 0, 1) == 0.3


@pytest.mark.parametrize(
    "options", ["ball_sort", "arrow_pick_match", "arrow_pick_match --no-tray --lives 3 --time 90"]
)
def test_generate_follows_a_curve_with_growing_boards(playable, options):
    levels, errors = generate(playable, f"{options} --difficulty 0.1..0.8 --count 2")
    for level, target in zip(levels, (0.1, 0.8), strict=True):
        assert_valid_generated_level(level)
        assert level["difficulty"] == pytest.approx(target, abs=0.051)
    assert levels[0]["difficulty"] == finish(rating.difficulty(levels[0]))
    first_size, last_size = (len(level.get("tubes") or level["arrows"]) for level in levels)
    assert first_size < last_size and "missed" not in errors


def test_generate_keeps_a_given_size_on_a_curve(playable):
    levels, errors = generate(playable, "ball_sort --colors 3 --difficulty 0..hard --count 2")
    assert [len(level["tubes"]) for level in levels] == [5, 5]
    assert "1 of 2 levels missed difficulty 0..0.8" in errors


def test_generate_skips_sizes_that_the_options_rule_out(playable):
    (level,), _ = generate(playable, "ball_sort --locks 3 --difficulty 0..1")
    assert sum("lock" in tube for tube in level["tubes"] if isinstance(tube, dict)) == 3
