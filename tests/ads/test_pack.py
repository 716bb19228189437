"""`playable pack`: the zip, its CSV listing and its review page."""

import csv
import io
import json
import re
import sys
import zipfile
from urllib.parse import unquote, urlsplit

import pytest
from PIL import Image

from gameplay.cli.main import main
from gameplay.networks import NETWORKS
from gameplay.networks.checker.verdict import CheckResult
from gameplay.packaging.pack import archive
from tests.support.boards import TUBES, TUBES_WIN
from tests.support.environment import ROOT
from tests.support.tab import Tab

pytestmark = pytest.mark.usefixtures("runtime")

MARKUP, FORMULA = '<img src=x onerror="alert(1)">夏', "=SUM(1,2)"
MATRIX = {
    "@hook": {MARKUP: {"texts": {"en": {"ball_sort.hook": "</script>"}}}, FORMULA: {}},
    "look": {"sea": {"themeId": "ocean"}, "light": {"themeId": "white"}},
}


def read_listing(pack_path):
    with zipfile.ZipFile(pack_path) as zip_file:
        return list(csv.DictReader(io.StringIO(zip_file.read("creatives.csv").decode("utf-8-sig"))))


@pytest.fixture(scope="module")
def pack_path(runtime, tmp_path_factory):
    directory = tmp_path_factory.mktemp("pack")
    variant = {"levels": [TUBES], "matrix": MATRIX, "fileName": "{@hook}_{look}"}
    (directory / "v.json").write_text(json.dumps(variant))
    argv = ["pack", directory / "v.json", "--network=meta,google", "--static"]
    assert main([*map(str, argv), f"--out={directory / '$title &lt;.zip'}"]) == 0
    with zipfile.ZipFile(directory / "$title &lt;.zip") as zip_file:
        zip_file.extractall(directory / "unzipped")
    return directory / "$title &lt;.zip"


def test_pack_builds_documented_example_reproducibly(playable, tmp_path):
    page = (ROOT / "docs/campaigns.md").read_text("utf-8")
    variant = json.loads(re.search(r"(?s)```json\n(.*?)```", page)[1])
    variant["matrix"] = {
        axis: dict([*patches.items()][:1]) for axis, patches in variant["matrix"].items()
    }
    (tmp_path / "spring.json").write_text(json.dumps(variant))
    Image.new("RGB", (40, 40), "teal").save(tmp_path / "logo.png")
    argv = ["pack", tmp_path / "spring.json", "--network=meta,google,applovin,unity", "--static"]
    packs = [tmp_path / directory / "spring.zip" for directory in "ab"]
    assert [playable(*argv, "--out", path)[0] for path in packs] == [0, 0]
    assert packs[0].read_bytes() == packs[1].read_bytes()
    assert [row["file"] for row in read_listing(packs[0])] == [
        "meta/PP_iq_night_easy_meta.html",
        "google/PP_iq_night_easy_google.zip",
        "applovin/PP_iq_night_easy_applovin.html",
        "unity/PP_iq_night_easy_unity/index.html",
    ]


def test_listing_has_each_upload_and_escapes_formulas(pack_path, playable):
    rows = read_listing(pack_path)
    assert list(rows[0]) == ["file", "network", "bytes", "check", "'@hook", "look"]
    assert [row["'@hook"] for row in rows] == [MARKUP] * 4 + ["'" + FORMULA] * 4
    for row in rows:
        file = pack_path.parent / "unzipped" / row["file"]
        assert (file.stat().st_size, row["check"]) == (int(row["bytes"]), "pass (static)")
        assert playable("check", file, "--network", row["network"], "--static", "--strict")[0] == 0


def test_thumbnail_shows_its_own_creative(pack_path):
    files = sorted((pack_path.parent / "unzipped/review/pictures").iterdir())
    assert len({file.read_bytes() for file in files}) == 4
    greys = [Image.open(file).convert("L").resize((1, 1)).getpixel((0, 0)) for file in files]
    assert [grey > 160 for grey in greys] == [False, True, False, True]


class ReviewTab(Tab):
    """A tab whose `snapshot` and `tap_at` target the creative in the review page's iframe."""

    def _handle_request(self, route):
        url = urlsplit(route.request.url)
        if url.scheme == "file":
            return route.continue_()
        file = self.directory / unquote(url.path).removeprefix("/deep/")
        if url.netloc == "host.invalid" and file.is_file():
            return route.fulfill(path=file)
        return super()._handle_request(route)

    def snapshot(self):
        frame = self.page.locator("iframe").element_handle().content_frame()
        frame.wait_for_function("window.playable !== undefined", timeout=60_000)
        return frame.evaluate("playable.snapshot()")

    def tap_at(self, x, y):
        box = self.page.locator("iframe").bounding_box()
        super().tap_at(box["x"] + x, box["y"] + y)


