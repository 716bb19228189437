"""The commands that edit a scene's layers, and the view of them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gameplay.editor.forms.raw_layer import RawLayer
from gameplay.editor.server.phone import Scene
from gameplay.preview.selection import Selection
from gameplay.variant.scene.model import ORIENTATIONS, Layer, resolve_orientations
from tests.editor.editor_driver import create_png
from tests.support.boards import TUBES

BOX = {"color": "#112233", "portrait": {"x": 0.2}, "landscape": {"x": 0.7}}
KEYS = st.dictionaries(st.sampled_from(["x", "y", "opacity"]), st.sampled_from([0.25, 0.75]))


def set_layer_key(driver, dotted_path, value, orientation="portrait", **arguments):
    return driver.run_command(
        "set_layer_key",
        screen="play",
        layer_id="box",
        orientation=orientation,
        key_path=dotted_path.split("."),
        value=value,
        **arguments,
    )


def resolve_layer(layer):
    """Return the keys that a build gives each orientation of `layer`."""
    orientations = resolve_orientations(Layer.model_validate(layer.keys), layer.is_built_in)
    return {name: {"visible": True} | keys for name, keys in orientations.items()}


@given(
    st.tuples(KEYS, KEYS, KEYS),
    st.sampled_from(["cta", "box"]),
    st.sampled_from([*ORIENTATIONS, None]),
    st.sampled_from([0.5, None]),
)
def test_raw_layer_changes_only_the_specified_key_and_orientation(
    keys, layer_id, orientation, value
):
    raw_keys = keys[0] | dict(zip(ORIENTATIONS, keys[1:]))
    layer = RawLayer({"scene": {"play": {layer_id: raw_keys}}}, "play", layer_id)
    expected = resolve_layer(layer)
    for name in ORIENTATIONS:
        assert layer.get_value(name, ("x",)) == expected[name].get("x")
        if orientation in (name, None):
            expected[name].pop("x", None)
            expected[name] |= {"x": value} if value else {}
    variant = (
        layer.set_values(orientation, {("x",): value})
        if orientation
        else layer.set_common_value(("x",), value)
    )
    assert resolve_layer(layer._replace(variant=variant)) == expected


@pytest.mark.parametrize(
    ("key_path", "raw_value", "keys"),
    [
        ("opacity", "0.5", {"opacity": 0.5}),
        ("visible", False, {"visible": False}),
        ("z", 0, {"z": 0}),
        ("text", "12", {"text": "12"}),
        ("x", "0.4", {"portrait": {"x": 0.4}}),
        ("on.win.sound", "star", {"on": {"win": {"sound": "star"}}}),
        ("on.win.color", "#11223380", {"on": {"win": {"color": "#11223380"}}}),
        ("bind.time.fill", ["1", 0], {"bind": {"time": {"fill": [1, 0]}}}),
    ],
)
def test_set_layer_key_parses_value_and_can_be_undone(start_editor, key_path, raw_value, keys):
    driver = start_editor(TUBES, scene={"play": {"box": BOX}})
    view = set_layer_key(driver, key_path, raw_value)
    assert driver.variant["scene"] == {"play": {"box": BOX | keys}}
    assert not view["issues"] and not view["layers"]["play"][0]["errors"]
    assert driver.run_command("undo")["isSaved"]


def test_set_layer_key_keeps_other_orientation_and_languages(start_editor):
    layer = BOX | {"text": "Help", "landscape": {"color": "#445566"}}
    driver = start_editor(TUBES, scene={"play": {"box": layer}})
    set_layer_key(driver, "color", "#778899")
    view = set_layer_key(driver, "text", "Hilfe", language="de")
    values = view["layers"]["play"][0]["values"]
    assert [values[name]["color"] for name in ORIENTATIONS] == ["#778899", "#445566"]
    assert driver.variant["scene"]["play"]["box"]["text"] == {"en": "Help", "de": "Hilfe"}


@pytest.mark.parametrize(
    ("key_path", "raw_value", "message"),
    [
        ("x", "left", "left"),
        ("on.win.image", "gone.png", "gone.png"),
        ("bind.progress.fill", ["2", "0"], "2"),
    ],
)
def test_view_puts_error_beside_layer_field(start_editor, key_path, raw_value, message):
    view = set_layer_key(start_editor(TUBES, scene={"play": {"box": BOX}}), key_path, raw_value)
    (error,) = view["layers"]["play"][0]["errors"]
    assert error["key"] == key_path and message in error["text"] and not view["issues"]


@pytest.mark.parametrize(
    "scene",
    [
        3,
        {"play": []},
        {"play": {"box": 3}},
        {"play": {"box": {"portrait": 1, "on": [], "text": 4}}},
    ],
)
def test_add_layer_works_in_a_malformed_scene(start_editor, scene):
    driver = start_editor(TUBES, scene=scene)
    assert driver.service.poll_view()["issues"]
    driver.run_command("add_layer", screen="play", kind="text")
    assert driver.variant["scene"]["play"]["text"]["text"] == "Your text"


def test_set_layer_geometry_translates_a_bound_position(start_editor):
    layer = BOX | {"bind": {"progress": {"y": [0.2, 0.5]}}}
    view = start_editor(TUBES, scene={"play": {"box": layer}}).run_command(
        "set_layer_geometry",
        screen="play",
        layer_id="box",
        orientation="landscape",
        geometry={"x": 0.5, "y": 0.3},
    )
    values = view["layers"]["play"][0]["values"]
    assert [values[name]["bind.progress.y"] for name in ORIENTATIONS] == [[0.2, 0.5], [0.3, 0.6]]


def test_add_image_layer_avoids_used_ids_and_rejects_bad_file(start_editor):
    driver = start_editor(TUBES)
    assert "logo.png" in driver.service.upload_layer_file("picture", "logo.png", b"x")["error"]
    file_name = driver.service.upload_layer_file("picture", "logo.png", create_png())["fileName"]
    for _ in range(2):
        view = driver.run_command("add_image_layer", screen="endCard", file_name=file_name)
    layers = driver.variant["scene"]["endCard"]
    assert list(layers) == ["logo 2", "logo 3"] and not view["issues"]
    portrait = layers["logo 2"]["portrait"]
    assert portrait["width"] * 390 == pytest.approx(portrait["height"] * 844, abs=0.1)


def test_rename_layer_keeps_order_and_matrix_patches(start_editor):
    def create_keys(layer_id):
        patch = {"scene": {"play": {layer_id: {"color": "red"}}}}
        return {"scene": {"play": {layer_id: BOX, "top": BOX}}, "matrix": {"look": {"red": patch}}}

    driver = start_editor(TUBES, **create_keys("box"))
    for name in ("top", "cta", " "):
        driver.assert_rejected("rename_layer", screen="play", layer_id="box", name=name)
    driver.run_command("rename_layer", screen="play", layer_id="box", name="flood")
    assert driver.variant == {"levels": [TUBES], **create_keys("flood")}
    assert list(driver.variant["scene"]["play"]) == ["flood", "top"]


def test_remove_layer_leaves_no_empty_scene(start_editor):
    driver = start_editor(TUBES, scene={"play": {"box": BOX, "cta": {"y": 0.8}}})
    driver.run_command("copy_layer", screen="play", layer_id="box")
    assert driver.variant["scene"]["play"]["box 2"] == BOX
    for layer_id in ("box", "box 2", "cta"):
        driver.run_command("remove_layer", screen="play", layer_id=layer_id)
    assert driver.variant == {"levels": [TUBES]}


def test_phone_builds_despite_layout_error(start_editor, runtime):
    service = start_editor(TUBES, scene={"endCard": {"cta": {"height": 0.02}}}).service
    service.set_phone_scene(Scene(is_arranging=True))
    assert service.phone.builds.get_status(Selection(network="meta")).error is None
    (issue,) = service.phone.builds.describe_layout_issues()
    assert (issue["screen"], issue["layerId"], issue["isWarning"]) == ("endCard", "cta", False)
    assert issue["text"].startswith("It is under 44 px at 320x480")


def test_upload_keeps_logos_of_other_languages(start_editor, work_directory):
    (work_directory / "en.png").write_bytes(create_png())
    driver = start_editor(TUBES, assets={"logo": {"en": "en.png"}})
    driver.run_command("set_language", tag="ja")
    assert not driver.service.upload(("assets", "logo"), "new.png", create_png("red"))["error"]
    field = driver.get_fields()["assets.logo"]
    assert (field["container"], field["value"]) == ("map", {"en": "en.png", "ja": "new.png"})
