"""Measures every level of a file in a low-priority child process, displayed rows first."""

import json
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.puzzle import finish
from gameplay.design import rating
from gameplay.design.duplicates import compute_fingerprint
from gameplay.design.players import DEFAULT_MARGIN, SKILLS, Rating
from gameplay.design.studio import get_studio
from gameplay.editor.analysis.level_analysis import (
    DRAFT_MARGIN,
    WINNABLE,
    AnalysisRequest,
    iter_analysis,
)

_MAX_CACHED_RESULTS = 200_000
_NICENESS = 10


class LevelSummary(NamedTuple):
    fingerprint: bytes | None
    piece_count: int | None
    size_text: str
    rules: list[str]  # the optional rules that are on, such as "Seconds: 30"


class SummaryJob(NamedTuple):
    request: AnalysisRequest
    kind: str = "summary"  # named tuples of different classes are equal if their fields are

    def run(self) -> LevelSummary:
        level, editing = json.loads(self.request.level), get_studio(self.request.game).editing
        describe_size = editing.describe_size if editing else None
        piece_count, size_text = describe_size(level) if describe_size else (None, "")
        rules = [
            f"{setting.name}: {value}" if setting.enabled_value else setting.name
            for setting in (editing.properties if editing else ())
            if (setting.enabled_value or setting.option.default is False)
            and (value := setting.read(level))
        ]
        return LevelSummary(compute_fingerprint(level), piece_count, size_text, rules)


class StatusJob(NamedTuple):
    request: AnalysisRequest
    kind: str = "status"

    def run(self) -> str:
        return next(filter(None, iter_analysis(self.request))).status


class ParJob(NamedTuple):
    request: AnalysisRequest
    kind: str = "par"

    def run(self) -> int | None:
        return finish(rating.par(json.loads(self.request.level), json.loads(self.request.options)))


class RatingJob(NamedTuple):
    request: AnalysisRequest
    skill: str
    max_margin: float

    def run(self) -> Rating | None:
        level, options = json.loads(self.request.level), json.loads(self.request.options)
        return finish(rating.rate_level(level, options, SKILLS[self.skill], self.max_margin))


type Job = SummaryJob | StatusJob | ParJob | RatingJob


class RatingWorker:
    """Runs jobs one at a time. A separate process does not compete with an edit for the GIL."""

    def __init__(self) -> None:
        # The result of each finished job, which is None if the job failed.
        self.results: dict[Job, Any] = {}
        self._jobs: Iterator[Job] = iter(())
        self._plan: object = None
        self._condition, self._is_closed = threading.Condition(), False
        self._process: multiprocessing.process.BaseProcess | None = None
        threading.Thread(target=self._run_loop, daemon=True).start()

    def set_requests(
        self, requests: Sequence[AnalysisRequest], visible: Sequence[AnalysisRequest], skill: str
    ) -> None:
        """Replace the queue with the jobs of `requests`, of which `visible` have priority."""
        with self._condition:
            if (requests, visible, skill) != self._plan:
                if len(self.results) > _MAX_CACHED_RESULTS:
                    self.results = {}
                self._plan = requests, visible, skill
                self._jobs = self._iter_jobs(requests, visible, skill)
                self._condition.notify()

    def close(self) -> None:
        with self._condition:
            self._is_closed = True
            self._condition.notify()
            if self._process:
                self._process.kill()

    def _iter_jobs(
        self, requests: Sequence[AnalysisRequest], visible: Sequence[AnalysisRequest], skill: str
    ) -> Iterator[Job]:
        """Yield jobs by priority. Every level has a draft rating before most have a final one."""
        yield from map(SummaryJob, visible)
        yield from self._iter_ratings(visible, skill, DRAFT_MARGIN)
        yield from map(SummaryJob, requests)
        yield from map(ParJob, self._filter_winnable(visible))
        yield from self._iter_ratings(visible, skill, DEFAULT_MARGIN)
        yield from self._iter_ratings(requests, skill, DRAFT_MARGIN)
        yield from map(ParJob, self._filter_winnable(requests))
        yield from self._iter_ratings(requests, skill, DEFAULT_MARGIN)

    def _iter_ratings(
        self, requests: Sequence[AnalysisRequest], skill: str, max_margin: float
    ) -> Iterator[Job]:
        for request in requests:
            yield StatusJob(request)
            if self.results.get(StatusJob(request)) == WINNABLE:
                yield RatingJob(request, skill, max_margin)

    def _filter_winnable(self, requests: Sequence[AnalysisRequest]) -> list[AnalysisRequest]:
        return [item for item in requests if self.results.get(StatusJob(item)) == WINNABLE]

    def _run_loop(self) -> None:
        pipe = None
        while True:
            with self._condition:
                while not self._is_closed and (job := self._find_next_job()) is None:
                    self._condition.wait()
                if self._is_closed or job is None:
                    return
                pipe = pipe or self._start_process()
            try:
                pipe.send(job)
                self.results[job] = pipe.recv()
            except EOFError, OSError:  # killed by `close`, or by the system for lack of memory
                pipe.close()
                pipe, self.results[job] = None, None

    def _find_next_job(self) -> Job | None:
        return next((job for job in self._jobs if job not in self.results), None)

    def _start_process(self) -> Connection:
        context = multiprocessing.get_context("spawn")  # fork is unsafe with threads
        pipe, child_pipe = context.Pipe()
        arguments = child_pipe, registry.get_registrations()
        self._process = context.Process(target=_serve_jobs, args=arguments, daemon=True)
        with child_pipe:
            self._process.start()
        return pipe


def _serve_jobs(pipe: Connection, registrations: registry.Registrations) -> None:
    """Reply to each job on `pipe` with its result, until the editor exits."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):  # not on Windows
        os.nice(_NICENESS)
    registry.restore_registrations(registrations)  # a spawned process starts without plug-ins
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_run_job(pipe.recv()))


def _run_job(job: Job) -> object:
    try:
        return job.run()
    except InputError:  # the level's verdict reports it
        return None
    except Exception:  # the other levels must still be measured
        traceback.print_exc()
        return None
