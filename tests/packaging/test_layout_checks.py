"""The layout checks of a scene, and the commands that report them."""

import pytest
from PIL import Image, ImageDraw

from gameplay.cli.main import main
from gameplay.packaging.layout_checks import check_layout
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import AD, CAMPAIGN
from gameplay.packaging.staging.warnings import collect_warnings
from gameplay.preview.builds import BuildCache
from gameplay.preview.selection import Selection
from gameplay.variant.reader import read_variant
from tests.support.boards import TUBES

AD_KEYS = {"levels": [TUBES], "storeUrl": "https://example.com/app"}
CENTERED = {"x": 0.5, "y": 0.5, "width": 0.5, "height": 0.3}
ALL_SIZES = "320x480, 390x844, 768x1024, 480x320, 844x390, 1024x768"
SMALL_CTA = {"cta": {"portrait": {"height": 0.08}}}
SMALL_CTA_ERROR = "scene.play.cta is under 44 px at 320x480 ("
BOX_WARNING = f"scene.play.box covers the board at {ALL_SIZES}"


@pytest.fixture
def check(variant_file):
    """Return a function that returns the error and the warning messages of one screen's layers."""

    def check_screen(layers, screen="play", kind=AD, **keys):
        variant = read_variant(variant_file(**AD_KEYS | keys, scene={screen: layers}))
        report = check_layout(Stager(variant), kind)
        for issue in report.errors + report.warnings:
            assert issue.key_path[:2] == ("scene", screen) and issue.key_path[2] in layers
        return tuple([issue.message for issue in issues] for issues in report)

    return check_screen


@pytest.mark.parametrize("keys", [{}, {"hide": ["undo", "hint", "restart", "title"]}])
@pytest.mark.parametrize("screen", ["play", "endCard"])
def test_check_layout_accepts_default_layouts(check, screen, keys):
    assert check({"cta": {"color": "#ff0000"}}, screen, **keys) == ([], [])


@pytest.mark.parametrize(
    "cta, expected",
    [
        ({"height": 0.08}, "is under 44 px at 320x480 (160 by 38 px)"),
        ({"y": 0.97}, "is off screen at 320x480 (10 px past the bottom edge), 390x844 (17 px"),
        ({"x": 0.2}, "is off screen at 320x480 (16 px past the left edge)"),
        ({"x": 0.65, "y": 0.06}, "is in a 50 px top corner, which ad networks reserve, at 320x480"),
        ({"on": {"idle": {"x": 1}}}, "is off screen after the event idle at 320x480"),
        (
            {"bind": {"time": {"scale": [1, 0.7]}}},
            "is under 44 px at the end of the binding at 320",
        ),
    ],
)
@pytest.mark.parametrize("screen", ["play", "endCard"])
def test_check_layout_reports_cta_error(check, screen, cta, expected):
    portrait = {"x": 0.5, "y": 0.94, "width": 0.5, "height": 0.1} | cta
    board = {"board": {"portrait": CENTERED}} if screen == "play" else {}
    (error,), _ = check({"cta": {"portrait": portrait}} | board, screen)
    assert error.startswith(f"scene.{screen}.cta {expected}")


def test_check_layout_reports_overlap_on_the_changed_layer(check):
    sizes = "320x480, 390x844, 768x1024"
    assert check({"cta": {"portrait": CENTERED}})[0] == [
        f"scene.play.cta overlaps the board at {sizes}"
    ]
    assert check({"board": {"portrait": {"y": 0.7, "height": 0.6}}})[0] == [
        f"scene.play.board overlaps cta at {sizes}"
    ]


def test_check_layout_checks_only_the_board_of_the_full_game(check):
    layers = SMALL_CTA | {"board": {"landscape": {"x": 0.8, "width": 0.5}}}
    (error,), _ = check(layers, kind=CAMPAIGN)
    assert error.startswith("scene.play.board is off screen at 480x320 (24 px past the right edge)")


def test_check_layout_requires_cta_only_on_the_end_card(check):
    assert check({"cta": {"visible": False}}) == ([], [])
    assert check({"cta": {"visible": False, "on": {"idle": {"visible": True}}}}, "endCard")[0] == []
    assert check({"cta": {"visible": False}}, "endCard")[0] == [
        f"scene.endCard.cta is never visible, so nothing opens the store at {ALL_SIZES}"
    ]


