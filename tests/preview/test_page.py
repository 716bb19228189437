"""The preview's page, in a browser."""

from urllib.parse import urlsplit

import pytest

from tests.ads.ad_tab import ANDROID
from tests.preview.preview_client import get, open_page
from tests.support.boards import TUBES


def test_preview_defaults_to_both_games(preview, ad_tab):
    tab = open_page(ad_tab, preview())
    assert {"game:ball_sort", "game:arrow_pick_match"} <= tab.snapshot()["targets"].keys()
    assert tab.page.locator("optgroup[label=Examples] option").count() > 1
    tab.page.select_option("#device", "Small phone")
    tab.page.check("#rotate")
    tab.wait_for("innerWidth === 568 && innerHeight === 320")


def test_preview_logs_host_calls_and_applies_switches(preview, ad_tab, variant_file):
    tab = open_page(ad_tab, preview("preview", variant_file(levels=[TUBES])))
    page = tab.page
    page.select_option("#network", "applovin")
    page.wait_for_selector("#log >> text=DISPLAYED")
    assert "of 5 MB" in page.inner_text("#size-limit")
    assert "link is fake" in page.inner_text("#findings")
    page.frame_locator("#ad").locator("button").click()
    page.wait_for_selector('#log >> text=mraid.open("https://store.invalid/')
    for switch in ("#mute", "#hide"):
        tab.wait_for("mockHost.isAudioPlaying()")
        page.check(switch)
        tab.wait_for("!mockHost.isAudioPlaying()")
        page.uncheck(switch)


def test_language_select_lists_variant_languages(preview, ad_tab, variant_file):
    file = variant_file(levels=[TUBES], storeUrl=ANDROID, texts={"de": {"cta": "Holen"}})
    page = open_page(ad_tab, preview("preview", file)).page
    page.select_option("#language", "de")
    page.frame_locator("#ad").get_by_label("Holen").wait_for()
    assert page.locator("#language option").all_inner_texts()[1:] == ["en", "de"]


def test_preview_rebuilds_on_edit_and_keeps_last_build_on_error(preview, ad_tab, variant_file):
    file = variant_file(levels=[TUBES])
    tab = open_page(ad_tab, preview("preview", file))
    variant_file(levels=[TUBES], **{"<b>theme": 1})
    assert "unknown key" in tab.page.wait_for_selector("#error:has-text('<b>theme')").inner_text()
    assert tab.snapshot()["screen"] == "play"
    variant_file(levels=[TUBES], storeUrl=ANDROID)
    tab.page.frame_locator("#ad").locator("button").wait_for()
    assert tab.page.is_hidden("#error")


def test_ad_frame_blocks_network_requests(preview, ad_tab, variant_file):
    address = preview("preview", variant_file(levels=[TUBES]))
    tab = open_page(ad_tab, address)
    assert tab.run(f"fetch('{address}choices').then(() => 'reached', () => 'refused')") == "refused"
    tab.errors.clear()
    assert get(address, "/status?variant=built-in&network=tiktok")[0] == 200
    assert b"<script src" not in get(address, "/ad?variant=built-in&network=tiktok")[1]


def test_preview_keeps_selection_after_reload(preview, ad_tab, variant_file):
    variant_file("other", levels=[TUBES], texts={"en": {"cta": "Get"}, "de": {"cta": "Holen"}})
    tab = open_page(ad_tab, preview("preview", variant_file(levels=[TUBES])))
    menus = {
        "variant": "yours/other.json",
        "network": "unity",
        "language": "de",
        "device": "Tablet",
    }
    for menu, value in menus.items():
        tab.page.select_option(f"#{menu}", value)
    tab.page.check("#rotate")
    tab.page.check("#mute")
    tab.page.reload()
    tab.page.frame_locator("#ad").get_by_label("Holen").wait_for()
    assert {menu: tab.page.input_value(f"#{menu}") for menu in menus} == menus
    assert [tab.page.is_checked(selector) for selector in ("#rotate", "#hide", "#mute")] == [
        True,
        False,
        True,
    ]
    assert tab.run("innerWidth") == 1024


def test_preview_ignores_unknown_selection_in_url(preview, ad_tab):
    tab = open_page(ad_tab, preview() + "?variant=yours/gone.json&network=x&language=x&device=x")
    assert tab.page.input_value("#variant") == "built-in"
    assert tab.page.is_hidden("#error")


@pytest.mark.parametrize("stem", ["variant", "another"])
def test_preview_loads_new_build_after_server_restart(preview, ad_tab, variant_file, stem):
    def write_variant(stem, label):
        return variant_file(stem, levels=[TUBES], storeUrl=ANDROID, texts={"en": {"cta": label}})

    address = preview("preview", write_variant("variant", "Old"))
    tab = open_page(ad_tab, address)
    preview.stop()
    tab.page.wait_for_selector("#error:has-text('does not answer')")
    preview("preview", write_variant(stem, "New"), "--port", urlsplit(address).port)
    tab.page.frame_locator("#ad").get_by_label("New").wait_for()
    assert tab.page.is_hidden("#error")
    assert tab.page.input_value("#variant") == f"yours/{stem}.json"
    tab.errors[:] = [error for error in tab.errors if "net::ERR" not in error]


def test_preview_defaults_to_ad_network_for_new_variant(preview, ad_tab, playable, tmp_path):
    assert playable("new", tmp_path / "fresh")[0] == 0
    tab = open_page(ad_tab, preview("preview", "fresh.json"))
    assert "cta" in tab.snapshot()["targets"]
    assert tab.page.input_value("#network") == "meta"


def test_preview_defaults_to_only_custom_language(preview, ad_tab, variant_file):
    file = variant_file(levels=[TUBES], texts={"de": {"cta": "Holen"}})
    page = open_page(ad_tab, preview("preview", file)).page
    page.frame_locator("#ad").get_by_label("Holen").wait_for()
    assert page.input_value("#language") == "de"


def test_preview_shows_build_warnings(preview, ad_tab, playable, variant_file, tmp_path):
    file = variant_file(levels=[TUBES], tutorialLock=True, segmentsMode=3)
    _, _, stderr = playable("build", file, "--network", "html", "--out", tmp_path / "out")
    expected = [line.removeprefix("playable: ") for line in stderr.splitlines()]
    assert len(expected) == 2
    page = open_page(ad_tab, preview("preview", file)).page
    assert page.locator("#findings .warning").all_text_contents() == expected
    variant_file(levels=[TUBES])
    page.locator("#findings .warning").first.wait_for(state="detached")
