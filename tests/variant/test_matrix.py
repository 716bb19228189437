"""`matrix`: patch merging, creative names and error locations."""

import json

import jsonschema
import pytest

from gameplay.cli.main import main
from gameplay.core.errors import InputError
from gameplay.variant.matrix import merge_patch
from gameplay.variant.problems import VariantError
from gameplay.variant.reader import parse_variants, read_variant
from gameplay.variant.schema import build_schema
from tests.support.boards import TRAY_LEVEL, TUBES

MATRIX = {
    "hook": {"iq": {"texts": {"en": {"cta": "Try"}}, "themeId": "black"}, "calm": {}},
    "look": {"sea": {"themeId": "ocean"}, "bare": {"texts": {"en": {"next": None}}}},
}


def test_matrix_applies_one_patch_per_axis_in_order():
    raw = {"game": "ball_sort", "texts": {"en": {"next": "On"}}, "matrix": MATRIX}
    before = json.dumps(raw)
    assert [
        (item.name, item.keys.theme, item.keys.texts["en"]) for item in parse_variants(raw)
    ] == [
        ("playable_iq_sea", "ocean", {"next": "On", "cta": "Try"}),
        ("playable_iq_bare", "black", {"cta": "Try"}),
        ("playable_calm_sea", "ocean", {"next": "On"}),
        ("playable_calm_bare", "midnight", {}),
    ]
    assert json.dumps(raw) == before
    jsonschema.validate(raw, build_schema())


def test_merge_patch_replaces_lists_and_removes_nulls():
    target, patch = {"a": [1, 2], "b": "text", "c": 1, "d": 2}, {"a": [3], "b": {"y": 1}, "d": None}
    assert merge_patch(target, patch) == {"a": [3], "b": {"y": 1}, "c": 1}


def test_matrix_accepts_redundant_null_unless_key_is_misspelled():
    def parse_with_patch(patch):
        return parse_variants({"game": "ball_sort", "matrix": {"look": {"bare": patch}}})

    nulls = {"levels": None, "assets": {"logo": None}, "texts": {"de": None}, "matrix": None}
    assert parse_with_patch(nulls)[0].keys.texts == {} and not parse_with_patch(nulls)[0].files
    with pytest.raises(VariantError, match="matrix.look.bare: .* did you mean 'themeId'"):
        parse_with_patch({"themeID": None})


@pytest.mark.parametrize(
    ("keys", "key_path", "cause"),
    [
        ({"matrix": []}, "matrix", "must be an object of axes"),
        ({"matrix": {"themeId": ["ocean"]}}, "matrix.themeId", "must be named patches"),
        ({"matrix": {"look": {}}}, "matrix.look", "must be named patches"),
        ({"matrix": {"look": {"themeId": "ocean"}}}, "matrix.look.themeId", "must be an object"),
        ({"matrix": {"network": {"a": {}}}}, "matrix.network", "cannot be named"),
        ({"matrix": {"a": {"b": {"matrix": MATRIX}}}}, "matrix.a.b", "nested matrix"),
        ({"matrix": MATRIX | {"x": {"y": {"themeId": "oshen"}}}}, "matrix.x.y.themeId", "'ocean'"),
        ({"matrix": MATRIX, "autoHint": 7}, "autoHint", "^autoHint must be"),
        ({"matrix": {"a": {"b": {}, "c": {"levels": [TRAY_LEVEL]}}}}, "game", "^with c: game is"),
        ({"matrix": MATRIX, "fileName": "{hok}"}, "fileName", "did you mean 'hook'?"),
        ({"fileName": "../{network}"}, "fileName", "must be letters"),
        ({"fileName": "a{network"}, "fileName", "must be letters"),
        ({"matrix": {str(n): {"a": {}, "b": {}} for n in range(99)}}, "matrix", "limit of 1,000"),
    ],
)
def test_matrix_reports_issue_once_at_its_key_path(keys, key_path, cause):
    with pytest.raises(VariantError, match=cause) as caught:
        parse_variants({"game": "ball_sort"} | keys)
    assert [".".join(item.key_path) for item in caught.value.issues] == [key_path]


def test_read_variant_selects_creative_by_name(variant_file):
    file = variant_file(game="both", matrix=MATRIX)
    assert read_variant(file).axes == {"hook": "iq", "look": "sea"}
    assert read_variant(file, "calm_bare").name == "variant_calm_bare"
    with pytest.raises(InputError, match="did you mean 'calm_sea'"):
        read_variant(file, "calm_see")


def test_validate_checks_each_distinct_level_list_once(variant_file, capsys):
    boards = {"good": {"levels": [TUBES]}, "bad": {"levels": [TUBES | {"maxMoves": 1}]}}
    assert main(["validate", str(variant_file(matrix=MATRIX | {"board": boards})), "--json"]) == 1
    lines = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(item["axes"]["board"], item["valid"]) for item in lines] == [
        ("good", True),
        ("bad", False),
    ]
