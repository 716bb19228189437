"""Runtime rules for an ad's behaviour when it is loaded, tapped and hidden."""

from collections.abc import AsyncIterator, Iterator

from gameplay.core.values import Json
from gameplay.networks import Network
from gameplay.networks.checker.finding import (
    Finding,
    create_error,
    create_error_if_enforced,
    create_warning,
    quote_excerpt,
)
from gameplay.networks.checker.page_session import (
    VIEWPORT_HEIGHT,
    VIEWPORT_WIDTH,
    PageSession,
    wait_until,
)
from gameplay.networks.network import get_callee_name

START_TIMEOUT_SECONDS = 10  # for the first drawing, and for the ready call
_FIRST_TAP = (VIEWPORT_WIDTH * 0.2, VIEWPORT_HEIGHT * 0.3)  # an unlikely install button position
_TAP_GRID = [
    (VIEWPORT_WIDTH * x, VIEWPORT_HEIGHT * y)
    for y in (0.93, 0.85, 0.75, 0.6, 0.45, 0.07)
    for x in (0.5, 0.85)
]
_FIND_BUTTON_CENTERS = """[...document.querySelectorAll("button, a, [role=button], [onclick]")]
  .map((element) => element.getBoundingClientRect())
  .filter((box) => box.width && box.height)
  .map((box) => [box.x + box.width / 2, box.y + box.height / 2])
  .slice(0, 8)"""


async def check_behavior(session: PageSession, network: Network) -> AsyncIterator[Finding]:
    """Yield the findings from starting, tapping and hiding the ad, and opening its store link."""
    for check in (
        _check_start,
        _check_before_first_tap,
        _check_first_tap,
        _check_hidden_sound,
        _check_store_call,
        _check_navigation,
    ):
        async for finding in check(session, network):
            yield finding


async def check_start_without_wasm(
    session: PageSession, network: Network
) -> AsyncIterator[Finding]:
    """Yield start-up failures as warnings, for a `session` that has no WebAssembly.

    An iPhone in Lockdown Mode has none.
    """
    async for finding in _check_start(session, network):
        yield create_warning("no-wasm", f"without WebAssembly, {finding.message}")


def check_errors_and_requests(session: PageSession) -> Iterator[Finding]:
    """Yield findings for the uncaught errors and blocked requests recorded in `session`.

    This does not access the page, so it works after an aborted run.
    """
    for message in [*dict.fromkeys(session.errors)][:3]:
        yield create_error("script-error", f"it throws {quote_excerpt(message)}")
    for url in [*dict.fromkeys(session.blocked_requests)][:5]:
        yield create_error(
            "request", f"it requests {quote_excerpt(url)}, which is not in the package"
        )


async def _check_start(session: PageSession, network: Network) -> AsyncIterator[Finding]:
    await session.wait_for_load()
    if not await wait_until(session.has_drawn, START_TIMEOUT_SECONDS):
        yield create_error("blank", f"the screen is still blank after {START_TIMEOUT_SECONDS} s")
    for call in (call for call in network.lifecycle_calls if "Ready" in call):
        was_called = "(name) => mockHost.calls.some((call) => call.name === name)"
        if not await session.wait_for_expression(
            was_called, START_TIMEOUT_SECONDS, get_callee_name(call)
        ):
            yield create_error("ready", f"{call} was not called within {START_TIMEOUT_SECONDS} s")


async def _check_before_first_tap(session: PageSession, network: Network) -> AsyncIterator[Finding]:
    if await session.wait_for_expression("mockHost.isAudioPlaying()", 1):
        yield create_error_if_enforced(
            network, "early-sound", "it makes sound before the first tap"
        )
    if await session.get_store_calls():
        yield create_error("auto-open", "it opens the store without a tap")
    for call in (await session.page.evaluate("mockHost.prematureCalls"))[:1]:
        yield create_error_if_enforced(
            network, "early-mraid", f"it calls {quote_excerpt(call)} before MRAID is ready"
        )


async def _check_first_tap(session: PageSession, network: Network) -> AsyncIterator[Finding]:
    if await session.tap(*_FIRST_TAP):
        yield create_error_if_enforced(
            network, "first-tap", "a first tap at the upper left opens the store"
        )


async def _check_hidden_sound(session: PageSession, network: Network) -> AsyncIterator[Finding]:
    if await session.wait_for_expression("mockHost.isAudioPlaying()", 1):
        await session.page.evaluate("setTimeout(mockHost.setShown, 0, false)")
        await session.page.wait_for_timeout(600)
        if await session.wait_for_expression("mockHost.isAudioPlaying()", 0.5):
            yield create_error_if_enforced(
                network, "hidden-sound", "it keeps playing sound while hidden"
            )
        await session.page.evaluate("setTimeout(mockHost.setShown, 0, true)")


async def _check_store_call(session: PageSession, network: Network) -> AsyncIterator[Finding]:
    calls = await _tap_until_store_opens(session)
    if len(calls) > 1:
        yield create_error("once", f"one tap opens the store {len(calls)} times")
    if calls and not calls[0]["isInGesture"]:
        yield create_warning("gesture", "the store call is made outside the tap's own event")
    if calls and network.needs_store_url and "://" not in calls[0]["text"]:
        yield create_error("link", f"{quote_excerpt(calls[0]['text'])} has no store link")
    if not calls and network.is_ad_network:
        yield create_warning(
            "cta-unreached", f"no test tap triggered {network.store_call}; test it manually"
        )


async def _tap_until_store_opens(session: PageSession) -> list[Json]:
    """Tap the buttons, then a grid of points, until a tap makes store calls. Return those."""
    for x, y in [*await session.page.evaluate(_FIND_BUTTON_CENTERS), *_TAP_GRID]:
        if calls := await session.tap(x, y):
            return calls
    return []


async def _check_navigation(session: PageSession, network: Network) -> AsyncIterator[Finding]:
    open_calls = [call["text"] for call in await session.get_calls() if call["name"] == "open"]
    for navigation in (session.navigation_urls + open_calls * network.is_ad_network)[:1]:
        yield create_error(
            "leaves",
            f"it leaves the page by {quote_excerpt(navigation)}, not by {network.store_call}",
        )
