"""The variant model: validation issues, the schema, and the staged files."""

import json
from pathlib import Path
from random import Random

import jsonschema
import pytest

from gameplay.core import registry
from gameplay.core.game import SkinEntry
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import AD
from gameplay.variant.problems import VariantError
from gameplay.variant.reader import parse_variants
from gameplay.variant.schema import build_schema
from tests.support.boards import TRAY_LEVEL, TUBES


def collect_issues(raw, path=None):
    with pytest.raises(VariantError) as caught:
        Stager(parse_variants(raw, path)[0]).check_assets()
    return dict(caught.value.issues)


def iter_schema_keys(node, key_path=()):
    for choice in node.get("anyOf", ()):
        yield from iter_schema_keys(choice, key_path)
    for key, child in node.get("properties", {}).items():
        yield (*key_path, key), child
        yield from iter_schema_keys(child, (*key_path, key))


def create_nested_object(key_path, value):
    return {key_path[0]: create_nested_object(key_path[1:], value)} if key_path else value


def test_parse_variants_reports_every_issue_with_key_path():
    issues = collect_issues(
        {
            "themeId": "oceen",
            "autohint": False,
            "endCard": {"afterMoves": -1, "onLos": True},
            "storeUrl": {"ios": "nowhere"},
            "assets": [],
            "texts": {"en": {"ctaa": "Go", "next": 1.5}, "cn": {"cta": "Go"}},
            "levels": [TUBES, TUBES | {"maxMove": 3}, "absent.json"],
        }
    )
    assert set(issues) == {
        ("themeId",),
        ("autohint",),
        ("endCard", "afterMoves"),
        ("endCard", "onLos"),
        ("storeUrl", "ios"),
        ("assets",),
        ("texts", "en", "ctaa"),
        ("texts", "en", "next"),
        ("texts", "cn"),
        ("levels", 1),
        ("levels", 2),
    }
    assert "did you mean 'onLoss'?" in issues["endCard", "onLos"]


def test_stager_reports_every_invalid_asset_with_key_path(tmp_path):
    assets = {"logo": "a.png", "background": "b.png", "bgMusic": "c.mp3"}
    issues = collect_issues({"game": "both", "assets": assets}, tmp_path / "unsaved.json")
    assert set(issues) == {("assets", key) for key in assets}


def test_parse_variants_resolves_paths_relative_to_unsaved_file():
    raw = {"game": "both", "assets": {"logo": "art\\logo.png", "images": {"a": "a.png", "b": None}}}
    (variant,) = parse_variants(raw, Path("ads/summer.json"))
    assert set(map(Path.as_posix, variant.files)) == {
        "ads/summer.json",
        "ads/art/logo.png",
        "ads/a.png",
    }


def test_schema_has_descriptions_kinds_and_defaults():
    jsonschema.Draft7Validator.check_schema(build_schema())
    keys = dict(iter_schema_keys(build_schema()))
    assert [key_path for key_path, node in keys.items() if not node.get("description")] == []
    assert keys["canvasBgColor",]["x-kind"] == "color"
    kinds = [keys["assets", key]["x-kind"] for key in ("entitySprite", "bgMusic")]
    assert kinds == ["picture", "sound"]
    assert keys["assets", "font"]["anyOf"][0]["x-kind"] == "font"
    assert keys["endCard", "afterSeconds"]["default"] == 30


def test_schema_defaults_equal_omitted_keys():
    def stage_files(keys):
        (variant,) = parse_variants({"deal": {}} | keys)
        return Stager(variant).stage("pygame", AD).files

    defaults = [
        (path, node["default"])
        for path, node in iter_schema_keys(build_schema())
        if "default" in node
    ]
    assert len(defaults) > 10
    for key_path, default in defaults:
        assert stage_files(create_nested_object(key_path, default)) == stage_files({}), key_path


def test_parse_variants_accepts_or_clearly_rejects_random_values():
    rng = Random(1)
    key_paths = [key_path for key_path, _ in iter_schema_keys(build_schema())]
    values = [None, True, -1, 2.5, 1e300, "", "x", "\0", [], [[]], [None], ["x"], {}, {"": {}}]
    values += [{"a": 1}, {"a": {"b": {"c": 1}}}, {"a": {"b": {}}}, [{}], TRAY_LEVEL, [1, TUBES]]
    for _ in range(1500):
        raw = {"game": "both"} | create_nested_object(rng.choice(key_paths), rng.choice(values))
        raw |= create_nested_object(rng.choice(key_paths), rng.choice(values))
        try:
            assert parse_variants(raw)
        except VariantError as error:
            assert error.issues and "Input should" not in str(error)


def test_staging_packs_only_built_in_campaign(staged):
    def get_first_level(**keys):
        return json.loads(staged(**keys)["levels/ball_sort.json"])[0]

    assert "tubes" not in get_first_level(game="ball_sort")
    for keys in ({"storeUrl": "https://example.com/a"}, {"levelMode": 3}, {"levels": [TUBES]}):
        level = get_first_level(game="ball_sort", **keys)
        assert level["tubes"] and len(level["solution"]) >= level["par"] > 0


@pytest.fixture
def strict_skin(monkeypatch):
    """Register a plug-in skin whose level defaults set a move limit."""
    monkeypatch.setattr(registry, "_PLUGIN_SKINS", [])
    module = registry.list_skins("ball_sort")[0].module
    registry.register_skin("ball_sort", SkinEntry("strict", module, {}, {"maxMoves": 99}))


def test_skin_is_staged_and_applies_level_defaults(strict_skin, staged):
    unlimited = TUBES | {"maxMoves": None, "par": 50}
    files = staged(levels=[TUBES, unlimited], skin=["Strict", "cars"])
    assert json.loads(files["settings.json"])["skins"]["ball_sort"][0] == "strict"
    levels = json.loads(files["levels/ball_sort.json"])
    assert [(level["maxMoves"], level["par"]) for level in levels] == [(4, 3), (99, 3)]
    files = staged(game="ball_sort", skin="strict", storeUrl="https://example.com/a")
    assert all(
        level["maxMoves"] and level["par"] for level in json.loads(files["levels/ball_sort.json"])
    )


@pytest.mark.parametrize(
    ("skin", "cause"),
    [
        ("bals", "did you mean 'balls'?"),
        ("cars", "another game's"),
        (["balls", "strict"], "one for"),
    ],
)
def test_skin_rejects_unknown_or_unusable_name(strict_skin, skin, cause):
    assert cause in collect_issues({"game": "ball_sort", "skin": skin})["skin",]


def test_level_mode_keeps_built_in_theme_and_lesson(staged):
    (variant,) = parse_variants({"game": "arrow_pick_match"})
    level = next(entry.level for entry in variant.entries if "teach" in entry.level)
    files = staged(game="arrow_pick_match", levelMode=level["name"])
    (shipped,) = json.loads(files["levels/arrow_pick_match.json"])
    assert (shipped["theme"], shipped["teach"]) == (level["theme"], level["teach"])
