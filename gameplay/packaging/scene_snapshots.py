"""Runs a staged scene off screen, and reports each visible layer's rectangle and keys."""

from collections.abc import Iterator
from typing import NamedTuple

from gameplay.core.values import Json
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.recording_host import RecordingHost
from gameplay.packaging.staging import StagedBuild
from gameplay.ui.layers import BUILT_IN_IDS
from gameplay.variant.scene.model import ORIENTATIONS

type Size = tuple[int, int]  # in CSS pixels
type Box = tuple[float, float, float, float]  # left, top, width and height, in CSS pixels

_PORTRAIT_SIZES = ((320, 480), (390, 844), (768, 1024))  # a small phone, a tall one and a tablet
SCREEN_SIZES = (*_PORTRAIT_SIZES, *((height, width) for width, height in _PORTRAIT_SIZES))

# The groups of layers, from back to front. `z` orders the layers only within a group.
_BACKDROP, _BEHIND_BOARD, _BOARD, _HUD, _FRONT, _TOP = range(6)
_GROUPS_BY_ID = {"background": _BACKDROP, "bar": _BACKDROP, "board": _BOARD, "cta": _TOP}


class PlacedLayer(NamedTuple):
    id: str
    box: Box
    props: Json  # the scene's keys for this orientation, or {} for an unchanged built-in layer
    is_built_in: bool

    def get_initial_value(self, key: str) -> float:
        """Return `opacity` or `fill` as it is while both signals are 0."""
        value: float = self.props.get(key, 1)
        for ranges in self.props.get("bind", {}).values():
            value *= ranges.get(key, (1,))[0]
        return value


class SceneSnapshot(NamedTuple):
    size: Size
    event: str  # the event that has just fired
    layers: dict[str, PlacedLayer]  # the visible ones by id, from back to front


def take_snapshots(
    staged: StagedBuild, screen: str, events: tuple[str, ...] = ()
) -> Iterator[SceneSnapshot]:
    """Yield `screen` at each of `SCREEN_SIZES`: after "start", and after each of `events` alone."""
    host = RecordingHost(staged.files)
    host.reduced_motion = True  # no intro, easing or transition, so no frame is needed
    player = OffscreenPlayer(host, SCREEN_SIZES[0])
    if screen == "endCard":
        player.app.handle("skip")
    elif player.snapshot()["screen"] == "menu":
        player.app.flow.open_level(staged.settings.games[0], 0)
    for size in SCREEN_SIZES:
        if size != player.size:
            player.resize(size)
        orientation = "landscape" if player.app.context.view.is_landscape else "portrait"
        props_by_id = {entry["id"]: entry[orientation] for entry in staged.settings.scene[screen]}
        for event in ("start", *events):
            player.app.handle("sceneEvent", "start")
            if event != "start":
                player.app.handle("sceneEvent", event)
            layers = _list_layers(screen, player.snapshot()["layers"], props_by_id, event)
            yield SceneSnapshot(size, event, {layer.id: layer for layer in layers})


def list_props(staged: StagedBuild, screen: str, *layer_ids: str) -> list[Json]:
    """Return the keys of each of `layer_ids` that the scene has, in both orientations."""
    return [
        entry[orientation]
        for entry in staged.settings.scene[screen]
        if entry["id"] in layer_ids
        for orientation in ORIENTATIONS
    ]


def list_events(staged: StagedBuild, screen: str, *layer_ids: str) -> tuple[str, ...]:
    """Return the events, other than "start", that change any of `layer_ids`."""
    all_props = list_props(staged, screen, *layer_ids)
    events = {event for props in all_props for event in props.get("on", ())}
    return tuple(sorted(events - {"start"}))


def _list_layers(
    screen: str, described_layers: Json, props_by_id: dict[str, Json], event: str
) -> list[PlacedLayer]:
    """Return the visible layers of `described_layers`, from back to front."""
    ordered_ids = [
        *(name for name in BUILT_IN_IDS[screen] if name not in props_by_id),
        *props_by_id,
    ]
    layers = [
        PlacedLayer(
            layer_id,
            tuple(described_layers[layer_id]["rect"]),
            _apply_event(_apply_event(props_by_id.get(layer_id, {}), "start"), event),
            layer_id in BUILT_IN_IDS[screen],
        )
        for layer_id in ordered_ids
        if described_layers[layer_id]["visible"]
    ]
    return sorted(layers, key=_get_depth)


def _apply_event(props: Json, event: str) -> Json:
    changes: Json = props.get("on", {}).get(event, {})
    return props | changes


def _get_depth(layer: PlacedLayer) -> tuple[int, float]:
    if layer.is_built_in and "z" not in layer.props:
        return _GROUPS_BY_ID.get(layer.id, _HUD), 0
    z = layer.props.get("z", 1)
    return _BEHIND_BOARD if z < 0 else _FRONT, z