@pytest.mark.parametrize("is_hosted", [False, True])
def test_review_page_filters_and_plays_at_phone_size(pack_path, chromium, is_hosted):
    tab = ReviewTab(chromium, size=(360, 740))
    page, tab.directory = tab.page, pack_path.parent / "unzipped"
    base = "https://host.invalid/deep" if is_hosted else tab.directory.as_uri()
    page.goto(f"{base}/review/index.html")
    assert page.title() == "$title &lt;"
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.wait_for_function("document.images[0].naturalWidth > 0")
    for url in page.locator("a").evaluate_all("all => all.map(a => a.getAttribute('href'))"):
        assert (tab.directory / "review" / unquote(url)).is_file()
    for chip in (MARKUP, "sea", "light", "sea"):
        page.get_by_role("button", name=chip, exact=True).tap()
    page.reload()
    assert page.locator("h3:visible").all_text_contents() == [f"{MARKUP} · light"]
    page.locator(".play:visible").tap()
    tab.play(TUBES_WIN)
    assert tab.snapshot()["state"]["win"]
    page.get_by_label("Close").tap()
    page.locator("iframe").wait_for(state="detached")
    tab.context.close()
    assert tab.errors + tab.requests == []


@pytest.mark.parametrize("store_url", [None, "https://example.com/app"], ids=["mock host", "html"])
def test_review_page_plays_each_creative_in_its_language(
    playable, variant_file, pack_arguments, tmp_path, chromium, store_url
):
    patches = {
        "german": {"texts": {"de": {"cta": "Spielen"}, "fr": {"cta": "Jouer"}}},
        "default": {},
        "english": {"texts": {"en": {"cta": "Play"}}},
    }
    variant_file(levels=[TUBES], storeUrl=store_url, matrix={"texts": patches})
    assert playable(*pack_arguments, "--static")[0] == 0
    with zipfile.ZipFile(pack_arguments[-1]) as zip_file:
        zip_file.extractall(tmp_path / "unzipped")
    tab = ReviewTab(chromium, size=(360, 740), locale="en-US")
    page, review_url = tab.page, (tmp_path / "unzipped/review").as_uri()
    page.goto(f"{review_url}/index.html")
    page.locator(".play").first.tap()
    menu = page.get_by_label("Language")
    assert (tab.snapshot()["language"], menu.input_value()) == ("de", "de")
    labels = menu.locator("option").all_text_contents()
    assert labels == ["German (de)", "English (en)", "French (fr)"]
    menu.select_option("fr")
    assert tab.snapshot()["language"] == "fr"
    page.get_by_label("Next").tap()
    assert (tab.snapshot()["language"], menu.input_value()) == ("fr", "fr")
    page.get_by_label("Next").tap()
    assert (tab.snapshot()["language"], menu.is_visible()) == ("en", False)
    page.goto(f"{review_url}/play/1.html")
    assert tab.wait_until_ready().run("playable.snapshot().language") == "de"
    tab.context.close()
    assert tab.errors + tab.requests == []


def test_pack_runs_each_upload_without_static(playable, variant_file, tmp_path, chromium):
    output_path = tmp_path / "a.zip"
    assert (
        playable("pack", variant_file(levels=[TUBES]), "--network=google", "--out", output_path)[0]
        == 0
    )
    assert [row["check"] for row in read_listing(output_path)] == ["pass"]


@pytest.mark.parametrize("failure", ["level", "cap", "run", "no verdict"])
def test_pack_failure_keeps_previous_zip(playable, variant_file, monkeypatch, failure):
    file = variant_file(levels=[TUBES])
    argv = ["pack", file, "--network=meta", "--force", "--out", file.with_name("a.zip")]
    monkeypatch.setattr(archive, "get_browser_error", lambda: None)
    assert [playable(*argv, "--static")[0] for _ in range(2)] == [0, 0]
    if failure == "level":
        variant_file(
            matrix={"a": {"b": {"levels": [TUBES]}, "c": {"levels": [TUBES | {"maxMoves": 1}]}}}
        )
    if failure == "cap":
        monkeypatch.setitem(NETWORKS, "meta", NETWORKS["meta"]._replace(max_bytes=1000))
    verdict = CheckResult(["it threw"] * (failure == "run"), [], None, "out of time", True)
    monkeypatch.setattr(archive, "check_ads", lambda ads, **_: [verdict for _ in ads])
    before = {path: path.read_bytes() for path in file.parent.iterdir()}
    status, output, error = playable(*argv)
    assert (status, output) == (1, "")
    assert {"level": "maxMoves", "cap": "over the cap", "run": "it threw"}.get(
        failure, failure
    ) in error
    assert {path: path.read_bytes() for path in file.parent.iterdir()} == before


