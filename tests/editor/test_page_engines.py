"""One editing session in Firefox and in WebKit, with real pointer and key events."""

import json
from functools import partial

import pytest

from tests.ads.test_other_engines import start_firefox, start_webkit
from tests.support.boards import TRAY_LEVEL
from tests.support.editor_page import CELL_CENTERS_SCRIPT, IDLE_SELECTOR
from tests.support.engines import serve_page, wait_until

CONTROL_KEY = "\ue009"  # WebDriver's code


def wait_for_element(browser, selector):
    wait_until(
        lambda: browser.query_dom(f"Boolean(document.querySelector({json.dumps(selector)}))")
    )


def click_element(browser, selector):
    wait_for_element(browser, selector)
    element = f"document.querySelector({json.dumps(selector)})"
    box = browser.query_dom(
        f"({element}.scrollIntoView({{block: 'center'}}), {element}.getBoundingClientRect())"
    )
    browser.tap_at(round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2))


@pytest.mark.parametrize(
    "start_browser",
    [start_firefox, partial(start_webkit, direct_hosts=["127.0.0.1"])],
    ids=["firefox", "webkit"],
)
def test_editor_draws_types_and_saves(preview, work_directory, tmp_path, start_browser):
    path = work_directory / "ad.json"
    path.write_text(json.dumps({"levels": [TRAY_LEVEL | {"col": 5}]}))
    address = preview("edit", path)
    with serve_page(b"") as proxy_port, start_browser(tmp_path, proxy_port) as browser:
        browser.send("url", {"url": address})
        wait_for_element(browser, f"{IDLE_SELECTOR} #board-image")
        board = "document.getElementById('board')"
        browser.drag_through(
            browser.query_dom(f"({CELL_CENTERS_SCRIPT})({board}, [[1, 0], [4, 0]])")
        )
        wait_for_element(browser, f"{IDLE_SELECTOR} .unsaved")

        click_element(browser, "#tabs [aria-label=Texts]")
        click_element(browser, "#field-texts-en-cta")
        browser.type_text("Get it")
        frame = "document.getElementById('ad').contentDocument"
        wait_until(
            lambda: browser.query_dom(
                f"""Boolean({frame}.querySelector('[aria-label="Get it"]'))"""
            )
        )

        click_element(browser, "#tabs [aria-label=More]")
        click_element(browser, "#field-fileName")
        browser.type_text("spring")
        browser.press_keys(CONTROL_KEY, "s")
        wait_for_element(browser, f"{IDLE_SELECTOR}:not(:has(.unsaved))")

    variant = json.loads(path.read_bytes())
    assert variant["levels"][0]["arrows"][5][-1] == [4, 5]
    assert variant["texts"] == {"en": {"cta": "Get it"}}
    assert variant["fileName"] == "spring"