@pytest.mark.parametrize(
    "keys, is_covering",
    [
        ({}, True),
        ({"z": -1}, False),
        ({"visible": False, "on": {"win": {"visible": True}}}, False),
        ({"opacity": 0.2}, False),
        ({"color": "#ff000020"}, False),
        ({"bind": {"progress": {"fill": [0, 1]}}}, False),
        ({"bind": {"progress": {"fill": [1, 0]}}}, True),
    ],
)
def test_check_layout_warns_of_opaque_layer_over_board(check, keys, is_covering):
    layers = {"box": {"color": "#ff0000"} | CENTERED | keys}
    assert check(layers) == ([], [BOX_WARNING] * is_covering)


def test_check_layout_ignores_transparent_pixels(check, tmp_path):
    image = Image.new("RGBA", (200, 200))
    ImageDraw.Draw(image).rectangle((0, 0, 199, 199), outline="red", width=4)
    image.save(tmp_path / "frame.png")
    Image.new("RGB", (200, 200), "red").save(tmp_path / "solid.png")
    assert check({"box": {"image": "frame.png"} | CENTERED}) == ([], [])
    assert check({"box": {"image": "solid.png"} | CENTERED}) == ([], [BOX_WARNING])


def test_check_layout_warns_only_of_layer_in_front_of_text(check):
    rect = {"x": 0.9, "y": 0.95, "width": 0.1, "height": 0.05}
    label, box = {"text": "Hello"} | rect, {"color": "#ff0000"} | rect
    assert check({"box": box, "label": label}, "endCard") == ([], [])
    assert check({"label": label, "box": box}, "endCard")[1] == [
        f"scene.endCard.box covers the text of label at {ALL_SIZES}"
    ]


@pytest.mark.parametrize("command", ["validate", "build", "pack"])
def test_command_fails_on_layout_error_and_prints_warning(
    runtime, variant_file, tmp_path, capsys, command
):
    output_path = tmp_path / "out.zip"
    options = [] if command == "validate" else ["--network", "meta", "--out", str(output_path)]
    options += ["--static"] * (command == "pack")
    file = variant_file(**AD_KEYS, scene={"play": SMALL_CTA})
    assert main([command, str(file), *options]) == 1
    assert f"{file}: {SMALL_CTA_ERROR}" in capsys.readouterr().err
    assert not output_path.is_file() and not list(tmp_path.rglob("*.html"))
    variant_file(**AD_KEYS, scene={"play": {"box": {"color": "#ff0000"} | CENTERED}})
    assert main([command, str(file), *options]) == 0
    assert capsys.readouterr().err.count(f"{file}: {BOX_WARNING}") == 1


def test_preview_serves_page_with_layout_findings(runtime, variant_file):
    layers = SMALL_CTA | {"box": {"color": "#ff0000"} | CENTERED}
    file = variant_file(**AD_KEYS, scene={"play": layers})
    status = BuildCache(lambda: read_variant(file), file).get_status(Selection())
    (error,) = status.latest.build.errors
    assert status.error is None and SMALL_CTA_ERROR in error
    assert status.latest.warnings == [f"{file}: {BOX_WARNING}"]


def test_collect_warnings_names_placed_logo_without_image(variant_file, tmp_path):
    Image.new("RGB", (20, 20), "red").save(tmp_path / "logo.png")
    scene = {"play": {"logo": {"y": 0.2}}}
    (warning,) = collect_warnings([read_variant(variant_file(**AD_KEYS, scene=scene))])
    assert warning.endswith("scene.play.logo is not shown; set its image or assets.logo")
    file = variant_file(**AD_KEYS, scene=scene, assets={"logo": "logo.png"})
    assert collect_warnings([read_variant(file)]) == []


def test_stage_replaces_undo_advice_if_scene_hides_undo(variant_file):
    variant = read_variant(variant_file(**AD_KEYS, scene={"play": {"undo": {"visible": False}}}))
    texts = Stager(variant).stage("pygame", AD, has_sound=False).texts["en"]
    assert (texts["deadEnd"], texts["undoAdvice"]) == (texts["deadlock"], texts["noWin"])