@pytest.fixture
def pack_arguments(variant_file, tmp_path):
    return ["pack", variant_file(levels=[TUBES]), "--network=meta", "--out", tmp_path / "a.zip"]


@pytest.mark.parametrize("change", ["another variant", "an edited variant", "a member", "no zip"])
def test_pack_replaces_different_file_only_with_force(
    playable, variant_file, pack_arguments, change
):
    output_path = pack_arguments[-1]
    assert [playable(*pack_arguments, "--static")[0] for _ in range(2)] == [0, 0]
    if change == "another variant":
        pack_arguments[1] = variant_file("other", levels=[TUBES])
    elif change == "an edited variant":
        variant_file(levels=[TUBES], themeId="ocean")
    elif change == "a member":
        with zipfile.ZipFile(output_path, "a") as zip_file:
            zip_file.writestr("notes.txt", "mine")
    else:
        output_path.write_text("mine")
    before = output_path.read_bytes()
    status, _, errors = playable(*pack_arguments, "--static")
    assert (status, "--force" in errors, output_path.read_bytes()) == (2, True, before)
    assert playable(*pack_arguments, "--static", "--force")[0] == 0
    assert output_path.read_bytes() != before


@pytest.mark.parametrize(
    ("stem", "slow_function"), [("other", "map_creatives"), ("variant", "check_ads")]
)
def test_pack_rejects_different_file_before_slow_work(
    playable, variant_file, pack_arguments, monkeypatch, stem, slow_function
):
    playable(*pack_arguments, "--static")
    pack_arguments[1] = variant_file(stem, levels=[TUBES])
    monkeypatch.setattr(archive, "get_browser_error", lambda: None)
    monkeypatch.setattr(archive, slow_function, lambda *_, **__: pytest.fail(slow_function))
    assert playable(*pack_arguments)[0] == 2


def test_pack_rejects_file_that_appears_while_it_runs(playable, pack_arguments, monkeypatch):
    def check_ads(ads, **_):
        pack_arguments[-1].write_text("mine")
        return [CheckResult([], [], None, None, True) for _ in ads]

    monkeypatch.setattr(archive, "get_browser_error", lambda: None)
    monkeypatch.setattr(archive, "check_ads", check_ads)
    assert (playable(*pack_arguments)[0], pack_arguments[-1].read_text()) == (2, "mine")


def test_pack_never_replaces_its_input(playable, pack_arguments):
    variant_path, output_path = pack_arguments[1], pack_arguments[-1]
    output_path.symlink_to(variant_path)
    before = variant_path.read_bytes()
    status, _, errors = playable(*pack_arguments, "--static", "--force")
    assert (status, "is an input" in errors, variant_path.read_bytes()) == (2, True, before)


@pytest.mark.parametrize("program", ["chromuim", sys.executable], ids=["mistyped", "no browser"])
def test_pack_without_working_browser_has_no_verdict(
    playable, pack_arguments, monkeypatch, program
):
    monkeypatch.setenv("PLAYABLE_CHROMIUM", program)
    status, output, errors = playable(*pack_arguments)
    assert (status, output, pack_arguments[-1].exists()) == (1, "", False)
    assert errors.count("no verdict") == 1 and "--static" in errors
    assert playable(*pack_arguments, "--static")[0] == 0
    assert playable(*pack_arguments[:2], "--network=site", *pack_arguments[3:], "--force")[0] == 0


def test_pack_combines_variant_files_up_to_upload_limit(playable, variant_file, tmp_path):
    files = [
        variant_file("one", levels=[TUBES]),
        variant_file("two", deal={}, matrix={"a": {"b": {}}}),
    ]
    argv = ["--static", "--out", tmp_path / "a.zip"]
    assert playable("pack", *files, "--network=html,pygbag", *argv)[0] == 0
    assert [(row["file"], row["a"]) for row in read_listing(tmp_path / "a.zip")] == [
        ("html/one_html/index.html", ""),
        ("pygbag/one_pygbag.zip", ""),
        ("html/two_b_html/index.html", "b"),
        ("pygbag/two_b_pygbag.zip", "b"),
    ]
    many = variant_file(deal={}, matrix={axis: dict.fromkeys("0123456789", {}) for axis in "abc"})
    status, _, error = playable("pack", many, "--network=all", *argv)
    assert (status, "limit of 5,000 uploads" in error) == (2, True)
