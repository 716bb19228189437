"""Runs level analyses on a background thread, and cancels those that are superseded."""

import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from gameplay.design.editing import Annotation
from gameplay.editor.analysis.level_analysis import (
    PENDING,
    UNKNOWN,
    AnalysisRequest,
    AnalysisResult,
    iter_analysis,
)

_MAX_CACHED_RESULTS = 20_000
# Each notification makes the page fetch a view, which lists every level.
_BACKGROUND_NOTIFICATION_SECONDS = 0.5
# After a pause, the page usually asks for the view, the board and a build, which need the GIL.
_BACKGROUND_DELAY_SECONDS = 0.4


class AnalysisWorker:
    def __init__(self, on_result: Callable[[], None]) -> None:
        self._on_result = on_result
        self._results: dict[AnalysisRequest, AnalysisResult] = {}
        self._requests: tuple[AnalysisRequest | None, Sequence[AnalysisRequest]] = (None, ())
        self._condition, self._is_closed = threading.Condition(), False
        self._pause_count = 0
        self._background_start_time = 0.0
        self._notification_deadline: float | None = None  # set while a result is unreported
        threading.Thread(target=self._run_loop, daemon=True).start()

    def set_requests(
        self, primary: AnalysisRequest | None, background: Sequence[AnalysisRequest] = ()
    ) -> None:
        """Replace all earlier requests.

        `primary` is analysed fully. For each of `background`, only the status is computed.
        """
        with self._condition:
            if (primary, background) != self._requests:
                self._requests = primary, background
                self._condition.notify()

    def get_result(self, request: AnalysisRequest) -> AnalysisResult:
        """Return the latest result of `request`, whose status is `PENDING` if there is none."""
        return self._results.get(request, AnalysisResult())

    @contextmanager
    def pause(self) -> Iterator[None]:
        """Suspend analysis inside the `with` block, once the primary request has a status.

        A search competes for the GIL, which would make a short task ten times slower.
        """
        with self._condition:
            self._pause_count += 1
        try:
            yield
        finally:
            with self._condition:
                self._pause_count -= 1
                self._background_start_time = time.monotonic() + _BACKGROUND_DELAY_SECONDS
                self._condition.notify()

    def close(self) -> None:
        with self._condition:
            self._requests, self._is_closed = (None, []), True
            self._condition.notify()

    def _run_loop(self) -> None:
        processed_requests: object = None
        while not self._is_closed:
            with self._condition:
                while self._requests is processed_requests:
                    self._condition.wait()
                primary, background = processed_requests = self._requests
            if len(self._results) > _MAX_CACHED_RESULTS:
                self._results = {}
            for request in [primary, *background] if primary else background:
                analysis = self.get_result(request)
                needs_analysis = (
                    not analysis.is_complete if request is primary else analysis.status == PENDING
                )
                if needs_analysis and request is not primary:
                    self._wait_for_background_start(processed_requests)
                if needs_analysis and self._requests is processed_requests:
                    self._process_request(request, request is primary)
            if self._notification_deadline is not None:
                self._notify()

    def _wait_for_background_start(self, requests: object) -> None:
        """Wait until `_background_start_time`, or until `requests` is superseded."""
        with self._condition:
            while (
                self._requests is requests
                and (delay := self._background_start_time - time.monotonic()) > 0
            ):
                self._condition.wait(delay)

    def _process_request(self, request: AnalysisRequest, is_primary: bool) -> None:
        original_requests = self._requests
        try:
            for analysis in iter_analysis(request):
                if analysis:
                    self._store_result(request, analysis, is_primary)
                if self._notification_deadline and time.monotonic() > self._notification_deadline:
                    self._notify()
                if self._pause_count and not (
                    is_primary and self.get_result(request).status == PENDING
                ):
                    with self._condition:
                        self._condition.wait_for(lambda: not self._pause_count)
                if self._is_superseded(request, original_requests, is_primary) or (
                    analysis and not is_primary
                ):
                    return
        except Exception:  # the editor must keep running, since it holds the user's changes
            traceback.print_exc()
            annotation = Annotation("The search failed. See the terminal for the traceback.")
            failure = AnalysisResult(UNKNOWN, [annotation], is_complete=True)
            self._store_result(request, failure, is_primary)

    def _is_superseded(
        self, request: AnalysisRequest, original_requests: object, is_primary: bool
    ) -> bool:
        return self._requests is not original_requests and not (
            is_primary and self._requests[0] == request
        )

    def _store_result(
        self, request: AnalysisRequest, analysis: AnalysisResult, is_primary: bool
    ) -> None:
        self._results[request] = analysis
        if is_primary:
            self._notify()
        elif self._notification_deadline is None:
            self._notification_deadline = time.monotonic() + _BACKGROUND_NOTIFICATION_SECONDS

    def _notify(self) -> None:
        self._notification_deadline = None
        self._on_result()
