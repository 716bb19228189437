"""Runs ads concurrently in one shared instance of the installed Chromium."""

from collections.abc import Generator, Sequence
from contextlib import ExitStack
from importlib.util import find_spec

from gameplay.common.parallel import count_cpus
from gameplay.networks.checker.chromium import describe_missing_chromium, find_chromium
from gameplay.networks.checker.finding import RunResult
from gameplay.networks.checker.package import Ad

_MAX_CONCURRENCY = 8


def get_browser_error() -> str | None:
    """Return why ads cannot be run, or None if Chromium and Playwright are both installed."""
    if find_chromium() is None:
        return describe_missing_chromium()
    if not (find_spec("playwright") and find_spec("anyio")):
        return "the check extra is missing; run: pip install playwright anyio"
    return None


def run_ads(ads: Sequence[Ad]) -> Generator[RunResult]:
    """Yield the result of a browser run for each of `ads`, in order."""
    if reason := get_browser_error():
        return _skip_all(ads, reason)
    return _run_all(ads, str(find_chromium()))


def _skip_all(ads: Sequence[Ad], reason: str) -> Generator[RunResult]:
    return (RunResult([], [], skip_reason=reason) for _ in ads)


def _run_all(ads: Sequence[Ad], executable_path: str) -> Generator[RunResult]:
    from anyio.from_thread import start_blocking_portal
    from playwright.async_api import Error

    from gameplay.networks.checker.runner import open_runner

    # A run mostly waits, so allow two per CPU.
    concurrency = min(2 * count_cpus(), _MAX_CONCURRENCY)
    # The event loop gets its own thread, since the caller's thread may already run one.
    with start_blocking_portal() as portal, ExitStack() as stack:
        try:
            runner_context = portal.wrap_async_context_manager(
                open_runner(executable_path, concurrency)
            )
            runner = stack.enter_context(runner_context)
        except Error as error:
            yield from _skip_all(
                ads, f"{executable_path} did not start: {error.message.splitlines()[0]}"
            )
            return
        futures = [portal.start_task_soon(runner.run, ad) for ad in ads]
        for future in futures:
            stack.callback(future.cancel)
        for future in futures:
            yield future.result()
