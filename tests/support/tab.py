"""A Playwright tab that sends real taps, and answers or blocks every request."""

import re
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from playwright.sync_api import Browser, ConsoleMessage, Route, ViewportSize

from gameplay.core.values import Json
from gameplay.hosts.offscreen.player import Player

PORTRAIT = (390, 844)
LANDSCAPE = (844, 390)


class Tab(Player):
    """`errors` collects page errors, and `requests` the blocked URLs."""

    def __init__(
        self,
        browser: Browser,
        size: tuple[int, int] = PORTRAIT,
        touch: bool = True,
        ratio: float = 1,
        **options: Any,
    ) -> None:
        viewport = ViewportSize(width=size[0], height=size[1])
        self.context = browser.new_context(
            viewport=viewport, has_touch=touch, device_scale_factor=ratio, **options
        )
        self.page = self.context.new_page()
        self.touch = touch
        self.address = ""  # the only URL that the browser may load directly
        self.responses: dict[str, Json] = {}  # by URL: the arguments of `Route.fulfill`
        self.errors: list[str] = []
        self.requests: list[str] = []
        self.context.route("**/*", self._handle_request)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._record_console_error)

    def open(self, file: Path) -> Self:
        self.address = file.resolve().as_uri()
        self.page.goto(self.address)
        return self.wait_until_ready()

    def allow(self, start: str) -> None:
        """Let requests through whose URL begins with `start`, which must be a test's own server."""
        self.context.unroute("**/*")
        self.context.route(re.compile(f"^(?!{re.escape(start)})"), self._handle_request)

    def wait_until_ready(self) -> Self:
        return self.wait_for("window.playable")

    def run(self, script: str) -> Any:
        return self.page.evaluate(script)

    def wait_for(self, expression: str, timeout: int = 30) -> Self:
        """Poll `expression` from Python, since the page may have a fake clock or forbid `eval`."""
        for _ in range(timeout * 40):
            if self.run(f"Boolean({expression})"):
                return self
            self.page.wait_for_timeout(25)
        raise AssertionError((expression, self.errors))

    def snapshot(self) -> Json:
        return dict(self.run("playable.snapshot()"))

    def tap_at(self, x: float, y: float) -> None:
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(x, y)

    def wait_until(self, predicate: Callable[[Json], object], timeout: float = 20) -> Json:
        deadline = time.monotonic() + timeout
        while not predicate(snapshot := self.snapshot()):
            assert time.monotonic() < deadline, (snapshot, self.errors)
            self.page.wait_for_timeout(25)
        return snapshot

    def _record_console_error(self, line: ConsoleMessage) -> None:
        if line.type == "error":
            self.errors.append(line.text)

    def _handle_request(self, route: Route) -> None:
        url = route.request.url
        if url == self.address:
            route.continue_()
        elif url in self.responses:
            route.fulfill(**self.responses[url])
        else:
            self.requests.append(url)
            route.abort()
