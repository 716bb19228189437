"""The table of all levels: its rows, its operations, and its page."""

import time

import pytest

from gameplay.common.reporting import ignore_event
from gameplay.core.errors import InputError
from gameplay.core.puzzle import finish
from gameplay.design import rating
from gameplay.design.duplicates import compute_fingerprint
from gameplay.design.players import SKILLS
from gameplay.editor.analysis.level_analysis import DRAFT_MARGIN, AnalysisRequest
from gameplay.editor.analysis.rating_worker import (
    RatingJob,
    RatingWorker,
    StatusJob,
)
from gameplay.editor.forms.generator_form import generate_level_set, parse_level_set_form
from gameplay.editor.server.level_table import LevelSetForm
from tests.editor.editor_driver import BALL_SORT
from tests.editor.test_page import open_editor  # noqa: F401
from tests.support.boards import TRAY_LEVEL

EASY = {"tubeCapacity": 2, "tubes": [[0, 1], [1, 0], [], []]}
RECOLORED_EASY = {"tubeCapacity": 2, "tubes": [[], [2, 3], [], [3, 2]]}
RUSHED = {"tubeCapacity": 3, "tubes": [[0, 1, 1], [1, 0, 0], []], "levelTime": 3}
UNWINNABLE = EASY | {"maxMoves": 1}


def wait_for_table(driver, predicate, skill="average"):
    deadline = time.monotonic() + 120
    while not predicate(table := driver.service.level_table.describe(skill, [0])):
        assert time.monotonic() < deadline, table
        driver.service.poll_view(driver.service.poll_view()["version"])
    return table


def wait_for_rows(driver, skill="average"):
    def is_complete(table):
        return all(row["isComplete"] for row in table["rows"])

    return wait_for_table(driver, is_complete, skill)["rows"]


def get_column(rows, key):
    return [row[key] for row in rows]


def test_table_describes_every_level(start_editor):
    driver = start_editor(EASY, RECOLORED_EASY, RUSHED, EASY, UNWINNABLE, {"tubes": "none"})
    rows = wait_for_rows(driver)
    assert get_column(rows, "status") == [*["winnable"] * 4, "unwinnable", "invalid"]
    assert get_column(rows, "par") == [3, 3, 5, 3, None, None]
    assert get_column(rows, "duplicateOf") == [None, 0, None, 0, None, None]
    assert get_column(rows, "isSpike") == [False, False, True, False, False, False]
    assert (rows[2]["size"], rows[2]["rules"]) == ("6 balls, 2 colours, 3 tubes", ["Seconds: 3"])
    assert get_column(rows[4:], "difficulty") == [None, None]


def test_table_rates_for_the_selected_skill(start_editor):
    level = TRAY_LEVEL | {"levelTime": 6}
    driver, difficulties = start_editor(level), []
    for name in ("novice", "expert"):
        (row,) = wait_for_rows(driver, name)
        expected = finish(rating.rate_level(level, {}, SKILLS[name]))
        assert (row["difficulty"], row["margin"], row["attempts"]) == expected[1:4]
        difficulties.append(row["difficulty"])
    assert difficulties[0] > difficulties[1]
    with pytest.raises(InputError, match="Unknown skill"):
        driver.service.level_table.describe("genius", [])


def test_table_follows_an_edit(start_editor):
    driver = start_editor(EASY, EASY)
    assert get_column(wait_for_rows(driver), "duplicateOf") == [None, 0]
    driver.set_level_property("Move limit", 1)
    rows = wait_for_rows(driver)
    assert get_column(rows, "duplicateOf") == [None, None]
    assert get_column(rows, "status") == ["unwinnable", "winnable"]


def test_rating_worker_rates_visible_levels_first():
    requests = [AnalysisRequest(BALL_SORT, str(index), "{}") for index in range(4)]
    worker = RatingWorker()
    worker.close()
    worker.results = {StatusJob(request): "winnable" for request in requests}
    jobs = dict.fromkeys(worker._iter_jobs(requests, requests[2:3], "average"))
    ratings = [
        (int(job.request.level), job.max_margin == DRAFT_MARGIN)
        for job in jobs
        if isinstance(job, RatingJob)
    ]
    assert ratings[:5] == [(2, True), (2, False), (0, True), (1, True), (3, True)]
    assert ratings[5:] == [(0, False), (1, False), (3, False)]


def test_remove_duplicates_keeps_first_copies_in_one_undo_step(start_editor):
    levels = [EASY, RECOLORED_EASY, TRAY_LEVEL, RUSHED, TRAY_LEVEL]
    driver = start_editor(*levels)
    driver.run_command("select_level", level_index=4)
    view = driver.service.level_table.remove_duplicates()
    assert driver.variant["levels"] == [EASY, TRAY_LEVEL, RUSHED] and driver.level == TRAY_LEVEL
    assert view["notice"].startswith("2 duplicates deleted")
    assert driver.service.level_table.remove_duplicates()["error"] == "No level is a duplicate."
    driver.run_command("undo")
    assert driver.variant["levels"] == levels


