"""The `scene` key: validation, the schema, and what a build stages."""

import io
import json
import math

import jsonschema
import numpy as np
import pytest
import soundfile
from PIL import Image

from gameplay.networks.table import NETWORKS
from gameplay.packaging.bytecode.modules import OPTIONAL_MODULES, PYGAME_ENTRIES, collect_sources
from gameplay.packaging.creative import Creative
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import AD, CAMPAIGN
from gameplay.variant.problems import VariantError
from gameplay.variant.reader import parse_variants
from gameplay.variant.schema import build_schema
from tests.media.test_animations import create_flat_frames, create_noise_frames, encode_frames
from tests.support.boards import TUBES

BASE = {"levels": [TUBES], "storeUrl": "https://example.com/app"}
BOX = {"color": "red"}


@pytest.fixture
def parse(tmp_path):
    """Return a function that parses a variant beside `red.png`, `lime.png` and `blue.png`."""
    for color in ("red", "lime", "blue"):
        Image.new("RGB", (1600, 800), color).save(tmp_path / f"{color}.png")
    return lambda **keys: parse_variants(BASE | keys, tmp_path / "ad.json")


@pytest.fixture
def stage(parse):
    def stage_variant(play=None, kind=AD, **keys):
        (variant,) = parse(**{"scene": {"play": play}} | keys)
        return Stager(variant).stage("pygame", kind)

    return stage_variant


def get_first_layer(staged, orientation="portrait"):
    return staged.settings.scene["play"][0][orientation]


def get_image_color(staged, role):
    data = staged.files[f"pictures/{staged.settings.images[role][0]}"]
    return Image.open(io.BytesIO(data)).convert("RGB").getpixel((0, 0))


@pytest.mark.parametrize(
    ("play", "key_path", "reason"),
    [
        ({"cat": BOX | {"colour": "red"}}, "cat.colour", "did you mean 'color'?"),
        ({"cat": BOX | {"portrait": {"widht": 1}}}, "cat.portrait.widht", "mean 'width'?"),
        ({"cat": BOX | {"on": {"won": BOX}}}, "cat.on", "no event 'won'; did you mean 'win'?"),
        ({"cat": BOX | {"on": {"win": {"secs": 1}}}}, "cat.on.win.secs", "mean 'seconds'?"),
        ({"cat": BOX | {"on": {"win": {"seconds": 1}}}}, "cat.on.win.seconds", "has no effect"),
        ({"cat": BOX | {"on": {"win": {"sound": "wim"}}}}, "cat.on.win.sound", "mean 'win'?"),
        ({"cat": BOX | {"bind": {"progres": {}}}}, "cat.bind.progres", "mean 'progress'?"),
        ({"cat": BOX | {"bind": {"time": {"x": 1}}}}, "cat.bind.time.x", "must be [from, to]"),
        ({"cat": BOX | {"bind": {"time": {"fill": [0, 2]}}}}, "cat.bind.time.fill", "0 to 1"),
        ({"cat": BOX | {"x": 120}}, "cat.x", "-1 to 2, not 120"),
        ({"cat": BOX | {"width": 0}}, "cat.width", "0.001 to 3, not 0"),
        ({"cat": BOX | {"animation": "bobb"}}, "cat.animation", "did you mean 'bob'?"),
        ({"cat": BOX | {"fit": "cover"}}, "cat.fit", "the layer has no image"),
        ({"cat": {"text": {"jp": "a"}}}, "cat.text", "'jp' is a country; use 'ja'"),
        ({"cat": {"text": {"pt_br": "a", "pt-BR": "b"}}}, "cat.text", "pt-BR twice"),
        ({"cat": {"text": "a" * 201}}, "cat.text", "at most 200 characters"),
        ({"cat": {"image": {"ja": 5}}}, "cat.image", "in 'ja' must be a file's path"),
        ({"cat": {"image": "https://example.com/a.png"}}, "cat.image", "is a link"),
        ({"cat": "cat.png"}, "cat", "must be an object"),
        ({"cat": {"portrait": BOX, "landscape": {"x": 0}}}, "cat.landscape", "needs an image"),
        ({"boad": {"y": 0.6}}, "boad", "did you mean 'board'?"),
        ({"board": {"visible": False}}, "board.visible", "cannot be false"),
        ({"board": {"portrait": {"angle": 5}}}, "board.portrait.angle", "is not supported"),
        ({"board": {"bind": {"time": {"y": [0, 1]}}}}, "board.bind.time.y", "is not supported"),
        ({"bar": {"on": {"win": {"text": "a"}}}}, "bar.on.win.text", "is not supported"),
        ({"moves": {"color": "#0008"}}, "moves.color", "cannot be translucent"),
        ({"cta": {"z": 0}}, "cta.z", "is not supported"),
    ],
)
def test_scene_rejects_invalid_key_at_its_key_path(parse, play, key_path, reason):
    with pytest.raises(VariantError) as caught:
        parse(scene={"play": play})
    (issue,) = caught.value.issues
    assert ".".join(issue.key_path) == f"scene.play.{key_path}"
    assert f"scene.play.{key_path}" in issue.message and reason in issue.message


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"scene": {"end": {}}}, "did you mean 'endCard'?"),
        ({"scene": {"play": [BOX]}}, "scene.play must be an object"),
        ({"scene": {"play": {" ": BOX}}}, "an id has 1 to 40 printable characters"),
        ({"scene": {"play": dict.fromkeys(map(str, range(101)), BOX)}}, "limit of 100"),
        ({"scene": {"endCard": {"cta": {"on": {"move": BOX}}}}}, "never fires on the end card"),
        ({"intro": "fail", "endCard": {"afterLevels": 0}}, "intro has no effect"),
    ],
)
def test_scene_rejects_invalid_screen(parse, keys, reason):
    with pytest.raises(VariantError) as caught:
        parse(**keys)
    assert reason in str(caught.value)


