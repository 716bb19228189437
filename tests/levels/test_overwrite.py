"""When `generate --out`, `solve --picture` and `new` may overwrite an existing file."""

import json
from pathlib import Path

import pytest
from PIL import Image

from gameplay.cli import generate
from gameplay.common import parallel
from gameplay.design import generation
from tests.rules.boards import create_tubes_level

GENERATE = "generate ball_sort --colors 3 --count 2 --out out.json"
EDITS = {
    "other JSON": lambda _: '{"name": "shop", "version": "1.0.0"}',
    "an empty file": lambda _: "",
    "a changed name": lambda text: text.replace('"name":2', '"name":7'),
    "a comment at the end": lambda text: text + "// the best so far\n",
    "another layout": lambda text: json.dumps(json.loads(text)),
}


def assert_rejected(playable, command, name, message="--force"):
    before = Path(name).read_bytes()
    status, _, errors = playable(command)
    assert (status, errors.count("playable: "), Path(name).read_bytes()) == (2, 1, before)
    assert message in errors


@pytest.fixture
def fake_levels(monkeypatch):
    """Stub the generator with levels of about `level_size` bytes, and record the names consumed."""

    def install(level_size):
        consumed_names = []

        def generate_levels(create_level, names, on_event):
            for name in names:
                consumed_names.append(name)
                yield {"note": "x" * (level_size + name * 37 % 200 - 100)}

        monkeypatch.setattr(generation, "generate_named_levels", generate_levels)
        return consumed_names

    return install


def test_generate_accepts_identical_batch(playable):
    assert playable(GENERATE)[0] == playable(GENERATE)[0] == 0
    text = Path("out.json").read_text()
    assert text.endswith("}\n]\n")
    assert text == playable(GENERATE.removesuffix(" --out out.json"))[1]


@pytest.mark.parametrize("option", ["--seed 1", "--count 1", "--count 3"])
def test_generate_replaces_different_batch_only_with_force(playable, option):
    playable(GENERATE)
    Path("out.json").chmod(0o444)
    before, mode = Path("out.json").read_bytes(), Path("out.json").stat().st_mode
    assert_rejected(playable, f"{GENERATE} {option}", "out.json")
    assert playable(f"{GENERATE} {option} --force")[0] == 0
    assert (Path("out.json").read_bytes() != before, Path("out.json").stat().st_mode) == (
        True,
        mode,
    )


@pytest.mark.parametrize("edit", EDITS)
def test_generate_rejects_edited_batch(playable, edit):
    playable(GENERATE)
    Path("out.json").write_bytes(EDITS[edit](Path("out.json").read_text()).encode())
    assert_rejected(playable, GENERATE, "out.json")


def test_generate_stops_at_first_different_level(playable, fake_levels):
    playable(GENERATE)
    consumed_names = fake_levels(200)
    assert_rejected(playable, f"{GENERATE} --count 10000", "out.json")
    assert consumed_names == [1]


def test_generate_rejects_file_that_appears_while_it_runs(playable, monkeypatch):
    real_level = generation._generate_new_level

    def make_level(*arguments):
        Path("out.json").write_text("mine")
        return real_level(*arguments)

    monkeypatch.setattr(parallel, "count_cpus", lambda: 1)
    monkeypatch.setattr(generation, "_generate_new_level", make_level)
    assert (playable(GENERATE)[0], Path("out.json").read_text()) == (2, "mine")


def test_generate_never_replaces_its_shape(playable):
    Image.radial_gradient("L").save("logo.png")
    command = "generate arrow_pick_match --shape logo.png --out ./logo.png --force"
    assert_rejected(playable, command, "logo.png", "is an input")


@pytest.mark.parametrize("output_option", ["", "--out out.json"])
def test_generate_rejects_oversized_batch_early(playable, fake_levels, output_option):
    consumed_names = fake_levels(10_500)
    status, output, errors = playable(f"generate ball_sort --count 1600 {output_option}")
    assert (status, output, len(consumed_names), list(Path().iterdir())) == (2, "", 20, [])
    assert "16,000,000 bytes" in errors and "--count below 152" in errors


@pytest.mark.parametrize(("margin", "expected_status"), [(0, 0), (-1, 2)])
def test_generate_size_limit_is_exact(playable, fake_levels, monkeypatch, margin, expected_status):
    fake_levels(500)
    command = "generate ball_sort --count 300"
    monkeypatch.setattr(generate, "MAX_JSON_BYTES", len(playable(command)[1]) + margin)
    assert playable(command)[0] == expected_status


@pytest.mark.parametrize(("count", "name"), [(1, "board.png"), (2, "board-1.png")])
def test_solve_replaces_different_image_only_with_force(playable, count, name):
    Path("a.json").write_text(json.dumps([create_tubes_level("RB BR -", 2)] * count))
    command = "solve a.json --picture board.png"
    assert playable(command)[0] == playable(command)[0] == 0
    before = Path(name).read_bytes()
    Path("a.json").write_text(
        json.dumps([create_tubes_level("RB BR -", 2), create_tubes_level("GB BG -", 2)][-count:])
    )
    assert_rejected(playable, command, name)
    assert playable(command, "--force")[0] == 0
    assert Path(name).read_bytes() != before


def test_solve_never_replaces_the_variants_logo(playable):
    Image.new("RGB", (9, 9), "teal").save("logo.png")
    variant = {"levels": [create_tubes_level("RB BR -", 2)], "assets": {"logo": "logo.png"}}
    Path("a.json").write_text(json.dumps(variant))
    assert_rejected(playable, "solve a.json --picture logo.png --force", "logo.png", "is an input")


def test_new_accepts_identical_files_and_keeps_an_edited_schema(playable):
    assert playable("new a")[0] == playable("new a")[0] == 0
    assert_rejected(playable, "new a --game both", "a.json")
    schema = Path("variant.schema.json")
    schema.write_text(json.dumps(json.loads(schema.read_text("utf-8")) | {"$comment": "mine"}))
    edited_schema = schema.read_bytes()
    status, _, stderr = playable("new b")
    assert (status, schema.read_bytes(), Path("b.json").exists()) == (0, edited_schema, True)
    assert f"{schema} differs" in stderr and "--force" not in stderr
    schema.unlink()
    assert playable("new b")[::2] == (0, "") and schema.exists()


def test_new_never_replaces_its_logo(playable):
    Image.new("RGB", (9, 9), "teal").save("logo.png")
    Path("a.json").symlink_to("logo.png")
    assert_rejected(playable, "new a --from logo.png --force", "logo.png", "is an input")
