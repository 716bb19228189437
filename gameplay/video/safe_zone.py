"""Keeps a video's texts, logo and board clear of a placement's own overlays.

A screen is laid out in a *stage*: a full-width band that replaces the safe area, so a scene's
fractions refer to it. It is the tallest band that puts those parts inside the zone. Scenery that
crosses the stage's top or bottom edge is extended to the frame's.
"""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from gameplay.core.values import Json
from gameplay.graphics.rect import Rect, create_rect_from_edges
from gameplay.graphics.sprites import SpriteGroup
from gameplay.session.level_flow import LevelFlow
from gameplay.ui.context import Context
from gameplay.ui.layer_list import LayerList
from gameplay.ui.layers import BUILT_IN_IDS
from gameplay.ui.layout import Viewport

type _Span = tuple[float, float]  # the top and the bottom, as fractions of a height

# By screen, the built-in layers that must be inside the zone and are shown unless they are hidden.
_REQUIRED_IDS = {"play": ("board", "headline"), "endCard": ("logo", "headline", "cta")}
_OPTIONAL_IDS = ("title", "logo", "icon", "progress", "moves")  # shown if they are placed
_NOMINAL_HEIGHT = 0.1  # of a layer that has no `height`
_SCENERY_SPAN = (0.07, 0.9)  # of the frame, for custom layers that do not cross the stage's edges


class SafeZone(NamedTuple):
    """Edges as fractions of the frame. Only texts and logos are kept within `text_width`."""

    top: float = 0
    bottom: float = 1
    text_width: float = 1  # centred

    def get_text_rect(self, view: Viewport) -> Rect:
        _, _, width, height = view.bounds
        margin = width * (1 - self.text_width) / 2
        return create_rect_from_edges(
            margin, self.top * height, width - margin, self.bottom * height
        )


FULL_FRAME = SafeZone()
# The union of the Reels, Shorts and TikTok overlays, of which Shorts' right side is the widest.
SOCIAL = SafeZone(0.15, 0.65, 1 - 2 * 192 / 1080)


def select_safe_zone(name: str | None, size: tuple[int, int]) -> SafeZone:
    """Return the zone `name`. The default is social for a frame of about 9:16 or taller."""
    is_social = name == "social" if name else size[1] >= 1.7 * size[0]
    return SOCIAL if is_social else FULL_FRAME