def test_scene_rejects_too_many_files(parse):
    layers = {
        str(index): {"image": {tag: f"{tag}{index}.png" for tag in ("en", "de", "fr")}}
        for index in range(67)
    }
    with pytest.raises(VariantError, match="scene has 201 files, past the limit of 200"):
        parse(scene={"play": layers})


def test_level_file_may_have_scene_as_metadata():
    for raw in (TUBES | {"scene": "forest"}, {"stages": [TUBES], "scene": "forest"}):
        (variant,) = parse_variants(raw)
        assert [entry.level["tubes"] for entry in variant.entries] == [TUBES["tubes"]]
    with pytest.raises(VariantError, match="this is a level, which would ignore 'scene'"):
        parse_variants(TUBES | {"scene": {"play": {"cat": BOX}}})


def test_schema_validates_scene():
    validator = jsonschema.Draft7Validator(build_schema())
    layer = {
        "image": {"en": "a.png", "ja": None},
        "portrait": {"x": 0.5, "bind": {"progress": {"fill": [1, 0]}}},
        "on": {"win": {"text": "a", "color": "#0008", "sound": "win", "seconds": 1}, "lose": None},
    }
    validator.validate({"scene": {"play": {"cat": layer, "dog": None}}})
    for invalid_keys in ({"on": {"won": {}}}, {"x": 9}, {"landscape": {"colour": "red"}}):
        assert not validator.is_valid({"scene": {"play": {"cat": layer | invalid_keys}}})


@pytest.mark.parametrize("layer", [None, BOX])
def test_bundle_has_scene_code_only_with_a_layer(stage, layer):
    staged = stage({"cat": layer})
    paths = collect_sources([*PYGAME_ENTRIES, *staged.modules], OPTIONAL_MODULES)
    assert bool(staged.settings.scene) == bool(layer)
    assert any(path.startswith("gameplay/ui/scene/") for path in paths) == bool(layer)


def test_stager_merges_orientation_over_common_keys(stage):
    on_win = {"color": "#0f08", "seconds": 1}
    portrait = {"x": 0.25, "on": {"win": {"seconds": 2}}}
    layers = {
        "cat": {"color": "Red", "x": 0.5, "on": {"win": on_win}, "portrait": portrait},
        "cta": {"opacity": 0.5, "portrait": {"y": 0.9}},
    }
    cat = {"color": "#ff0000", "x": 0.25, "on": {"win": {"color": "#00ff0088", "seconds": 2}}}
    assert stage(layers).settings.scene == {
        "play": [
            {"id": "cat", "portrait": cat, "landscape": cat},
            {"id": "cta", "portrait": {"opacity": 0.5, "y": 0.9}, "landscape": {"opacity": 0.5}},
        ],
        "endCard": [],
    }


