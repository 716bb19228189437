"""Messages and progress on standard error, and the exit status for errors."""

import sys
import time
from collections.abc import Iterable
from typing import Self

from gameplay.common.reporting import Notice, Progress
from gameplay.core.errors import InputError

_REDRAW_SECONDS = 0.1
_PROGRESS_DELAY_SECONDS = 2  # a shorter stage prints no progress


class EventPrinter:
    """An `EventCallback` that prints each notice once, and a slow stage's progress, on stderr.

    A terminal shows the progress on one line. Use it as a context manager, which ends that line.
    """

    def __init__(self, always_prints_total: bool = False) -> None:
        """With `always_prints_total`, a fast stage prints its final count too."""
        self._always_prints_total = always_prints_total
        self._is_terminal = sys.stderr.isatty()
        self._printed_notices: set[Notice] = set()
        self._progress: Progress | None = None
        self._has_printed_stage = False
        self._start_time = self._next_print_time = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self._end_stage()

    def __call__(self, event: Progress | Notice) -> None:
        if isinstance(event, Progress):
            self._update_progress(event)
        elif event not in self._printed_notices:
            self._printed_notices.add(event)
            print_messages([event.message])

    def _update_progress(self, progress: Progress) -> None:
        now = time.monotonic()
        if self._progress is None:
            # "0 of 1" is of little use in a log, so a single item has a longer delay.
            factor = 1 if self._is_terminal or progress.total_count > 1 else 3
            self._start_time, self._next_print_time = now, now + _PROGRESS_DELAY_SECONDS * factor
        self._progress = progress
        if progress.completed_count >= progress.total_count:
            self._end_stage()
        elif now >= self._next_print_time:
            self._print_progress(progress, "\r" if self._is_terminal else "\n")
            self._next_print_time = now + (
                _REDRAW_SECONDS if self._is_terminal else _PROGRESS_DELAY_SECONDS
            )

    def _end_stage(self) -> None:
        if self._progress and (self._has_printed_stage or self._always_prints_total):
            self._print_progress(self._progress, "\n")
        self._progress, self._has_printed_stage = None, False

    def _print_progress(self, progress: Progress, line_ending: str) -> None:
        stage, completed_count, total_count, output_path = progress
        label = f"{output_path}: {stage.lower()}" if output_path else stage
        elapsed_seconds = time.monotonic() - self._start_time
        line = f"{label}: {completed_count} of {total_count}, {elapsed_seconds:.0f} s"
        print(line, end=line_ending, file=sys.stderr, flush=True)
        self._has_printed_stage = True


def print_messages(messages: Iterable[object]) -> None:
    """Print each distinct message to stderr. Creatives often fail with identical messages."""
    for message in dict.fromkeys(map(str, messages)):
        print(f"playable: {message}", file=sys.stderr)


def get_exit_status(errors: Iterable[Exception]) -> int:
    """Return 2 if any of `errors` is an `InputError`, 1 for other errors, and 0 for none."""
    return max((2 if isinstance(error, InputError) else 1 for error in errors), default=0)
