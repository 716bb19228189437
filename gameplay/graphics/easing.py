"""Easing functions of normalised time `t`, from 0 to 1."""

import math


def ease_out(t: float) -> float:
    remainder = 1 - t
    return 1 - remainder * remainder * remainder


def ease_in_out(t: float) -> float:
    return t * t * (3 - 2 * t)


def ease_out_back(t: float) -> float:
    """Overshoot 1 slightly, then settle at 1."""
    remainder = t - 1
    return 1 + remainder * remainder * (2.7 * remainder + 1.7)


def ease_parabola(t: float) -> float:
    """Rise to 1 at the midpoint, and return to exactly 0."""
    return 4 * t * (1 - t)


def ease_damped_sine(t: float) -> float:
    """Oscillate around 0 with an amplitude that decays to exactly 0."""
    return math.sin(t * 19) * (1 - t)
