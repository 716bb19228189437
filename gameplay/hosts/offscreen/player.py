"""Drives the whole app by taps, using only the information in its snapshot."""

from collections.abc import Callable, Iterator
from typing import Protocol

from gameplay.core import registry
from gameplay.core.puzzle import Action, Move
from gameplay.core.values import Json
from gameplay.graphics.host import Host
from gameplay.session.replay import Replay
from gameplay.ui.app import App

_MAX_HINTS = 2000


class Player:
    """A driver for any host. A subclass implements `snapshot`, `tap_at` and `wait_until`."""

    def snapshot(self) -> Json:
        raise NotImplementedError

    def tap_at(self, x: float, y: float) -> None:
        raise NotImplementedError

    def wait_until(self, predicate: Callable[[Json], object], timeout: float = 20) -> Json:
        """Run the game until `predicate(snapshot)` is true, and return that snapshot."""
        raise NotImplementedError

    def tap(self, *names: str) -> None:
        """Tap each named target, waiting only until the screen accepts input."""
        for name in names:
            x, y = self.wait_until(lambda snapshot: snapshot["takesTaps"])["targets"][name]
            self.tap_at(x, y)

    def get_action_targets(self, action: Action) -> list[str]:
        """Return the targets that perform `action`: its pieces, or else its button.

        No piece may be selected beforehand.
        """
        controller = registry.get_game(self.snapshot()["game"]).controller()
        pieces = controller.get_pieces_to_tap(action)
        return [f"{controller.piece_name}:{piece}" for piece in pieces] or [action["type"]]

    def play(self, moves: list[Move]) -> None:
        """Tap each of `moves`, which are in the format of `playable solve`."""
        puzzle = registry.get_game(self.snapshot()["game"]).puzzle
        for move in moves:
            self.tap(*self.get_action_targets(puzzle.convert_move_to_action(move)))

    def wait_until_idle(self) -> Json:
        return self.wait_until(lambda snapshot: not snapshot["busy"])

    def wait_for_screen(self, screen: str, timeout: float = 20) -> Json:
        return self.wait_until(lambda snapshot: snapshot["screen"] == screen, timeout)

    def play_by_hints(self) -> Json:
        """Follow hints until the level is won, and return the snapshot of the result screen."""
        for _ in range(_MAX_HINTS):
            snapshot = self.snapshot()
            if snapshot["state"]["win"]:
                return self.wait_for_screen("won")
            if snapshot["screen"] == "play":
                self.tap("hint")
                snapshot = self.wait_until(
                    lambda s: s["hint"] or not s["busy"] or s["screen"] != "play"
                )
            self.tap(*(snapshot["hint"] or ["undo"]))
        raise RuntimeError(f"the level was not won after {_MAX_HINTS} hints")


class _FixedClockHost(Host, Protocol):
    time: float

    def resize(self, width: float, height: float) -> None: ...


class OffscreenPlayer(Player):
    def __init__(
        self, host: _FixedClockHost, size: tuple[float, float], frame_seconds: float = 1 / 30
    ) -> None:
        self.host = host
        self.frame_seconds = frame_seconds
        self.app = App(host)
        self.resize(size)
        self.step()

    def resize(self, size: tuple[float, float]) -> None:
        self.size = size
        self.host.resize(size[0], size[1])
        self.app.handle("size", size[0], size[1])

    def step(self) -> None:
        """Advance the clock and the app by one frame."""
        self.host.time += self.frame_seconds
        self.is_idle = bool(self.app.update())

    def wait(self, seconds: float) -> None:
        for _ in range(round(seconds / self.frame_seconds)):
            self.step()

    def snapshot(self) -> Json:
        return self.app.snapshot()

    def tap_at(self, x: float, y: float) -> None:
        self.app.handle("down", x, y)
        self.app.handle("up", x, y)

    def wait_until(self, predicate: Callable[[Json], object], timeout: float = 20) -> Json:
        deadline = self.host.time + timeout
        while not predicate(snapshot := self.snapshot()):
            if self.host.time > deadline:
                raise RuntimeError(f"timed out after {timeout} s; the snapshot is {snapshot}")
            self.step()
        return snapshot

    def iter_replay_frames(self, replay: Replay, seconds_after: float = 0) -> Iterator[None]:
        """Tap each action of `replay` at its time, and yield after every frame."""
        start = self.host.time
        for seconds, action in replay:
            yield from self._iter_frames_until(start + seconds)
            self.tap(*self.get_action_targets(action))
        yield from self._iter_frames_until(self.host.time + seconds_after)

    def _iter_frames_until(self, time: float) -> Iterator[None]:
        while self.host.time < time:
            self.step()
            yield
