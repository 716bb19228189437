"""The fallback card, which replaces a game that cannot run."""

import re

import pytest
from PIL import Image

from tests.ads.ad_tab import AD_NETWORKS, ANDROID, STRICT_POLICY, read_page
from tests.ads.test_networks import DISPLAYED_CALLS, EXPECTED_CALLS, format_applovin_calls
from tests.support.boards import TUBES

NO_WASM = "delete window.WebAssembly"
CARD = "document.getElementById('fallback')"
MINTEGRAL_CALLS = EXPECTED_CALLS["mintegral"]
UNSAFE_TEXT = "</script><!--<script>'\"\\ $color {{bridge}} 😀 <b>&amp; mraid.js eval(1)"


def get_card_texts(tab):
    parts = "[...document.querySelectorAll('#fallback :is(h1, p, button)')]"
    return tab.wait_for(CARD).run(f"{parts}.map((part) => part.textContent)")


@pytest.mark.parametrize("network", AD_NETWORKS)
def test_fallback_card_makes_network_calls_without_webassembly(open_ad, network):
    tab = open_ad(network, before=NO_WASM).wait_for(CARD)
    expected = [
        call
        for call in EXPECTED_CALLS[network]
        if "CHALLENGE" not in call and "complete" not in call
    ]
    tab.wait_for(f"mockHost.calls.length >= {len(expected) - 1 - (network == 'applovin')}")
    tab.assert_install_opens_store()
    tab.expect_calls(expected)


def test_fallback_card_appears_when_csp_forbids_webassembly(open_ad):
    tab = open_ad("mintegral", policy=STRICT_POLICY.replace(" 'wasm-unsafe-eval'", ""))
    tab.expect_calls(MINTEGRAL_CALLS[:2])
    assert tab.count_colors() > 100
    tab.assert_install_opens_store()
    assert all("WebAssembly" in error for error in tab.errors) and tab.errors
    tab.errors.clear()


@pytest.mark.parametrize("broken_script", [b"?? not script;", b"throw new Error('broken');"])
def test_fallback_card_appears_when_host_script_fails(ad_tab, build_ad, broken_script):
    tag = b"<script data-game>"
    tab = ad_tab().load(
        read_page(build_ad("mintegral")).replace(tag, tag + broken_script, 1), "mintegral"
    )
    tab.wait_for(CARD).expect_calls(MINTEGRAL_CALLS[:2])
    tab.assert_install_opens_store()
    tab.errors.clear()


def test_fallback_card_appears_when_payload_is_corrupt(ad_tab, build_ad):
    page = re.sub(rb"[A-Za-z0-9+/]{50000}", b"AAAA", read_page(build_ad("mintegral")), count=1)
    tab = ad_tab().load(page, "mintegral")
    tab.wait_for(CARD).expect_calls(MINTEGRAL_CALLS[:2])
    tab.errors.clear()


def test_fallback_card_appears_after_error_during_play(open_ad):
    tab = open_ad("mintegral").wait_until_ready()
    tab.tap("tube:0")
    tab.wait_for("mockHost.isAudioPlaying()")
    tab.run("void (CanvasRenderingContext2D.prototype.drawImage = () => { throw Error('lost') })")
    tab.tap("tube:2")
    tab.wait_for(CARD).wait_for(
        "!mockHost.isAudioPlaying()"
    ).advance_clock().assert_install_opens_store()
    tab.expect_calls(MINTEGRAL_CALLS)
    assert tab.run("document.querySelectorAll('button').length") == 1
    assert "lost" in tab.errors.pop()


def test_fallback_card_ignores_tap_right_after_failure(open_ad):
    tab = open_ad("meta").wait_until_ready()
    tab.run("stopped = performance.now(); void (performance.now = () => stopped)")
    tab.run("playableBridge.reportFailure(1)")
    tab.run(
        "addEventListener('click', (event) => (window.clicked = event.target.closest('button')))"
    )
    tab.tap_install()
    assert tab.wait_for("window.clicked").get_calls() == []
    tab.advance_clock().assert_install_opens_store()
    tab.errors.clear()


def test_fallback_card_appears_after_startup_timeout(ad_tab, build_ad):
    tab = ad_tab()
    tab.page.clock.install()
    never = "WebAssembly.compile = WebAssembly.instantiate = () => new Promise(() => {})"
    tab.load(read_page(build_ad("mintegral")), "mintegral", before=never)
    assert not tab.run(CARD)
    tab.page.clock.run_for(21_000)
    tab.wait_for(CARD).expect_calls(MINTEGRAL_CALLS[:2])
    assert "did not start" in tab.errors.pop()


def test_fallback_card_reports_end_only_when_visible(open_ad):
    tab = open_ad("applovin", before=NO_WASM, is_shown=False).wait_for(CARD)
    assert tab.get_calls() == DISPLAYED_CALLS[:2]
    tab.run("mockHost.setShown(true)")
    tab.expect_calls(DISPLAYED_CALLS + format_applovin_calls("ENDCARD_SHOWN"))