def generate_set(driver, **options):
    form = LevelSetForm(game=BALL_SORT, options=options)
    assert not driver.service.level_table.start_generation(form)["error"]
    table = wait_for_table(driver, lambda table: table["generation"]["state"] != "running")
    return table["generation"]


def test_generation_appends_a_rising_set_in_one_undo_step(start_editor):
    driver = start_editor(EASY)
    generation = generate_set(driver, **{"level-count": "3", "start": "0", "end": "80"})
    assert generation["state"] == "done" and driver.editor.level_index == 1
    rows = wait_for_rows(driver)
    assert get_column(rows, "status") == ["winnable"] * 4
    assert rows[1]["difficulty"] < rows[3]["difficulty"]
    assert driver.service.level_table.describe("average", [])["generation"]["state"] == "done"
    driver.run_command("undo")
    assert driver.variant["levels"] == [EASY]
    assert driver.service.level_table.describe("average", [])["generation"] is None


def test_generate_level_set_excludes_existing_levels():
    options = {"level-count": 3, "start": 0, "end": 5, "colors": 3, "capacity": 3}
    request = parse_level_set_form(BALL_SORT, options, "1", 0)
    first_set = generate_level_set(request, [], ignore_event)
    second_set = generate_level_set(request, first_set, ignore_event)
    assert len(set(map(compute_fingerprint, first_set + second_set))) == 6


def test_generation_rejects_an_invalid_value_at_once(start_editor):
    driver = start_editor(EASY)
    table = driver.service.level_table
    view = table.start_generation(LevelSetForm(game=BALL_SORT, options={"end": "120"}))
    assert view["error"].startswith("Last difficulty must be")
    assert table.describe("average", [])["generation"] is None


@pytest.mark.parametrize(
    ("keys", "is_ad"),
    [
        ({}, False),
        ({"theme": "ocean"}, False),
        ({"storeUrl": "https://example.com/app"}, True),
        ({"endCard": {"afterLevels": 1}}, True),
    ],
)
def test_view_marks_only_a_file_with_ad_keys_as_an_ad(start_editor, keys, is_ad):
    assert start_editor(EASY, RUSHED, TRAY_LEVEL, **keys).service.poll_view()["isAd"] is is_ad


def test_page_sorts_searches_and_opens_levels(open_editor):  # noqa: F811
    levels = [EASY] * 300
    levels[149], levels[199], levels[249] = RUSHED, TRAY_LEVEL, UNWINNABLE
    editor = open_editor(*levels)
    page = editor.page
    rows = page.locator("#level-rows tbody tr")

    def wait_for_first_row(number):
        rows.first.get_by_label(f"Open level {number}", exact=True).wait_for()

    def wait_for_selection(number):
        page.locator(f"#levels [aria-label='Level {number}'][aria-current=true]").wait_for()
        page.locator("#level-table").wait_for(state="hidden")

    assert page.locator("#levels .level").count() < 30
    assert page.locator("#levels .excluded").count() == 0
    editor.press("All levels")
    page.locator("#level-table[aria-busy=false]").wait_for(timeout=120_000)
    assert 5 < rows.count() < 30
    assert page.locator("[data-filter=duplicate] b").inner_text() == "296"

    editor.press("Difficulty", "#level-rows")
    wait_for_first_row(150)
    assert "Spike" in rows.first.inner_text()
    editor.press("Level", "#level-rows")
    wait_for_first_row(1)
    page.locator("#level-rows").evaluate("(element) => element.scrollTo(0, element.scrollHeight)")
    page.get_by_label("Open level 300").wait_for()

    search = page.get_by_label("Search levels")
    for text, number in (("cannot", 250), ("3 tubes", 150), ("77", 77), ("arrow", 200)):
        search.fill(text)
        wait_for_first_row(number)
        assert rows.count() == 1
    rows.first.locator("[data-column=size]").click()
    wait_for_selection(200)

    editor.press("All levels")
    assert search.input_value() == "arrow"
    search.fill("")
    marker = page.locator(".spike-marker").first.bounding_box()
    page.mouse.click(marker["x"] + marker["width"] / 2, marker["y"] + marker["height"] / 2)
    wait_for_selection(150)


def test_page_generates_a_set_in_an_empty_file(open_editor):  # noqa: F811
    editor = open_editor()
    page = editor.page
    editor.press("Generate a set, from easy to hard")
    page.get_by_label("Levels", exact=True).fill("2")
    page.get_by_label("Last difficulty").fill("20")
    editor.press("Generate", "dialog")
    page.locator("#generation.done").wait_for(timeout=120_000)
    page.get_by_label("Open level 2").click()
    page.locator("#levels [aria-label='Level 2'][aria-current=true]").wait_for()
    assert editor.get_verdict() == "Winnable"

    editor.press("All levels")
    page.get_by_label("Search levels").fill("2")
    editor.press("Open", "#header")
    editor.press("New ad", "dialog")
    page.get_by_role("button", name="Draw").first.click()
    editor.press("All levels")
    page.get_by_label("Open level 1").wait_for()
    assert page.get_by_label("Search levels").input_value() == ""
    assert page.locator("#generation").count() == 0
