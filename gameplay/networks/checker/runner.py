"""Runs one ad with a timeout, and a watchdog that distinguishes a hung page from a slow one."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from playwright.async_api import Browser, Error, Page, async_playwright

from gameplay.networks.checker.chromium import FEATURES_FLAG
from gameplay.networks.checker.finding import RunResult, create_error
from gameplay.networks.checker.package import Ad
from gameplay.networks.checker.page_session import PageSession, open_page_session
from gameplay.networks.checker.run_rules import (
    check_behavior,
    check_errors_and_requests,
    check_start_without_wasm,
)

RUN_TIMEOUT_SECONDS = 60
HANG_TIMEOUT_SECONDS = 20  # a page that is unresponsive for this long has hung
_CHROMIUM_FLAGS = [
    FEATURES_FLAG,
    "--host-resolver-rules=MAP * ~NOTFOUND",  # for requests that bypass routing, such as preconnect
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--autoplay-policy=no-user-gesture-required",  # as in an app's webview
]


class _PageHangError(Exception):
    pass


class AdRunner:
    def __init__(self, browser: Browser, concurrency: int) -> None:
        self._browser = browser
        self._semaphore = asyncio.Semaphore(concurrency)

    async def run(self, ad: Ad) -> RunResult:
        """Run the runtime rules on `ad`. An aborted run keeps the findings collected so far."""
        entry = ad.package.find_main_page(ad.network)
        if entry is None:
            return RunResult([], [], skip_reason="the zip has no page")
        result = RunResult([], [])
        try:
            async with self._semaphore, asyncio.timeout(RUN_TIMEOUT_SECONDS):
                await self._run_checks(ad, entry, result)
        except TimeoutError:
            return result._replace(abort_reason=f"it ran out of time after {RUN_TIMEOUT_SECONDS} s")
        except _PageHangError:
            result.findings.append(
                create_error("hang", f"the page froze for {HANG_TIMEOUT_SECONDS} s")
            )
        except Error:
            if not self._browser.is_connected():
                return result._replace(abort_reason="the browser stopped")
            result.findings.append(
                create_error("crash", "the page crashed, closed or replaced itself")
            )
        return result

    async def _run_checks(self, ad: Ad, entry: str, result: RunResult) -> None:
        async with self._open_session_with_watchdog(ad, entry, has_wasm=True) as session:
            try:
                async for finding in check_behavior(session, ad.network):
                    result.findings.append(finding)
            finally:
                result.findings.extend(check_errors_and_requests(session))
            result.calls.extend(call["text"] for call in await session.get_calls())
            uses_wasm = await session.has_used_wasm()
        # An ad that did not start would fail identically without WebAssembly.
        if uses_wasm and not any(finding.rule in ("blank", "ready") for finding in result.findings):
            async with self._open_session_with_watchdog(ad, entry, has_wasm=False) as session:
                findings = check_start_without_wasm(session, ad.network)
                result.findings.extend([finding async for finding in findings])

    @asynccontextmanager
    async def _open_session_with_watchdog(
        self, ad: Ad, entry: str, has_wasm: bool
    ) -> AsyncIterator[PageSession]:
        """Open a page session. Raises `_PageHangError` if the page stops responding."""
        async with open_page_session(self._browser, ad, entry, has_wasm) as session:
            try:
                async with asyncio.timeout(HANG_TIMEOUT_SECONDS) as deadline:
                    watchdog = asyncio.create_task(
                        _extend_deadline_while_responsive(session.page, deadline)
                    )
                    try:
                        yield session
                    finally:
                        watchdog.cancel()
            except TimeoutError:
                raise _PageHangError from None


async def _extend_deadline_while_responsive(page: Page, deadline: asyncio.Timeout) -> None:
    while not deadline.expired():
        deadline.reschedule(asyncio.get_running_loop().time() + HANG_TIMEOUT_SECONDS)
        await asyncio.sleep(0.5)
        with suppress(Error):  # the interrupted check reports a crash
            await page.evaluate("0")


@asynccontextmanager
async def open_runner(executable_path: str, concurrency: int) -> AsyncIterator[AdRunner]:
    """Start the browser. Raises Playwright's `Error` if it cannot start."""
    # Chromium's sandbox cannot start as root
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=executable_path, args=_CHROMIUM_FLAGS, chromium_sandbox=not is_root
        )
        yield AdRunner(browser, concurrency)
