"""A screen's layers: the built-in ones of its layout, and the custom ones of its scene."""

from typing import TYPE_CHECKING

from gameplay.core.values import Json
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import SpriteGroup
from gameplay.session.level_flow import LevelFlow
from gameplay.ui.context import Context
from gameplay.ui.layers import BUILT_IN_IDS, Layer, describe_layer, resolve_rect

if TYPE_CHECKING:
    from gameplay.ui.scene import Scene

_GEOMETRY_KEYS = ("x", "y", "width", "height")
# The default geometry of a built-in layer that the layout omits.
_FALLBACK_GEOMETRY = {"x": 0.5, "y": 0.12, "width": 0.4, "height": 0.1}


class LayerList:
    """The layers of one screen. It outlives a resize, which calls `arrange` again."""

    def __init__(self, context: Context, screen: str, level_flow: LevelFlow) -> None:
        """`screen` is a key of `BUILT_IN_IDS`."""
        self._context, self._ids = context, BUILT_IN_IDS[screen]
        self._entries = {entry["id"]: entry for entry in context.settings.scene.get(screen, ())}
        self._layers: dict[str, Layer] = {}
        self.scene: Scene | None = None
        if self._entries:
            from gameplay.ui import scene  # only a bundle with a scene carries it

            self.scene = scene.Scene(context, screen, level_flow)

    def __getitem__(self, layer_id: str) -> Layer:
        return self._layers[layer_id]

    def get_props(self, layer_id: str) -> Json:
        """Return the scene's keys for `layer_id` in the current orientation."""
        entry = self._entries.get(layer_id) if layer_id in self._ids else None
        return self._select_props(entry) if entry else {}

    def is_placed(self, layer_id: str) -> bool:
        """Return whether the scene gives `layer_id` a position or a size, or makes it visible."""
        props = self.get_props(layer_id)
        return bool(props.get("visible")) or any(key in props for key in _GEOMETRY_KEYS)

    def is_removed(self, button_id: str) -> bool:
        """Return whether `hide` or the scene hides this button for good, so it needs no space."""
        props = self.get_props(button_id)
        is_always_invisible = props.get("visible") is False and not any(
            keys.get("visible") for keys in props.get("on", {}).values()
        )
        return is_always_invisible or self._context.is_hidden(button_id)

    def reacts_to(self, event: str) -> bool:
        """Return whether any layer has `event` in its `on` or, for "win", is bound to progress."""
        return any(
            event in props.get("on", ()) or (event == "win" and "progress" in props.get("bind", ()))
            for props in map(self._select_props, self._entries.values())
        )

    def has_image(self, layer_id: str) -> bool:
        """Return whether the scene has an image for `layer_id`, or `assets` one of that name."""
        return self.get_props(layer_id).get("image", layer_id) in self._context.settings.images

    def arrange(self, group: SpriteGroup, rects: dict[str, Rect]) -> None:
        """Create a layer in `group` for each built-in id and each id of `rects`.

        A layer is invisible until its `attach` is called.
        """
        view = self._context.view
        fallback_rect = resolve_rect(view, view.safe, _FALLBACK_GEOMETRY)
        self._layers = {}
        for layer_id in sorted(set(self._ids) | set(rects)):
            default_rect = (
                view.bounds if layer_id == "background" else rects.get(layer_id, fallback_rect)
            )
            props, scene = self.get_props(layer_id), self.scene
            layer_group = (
                scene.create_group(group, layer_id) if scene and props else group.create_child()
            )
            self._layers[layer_id] = Layer(
                self._context, layer_id, layer_group, default_rect, props
            )
            if scene and props:
                self._layers[layer_id].get_bound_rect = scene.get_bound_rect

    def draw_scene(self, group: SpriteGroup) -> None:
        """Draw the custom layers in `group`. Call it once the built-in layers are attached."""
        if self.scene:
            self.scene.draw(group, {layer_id: self[layer_id] for layer_id in self._ids})

    def update_scene(self) -> None:
        if self.scene:
            self.scene.update()

    def describe(self) -> Json:
        """Return the `layers` of `App.snapshot`."""
        layers = {
            layer_id: describe_layer(self[layer_id].rect, self[layer_id].is_visible)
            for layer_id in self._ids
        }
        if self.scene:
            layers.update(self.scene.describe())
        return layers

    def _select_props(self, entry: Json) -> Json:
        props: Json = entry["landscape" if self._context.view.is_landscape else "portrait"]
        return props