def test_stager_accepts_ids_that_are_key_names(stage):
    ids = ["image", "text", "on", "bind", "portrait", "id"]
    layers = stage(dict.fromkeys(ids, BOX)).settings.scene["play"]
    assert [layer["id"] for layer in layers] == ids


def test_matrix_patches_and_removes_layers(parse):
    patches = {
        "lime": {"scene": {"play": {"cat": {"image": "lime.png"}}}},
        "none": {"scene": {"play": {"cat": None}}},
    }
    scene = {"play": {"cat": {"image": "red.png", "x": 0.25}}}
    variants = parse(scene=scene, matrix={"hero": patches})
    lime, none = (Stager(variant).stage("pygame", AD) for variant in variants)
    assert get_image_color(lime, get_first_layer(lime)["image"]) == (0, 255, 0)
    assert get_first_layer(lime)["x"] == 0.25 and none.settings.scene == {}
    patches["lime"]["scene"]["play"]["cat"]["x"] = 9
    with pytest.raises(VariantError) as caught:
        parse(scene=scene, matrix={"hero": patches})
    assert caught.value.issues[0].key_path == (
        "matrix",
        "hero",
        "lime",
        "scene",
        "play",
        "cat",
        "x",
    )


def test_variant_lists_scene_files_as_inputs(parse, tmp_path):
    layer = {
        "image": {"en": "art\\a.png", "ja": "b.png"},
        "landscape": {"on": {"win": {"image": "c.png", "sound": "d.wav"}}},
    }
    (variant,) = parse(scene={"endCard": {"cat": layer}})
    names = ("ad.json", "art/a.png", "b.png", "c.png", "d.wav")
    assert set(variant.files) == {tmp_path / name for name in names}


def test_check_assets_reports_each_missing_scene_file(parse):
    layer = {"image": "a.png", "on": {"win": {"sound": "b.wav"}}}
    (variant,) = parse(scene={"play": {"cat": layer}})
    with pytest.raises(VariantError) as caught:
        Stager(variant).check_assets()
    key_paths = [issue.key_path[3:] for issue in caught.value.issues]
    assert key_paths == [("image",), ("on", "win", "sound")]


def test_stager_resolves_images_for_each_language(stage):
    paths = {"de": "red.png", "zh": "lime.png", "ja": "lime.png", "sw": "blue.png"}
    staged = stage({"cat": {"image": paths}}, assets={"logo": paths})
    for role in ("logo", get_first_layer(staged)["image"]):
        colors = {
            name.removeprefix(role): get_image_color(staged, name)
            for name in staged.settings.images
            if name.startswith(role)
        }
        lime = (0, 255, 0)
        assert colors == {"": (255, 0, 0), "@zh-Hans": lime, "@ja": lime, "@sw": (0, 0, 255)}
    assert sum(name.startswith("pictures/") for name in staged.files) == 6


def test_stager_adds_scene_text_to_each_language(stage):
    staged = stage({"cat": {"text": {"de": "Hilfe", "ja": "助けて"}}}, texts={"fr": {"cta": "Va"}})
    key = get_first_layer(staged)["text"]
    texts = {tag: row[key] for tag, row in staged.texts.items()}
    assert texts == {"en": "Hilfe", "fr": "Hilfe", "de": "Hilfe", "ja": "助けて"}


def test_stager_ships_event_sounds(stage, tmp_path):
    soundfile.write(tmp_path / "meow.wav", np.sin(np.arange(22_050) / 9) / 2, 44_100)
    assert "sounds/pour.ogg" not in stage({"cat": BOX}).files
    staged = stage({"cat": BOX | {"on": {"win": {"sound": "meow.wav"}, "move": {"sound": "pour"}}}})
    events = get_first_layer(staged)["on"]
    samples, rate = soundfile.read(io.BytesIO(staged.files[f"sounds/{events['win']['sound']}.ogg"]))
    assert len(samples) / rate == pytest.approx(0.5, abs=0.05)
    assert events["move"] == {"sound": "pour"} and "sounds/pour.ogg" in staged.files


