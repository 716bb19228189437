"""The six animations of a layer, and the eased signals that its keys can be bound to."""

import math

from gameplay.graphics.easing import ease_damped_sine, ease_in_out, ease_out, ease_out_back

# An offset in units of `Viewport.scale` (x, y), a scale, an angle in radians and an opacity.
type Pose = tuple[float, float, float, float, float]

REST_POSE: Pose = (0, 0, 1, 0, 1)
TRANSITIONS = ("pop", "fade")  # these play once, and the other animations loop
TRANSITION_SECONDS = 0.4
EASING_SECONDS = 0.6


def get_pose(animation: str, seconds: float) -> Pose:
    """Return the pose of `animation`, `seconds` after its start. Each loop starts at rest."""
    if animation == "bob":
        return 0, -7 * math.sin(seconds * math.pi), 1, 0, 1
    if animation == "pulse":
        return 0, 0, 1.04 - 0.04 * math.cos(seconds * 2 * math.pi), 0, 1
    if animation == "spin":
        return 0, 0, 1, seconds % 4 * math.pi / 2, 1
    if animation == "shake":
        return 9 * ease_damped_sine(seconds % 0.5 * 2), 0, 1, 0, 1
    t = max(0, min(1, seconds / TRANSITION_SECONDS))
    if animation == "pop":
        return 0, 0, max(0, ease_out_back(t)), 0, 1
    return 0, 0, 1, 0, ease_in_out(t)


class Signal:
    """A value from 0 to 1 that eases towards its target."""

    def __init__(self) -> None:
        self.value = self.target = self._start_value = self._start_time = 0.0

    def set_target(self, target: float, now: float, should_ease: bool) -> None:
        if target == self.target:
            return
        if not should_ease:
            self.value = target
        self.target, self._start_value, self._start_time = target, self.value, now

    def advance(self, now: float) -> bool:
        """Update `value` for the time `now`. Return False if it was already at its target."""
        if self.value == self.target:
            return False
        t = (now - self._start_time) / EASING_SECONDS
        distance = self.target - self._start_value
        self.value = self._start_value + distance * ease_out(t) if t < 1 else self.target
        return True