class SafeLayerList(LayerList):
    def __init__(
        self, context: Context, screen: str, level_flow: LevelFlow, zone: SafeZone
    ) -> None:
        super().__init__(context, screen, level_flow)
        self._screen, self._zone = screen, zone
        self._props = {key: self._select_props(entry) for key, entry in self._entries.items()}

    def create_stage(self) -> Viewport:
        """Return the context's viewport, with this screen's stage as its safe area."""
        view, (top, bottom) = copy(self._context.view), self._fit_stage()
        view.top, view.bottom = top * view.bounds.height, bottom * view.bounds.height
        view.safe = create_rect_from_edges(view.left, view.top, view.right, view.bottom)
        return view

    def arrange(self, group: SpriteGroup, rects: dict[str, Rect]) -> None:
        """Requires `context.view` to be the result of `create_stage`."""
        for layer_id, props in self._props.items():
            if self._zone != FULL_FRAME:
                props = self._adjust_props(layer_id, props, rects.get(layer_id))
            if layer_id == "board":
                props = self._keep_upright(props)
            # The scene reads the same entries, so they are changed in place.
            self._entries[layer_id].update(portrait=props, landscape=props)
        super().arrange(group, rects)

    def _keep_upright(self, props: Json) -> Json:
        """Narrow a board that is taller than wide on a phone, so that its parts stay in order."""
        view = self._context.view
        if view.is_landscape or props.get("width", 1) * 9 > props.get("height", 0) * 16:
            return props
        max_width = 0.999 * props["height"] * view.safe.height / view.safe.width
        return props | {"width": min(props.get("width", 1), max_width)}

    def _is_protected(self, layer_id: str, props: Json) -> bool:
        if layer_id in BUILT_IN_IDS[self._screen]:
            return layer_id in _REQUIRED_IDS[self._screen] + _OPTIONAL_IDS
        return any("text" in state for state in _iter_states(props))

    def _fit_stage(self) -> _Span:
        zone = self._zone
        if zone == FULL_FRAME:
            return 0, 1
        constraints: list[tuple[_Span, _Span]] = []  # a span of the stage, and its frame limits
        required_props: dict[str, Json] = {key: {} for key in _REQUIRED_IDS[self._screen]}
        for layer_id, props in (required_props | self._props).items():
            is_custom = layer_id not in BUILT_IN_IDS[self._screen]
            for state in _iter_states(props):
                span = _get_span(state) if is_custom or "y" in state else (0, 1)
                if layer_id == "board" and "height" not in state:
                    span = (0, 1)
                if state.get("visible") is False:
                    continue
                if self._is_protected(layer_id, props):
                    constraints.append((span, (zone.top, zone.bottom)))
                elif is_custom and span[0] > 0 and span[1] < 1:
                    constraints.append((span, _SCENERY_SPAN))
        scales = [
            (max_bottom - min_top) / (bottom - top)
            for (top, _), (min_top, _) in constraints
            for (_, bottom), (_, max_bottom) in constraints
            if bottom > top
        ]
        scale = min([1, *scales])
        min_offset = max((limits[0] - scale * span[0] for span, limits in constraints), default=0)
        max_offset = min((limits[1] - scale * span[1] for span, limits in constraints), default=0)
        offset = max(min_offset, min(0, max_offset))
        return offset, offset + scale

    def _adjust_props(self, layer_id: str, props: Json, default_rect: Rect | None) -> Json:
        """Return `props`, with the geometry of each state adjusted to the zone."""
        view = self._context.view
        defaults = {"x": 0.5, "y": 0.5}
        if layer_id in BUILT_IN_IDS[self._screen]:
            if not (default_rect and self._is_protected(layer_id, props)):
                return props
            x, y, width, height = default_rect
            defaults = {"x": x / view.safe.width, "y": (y - view.top) / view.safe.height}
            defaults |= {"width": width / view.safe.width, "height": height / view.safe.height}
        elif self._is_protected(layer_id, props):
            defaults["width"] = 0.4 if "image" in props else 0.8

        def get_changes(state: Json) -> Json:
            state = defaults | state
            if not self._is_protected(layer_id, props):
                return self._extend_to_frame(state)
            changes: Json = {}
            if "height" in state:
                changes |= _clamp_axis(state, "y", "height", self._to_stage(*self._zone[:2]))
            if layer_id != "board":
                margin = (1 - self._zone.text_width) / 2
                changes |= _clamp_axis(state, "x", "width", (margin, 1 - margin))
            return changes

        adjusted_props = props | get_changes(props)
        if "on" in props:
            adjusted_props["on"] = {
                event: keys | (get_changes(props | keys) if keys.keys() & defaults.keys() else {})
                for event, keys in props["on"].items()
            }
        return adjusted_props

    def _extend_to_frame(self, state: Json) -> Json:
        """Return the changes that move each edge outside the stage as far outside the frame.

        An image that is fitted by `contain` would change its scale, and a bound `y` its path.
        """
        can_stretch = "image" not in state or state.get("fit") in ("cover", "slice")
        if not can_stretch or "height" not in state or _list_bound_positions(state):
            return {}
        (top, bottom), (frame_top, frame_bottom) = _get_span(state), self._to_stage(0, 1)
        if top > 0 and bottom < 1:
            return {}
        top = min(top, frame_top + top) if top <= 0 else top
        bottom = max(bottom, frame_bottom + bottom - 1) if bottom >= 1 else bottom
        return {"y": (top + bottom) / 2, "height": bottom - top}

    def _to_stage(self, top: float, bottom: float) -> _Span:
        """Convert fractions of the frame's height to fractions of the stage's."""
        view = self._context.view
        return (
            (top * view.bounds.height - view.top) / view.safe.height,
            (bottom * view.bounds.height - view.top) / view.safe.height,
        )


def _list_bound_positions(props: Json) -> list[float]:
    return [y for ranges in props.get("bind", {}).values() for y in ranges.get("y", ())]


def _iter_states(props: Json) -> Iterator[Json]:
    """Yield the keys of a layer at first, after each event, and at each end of a bound `y`."""
    yield props
    yield from (props | keys for keys in props.get("on", {}).values())
    yield from (props | {"y": y} for y in _list_bound_positions(props))


def _get_span(state: Json) -> _Span:
    y, height = state.get("y", 0.5), state.get("height", _NOMINAL_HEIGHT)
    return y - height / 2, y + height / 2


def _clamp_axis(state: Json, center_key: str, size_key: str, limits: _Span) -> Json:
    """Return the keys of `state` that must change for it to lie within `limits` on one axis."""
    size = min(state[size_key], limits[1] - limits[0])
    center = max(limits[0] + size / 2, min(state[center_key], limits[1] - size / 2))
    changes = {size_key: size, center_key: center}
    return {key: value for key, value in changes.items() if abs(value - state[key]) > 1e-6}