@pytest.mark.parametrize(
    ("keys", "expected_width"),
    [
        ({}, 256),
        ({"on": {"win": {"width": 0.3}}}, 640),
        ({"bind": {"progress": {"scale": [1, 2]}}}, 512),
        ({"fit": "cover"}, 1280),
        ({"width": 3}, 1280),
    ],
)
def test_stager_scales_image_to_largest_drawn_size(stage, keys, expected_width):
    staged = stage({"cat": {"image": "red.png", "width": 0.1, "height": 0.1} | keys})
    size = staged.settings.images[get_first_layer(staged)["image"]][1:]
    assert size == (expected_width, expected_width // 2)


def test_stager_lists_frames_of_animated_image(stage, tmp_path):
    data = encode_frames(create_flat_frames()[:2], "GIF", duration=[50, 200], loop=0)
    (tmp_path / "cat.gif").write_bytes(data)
    staged = stage({"cat": {"image": "cat.gif"}})
    role = get_first_layer(staged)["image"]
    timeline = staged.settings.animations[role]
    frames = [(get_image_color(staged, frame_role), seconds) for frame_role, seconds in timeline]
    assert timeline[0][0] == role and frames == [((255, 0, 0), 0.05), ((0, 255, 0), 0.2)]


def test_stager_limits_frames_of_all_animations(stage, tmp_path):
    data = encode_frames(create_noise_frames(300, 2), "PNG")
    for index in range(6):
        (tmp_path / f"{index}.png").write_bytes(data)
    assert stage({str(index): {"image": f"{index}.png"} for index in range(5)}).settings.animations
    with pytest.raises(VariantError, match=r"scene\.play\.5\.image: .* the limit of 1,500"):
        stage({str(index): {"image": f"{index}.png"} for index in range(6)})


def test_full_game_omits_end_card_layers_and_keeps_placed_logo(stage):
    scene = {"play": {"logo": {"y": 0.1}}, "endCard": {"cat": {"image": "red.png"}}}
    staged = stage(kind=CAMPAIGN, scene=scene, assets={"logo": "blue.png"})
    assert staged.settings.scene["endCard"] == [] and list(staged.settings.images) == ["logo"]


def test_stager_ships_one_level_for_ad_that_is_only_its_end_card(stage):
    settings = json.loads(stage(endCard={"afterLevels": 0}).files["settings.json"])
    assert (settings["end_after_levels"], settings["ad_boards"]) == (0, [["ball_sort", 0]])


def test_build_reduces_animation_to_fit_network_cap(runtime, parse, tmp_path):
    path = tmp_path / "cat.png"
    path.write_bytes(encode_frames(create_noise_frames(12, 256), "PNG", compress_level=1))
    (variant,) = parse(scene={"play": {"cat": {"image": "cat.png"}}})
    network = min(NETWORKS.values(), key=lambda network: network.max_bytes or math.inf)
    build = Creative(variant, "ad").build(network)
    assert path.stat().st_size > network.max_bytes > build.size
    assert build.downscaled_files == (str(path),) and build.errors == []


@pytest.mark.parametrize(("locale", "expected_color"), [("en", (0, 255, 0)), ("ja", (255, 255, 0))])
def test_built_ad_plays_animated_image_of_its_language(
    build, tab, tmp_path, locale, expected_color
):
    frames = create_flat_frames()
    (tmp_path / "en.gif").write_bytes(encode_frames(frames[:2], "GIF", duration=50))
    (tmp_path / "ja.webp").write_bytes(encode_frames(frames[2:], "WEBP", duration=50, loop=1))
    layer = {"image": {"en": "en.gif", "ja": "ja.webp"}, "x": 0.5, "y": 0.2, "width": 0.2}
    game = tab(locale=locale).open(build(**BASE, scene={"play": {"cat": layer}}))

    def has_last_frame(snapshot):
        left, top, width, height = snapshot["layers"]["cat"]["rect"]
        screenshot = Image.open(io.BytesIO(game.page.screenshot())).convert("RGB")
        return screenshot.getpixel((left + width / 2, top + height / 2)) == expected_color

    game.wait_until(has_last_frame)
