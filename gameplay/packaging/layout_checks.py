"""Checks a scene's layout at several screen sizes, from the off-screen host's snapshots."""

import io
import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gameplay.common.reporting import LocatedMessage
from gameplay.core.errors import InputError, OperationError
from gameplay.packaging.scene_snapshots import (
    Box,
    PlacedLayer,
    SceneSnapshot,
    Size,
    list_events,
    list_props,
    take_snapshots,
)
from gameplay.packaging.staging import StagedBuild, Stager
from gameplay.packaging.staging.build_kind import AD, BuildKind
from gameplay.packaging.staging.levels import validate_level_sizes
from gameplay.ui.layout import RESERVED_CORNER_SIZE
from gameplay.variant.problems import ValidationIssue, create_key_issue
from gameplay.variant.variant import Variant

MIN_CTA_SIZE = 44  # CSS pixels
_TOLERANCE = 0.5  # CSS pixels, for a fraction that was rounded
_MIN_COVERED_FRACTION = 0.1  # of the smaller of two layers
_MIN_COVERING_OPACITY = 0.5
_GRID_SIZE = 32  # samples on each side of a layer
_TEXT_IDS = ("headline", "title", "moves")

type _Grid = NDArray[np.float64]


class LayoutReport(NamedTuple):
    """Each issue's key path is `("scene", SCREEN, LAYER_ID)`."""

    errors: list[ValidationIssue]
    warnings: list[ValidationIssue]


class _Finding(NamedTuple):
    layer_id: str
    cause: str  # the same at every screen size
    size: Size
    detail: str = ""  # the measurement at `size`


def check_layout(stager: Stager, kind: BuildKind = AD) -> LayoutReport:
    """Check each screen that has a scene in a `kind` build.

    The report is empty if the variant cannot be staged, since its build reports that.
    """
    report, variant = LayoutReport([], []), stager.variant
    screens = [screen for screen in kind.scene_screens if variant.keys.scene[screen]]
    if kind is AD and not variant.keys.end_card.after_levels:
        screens = [screen for screen in screens if screen != "play"]
    if not screens:
        return report
    try:
        validate_level_sizes(variant, kind)
        staged = stager.stage("pygame", kind, has_sound=False)
    except InputError, OperationError:
        return report
    for screen in screens:
        snapshots = list(
            take_snapshots(staged, screen, list_events(staged, screen, "cta", "board"))
        )
        initial_snapshots = [snapshot for snapshot in snapshots if snapshot.event == "start"]
        report.errors.extend(_create_issues(screen, _find_errors(staged, screen, snapshots)))
        warnings = (
            finding for item in initial_snapshots for finding in _find_covering_layers(staged, item)
        )
        report.warnings.extend(_create_issues(screen, warnings))
    return report


def format_issues(variant: Variant, issues: Iterable[ValidationIssue]) -> list[str]:
    """Return the distinct messages of `issues`, each prefixed with the location of `variant`."""
    return [LocatedMessage(variant.location, issue.message) for issue in dict.fromkeys(issues)]


def _create_issues(screen: str, findings: Iterable[_Finding]) -> Iterator[ValidationIssue]:
    """Yield one issue for each layer and cause, which lists the screen sizes."""
    sizes_by_cause: dict[tuple[str, str], list[str]] = {}
    for layer_id, cause, (width, height), detail in findings:
        size_text = f"{width}x{height}" + (f" ({detail})" if detail else "")
        sizes_by_cause.setdefault((layer_id, cause), []).append(size_text)
    for (layer_id, cause), size_texts in sizes_by_cause.items():
        yield create_key_issue(("scene", screen, layer_id), f"{cause} at {', '.join(size_texts)}")


def _find_errors(
    staged: StagedBuild, screen: str, snapshots: list[SceneSnapshot]
) -> Iterator[_Finding]:
    """Yield the errors at the start, after each event, and at the end of the bindings of `cta`."""
    states = [
        ("" if snapshot.event == "start" else f" after the event {snapshot.event}", snapshot)
        for snapshot in snapshots
    ]
    if any("bind" in props for props in list_props(staged, screen, "cta")):
        final_snapshots = take_snapshots(_complete_bindings(staged, screen), screen)
        states += [(" at the end of the binding", snapshot) for snapshot in final_snapshots]
    reported_errors: set[tuple[str, str, Size]] = set()
    for suffix, snapshot in states:
        for finding in _find_geometry_errors(snapshot):
            if finding[:3] not in reported_errors:
                reported_errors.add(finding[:3])
                yield finding._replace(cause=finding.cause + suffix)
    if screen == "endCard":
        sizes_with_cta = {snapshot.size for snapshot in snapshots if "cta" in snapshot.layers}
        for size in dict.fromkeys(snapshot.size for snapshot in snapshots):
            if size not in sizes_with_cta:
                yield _Finding("cta", "is never visible, so nothing opens the store", size)


def _complete_bindings(staged: StagedBuild, screen: str) -> StagedBuild:
    """Return `staged` with each binding of `cta` held at the end of its range."""
    settings = json.loads(staged.files["settings.json"])
    completed = staged._replace(settings=staged.settings._replace(scene=settings["scene"]))
    for props in list_props(completed, screen, "cta"):
        for ranges in props.get("bind", {}).values():
            for value_range in ranges.values():
                value_range[0] = value_range[1]
    return completed._replace(files=staged.files | {"settings.json": json.dumps(settings).encode()})


