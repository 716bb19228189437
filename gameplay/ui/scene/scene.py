"""One screen's scene: its custom layers, and the events and signals that change any layer."""

from typing import Any

from gameplay.core.puzzle import WON
from gameplay.core.values import Json
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import Z_BOARD, Z_CARD, Z_MOVING, Animation, SpriteGroup
from gameplay.session.level_flow import PLAYING, LevelFlow
from gameplay.session.session import Session
from gameplay.ui.context import Context
from gameplay.ui.layers import BUILT_IN_IDS, Layer, describe_layer
from gameplay.ui.scene.custom import create_custom_layer
from gameplay.ui.scene.events import PROGRESS_EVENTS, EventLog
from gameplay.ui.scene.layer_controller import NEVER, LayerController
from gameplay.ui.scene.motion import EASING_SECONDS, Signal

_IDLE_TIMEOUT = 3  # seconds without input before the "idle" event
_OUTCOME_SECONDS = 1  # for which a reaction to "win" or "lose" delays the result card
_DEFAULT_Z = 1  # of a custom layer
_DEPTH_RANGE = 4  # of the sprite depths that the layers on one side of the board share
# The lowest depth of the layers behind the board and, by screen, of those in front of it.
_BACK_DEPTH = Z_BOARD - _DEPTH_RANGE - 1
_FRONT_DEPTHS = {"play": Z_MOVING - _DEPTH_RANGE - 1, "endCard": Z_CARD + _DEPTH_RANGE}
_PREVIEW_PROGRESS = dict(PROGRESS_EVENTS + (("win", 1),))


