import multiprocessing
import os
import time

import pytest

from gameplay.common import parallel
from gameplay.common.reporting import Progress
from gameplay.core.errors import OperationError


@pytest.fixture(params=["threads", "fork", "spawn"])
def mapper(request, monkeypatch):
    if request.param == "fork" and not parallel.CAN_FORK:
        pytest.skip("this system does not fork")
    monkeypatch.setattr(parallel, "count_cpus", lambda: 3)
    monkeypatch.setattr(parallel, "CAN_FORK", request.param == "fork")
    return parallel.map_threads if request.param == "threads" else parallel.map_processes


def test_map_yields_results_and_errors_in_item_order(mapper):
    results = mapper(int, [*map(str, range(40)), "x", "1"], "Reading")
    assert [next(results) for _ in range(40)] == list(range(40))
    with pytest.raises(ValueError, match="'x'"):
        next(results)


def test_map_reports_progress_from_zero_to_total(mapper):
    events = []
    list(mapper(int, ["1", "2"], "Reading", events.append))
    assert list(dict.fromkeys(events)) == [Progress("Reading", count, 2) for count in range(3)]


def test_map_processes_kills_workers_on_close_and_reports_dead_worker(monkeypatch):
    monkeypatch.setattr(parallel, "count_cpus", lambda: 2)
    existing_children = set(multiprocessing.active_children())
    results = parallel.map_processes(time.sleep, [0, 3600, 3600], "Sleeping")
    next(results)
    results.close()
    assert set(multiprocessing.active_children()) <= existing_children
    with pytest.raises(OperationError, match="a worker was stopped"):
        list(parallel.map_processes(os._exit, [1, 1], "Dying"))
