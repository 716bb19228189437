"""A browser tab that runs built ads against their mock hosts."""

import html
import io
import zipfile

from PIL import Image

from gameplay.networks import NETWORKS
from gameplay.networks.mocks import inject_mock_host
from tests.support.boards import TRAY_LEVEL, TRAY_WIN, TUBES, TUBES_WIN
from tests.support.tab import Tab

IOS, ANDROID = "https://apps.example/ios?id=1", "https://play.example/store?id=a&hl=en"
LINKS = {"ios": IOS, "android": ANDROID}
VARIANTS = {
    "both": {"levels": [TUBES, TRAY_LEVEL], "endCard": {"afterSeconds": 0, "afterIdleSeconds": 0}},
    "short": {"levels": [TUBES], "endCard": {"afterSeconds": 0, "afterIdleSeconds": 0}},
    "intro": {"levels": [TRAY_LEVEL], "intro": "fail", "endCard": {"afterIdleSeconds": 0}},
    "idle_timeout": {"levels": [TUBES], "endCard": {"afterIdleSeconds": 0.3}},
}
AD_NETWORKS = [key for key, network in NETWORKS.items() if network.is_ad_network]
STRICT_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; "
    "img-src data:; media-src data:"
)
# Lets a test advance `performance.now()`, at once (`offset`) or on every frame (`step`), instead of
# waiting for animations and timeouts.
_CLOCK = """(window.testClock ??= (() => {
  const now = performance.now.bind(performance);
  const clock = { offset: 0, step: 0 };
  const tick = () => ((clock.offset += clock.step), requestAnimationFrame(tick));
  performance.now = () => now() + clock.offset;
  return tick(), clock;
})())"""
_STEP_MS = 90  # at most a slow phone's frame time
# `fireDueTimers()` runs the pending timeouts that are due according to `performance.now()`.
TIMER_TRACKER = """{
  const { setTimeout: schedule, clearTimeout: cancel } = window;
  const timers = new Map();
  window.clearTimeout = (id) => (timers.delete(id), cancel(id));
  window.setTimeout = (callback, delay = 0, ...args) => {
    const fire = () => (timers.delete(id), cancel(id), callback(...args));
    const id = schedule(fire, delay);
    timers.set(id, { fire, dueTime: performance.now() + delay });
    return id;
  };
  window.fireDueTimers = () => {
    for (const [id, { fire, dueTime }] of [...timers])
      if (dueTime <= performance.now() && timers.has(id)) fire();
  };
}"""
AD_URL = "https://ad.invalid/"


def read_page(file):
    """Return the HTML page of a built file, which may be a zip."""
    if file.suffix != ".zip":
        return file.read_bytes()
    with zipfile.ZipFile(file) as archive:
        (name,) = [name for name in archive.namelist() if name.endswith(".html")]
        return archive.read(name)


def win_every_board(player):
    """Play a variant of `VARIANTS` from its first board to the end card."""
    while (snapshot := player.snapshot())["screen"] != "end":
        player.play(TUBES_WIN if snapshot["game"] == "ball_sort" else TRAY_WIN)
        player.wait_until(
            lambda latest: latest["screen"] != "play" or latest["game"] != snapshot["game"]
        )
        # Skip the result card by time: a tap on its button could be late and hit the next screen.
        player.run(f"{_CLOCK}.offset += 5000")
        player.wait_until(lambda latest: latest["screen"] != "won")


class AdTab(Tab):
    def load(self, page, network, before="", policy=None, frame=None, **mock):
        """Open `page` against the mock host of `network`, if any.

        `before` is a script that runs after the mock and before the ad. `policy` is a Content
        Security Policy. `frame` is the attribute string of an iframe that wraps the ad.
        """
        scripts = f"<script>{TIMER_TRACKER}</script><script>{before}</script>"
        page = page.replace(b"<head>", f"<head>{scripts}".encode(), 1)
        page = inject_mock_host(page, NETWORKS[network], **mock) if network else page
        if frame is not None:
            tag = f'<iframe {frame} srcdoc="{html.escape(page.decode())}"></iframe>'
            style = "body{margin:0}iframe{border:0;display:block;width:100vw;height:100vh}"
            page = f"<!DOCTYPE html><meta charset=utf-8><style>{style}</style>{tag}"
        headers = {"Content-Security-Policy": policy} if policy else {}
        self.responses[AD_URL] = {"body": page, "content_type": "text/html", "headers": headers}
        self.page.goto(AD_URL)
        return self

    def run(self, script):
        return self.page.frames[-1].evaluate(script)

    def wait_until(self, predicate, timeout=20):
        """Like `Tab.wait_until`, but speed up the page's clock while waiting."""
        if predicate(snapshot := self.snapshot()):
            return snapshot
        self.run(f"{_CLOCK}.step = {_STEP_MS}")
        snapshot = super().wait_until(predicate, timeout)
        self.run("testClock.step = 0")
        return snapshot

    def get_calls(self):
        return self.run("mockHost.calls.map((call) => call.text)")

    def get_store_calls(self):
        return self.run("mockHost.calls.filter((call) => call.isStoreCall)")

    def expect_calls(self, expected):
        self.wait_for(f"mockHost.calls.length >= {len(expected)}")
        assert self.get_calls() == expected

    def count_colors(self):
        return len(Image.open(io.BytesIO(self.page.screenshot())).getcolors(1 << 24))

    def assert_remains_true(self, expression):
        """Assert `expression` on every frame of 0.9 s of page time, without sleeping.

        That exceeds the `idle_timeout` variant's timeout and the bridge's polling intervals.
        """
        assert self.run(expression)
        for _ in range(10):
            self.run(f"{_CLOCK}.offset += {_STEP_MS}, fireDueTimers()")
            self.page.evaluate("new Promise(requestAnimationFrame)")
            assert self.run(expression)

    def advance_clock(self):
        """Advance the page's clock by 5 s."""
        self.run(f"{_CLOCK}.offset += 5000")
        return self

    def locate_install_button(self):
        """Wait until the DOM install button accepts taps, and return its center."""
        box = "document.querySelector('button')?.getBoundingClientRect()"
        rect = self.wait_for(f"{box}.width").run(box)
        return rect["x"] + rect["width"] / 2, rect["y"] + rect["height"] / 2

    def tap_install(self):
        """Tap the install button, in the game or on the fallback card."""
        center = self.locate_install_button()
        if self.run("playableBridge.hasFailed"):
            self.tap_at(*center)
        else:
            self.tap("cta")

    def assert_install_opens_store(self):
        """Tap install, and assert that exactly one store call is made, inside the user gesture."""
        previous_count = len(self.get_store_calls())
        self.tap_install()
        self.wait_for(
            f"mockHost.calls.filter((call) => call.isStoreCall).length > {previous_count}"
        )
        assert [call["isInGesture"] for call in self.get_store_calls()[previous_count:]] == [True]

    def play_through(self):
        """Win every board without any store call, then assert that the install button works."""
        win_every_board(self.wait_until_ready())
        assert self.snapshot()["state"]["win"]
        assert self.get_store_calls() == []
        self.assert_install_opens_store()
        assert not self.run("playableBridge.hasFailed")
