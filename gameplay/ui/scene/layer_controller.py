"""Applies a layer's events, bindings and animation to its sprites."""

import math

from gameplay.core.values import Json
from gameplay.graphics.rect import Rect
from gameplay.ui.context import Context
from gameplay.ui.layers import Layer
from gameplay.ui.scene.custom import get_content_height
from gameplay.ui.scene.motion import REST_POSE, TRANSITION_SECONDS, TRANSITIONS, Signal, get_pose
from gameplay.ui.scene.target import LayerTarget, Transform

NEVER = 1e9  # a time on the animator's clock
_MIN_FINAL_FRAME_SECONDS = 1e5  # staging gives a longer last frame to an image that does not loop
_TIME_EPSILON = 1e-6  # so that rounding never selects the previous frame at a frame's start time

# A change to one of these keys redraws the layer. The others only transform its sprites.
_CONTENT_KEYS = ("x", "y", "width", "height", "image", "text", "color", "fit", "visible")


class LayerController:
    """One entry of `Settings.scene`. It outlives a resize, which replaces `layer`."""

    layer: Layer

    def __init__(self, context: Context, entry: Json, signals: dict[str, Signal]) -> None:
        self._context, self._entry, self._signals = context, entry, signals
        self.id: str = entry["id"]
        self.target = LayerTarget(context.host)
        self.props: Json = {}  # with the changes of the events that are in effect
        # The sprite depth by `z`. A built-in layer that has no `z` keeps its sprites' depths.
        self.depths: dict[float | None, float] = {}
        self.is_animated = False  # whether `update` is needed on every frame
        self.transition_end_time = 0.0  # of a "pop" or a "fade"
        self._animation = self._image_role = ""
        self._animation_start_time = self._image_start_time = self._content_height = 0.0
        self._was_visible = self._is_exiting = False
        self._frames: list[tuple[float, str]] = []  # each frame's end time in the loop, and file

    def get_base_props(self) -> Json:
        props: Json = self._entry["landscape" if self._context.view.is_landscape else "portrait"]
        return props

    def is_dynamic(self) -> bool:
        """Return whether an event, a signal or the time can change the layer."""
        return bool(self._frames) or any(key in self.props for key in ("on", "bind", "animation"))

    def apply_events(
        self, events: list[str], event_times: dict[str, float], new_events: list[str], now: float
    ) -> float:
        """Apply `events` in order. Return the time at which they must be applied again.

        A change with `seconds` is timed from `event_times`. `new_events` have just happened.
        """
        base_props = self.get_base_props()
        props, changes, expiry_time = dict(base_props), base_props.get("on", {}), NEVER
        is_triggered = "start" in new_events
        for event in events:
            change = changes.get(event)
            if change is None:
                continue
            if "seconds" in change:
                end_time = event_times.get(event, -NEVER) + change["seconds"]
                if end_time <= now:
                    continue
                expiry_time = min(expiry_time, end_time)
            props.update(change)
            if "animation" in change:
                is_triggered = event in new_events
        self.props = props
        self._select_animation(is_triggered, now)
        self._select_frames(now)
        last_frame_time = self._get_last_frame_time()
        self.is_animated = self.layer.is_visible and bool(self._animation or now < last_frame_time)
        times = (expiry_time, self.transition_end_time, last_frame_time)
        return min(time for time in times if time > now)

    def update(self, now: float) -> None:
        """Transform the layer's sprites for the time `now`."""
        props, rect, ui_scale = self.props, self.layer.rect, self._context.view.scale
        x, y, scale, opacity, fill = self._evaluate_bindings()
        seconds = now - self._animation_start_time
        if self._is_exiting:
            seconds = TRANSITION_SECONDS - seconds
        dx, dy, pose_scale, angle, pose_opacity = (
            get_pose(self._animation, seconds) if self._animation else REST_POSE
        )
        x, y, scale = x + dx * ui_scale, y + dy * ui_scale, scale * pose_scale
        angle += math.radians(props.get("angle", 0))
        opacity *= props.get("opacity", 1) * pose_opacity if fill > 0 else 0
        crop_top = None
        if fill < 1:  # the cut stays horizontal, across the rotated layer's bounding box
            height = abs(math.cos(angle)) * self._content_height + abs(math.sin(angle)) * rect.width
            crop_top = y + (0.5 - fill) * height * scale
        depth = self.depths.get(props.get("z"))
        frame_file = self._get_frame_file(now) if self._frames else ""
        self.target.set_transform(
            Transform(rect.x, rect.y, x, y, scale, angle, opacity, crop_top, depth, frame_file)
        )

    def get_bound_rect(self) -> Rect:
        """Return the layer's rectangle with its bindings applied, but not its animation."""
        x, y, scale, _, _ = self._evaluate_bindings()
        return Rect(x, y, self.layer.rect.width * scale, self.layer.rect.height * scale)

    def _select_animation(self, is_triggered: bool, now: float) -> None:
        """Start or end the animation, and redraw the layer if its content has changed.

        A transition plays when an event names it or the layer appears. It plays backwards if the
        event hides the layer.
        """
        props, layer = self.props, self.layer
        animation = "" if self._context.animator.reduced_motion else props.get("animation", "")
        is_visible = props.get("visible", True)
        if animation not in TRANSITIONS:
            self.transition_end_time = 0
            if animation != self._animation:
                self._animation_start_time = now
        elif is_visible != self._was_visible or (is_triggered and is_visible):
            self._animation_start_time, self.transition_end_time = now, now + TRANSITION_SECONDS
        elif now >= self.transition_end_time:
            animation = ""
        self._animation, self._was_visible = animation, is_visible
        self._is_exiting = not is_visible and now < self.transition_end_time
        if self._is_exiting:
            props["visible"] = True
        if any(props.get(key) != layer.props.get(key) for key in _CONTENT_KEYS):
            self.target.reset()
            layer.set_props(props)
        self._content_height = get_content_height(layer) if "bind" in props else 0

    def _select_frames(self, now: float) -> None:
        context = self._context
        role = self.props.get("image", "")
        if f"{role}@{context.language}" in context.settings.images:
            role += "@" + context.language
        if role == self._image_role:
            return
        frames = (
            [] if context.animator.reduced_motion else context.settings.animations.get(role, [])
        )
        self._image_role, self._image_start_time, self._frames = role, now, []
        end_time = 0.0
        for frame_role, seconds in frames:
            end_time += seconds
            self._frames.append((end_time, context.settings.images[frame_role][0]))
        self.target.first_frame_file = self._frames[0][1] if frames else ""

    def _get_last_frame_time(self) -> float:
        """Return when the image stops changing: never if it loops, and 0 if it is still."""
        frames = self._frames
        if len(frames) < 2:
            return 0
        is_looping = frames[-1][0] - frames[-2][0] < _MIN_FINAL_FRAME_SECONDS
        return NEVER if is_looping else self._image_start_time + frames[-2][0]

    def _get_frame_file(self, now: float) -> str:
        frames, index = self._frames, 0
        seconds = (now - self._image_start_time + _TIME_EPSILON) % frames[-1][0]
        while frames[index][0] <= seconds:
            index += 1
        return frames[index][1]

    def _evaluate_bindings(self) -> tuple[float, float, float, float, float]:
        """Return the bound x, y, scale, opacity and fill.

        If both signals bind a key, a position adds the change of `time` to the value of
        `progress`, and the other keys multiply.
        """
        rect, bindings = self.layer.rect, self.props.get("bind")
        if not bindings:
            return rect.x, rect.y, 1, 1, 1
        values: dict[str, float] = {}
        for name in ("progress", "time"):
            for key, (start, end) in bindings.get(name, {}).items():
                change = (end - start) * self._signals[name].value
                if key in ("x", "y"):
                    values[key] = values.get(key, start) + change
                else:
                    values[key] = values.get(key, 1) * (start + change)
        view = self._context.view
        return (
            view.left + values["x"] * view.safe.width if "x" in values else rect.x,
            view.top + values["y"] * view.safe.height if "y" in values else rect.y,
            values.get("scale", 1),
            values.get("opacity", 1),
            values.get("fill", 1),
        )
