"""Loads an ad in Chromium against its network's mock host, with all network access blocked."""

import asyncio
import io
import mimetypes
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from PIL import Image
from playwright.async_api import Browser, Error, Page, Request, Route, WebSocketRoute

from gameplay.core.values import Json
from gameplay.networks.checker.package import Ad, decode_text
from gameplay.networks.mocks import inject_mock_host

VIEWPORT_WIDTH, VIEWPORT_HEIGHT = 360, 640
_ORIGIN = "https://ad.invalid"  # a reserved name that never resolves
_NO_WEBRTC = "delete window.RTCPeerConnection; delete window.webkitRTCPeerConnection;"
_NO_WASM = "delete window.WebAssembly;"
_TRACK_WASM_USE = """{
  let wasm = WebAssembly;
  const get = () => ((window.wasWasmUsed = true), wasm);
  const set = (other) => (wasm = other);
  Object.defineProperty(window, "WebAssembly", { get, set, configurable: true });
}"""
# A new instance holds only Python's own table. The module's functions also use the operating
# system's, and the Windows registry often maps .js to text/plain.
_MIME_TYPES = mimetypes.MimeTypes()
_LOAD_TIMEOUT_SECONDS = 20
_POLL_INTERVAL_SECONDS = 0.04
_MAX_SECONDS_PER_POLL = 0.5


async def wait_until(predicate: Callable[[], Awaitable[object]], timeout: float) -> bool:
    """Poll `predicate` until it is true or `timeout` seconds pass. Return whether it was true.

    Each poll counts for at most `_MAX_SECONDS_PER_POLL`, so that a slow machine does not fail the
    ad.
    """
    while True:
        start_time = time.monotonic()
        if await predicate():
            return True
        if timeout <= 0:
            return False
        await asyncio.sleep(
            max(_POLL_INTERVAL_SECONDS, min(time.monotonic() - start_time, _MAX_SECONDS_PER_POLL))
        )
        timeout -= min(time.monotonic() - start_time, _MAX_SECONDS_PER_POLL)


class PageSession:
    """One loaded ad page, with a record of its errors, requests and navigations."""

    def __init__(self, page: Page, ad: Ad, entry: str) -> None:
        self.page = page
        self.errors: list[str] = []  # messages of uncaught exceptions
        self.blocked_requests: list[str] = []
        self.navigation_urls: list[str] = []  # attempted navigations, all cancelled
        self._package, self._network, self._entry = ad.package, ad.network, entry
        self._is_loaded = False

    async def wait_for_load(self) -> None:
        """Wait for the page to load.

        MRAID becomes ready 200 ms later, to detect premature calls.
        """
        await self.wait_for_expression(
            "window.mockHost && document.readyState === 'complete'", _LOAD_TIMEOUT_SECONDS
        )
        if self._network.has_mraid:
            await self.page.evaluate("setTimeout(mockHost.finishLoading, 200)")
            await self.wait_for_expression(
                "mockHost.mraid.getState() !== 'loading'", _LOAD_TIMEOUT_SECONDS
            )

    async def has_used_wasm(self) -> bool:
        """Return whether the page has read `window.WebAssembly`."""
        return bool(await self.page.evaluate("window.wasWasmUsed"))

    async def get_calls(self) -> list[Json]:
        """Return the calls that the mock host has recorded."""
        calls: list[Json] = await self.page.evaluate("mockHost.calls")
        return calls

    async def get_store_calls(self) -> list[Json]:
        """Return the recorded calls that open the store."""
        return [call for call in await self.get_calls() if call["isStoreCall"]]

    async def wait_for_expression(
        self, expression: str, timeout: float, argument: Any = None
    ) -> bool:
        """Return whether the JavaScript `expression` becomes true within `timeout` seconds."""
        return await wait_until(lambda: self.page.evaluate(expression, argument), timeout)

    async def has_drawn(self) -> bool:
        """Return whether a screenshot has more than one colour."""
        image = Image.open(io.BytesIO(await self.page.screenshot())).convert("RGB")
        return image.getcolors(1) is None

    async def tap(self, x: float, y: float) -> list[Json]:
        """Tap at (`x`, `y`), and return the store calls that the tap caused."""
        previous_count = len(await self.get_store_calls())
        await self.page.touchscreen.tap(x, y)
        await asyncio.sleep(0.15)
        return (await self.get_store_calls())[previous_count:]

    async def handle_request(self, route: Route, request: Request) -> None:
        """Serve `request` from the package, stub the SDK, and record and abort anything else."""
        name = unquote(urlsplit(request.url).path[1:])
        is_in_package = request.url.startswith(f"{_ORIGIN}/") and name in self._package.files
        if request.is_navigation_request() and request.frame.parent_frame is None:
            await self._handle_navigation(route, request)
        elif is_in_package:
            mime_type = _MIME_TYPES.guess_file_type(name)[0] or "application/octet-stream"
            await route.fulfill(body=self._package.files[name], content_type=mime_type)
        elif self._is_sdk_url(request.url):
            await route.fulfill(body="", content_type="text/javascript")
        else:
            self.blocked_requests.append(request.url.removeprefix(f"{_ORIGIN}/"))
            await route.abort()

    async def block_websocket(self, socket: WebSocketRoute) -> None:
        """Record the URL of `socket`, without connecting it to its server."""
        self.blocked_requests.append(socket.url)

    async def _handle_navigation(self, route: Route, request: Request) -> None:
        if self._is_loaded:
            self.navigation_urls.append(request.url)
            await route.fulfill(status=204)  # 204 cancels the navigation
            return
        self._is_loaded = True
        page = decode_text(self._package.files[self._entry]).encode()
        body = inject_mock_host(page, self._network, is_late=self._network.has_mraid)
        await route.fulfill(body=body, content_type="text/html; charset=utf-8")

    def _is_sdk_url(self, url: str) -> bool:
        return url == self._network.sdk_url or (
            self._network.has_mraid and url.endswith("/mraid.js")
        )


@asynccontextmanager
async def open_page_session(
    browser: Browser, ad: Ad, entry: str, has_wasm: bool
) -> AsyncIterator[PageSession]:
    """Start loading the page `entry` of `ad` in a new phone-sized browser context."""
    context = await browser.new_context(
        viewport={"width": VIEWPORT_WIDTH, "height": VIEWPORT_HEIGHT},
        has_touch=True,
        service_workers="block",
        accept_downloads=False,
        bypass_csp=True,  # the page's CSP could block the instrumentation
    )
    context.set_default_timeout(0)  # `AdRunner` applies one timeout to the entire run
    try:
        session = PageSession(await context.new_page(), ad, entry)
        session.page.on("pageerror", lambda error: session.errors.append(error.message))
        await context.add_init_script(_NO_WEBRTC + (_TRACK_WASM_USE if has_wasm else _NO_WASM))
        await context.route("**/*", session.handle_request)
        await context.route_web_socket(lambda _: True, session.block_websocket)
        await session.page.goto(f"{_ORIGIN}/{quote(entry)}", wait_until="commit")
        yield session
    finally:
        with suppress(Error):
            await context.close()
