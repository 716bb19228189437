"""Draws the tube keys for any `TubeSkin`. A page carries this only if its levels use them."""

from typing import Any

from gameplay.ball_sort.rules import has_added_tube
from gameplay.ball_sort.skins.glass import TubeGeometry
from gameplay.ball_sort.skins.keys import art
from gameplay.ball_sort.skins.keys.decorations import (
    Bracket,
    ColorTag,
    Curtain,
    Decoration,
    Ice,
    Lock,
)
from gameplay.ball_sort.skins.keys.layout import KeyedLayout, list_plans
from gameplay.ball_sort.skins.tube_skin import KeyRenderer, Tube, TubeSkin
from gameplay.graphics.rect import Rect


class TubeKeys(KeyRenderer):
    """The part of a skin that only a level with tube keys needs."""

    def __init__(self, skin: TubeSkin[Any]) -> None:
        self._skin = skin
        self._locks: list[Lock] = []

    def list_capacities(self) -> list[int]:
        """Return how many pieces each tube is drawn to hold. An overfull one holds them all."""
        state = self._skin.state
        initial_sizes = [len(tube) for tube in state.config.tubes or ()] + [0]
        return [max(spec.capacity, size) for spec, size in zip(state.specs, initial_sizes)]

    def apply_holding_glasses(self, geometries: list[TubeGeometry]) -> list[TubeGeometry]:
        """Return `geometries` with each buffer's replaced by a holding glass's."""
        return [
            art.create_holding_geometry(geometry) if self._is_holding_glass(index) else geometry
            for index, geometry in enumerate(geometries)
        ]

    def create_layout(
        self, area: Rect, height_range: tuple[float, float], max_unit: float, max_height: float
    ) -> KeyedLayout:
        skin = self._skin
        plans = list_plans(
            [spec.position for spec in skin.state.specs if spec.position],
            [geometry.width for geometry in skin.list_geometries(height_range[0])],
            [skin.is_giant(capacity) for capacity in skin.capacities],
            has_added_tube(skin.state),
        )
        return KeyedLayout(area, plans, skin.list_geometries, height_range, max_unit, max_height)

    def decorate_tube(self, tube: Tube) -> None:
        """Set the holding glass's image for the current layout, and add any missing decorations."""
        if self._is_holding_glass(tube.index):
            is_light = self._skin.context.theme.is_light
            tube.glass_image = tube.get_image(
                "holding", art.draw_holding_glass, tube.geometry, is_light
            )
        if tube.decorations:
            return
        spec, decorations = tube.spec, tube.decorations
        if spec.lock_count or spec.lock_color is not None:
            lock = (
                Ice(tube, spec.lock_count)
                if spec.lock_color is None
                else Curtain(tube, spec.lock_color)
            )
            self._locks.append(lock)
            decorations.append(lock)
        if spec.is_receive_only:
            decorations.append(Bracket(tube))
        if spec.only_color is not None:
            decorations.append(ColorTag(tube, spec.only_color))

    def animate_move(self, source: Tube, target: Tube) -> None:
        """Animate the effect on the locks and tags of a move, or of an undo in that direction."""
        for lock in self._locks:
            lock.is_urgent = lock.is_urgent or lock.tube in (source, target)
            lock.sync(target)
        for decoration in target.decorations:
            if isinstance(decoration, ColorTag):
                decoration.animate_emphasis(0.35)

    def animate_rejection(self, tube: Tube, reason: str) -> None:
        """Emphasise the key of `tube` that forbids a move for `reason`."""
        for decoration in tube.decorations:
            if isinstance(decoration, Decoration) and decoration.reason == reason:
                decoration.animate_emphasis()

    def _is_holding_glass(self, index: int) -> bool:
        return self._skin.has_holding_glass and self._skin.state.specs[index].is_buffer
