"""A build's supported languages, a device's selected language, and fallbacks for missing texts."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from langcodes import Language

from gameplay.cli.main import main
from gameplay.graphics.text_layout import BREAK, RIGHT_TO_LEFT
from gameplay.hosts.pygame_host.texts import select_language
from gameplay.i18n.language_tags import build_language_table, get_script
from gameplay.packaging.staging.build_kind import AD, CAMPAIGN
from gameplay.packaging.staging.texts import list_supported_languages, stage_texts
from gameplay.variant.reader import read_variant
from tests.support.boards import TUBES, TUBES_WIN


@pytest.fixture
def variant(variant_file):
    return lambda **keys: read_variant(variant_file(game="ball_sort", **keys))


@pytest.mark.parametrize(
    ("supported", "preferred", "expected"),
    [
        ("zh-Hans zh-Hant", "zh-TW", "zh-Hant"),
        ("zh-Hans zh-Hant", "zh_hk", "zh-Hant"),
        ("zh-Hans zh-Hant", "zh-Hans-HK", "zh-Hans"),
        ("zh-Hans zh-Hant", "zh-Hant-CN", "zh-Hant"),
        ("zh-Hans zh-Hant", "zh", "zh-Hans"),
        ("zh-CN zh-TW", "zh-Hans-CN", "zh-CN"),
        ("zh-CN zh-TW", "zh-Hant-MO", "zh-TW"),
        ("zh-TW zh-HK", "zh-Hant-HK", "zh-HK"),
        ("zh", "zh-TW", "zh"),
        ("ja-JP", "ja", "ja-JP"),
        ("pt-BR", "pt-PT", "pt-BR"),
        ("pt pt-BR", "pt-PT", "pt"),
        ("pt pt-BR", "pt-BR", "pt-BR"),
        ("pt-PT pt-BR", "pt-AO", "pt-PT"),
        ("es es-419", "es-MX", "es-419"),
        ("es es-419", "es-ES", "es"),
        ("en-GB", "en-AU", "en-GB"),
        ("en-GB", "en-US", "en"),
        ("sr sr-Latn", "sr-Latn-RS", "sr-Latn"),
        ("he", "iw-IL", "he"),
        ("no", "nb-NO", "no"),
        ("fil", "tl", "fil"),
        ("fi", "fil-PH", "en"),
        ("de ja", "fr-CH ja de", "ja"),
        ("de", "fr en-GB de", "en"),
        ("de", "fr-DE constructor", "en"),
        ("de", "", "en"),
    ],
)
def test_select_language_returns_nearest_supported_tag(tmp_path, supported, preferred, expected):
    (tmp_path / "languages.json").write_text(
        json.dumps(build_language_table(["en", *supported.split()]))
    )
    assert select_language(preferred.split(), tmp_path) == expected


def test_variant_with_texts_supports_only_its_languages_and_english(variant):
    assert len(list_supported_languages(variant())) == 12
    staged = stage_texts(variant(texts={"de": {}}), "canvas", AD)
    assert list(json.loads(staged.files["catalog.json"])) == ["en", "de"]
    assert json.loads(staged.files["languages.json"])["table"] == {"en": "en", "de": "de"}


def test_missing_text_falls_back_to_parent_tag_then_built_in_then_english(variant):
    texts = {
        "en": {"cta": "Go", "next": "On"},
        "en-GB": {"next": "Onward"},
        "zh": {"cta": "玩"},
        "zh-SG": {},
        "zh-TW": {},
        "pt-PT": {"cta": "Joga"},
        "pt-BR": {},
        "fi": {},
    }
    catalog = stage_texts(variant(texts=texts), "canvas", AD).catalog
    assert {tag: [row["cta"], row["next"]] for tag, row in catalog.items()} == {
        "en": ["Go", "On"],
        "en-GB": ["Go", "Onward"],
        "zh": ["玩", "下一关"],
        "zh-SG": ["玩", "下一关"],
        "zh-TW": ["立即下載", "下一關"],
        "pt-PT": ["Joga", "Próximo"],
        "pt-BR": ["Instalar agora", "Próximo"],
        "fi": ["Go", "On"],
    }


def test_end_title_is_fallback_for_win_and_loss_titles(variant):
    texts = {"en": {"endTitle": "More?", "endTitleLost": "Ouch"}, "de": {}}
    catalog = stage_texts(variant(texts=texts), "canvas", AD).catalog
    assert [catalog["en"]["endTitleWon"], catalog["en"]["endTitleLost"]] == ["More?", "Ouch"]
    assert catalog["de"]["endTitleLost"] == catalog["de"]["endTitle"]


def test_ad_omits_campaign_and_other_game_texts(variant):
    full, ad = (stage_texts(variant(), "canvas", kind).catalog["ja"] for kind in (CAMPAIGN, AD))
    assert {"levels", "unsupported", "ball_sort.help"} <= full.keys() - ad.keys()
    assert "tray_full" not in full


def test_extra_texts_are_matched_by_language_and_marked(variant):
    extra = {
        "line": {"en": "Tap", "zh-TW": "點一下左邊的試管", "ar": "اضغط"},
        "lone": {"de": "Los"},
    }
    marked = json.loads(stage_texts(variant(), "canvas", AD, extra).files["catalog.json"])
    assert BREAK in marked["zh-Hant"]["line"]
    assert marked["ar"]["line"] == RIGHT_TO_LEFT + "اضغط"
    assert marked["ja"]["line"] == "Tap"
    assert [marked[tag]["lone"] for tag in ("de", "en", "ja")] == ["Los", "", ""]


def test_sheet_texts_are_displayed(window, tmp_path):
    (tmp_path / "words.csv").write_text("key;de\nlevel;Stufe {n}\n", "utf-8-sig")
    game = window(game="ball_sort", texts="words.csv", host_attributes={"languages": ["de-AT"]})
    assert game.snapshot()["language"] == "de"
    assert {"Stufe 1", "Züge"} <= set(game.texts)


def test_get_script_is_thread_safe(monkeypatch):
    plain = Language.prefer_macrolanguage
    # The delay widens the window for a data race.
    monkeypatch.setattr(Language, "prefer_macrolanguage", lambda it: time.sleep(0.01) or plain(it))
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(get_script, ["uk-NZ"] * 4)) == {"Cyrl"}


@pytest.mark.parametrize(
    ("device_language", "expected"), [("de", "Befreie Rot"), ("en", "Can you sort them all?")]
)
def test_tutorial_text_is_shown_only_in_its_language(window, device_language, expected):
    level = TUBES | {"tutorial": [{"move": TUBES_WIN[0], "text": {"de": "Befreie Rot"}}]}
    host_attributes = {"languages": [device_language]}
    game = window(levels=[level], storeUrl="https://example.com/a", host_attributes=host_attributes)
    assert {"Befreie Rot", "Can you sort them all?"} & set(game.texts) == {expected}


def test_validate_warns_of_markup_in_tutorial_text(variant_file, capsys):
    level = TUBES | {"tutorial": [{"move": TUBES_WIN[0], "text": "Tap <b>red</b>"}]}
    assert main(["validate", str(variant_file(levels=[level]))]) == 0
    assert "'<b>' is drawn as text" in capsys.readouterr().err
