"""Parallel maps that report progress and stop immediately on Ctrl-C.

The calling thread only polls, so it always receives an interrupt, and exits without waiting for a
worker to finish.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from multiprocessing.connection import Connection, wait
from multiprocessing.pool import ThreadPool
from typing import Any

from gameplay.common.reporting import EventCallback, Progress, ignore_event
from gameplay.core import registry
from gameplay.core.errors import OperationError

# Yields `[result]` for each item in order, and `[]` after each poll that produces none.
type PollResults[Result] = Generator[list[Result]]

# A forked worker starts immediately and inherits all caches. Forking is not safe on macOS.
CAN_FORK = sys.platform == "linux"
_MAX_WORKERS = 16
_MAX_PENDING_PER_WORKER = 4  # results that each worker may finish while an earlier one is awaited
_POLL_SECONDS = 0.1


def map_threads[Item, Result](
    function: Callable[[Item], Result],
    items: Sequence[Item],
    stage: str = "",
    on_event: EventCallback = ignore_event,
) -> Generator[Result]:
    """Yield `function(item)` in order, and report `Progress`. `function` should release the GIL."""
    return _report_progress(
        _poll_threads(function, items), Progress(stage, 0, len(items)), on_event
    )


def map_processes[Item, Result](
    function: Callable[[Item], Result],
    items: Sequence[Item],
    stage: str = "",
    on_event: EventCallback = ignore_event,
) -> Generator[Result]:
    """Like `map_threads`, in processes.

    Results are pickled, and so are `function` and `items` unless `CAN_FORK`.
    """
    poll_workers = _poll_processes if _count_workers(items) > 1 else _poll_threads
    return _report_progress(poll_workers(function, items), Progress(stage, 0, len(items)), on_event)


def count_cpus() -> int:
    return os.process_cpu_count() or 1


def _count_workers(items: Sequence[object]) -> int:
    return max(1, min(len(items), count_cpus(), _MAX_WORKERS))


def _poll_threads[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item]
) -> PollResults[Result]:
    with ThreadPool(_count_workers(items)) as pool:
        results, remaining_count = pool.imap(function, items), len(items)
        while remaining_count:
            try:
                yield [results.next(_POLL_SECONDS)]
                remaining_count -= 1
            except multiprocessing.TimeoutError:
                yield []


def _poll_processes[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item]
) -> PollResults[Result]:
    """Run `function` on `items` in worker processes, which are killed when the generator closes.

    The standard pools can hang if they are terminated while a large result is being sent.
    """
    context: Any = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
    workers = {}
    try:
        for _ in range(_count_workers(items)):
            parent_pipe, child_pipe = context.Pipe()
            arguments = function, items, child_pipe, parent_pipe, registry.get_registrations()
            worker = context.Process(target=_run_worker, args=arguments, daemon=True)
            worker.start()
            workers[parent_pipe] = worker
            child_pipe.close()
        yield from _dispatch_items(list(workers), len(items))
    except EOFError, ConnectionError:
        raise OperationError("a worker was stopped, perhaps for lack of memory") from None
    finally:
        for pipe, worker in workers.items():
            worker.kill()
            worker.join()
            pipe.close()


def _dispatch_items(pipes: list[Connection], item_count: int) -> PollResults[Any]:
    """Send item indices to idle workers over `pipes`, and yield their results in item order."""
    idle_pipes, sent_count = list(pipes), 0
    busy_pipes: dict[Connection, int] = {}
    outcomes: dict[int, tuple[Any, Exception | None]] = {}
    for next_index in range(item_count):
        while next_index not in outcomes:
            ready_pipes = wait(list(busy_pipes), _POLL_SECONDS) if busy_pipes else []
            for pipe in [busy_pipe for busy_pipe in busy_pipes if busy_pipe in ready_pipes]:
                outcomes[busy_pipes.pop(pipe)] = pipe.recv()
                idle_pipes.append(pipe)
            while idle_pipes and sent_count < min(
                item_count, next_index + _MAX_PENDING_PER_WORKER * len(pipes)
            ):
                idle_pipes[-1].send(sent_count)
                busy_pipes[idle_pipes.pop()], sent_count = sent_count, sent_count + 1
            yield []
        result, error = outcomes.pop(next_index)
        if error:
            raise error
        yield [result]


def _run_worker[Item, Result](
    function: Callable[[Item], Result],
    items: Sequence[Item],
    pipe: Connection,
    parent_pipe: Connection,
    registrations: registry.Registrations,
) -> None:
    """Receive item indices on `pipe`, and reply with `(result, error)` until it closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    registry.restore_registrations(registrations)  # a spawned process starts without plug-ins
    parent_pipe.close()  # so that `pipe` gets EOF if the parent is killed
    try:
        while True:
            item = items[pipe.recv()]
            try:
                outcome: tuple[Any, Any] = function(item), None
            except Exception as error:
                outcome = None, error
            pipe.send(outcome)
    except EOFError, ConnectionError:
        return


def _report_progress[Result](
    poll_results: PollResults[Result], progress: Progress, on_event: EventCallback
) -> Generator[Result]:
    with closing(poll_results):
        on_event(progress)
        for results in poll_results:
            progress = progress._replace(completed_count=progress.completed_count + len(results))
            on_event(progress)
            yield from results
