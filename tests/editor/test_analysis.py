"""Level analysis, and the scheduling of `AnalysisWorker`."""

import json
import queue
import threading

import pytest

from gameplay.ball_sort.studio.validation import judging, solving
from gameplay.editor.analysis import worker
from gameplay.editor.analysis.level_analysis import (
    UNKNOWN,
    WINNABLE,
    AnalysisRequest,
    AnalysisResult,
    iter_analysis,
)
from gameplay.editor.forms.generator_form import generate_level
from tests.editor.editor_driver import BALL_SORT
from tests.support.boards import TRAY_LEVEL, TUBES


def test_analysis_matches_rate_command(start_editor, playable):
    driver = start_editor(generate_level(BALL_SORT, {"colors": 4, "spare": 1, "trap": True}, "1"))
    analysis, traps = driver.wait_for_analysis(), driver.editor.get_analysis().traps
    rated = json.loads(playable("rate", driver.path, "--json")[1])
    assert analysis["status"] == "winnable" and analysis["solutionLength"] == analysis["par"]
    assert (analysis["par"], analysis["difficulty"]) == (rated["par"], rated["difficulty"])
    assert traps and [list(move) for move in traps] == rated["traps"]


def test_view_gives_trap_source_and_target_cells(start_editor):
    driver = start_editor({"tubeCapacity": 2, "tubes": [[0, 1], [1], [0], []], "maxMoves": 2})
    driver.wait_for_analysis()
    assert [[(1, 0)], [(3, 0)]] in driver.service.poll_view()["level"]["traps"]


def test_view_gives_status_of_every_level(start_editor):
    driver = start_editor(
        TRAY_LEVEL, TUBES | {"maxMoves": 1}, TUBES | {"tubeCapacity": 3}, {"tubes": "none"}
    )
    view = driver.wait_until(
        lambda view: all(level["status"] != "pending" for level in view["levels"])
    )
    assert [level["status"] for level in view["levels"]] == [
        "winnable",
        "unwinnable",
        "invalid",
        "invalid",
    ]
    assert "tools" not in driver.run_command("select_level", level_index=3)["level"]
    assert "tubes" in driver.wait_for_analysis()["annotations"][0]["text"].lower()


def test_analysis_uses_skin_and_variant_options(start_editor):
    driver = start_editor({"tubeCapacity": 3, "tubes": [[0, 1, 1], [1, 0, 0], []]}, TRAY_LEVEL)
    assert driver.wait_for_analysis()["par"] == 5
    driver.set_field("skin", ["water"])
    assert driver.wait_for_analysis()["par"] == 3
    driver.run_command("select_level", level_index=1)
    driver.set_field("segmentsMode", "3")
    assert driver.wait_for_analysis()["par"] == 3


@pytest.fixture
def fake_worker(monkeypatch):
    """A worker with a fake analysis that logs events. `endless` never ends; `broken` raises."""
    events, result_semaphore = queue.Queue(), threading.Semaphore(0)

    def iter_fake_analysis(request):
        events.put(f"began {request.level}")
        try:
            while request.level == "endless":
                yield None
            assert request.level != "broken"
            yield None
            yield AnalysisResult(WINNABLE, is_complete=True)
        finally:
            events.put(f"ended {request.level}")

    monkeypatch.setattr(worker, "iter_analysis", iter_fake_analysis)
    analysis_worker = worker.AnalysisWorker(result_semaphore.release)
    yield (
        analysis_worker,
        lambda: events.get(timeout=60),
        lambda: result_semaphore.acquire(timeout=60),
    )
    analysis_worker.close()


def create_request(level):
    return AnalysisRequest("", level, "")


def test_worker_cancels_superseded_request(fake_worker):
    analysis_worker, next_event, wait_for_result = fake_worker
    analysis_worker.set_requests(create_request("endless"))
    assert next_event() == "began endless"
    analysis_worker.set_requests(create_request("quick"))
    assert [next_event(), next_event()] == ["ended endless", "began quick"]
    assert (
        wait_for_result() and analysis_worker.get_result(create_request("quick")).status == WINNABLE
    )


def test_worker_preempts_background_request(fake_worker):
    analysis_worker, next_event, _ = fake_worker
    analysis_worker.set_requests(create_request("one"), [create_request("endless")])
    assert [next_event() for _ in range(3)] == ["began one", "ended one", "began endless"]
    analysis_worker.set_requests(create_request("two"), [create_request("endless")])
    assert [next_event(), next_event()] == ["ended endless", "began two"]


def test_worker_pause_does_not_delay_primary_status(fake_worker):
    analysis_worker, _, wait_for_result = fake_worker
    with analysis_worker.pause():
        analysis_worker.set_requests(create_request("quick"))
        assert (
            wait_for_result()
            and analysis_worker.get_result(create_request("quick")).status == WINNABLE
        )


def test_worker_resumes_after_pause(fake_worker):
    analysis_worker, next_event, _ = fake_worker
    with analysis_worker.pause():
        analysis_worker.set_requests(None, [create_request("endless")])
        assert next_event() == "began endless"
        analysis_worker.set_requests(create_request("quick"))
    assert [next_event(), next_event()] == ["ended endless", "began quick"]


def test_worker_reports_exception_and_continues(fake_worker, capsys):
    analysis_worker, _, wait_for_result = fake_worker
    for level, result in (("broken", UNKNOWN), ("quick", WINNABLE)):
        analysis_worker.set_requests(create_request(level))
        assert (
            wait_for_result() and analysis_worker.get_result(create_request(level)).status == result
        )
    assert "AssertionError" in capsys.readouterr().err


def test_analysis_names_unread_key_of_winnable_level(start_editor):
    analysis = start_editor(TUBES | {"gravity": 2}).wait_for_analysis()
    assert analysis["status"] == "winnable"
    assert [annotation["text"] for annotation in analysis["annotations"]] == [
        "Unread key 'gravity'."
    ]


def test_iter_analysis_yields_while_verifying_stated_par(monkeypatch):
    level = {"colorCount": 8, "seed": 2}
    level["par"] = len(judging.solve(level).moves)
    find_shortest_within, is_verifying = solving.find_shortest_within, False

    def track_search(*arguments):
        nonlocal is_verifying
        is_verifying = True
        analysis = yield from find_shortest_within(*arguments)
        is_verifying = False
        return analysis

    monkeypatch.setattr(judging, "_PAR_BUDGET", 8)
    monkeypatch.setattr(solving, "find_shortest_within", track_search)
    assert any(
        is_verifying for _ in iter_analysis(AnalysisRequest(BALL_SORT, json.dumps(level), "{}"))
    )