class Scene:
    """Outlives a resize. For each redraw, call `create_group` for the built-ins and then `draw`."""

    def __init__(self, context: Context, screen: str, level_flow: LevelFlow) -> None:
        """`screen` is "play" or "endCard". `level_flow` is the current level, or the last."""
        self._context, self._screen, self._level_flow = context, screen, level_flow
        # The session that is on screen, which during an ad's intro is not the level's.
        self.session: Session[Any] = level_flow.session
        self._signals = {"progress": Signal(), "time": Signal()}
        self._controllers = [
            LayerController(context, entry, self._signals)
            for entry in context.settings.scene[screen]
        ]
        self.has_custom_layers = any(
            controller.id not in BUILT_IN_IDS[screen] for controller in self._controllers
        )
        self._log = EventLog()
        self._event_times: dict[str, float] = {}  # on the animator's clock, which stops if hidden
        self._idle_seconds = 0.0
        self._group: SpriteGroup | None = None  # None while the scene is not drawn
        self._dynamic: list[LayerController] = []  # all, until their first refresh after `draw`
        self._animated: list[LayerController] = []
        self._bound: dict[str, list[LayerController]] = {}  # by signal
        self._expiry_time, self._busy_end_time = NEVER, 0.0
        self._has_started = self._is_running = False

    def create_group(self, parent: SpriteGroup, layer_id: str) -> SpriteGroup:
        """Return a child of `parent`, in which the built-in layer `layer_id` must draw."""
        controller = self._find_controller(layer_id)
        if controller is None:
            return parent.create_child()
        props = controller.get_base_props()
        has_transform = any(
            key in props for key in ("opacity", "angle", "z", "animation", "on", "bind", "image")
        )
        return parent.create_child(controller.target if has_transform else None)

    def draw(self, parent: SpriteGroup, built_ins: dict[str, Layer]) -> None:
        """Take control of `built_ins`, and draw each other layer of the scene in `parent`."""
        self._group = group = parent.create_child()
        group.on_clear(self._on_clear)
        self._assign_depths(built_ins)
        for controller in self._controllers:
            if controller.id in built_ins:
                controller.layer = built_ins[controller.id]
            else:
                controller.layer = create_custom_layer(
                    self._context,
                    controller.id,
                    group.create_child(controller.target),
                    controller.get_base_props(),
                )
        self._bound = {
            name: [
                controller
                for controller in self._controllers
                if name in controller.get_base_props().get("bind", ())
            ]
            for name in self._signals
        }
        self._dynamic = self._controllers
        if self._has_started:
            self._apply_events([])
        else:
            self._start()

    def update(self) -> None:
        """Follow the session and the clock. It is cheap if neither has changed."""
        if self._group is None:
            return
        new_events = self._sync_session()
        if new_events is not None:
            self._apply_events(new_events)
        if self._bound["time"]:
            self._sync_time()
            self._update_layers(self._bound["time"])
            self._run_animation()

    def on_input(self) -> None:
        self._idle_seconds = 0

    def advance_time(self, seconds: float) -> None:
        """Count `seconds` towards "idle", which happens once in each pause of play."""
        is_waiting = self._screen == "endCard" or (
            self._level_flow.phase == PLAYING and self.session is self._level_flow.session
        )
        previous_seconds = self._idle_seconds
        self._idle_seconds = previous_seconds + seconds if is_waiting else 0
        if previous_seconds < _IDLE_TIMEOUT <= self._idle_seconds:
            self.fire_event("idle")

    def fire_event(self, event: str) -> None:
        """Show `event` without changing the board. "start" withdraws the earlier such events."""
        if self._group is None:
            return
        self._log.add_event(event)
        if event == "start":
            self._event_times = {}
            self._sync_progress()
        elif event in _PREVIEW_PROGRESS:
            self._set_progress(_PREVIEW_PROGRESS[event])
        self._apply_events([event])

    def is_busy(self) -> bool:
        """Return whether a transition, an eased "progress" or a reaction to an outcome plays."""
        return self._context.animator.time < self._busy_end_time

    def get_bound_rect(self, layer_id: str) -> Rect | None:
        """Return the rectangle of `layer_id` if a binding can move it, or else None."""
        controller = self._find_controller(layer_id)
        return controller.get_bound_rect() if controller and "bind" in controller.props else None

    def describe(self) -> Json:
        """Return the scene's entries of the `layers` of `App.snapshot`."""
        return {
            controller.id: describe_layer(controller.get_bound_rect(), controller.layer.is_visible)
            for controller in self._controllers
        }

    def _find_controller(self, layer_id: str) -> LayerController | None:
        for controller in self._controllers:
            if controller.id == layer_id:
                return controller
        return None

    def _on_clear(self) -> None:
        self._group, self._is_running = None, False
        for controller in self._controllers:
            controller.target.reset()

    def _start(self) -> None:
        """Open with the signals at their values. An end card also announces the outcome."""
        self._sync_session()
        self._sync_time()
        self._has_started = True
        outcome_event = self._get_outcome_event() if self._screen == "endCard" else ""
        self._apply_events(["start", outcome_event] if outcome_event else ["start"])

    def _get_outcome_event(self) -> str:
        session, level_flow = self.session, self._level_flow
        if session.outcome:
            return "win" if session.outcome == WON else "lose"
        if session is level_flow.session:
            return "lose" if level_flow.hints.is_dead_end else ""
        return "lose" if session.puzzle.is_dead_end(session.state) else ""

    def _sync_session(self) -> list[str] | None:
        """Return the events that have just happened, or None if the session has not changed."""
        session, outcome_event = self.session, self._get_outcome_event()
        if self._log.is_current(session, outcome_event):
            return None
        new_events = self._log.sync(session, outcome_event)
        if not new_events or "start" in new_events:  # an undo or a restart ends timed changes
            self._event_times = {}
        self._idle_seconds = 0
        self._sync_progress()
        return new_events

    def _sync_progress(self) -> None:
        self._set_progress(self.session.puzzle.get_progress(self.session.state))

    def _set_progress(self, progress: float) -> None:
        self._set_signal("progress", progress)
        if self._bound["progress"] and self._signals["progress"].value != progress:
            self._busy_end_time = self._context.animator.time + EASING_SECONDS

    def _sync_time(self) -> None:
        self._set_signal("time", self._level_flow.get_spent_time_fraction())

    def _set_signal(self, name: str, target: float) -> None:
        animator = self._context.animator
        should_ease = self._has_started and not animator.reduced_motion
        self._signals[name].set_target(target, animator.time, should_ease)

    def _apply_events(self, new_events: list[str]) -> None:
        """Play the sounds of `new_events`, update every layer, and animate what they started."""
        assert self._group
        sounds, now = set(), self._context.animator.time
        for event in new_events:
            self._event_times[event] = now
            for controller in self._dynamic:
                change = controller.get_base_props().get("on", {}).get(event, {})
                sounds.add(change.get("sound"))
                if change and event in ("win", "lose") and self._screen == "play":
                    self._busy_end_time = now + _OUTCOME_SECONDS
        for sound in sorted(sound for sound in sounds if sound):
            self._context.play_sound(sound)
        self._refresh_layers(new_events)
        self._run_animation()
        if self.is_busy():
            self._group.run(self._wait_while_busy(), self)

    def _refresh_layers(self, new_events: list[str]) -> None:
        now, self._expiry_time = self._context.animator.time, NEVER
        for controller in self._dynamic:
            expiry_time = controller.apply_events(
                self._log.events, self._event_times, new_events, now
            )
            self._expiry_time = min(self._expiry_time, expiry_time)
            self._busy_end_time = max(self._busy_end_time, controller.transition_end_time)
        self._animated = [controller for controller in self._dynamic if controller.is_animated]
        self._update_layers(self._dynamic)
        self._dynamic = [controller for controller in self._dynamic if controller.is_dynamic()]

    def _assign_depths(self, built_ins: dict[str, Layer]) -> None:
        """Map each `z` that a layer can have to a sprite depth, in order of `z` and then index."""
        order = []
        for index, controller in enumerate(self._controllers):
            props, controller.depths = controller.get_base_props(), {}
            key_sets = [props] + list(props.get("on", {}).values())
            z_values = {keys["z"] for keys in key_sets if "z" in keys}
            if "z" not in props and controller.id not in built_ins:
                order.append((_DEFAULT_Z, index, True))
            order += [(z, index, False) for z in z_values]
        for rank, (z, index, is_default) in enumerate(sorted(order)):
            base_depth = _BACK_DEPTH if z < 0 else _FRONT_DEPTHS[self._screen]
            depth = base_depth + _DEPTH_RANGE * rank / len(order)
            self._controllers[index].depths[None if is_default else z] = depth

    def _update_layers(self, controllers: list[LayerController]) -> None:
        now = self._context.animator.time
        for controller in controllers:
            controller.update(now)

    def _run_animation(self) -> None:
        if self._group and not self._is_running and self._needs_frames():
            self._is_running = True
            self._group.run(self._animate(), is_ambient=True)

    def _needs_frames(self) -> bool:
        return (
            bool(self._animated)
            or self._expiry_time < NEVER
            or any(signal.value != signal.target for signal in self._signals.values())
        )

    def _animate(self) -> Animation:
        """Update only the layers that are moving, on each frame, until none is."""
        animator = self._context.animator
        while self._needs_frames():
            for name, signal in self._signals.items():
                if signal.advance(animator.time):
                    self._update_layers(self._bound[name])
            if animator.time >= self._expiry_time:
                self._refresh_layers([])
            else:
                self._update_layers(self._animated)
            yield
        self._is_running = False

    def _wait_while_busy(self) -> Animation:
        """Keep `Animator.is_busy` true while `is_busy` is."""
        while self.is_busy():
            yield
