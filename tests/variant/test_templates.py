"""The example ads in assets/templates, and `playable new --template`."""

import json
from pathlib import Path

import pytest

from gameplay.cli.main import main
from gameplay.cli.new import TEMPLATE_DIRECTORY
from gameplay.packaging.staging.validation_cache import ValidationCache
from gameplay.variant.reader import read_variant
from gameplay.video.plan import plan_video

TEMPLATES = ["fox_painting", "juice_bar", "rescue"]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def read_tree():
    return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("template", TEMPLATES)
def test_new_template_copies_exactly_the_images_that_it_uses(template):
    assert main(["new", "ads/Été 1", "--template", template]) == 0
    text = Path("ads/Été 1.json").read_text("utf-8")
    used_paths = {Path("ads", value) for value in text.split('"') if value.endswith(".svg")}
    assert used_paths == set(Path("ads/Été_1_art").iterdir())
    for path in used_paths:
        assert path.read_bytes() == (TEMPLATE_DIRECTORY / template / path.name).read_bytes()
    keys = json.loads(text)
    assert (keys["name"], keys["storeUrl"]) == ("Été 1", None)
    assert "board" in read_variant(Path("ads/Été 1.json")).keys.scene.play


def test_new_template_replaces_edited_image_only_with_force(capsys):
    argv = ["new", "ad", "--template", "rescue"]
    assert (main(argv), main(argv)) == (0, 0)
    original_tree = read_tree()
    Path("ad_art/logo.svg").write_text("edited")
    Path("ad.json").unlink()
    edited_tree = read_tree()
    assert main(argv) == 2
    assert "logo.svg already exists" in capsys.readouterr().err
    assert read_tree() == edited_tree
    assert main([*argv, "--force"]) == 0
    assert read_tree() == original_tree


@pytest.mark.parametrize("option", [["--game", "ball_sort"], ["--from", "logo.png"]])
def test_new_template_rejects_conflicting_option(option, capsys):
    assert main(["new", "ad", "--template", "rescue", *option]) == 2
    assert f"--template cannot be combined with {option[0]}" in capsys.readouterr().err
    assert read_tree() == {}


def test_new_template_lists_templates_for_unknown_name(capsys):
    with pytest.raises(SystemExit):
        main(["new", "ad", "--template", "castle"])
    message = capsys.readouterr().err
    assert all(template in message for template in TEMPLATES)


@pytest.mark.parametrize("template", TEMPLATES)
def test_template_end_card_shows_confetti_after_win_and_not_after_loss(template, tab):
    file = TEMPLATE_DIRECTORY / f"{template}.json"
    assert main(["build", str(file), "--network", "html", "--out", "out"]) == 0
    [page] = Path("out").rglob("*.html")
    for play_mode, size in (("win", (390, 844)), ("fail", (844, 390))):
        [plan] = plan_video(read_variant(file), play_mode, 30, ValidationCache())
        player = tab(size).open(page)
        player.play(plan.sequence.moves)
        layers = player.wait_until(lambda s: "replay" in s["layers"], timeout=60)["layers"]
        assert layers["confetti"]["visible"] == (play_mode == "win")
        player.page.close()
