"""Builds for the editor's phone preview, starting at the selected level or the end card."""

from pathlib import Path
from typing import NamedTuple, override

from gameplay.common.reporting import replace_text
from gameplay.core.values import Json
from gameplay.editor.forms.messages import PageFormatter, format_sentence, get_field_message
from gameplay.preview.builds import BuildCache, BuildStatus
from gameplay.preview.selection import Selection
from gameplay.variant.reader import parse_variants
from gameplay.variant.variant import Variant

_MIN_IDLE_SECONDS = 0.01  # 0 would disable the idle timeout


class Scene(NamedTuple):
    creative_index: int = 0
    level_index: int = 0  # of the level that is played first
    is_end_card: bool = False
    is_arranging: bool = False  # layers are being edited, so the play screen must stay open


class _PhoneBuilds(BuildCache):
    """A build cache whose error messages number levels as the page does."""

    formatter = PageFormatter()

    @override
    def get_status(self, selection: Selection) -> BuildStatus:
        status = super().get_status(selection)
        return status._replace(
            error=status.error and replace_text(status.error, self.formatter.format(status.error))
        )

    def describe_layout_issues(self) -> list[Json]:
        """Run a build's layout checks on the variant that `get_status` last loaded."""
        from gameplay.packaging.layout_checks import check_layout

        with self._lock:
            if self._current is None:
                return []
            errors, warnings = check_layout(self._current[1].stager)
        return [
            {
                "screen": issue.key_path[1],
                "layerId": issue.key_path[2],
                "text": format_sentence(get_field_message(issue)),
                "isWarning": issue not in errors,
            }
            for issue in errors + warnings
        ]


class PhonePreview:
    def __init__(self) -> None:
        self.builds = _PhoneBuilds(self._read_variant)
        self._inputs: tuple[Json, Path, Scene] = ({}, Path(), Scene())

    def set_scene(self, variant: Json, path: Path, scene: Scene) -> None:
        if (variant, path, scene) != self._inputs:
            self._inputs = variant, path, scene
            self.builds.invalidate()

    def _read_variant(self) -> Variant:
        raw, path, scene = self._inputs
        creatives = parse_variants(raw, path)
        variant = creatives[min(scene.creative_index, len(creatives) - 1)]
        if scene.is_arranging:
            variant = _disable_idle_end(variant)
        return (
            _start_at_end_card(variant)
            if scene.is_end_card
            else _start_at_level(variant, scene.level_index)
        )


def _start_at_level(variant: Variant, level_index: int) -> Variant:
    """Move `level_index` to the front, without pulling in other levels past the ad's end."""
    entries, end = variant.entries, max(variant.keys.end_card.after_levels, level_index + 1)
    return variant._replace(
        entries=entries[level_index:end] + entries[:level_index] + entries[end:]
    )


def _disable_idle_end(variant: Variant) -> Variant:
    """Open on a board, with no intro, and keep it open until it is played."""
    end_card = variant.keys.end_card
    end_card = end_card.model_copy(
        update={"after_idle": 0, "after_levels": max(1, end_card.after_levels)}
    )
    keys = variant.keys.model_copy(update={"end_card": end_card, "intro": None})
    return variant._replace(keys=keys)


def _start_at_end_card(variant: Variant) -> Variant:
    end_card = variant.keys.end_card.model_copy(update={"after_idle": _MIN_IDLE_SECONDS})
    keys = variant.keys.model_copy(update={"end_card": end_card, "intro": None})
    return variant._replace(keys=keys)
