"""Diagram primitives, so that a game can describe a diagram without a drawing library."""

from typing import NamedTuple

from gameplay.core.colors import get_brightness

type Point = tuple[float, float]  # from the top left, in units of one ball or cell

BACKGROUND_COLOR = "#161b2e"
PANEL_COLOR = "#272e48"
FOREGROUND_COLOR = "#e8ecf8"


class Box(NamedTuple):
    center: Point
    width: float
    height: float
    radius: float
    color: str


class Polyline(NamedTuple):
    points: tuple[Point, ...]
    width: float
    color: str


class Label(NamedTuple):
    center: Point
    text: str
    size: float
    color: str = FOREGROUND_COLOR


type DiagramShape = Box | Polyline | Label


class Diagram(NamedTuple):
    width: float
    height: float
    shapes: list[DiagramShape]  # back to front
    caption: str


def choose_text_color(background_color: str) -> str:
    """Return a text colour that is legible on `background_color`."""
    return BACKGROUND_COLOR if get_brightness(background_color) > 0.55 else "#ffffff"
