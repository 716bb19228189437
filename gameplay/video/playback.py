"""Plays `BoardPlan`s in the real app, one frame at a time.

The host's clock, and so a level's, runs in video time. Only the animations change speed.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import Any

from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.session.session import RESTART
from gameplay.ui.screens.play import PlayScreen
from gameplay.video.captions import CaptionTrack
from gameplay.video.flow import VideoFlow, VideoPlayScreen
from gameplay.video.hand import AnimatedHand, Point, TouchIndicator
from gameplay.video.host import VideoHost
from gameplay.video.outcome import STAMP_FALL_SECONDS
from gameplay.video.schedule import BoardPlan, Gesture

# Animations speed up less than the taps do, so that they overlap and stay visible.
_ANIMATION_SPEED_EXPONENT, _MAX_ANIMATION_SPEED = 0.8, 6
_MAX_ANIMATION_STEP = 1 / 20  # seconds; a longer step is split, since a tween takes whole steps
_SLOW_MOTION_SPEED = 0.5  # after a losing tap
_HAND_EXIT_SECONDS = 0.2
_SHAKE_SECONDS, _SHAKE_AMPLITUDE = 0.4, 9  # the amplitude is in CSS pixels


class PlanPlayback:
    """Plays a `VideoFlow`."""

    pointer_class: type[TouchIndicator] = AnimatedHand

    def __init__(
        self,
        player: OffscreenPlayer,
        host: VideoHost,
        plans: Sequence[BoardPlan],
        captions: CaptionTrack,
    ) -> None:
        self.player, self.host, self._plans, self._captions = player, host, plans, captions
        context = player.app.context
        self._pointer, self._rng = self.pointer_class(context), Random(0)
        self.time = 0.0  # of the current frame, in seconds
        self._animation_speed = 1.0
        self._advance_animator = context.animator.advance
        context.animator.advance = self._advance_animations  # type: ignore[method-assign]
        context.has_input = True  # enables sound

    def iter_frames(self, frame_count: int) -> Iterator[None]:
        """Advance the app by `frame_count` frames, yielding after each."""
        player, script = self.player, self._play_plans()
        for frame_index in range(frame_count):
            self.time = frame_index * player.frame_seconds
            next(script, None)
            self._captions.update(self.time, player.app.navigator.get_screen())
            player.step()
            yield

    def _advance_animations(self, seconds: float) -> None:
        seconds = self.player.frame_seconds * self._animation_speed
        step_count = math.ceil(seconds / _MAX_ANIMATION_STEP)
        for _ in range(step_count):
            self._advance_animator(seconds / step_count)

    def _play_plans(self) -> Iterator[None]:
        for index, plan in enumerate(self._plans):
            if index:
                self._open_board(index)
            screen = self.player.app.navigator.get_screen()
            assert isinstance(screen, PlayScreen)
            self._pointer.hide()
            yield from self._play_gestures(screen, plan.gestures)
            if plan.sequence.ending != "short":
                yield from self._wait_until_settled(screen, plan)
            if plan.sequence.ending in ("won", "lost"):
                yield from self._show_outcome(screen, plan)
            while self.time < plan.end_time:
                if plan.sequence.ending == "short":
                    self._pointer.update(self.time, 1)
                yield
        self._pointer.hide()
        self._open_end_card()

    def _play_gestures(self, screen: PlayScreen[Any], gestures: list[Gesture]) -> Iterator[None]:
        """Several gestures can end in one frame. The pointer is then drawn at the last."""
        pointer, tap_time = self._pointer, -1.0
        for gesture, next_gesture in pairwise([*gestures, gestures[-1]]):
            piece = gesture.piece
            if piece is None:
                pieces = [piece for piece, _ in screen.board.skin.list_pieces()]
                other_pieces = [piece for piece in pieces if piece != next_gesture.piece]
                piece = self._rng.choice(other_pieces or pieces)
            point = self._get_point(screen, piece)
            pointer.start_travel(point, gesture.is_tap)
            speed = max(1, gesture.speed) ** _ANIMATION_SPEED_EXPONENT
            self._animation_speed = min(_MAX_ANIMATION_SPEED, speed)
            while self.time < gesture.end:
                if self.time != tap_time:
                    progress = (self.time - gesture.start) / (gesture.end - gesture.start)
                    pointer.update(self.time, max(0, progress))
                yield
            pointer.update(self.time, 1)
            if gesture.is_tap:
                tap_time = self.time
                pointer.show_tap(point)
                self._tap_piece(screen, piece)

    def _get_point(self, screen: PlayScreen[Any], piece: int) -> Point:
        rect = screen.board.skin.get_pointer_rect(piece)
        return rect.x, rect.y

    def _tap_piece(self, screen: PlayScreen[Any], piece: int) -> None:
        """Tap by id. A hit test could be absorbed by a piece that is still leaving."""
        self.player.app.flow.on_input()
        if screen.layers.scene:
            screen.layers.scene.on_input()
        screen.level_flow.is_clock_running = True
        screen.board.tap(piece)

    def _wait_until_settled(self, screen: PlayScreen[Any], plan: BoardPlan) -> Iterator[None]:
        """Let the board's animations finish, ever faster as `plan.outcome_time` nears."""
        start_time, is_lost = self.time, plan.sequence.ending == "lost"
        start_speed = _SLOW_MOTION_SPEED if is_lost else min(2, self._animation_speed)
        screen.level_flow.is_clock_running = False
        while self.time < plan.outcome_time:
            progress = (self.time - start_time) / (plan.outcome_time - start_time)
            if self.time - start_time >= _HAND_EXIT_SECONDS:
                self._pointer.hide()
                if not screen.board.skin.group.is_animating():
                    break
            self._animation_speed = start_speed + _MAX_ANIMATION_SPEED * progress**4
            yield
        self._pointer.hide()
        self._animation_speed = 1

    def _open_board(self, index: int) -> None:
        app = self.player.app
        app.flow.open_level(*app.context.settings.ad_boards[index])

    def _show_outcome(self, screen: PlayScreen[Any], plan: BoardPlan) -> Iterator[None]:
        assert isinstance(screen, VideoPlayScreen)
        screen.show_outcome()
        if plan.sequence.ending == "won":
            return
        start_time = self.time + STAMP_FALL_SECONDS - self.player.frame_seconds
        while (progress := (self.time - start_time) / _SHAKE_SECONDS) < 1:
            amplitude = _SHAKE_AMPLITUDE * (1 - progress) if progress > 0 else 0
            self.host.camera_offset = (
                amplitude * math.cos(progress * 25),
                amplitude * math.sin(progress * 17) / 2,
            )
            yield
        self.host.camera_offset = (0, 0)

    def _open_end_card(self) -> None:
        flow = self.player.app.flow
        assert isinstance(flow, VideoFlow)
        self._animation_speed = 1
        flow.open_end_card()


class CampaignPlayback(PlanPlayback):
    """Plays the full game, which shows its own results and has no end card."""

    pointer_class = TouchIndicator
    levels: Sequence[tuple[str, int]] = ()  # the game and level index of each plan

    def _open_board(self, index: int) -> None:
        screen = self.player.app.navigator.get_screen()
        assert isinstance(screen, PlayScreen)
        if self.levels[index] == self.levels[index - 1]:  # otherwise the lost board is restored
            screen.session.apply(RESTART)
            screen.level_flow.on_action()
        self.player.app.flow.open_level(*self.levels[index])

    def _show_outcome(self, screen: PlayScreen[Any], plan: BoardPlan) -> Iterator[None]:
        yield from ()

    def _open_end_card(self) -> None:
        """The last board's result stays on screen."""
