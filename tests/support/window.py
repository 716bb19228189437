"""The pygame host on SDL's dummy driver, with real events and pixels and a fake clock."""

import asyncio

import pygame

from gameplay.hosts.offscreen.player import Player
from gameplay.hosts.pygame_host.desktop import DesktopHost
from gameplay.ui.app import App, run


class Window(Player):
    def __init__(self, start, size=(390, 844)):
        """`start` returns the main loop's coroutine for a `DesktopHost`."""
        self.time = 1.0
        self.events, self.sounds, self.texts = [], [], []
        self.frame_seconds = 1 / 60
        window, listen = self, DesktopHost.listen

        def intercept_listen(host, listener):
            window.host, window.app = host, listener.__self__
            pygame.display.set_mode(size, pygame.RESIZABLE)
            pygame.event.clear()
            host.get_time, host.wait_for_frame = lambda: window.time, window._wait_for_frame
            host.emit_event, host.play_sound = window.events.append, window.sounds.append
            measure = host.measure_text  # all text is measured before it is drawn
            host.measure_text = lambda text: window.texts.append(text) or measure(text)
            window.app._last_tick_time = window.time
            window.app._gestures._now = host.get_time
            listen(host, listener)

        DesktopHost.listen = intercept_listen
        try:
            self._loop = start()
            self.step()
        finally:
            DesktopHost.listen = listen
        assert isinstance(self.app, App)

    @classmethod
    def open(cls, assets, size=(390, 844), **host_attributes):
        def start():
            host = DesktopHost(assets)
            vars(host).update({"languages": ["en"], **host_attributes})
            return run(host)

        return cls(start, size)

    async def _wait_for_frame(self, wait):
        self.is_idle = bool(wait)
        await asyncio.sleep(0)
        self.time += wait if wait and not pygame.event.peek() else self.frame_seconds

    def step(self, frames=1):
        for _ in range(frames):
            self._loop.send(None)

    def wait(self, seconds):
        end = self.time + seconds
        while self.time < end:
            self.step()

    def wait_until_static(self):
        """Step until no animation is running, including the hint pointer."""
        self.step()
        self.wait_until(lambda _: self.is_idle)

    def snapshot(self):
        return self.app.snapshot()

    def wait_until(self, predicate, timeout=20):
        end = self.time + timeout
        while not predicate(snapshot := self.snapshot()):
            assert self.time < end, snapshot
            self.step()
        return snapshot

    def post(self, kind, **details):
        pygame.event.post(pygame.event.Event(kind, details))

    def press(self, x, y):
        self.post(pygame.MOUSEBUTTONDOWN, pos=(x, y), button=1)

    def release(self, x, y):
        self.post(pygame.MOUSEBUTTONUP, pos=(x, y), button=1)

    def tap_at(self, x, y):
        self.press(x, y)
        self.release(x, y)
        self.step()

    def press_keys(self, *names):
        for name in names:
            self.post(pygame.KEYDOWN, key=pygame.key.key_code(name), mod=0)
            self.step()

    def resize(self, size):
        pygame.display.set_mode(size, pygame.RESIZABLE)
        self.host._viewport = ()  # also for the same size, whose surface is now a blank one
        self.step()

    def read_pixels(self):
        return pygame.image.tobytes(pygame.display.get_surface(), "RGB")

    def close(self):
        self._loop.close()
        self.host.close()