def _find_geometry_errors(snapshot: SceneSnapshot) -> Iterator[_Finding]:
    size = screen_width, screen_height = snapshot.size
    # On the end card, "board" is the id of a custom layer.
    layers = {name: layer for name, layer in snapshot.layers.items() if layer.is_built_in}
    board, cta = layers.get("board"), layers.get("cta")
    for layer in filter(None, (board, cta)):
        left, top, width, height = layer.box
        overflow, edge = max(
            (-left, "left"),
            (-top, "top"),
            (left + width - screen_width, "right"),
            (top + height - screen_height, "bottom"),
        )
        if overflow > _TOLERANCE:
            detail = f"{overflow:.0f} px past the {edge} edge"
            yield _Finding(layer.id, "is off screen", size, detail)
    if cta is None:
        return
    if board and _is_overlapping(cta.box, board.box):
        layer_id, other_name = ("cta", "the board") if cta.props else ("board", "cta")
        yield _Finding(layer_id, f"overlaps {other_name}", size)
    width, height = cta.box[2:]
    if min(width, height) < MIN_CTA_SIZE - _TOLERANCE:
        yield _Finding(
            "cta", f"is under {MIN_CTA_SIZE} px", size, f"{width:.0f} by {height:.0f} px"
        )
    side = RESERVED_CORNER_SIZE
    if any(_is_overlapping(cta.box, (x, 0, side, side)) for x in (0, screen_width - side)):
        yield _Finding("cta", f"is in a {side} px top corner, which ad networks reserve,", size)


def _is_overlapping(box: Box, other: Box) -> bool:
    return all(
        min(box[axis] + box[axis + 2], other[axis] + other[axis + 2]) - max(box[axis], other[axis])
        > _TOLERANCE
        for axis in (0, 1)
    )


def _find_covering_layers(staged: StagedBuild, snapshot: SceneSnapshot) -> Iterator[_Finding]:
    for back, front in combinations(snapshot.layers.values(), 2):
        is_board = back.is_built_in and back.id == "board"
        is_text = "text" in back.props or (back.is_built_in and back.id in _TEXT_IDS)
        if (
            not (is_board or is_text)
            or not (back.props or front.props)
            or (is_board and front.id == "cta")  # reported as an error
            or not back.get_initial_value("opacity")
            or not _is_overlapping(back.box, front.box)
            or _get_covered_fraction(staged, back, front) < _MIN_COVERED_FRACTION
        ):
            continue
        if front.props:
            name = "the board" if is_board else f"the text of {back.id}"
            yield _Finding(front.id, f"covers {name}", snapshot.size)
        else:
            yield _Finding(back.id, f"is covered by {front.id}", snapshot.size)


def _get_covered_fraction(staged: StagedBuild, back: PlacedLayer, front: PlacedLayer) -> float:
    """Return the area of `back` under opaque pixels of `front`, over the smaller layer's area."""
    x, y, coverage = _sample_coverage(staged, front)
    left, top, width, height = back.box
    is_inside = (left <= x) & (x < left + width) & (top <= y) & (y < top + height)
    front_area = front.box[2] * front.box[3]
    return float((coverage * is_inside).mean() * front_area / min(width * height, front_area))


def _sample_coverage(staged: StagedBuild, layer: PlacedLayer) -> tuple[_Grid, _Grid, _Grid]:
    """Return the x, the y and the opaque fraction of each cell of a grid over `layer`."""
    props, (left, top, width, height) = layer.props, layer.box
    steps = (np.arange(_GRID_SIZE) + 0.5) / _GRID_SIZE - 0.5
    x, y = np.meshgrid(steps * width, steps * height)  # relative to the centre
    opacity = layer.get_initial_value("opacity")
    if not layer.is_built_in:
        opacity *= int(props.get("color", "")[7:] or "ff", 16) / 255
    is_filled = y >= (0.5 - layer.get_initial_value("fill")) * height
    coverage = is_filled * float(opacity >= _MIN_COVERING_OPACITY)
    default_role = layer.id if layer.is_built_in else ""
    if image := staged.settings.images.get(props.get("image", default_role)):
        file, source_width, source_height = image
        scales = (width / source_width, height / source_height)
        if props.get("fit") != "slice":
            scales = ((max if props.get("fit") == "cover" else min)(scales),) * 2
        columns, rows = (
            np.floor((offsets / (length * scale) + 0.5) * _GRID_SIZE).astype(int) + 1
            for offsets, length, scale in zip((x, y), (source_width, source_height), scales)
        )
        image_alpha = _read_padded_alpha(staged.files[f"pictures/{file}"])
        coverage *= image_alpha[rows.clip(0, _GRID_SIZE + 1), columns.clip(0, _GRID_SIZE + 1)]
    rotated = (x + 1j * y) * np.exp(1j * np.radians(props.get("angle", 0)))
    return rotated.real + left + width / 2, rotated.imag + top + height / 2, coverage


@lru_cache(128)
def _read_padded_alpha(image_data: bytes) -> _Grid:
    """Return the image's alpha from 0 to 1 on the grid, with a transparent border of one cell."""
    alpha = Image.open(io.BytesIO(image_data)).convert("RGBA").getchannel("A")
    return np.pad(np.asarray(alpha.resize((_GRID_SIZE, _GRID_SIZE), Image.Resampling.BOX)) / 255, 1)