@pytest.mark.parametrize("size", [(320, 480), (568, 320), (1024, 1024)])
def test_fallback_card_uses_variant_style_and_fits_viewport(ad_tab, build, tmp_path, size):
    Image.new("RGB", (900, 300), "red").save(tmp_path / "logo.png")
    texts = {"pt": {"title": "Bolas " * 30, "cta": "Instalar", "ball_sort.hook": "Vamos? " * 25}}
    file = build(
        "meta", levels=[TUBES], assets={"icon": "logo.png"}, texts=texts, canvasBgColor=255
    )
    tab = ad_tab(size=size, locale="pt-BR").load(read_page(file), "meta", before=NO_WASM)
    assert get_card_texts(tab) == ["Bolas " * 30, "Vamos? " * 25, "Instalar"]
    tab.wait_for("document.images[0].naturalWidth === 320")
    assert "rgb(0, 0, 255)" in tab.run(f"{CARD}.style.background")
    for part in tab.page.locator("#fallback :is(img, h1, p, button)").all():
        box = part.bounding_box()
        assert 0 <= box["x"] <= size[0] - box["width"] and 0 <= box["y"] <= size[1] - box["height"]


@pytest.mark.parametrize(
    "locale, line",
    [("fi", "This browser cannot run the game."), ("zh-CN", "此浏览器无法运行游戏。")],
)
def test_fallback_card_of_full_game_shows_unsupported_message(ad_tab, build, locale, line):
    page = read_page(build(levels=[TUBES], themeId="white"))
    assert get_card_texts(ad_tab(locale=locale).load(page, "html", before=NO_WASM))[1:] == [line]


def test_fallback_card_appears_when_pygbag_runtime_fetch_fails(ad_tab, build_ad):
    tab = ad_tab().load((build_ad("pygbag") / "index.html").read_bytes(), "pygbag")
    tab.wait_for(CARD).assert_install_opens_store()
    assert tab.get_store_calls()[0]["text"] == f'open("{ANDROID}")'
    assert tab.requests.pop().endswith("/pythons.js")
    tab.errors.clear()


@pytest.mark.parametrize("network", ["html", "moloco"])
def test_page_escapes_user_text(ad_tab, build, network):
    link = "https://example.com/?a=</script><script>'\"\\$color"
    texts = {"en": dict.fromkeys(("title", "cta", "ball_sort.hook", "endTitle"), UNSAFE_TEXT)}
    page = read_page(build(network, levels=[TUBES], texts=texts, storeUrl=link))
    game = ad_tab().load(page, network).wait_until_ready()
    assert game.run("document.title") == UNSAFE_TEXT
    assert game.run("document.querySelector('button').getAttribute('aria-label')") == UNSAFE_TEXT
    game.play_through()
    assert get_card_texts(ad_tab().load(page, network, before=NO_WASM)) == [UNSAFE_TEXT] * 3


def test_pygbag_page_escapes_user_text(ad_tab, build):
    title = UNSAFE_TEXT + "{{cookiecutter.cdn}}{{head}}"
    site = build("pygbag", levels=[TUBES], texts={"en": {"title": title}})
    tab = ad_tab().load((site / "index.html").read_bytes(), None)
    assert get_card_texts(tab)[0] == tab.run("document.title") == title
    tab.errors.clear()
    tab.requests.clear()


def test_store_link_reaches_network_unchanged(ad_tab, build):
    link = "https://example.com/?a=</script>'\"\\😀&amp;b=%20 // c"
    tab = (
        ad_tab()
        .load(read_page(build("unity", levels=[TUBES], storeUrl=link)), "unity")
        .wait_until_ready()
    )
    tab.run("void (mraid.open = (url) => (window.opened = url))")
    tab.tap("cta")
    assert tab.wait_for("window.opened").run("opened") == link


def test_fallback_card_uses_brand_assets_and_colors(build, tab, tmp_path):
    for name, color in (("logo", "teal"), ("card", "#ffe0c0")):
        Image.new("RGB", (60, 60), color).save(tmp_path / f"{name}.png")
    assets, colors = {"logo": "logo.png", "endCard": "card.png"}, {"cta": "#8a3ffc"}
    keys = {"name": "Acme", "assets": assets, "colors": colors, "storeUrl": ANDROID}
    page = tab()
    page.page.add_init_script(NO_WASM)
    page.address = build(levels=[TUBES], **keys).as_uri()
    page.page.goto(page.address)
    page.page.wait_for_selector("#fallback button")
    style = "(selector) => getComputedStyle(document.querySelector(selector)).background"
    assert "rgb(138, 63, 252)" in page.page.evaluate(style, "#fallback button")
    assert "data:image" in page.page.evaluate(style, "#fallback")
    assert "Acme" not in page.page.inner_text("#fallback")
