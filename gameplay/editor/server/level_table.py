"""The table of all levels: its rows, and the operations on the whole set."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel

from gameplay.common.reporting import EventCallback
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.curve import find_spikes
from gameplay.design.duplicates import compute_fingerprint, find_duplicates
from gameplay.design.generation import GenerationRequest
from gameplay.design.players import DEFAULT_MARGIN, SKILLS
from gameplay.design.studio import format_count
from gameplay.editor.analysis.level_analysis import (
    DRAFT_MARGIN,
    PENDING,
    UNKNOWN,
    WINNABLE,
    AnalysisRequest,
)
from gameplay.editor.analysis.rating_worker import (
    LevelSummary,
    ParJob,
    RatingJob,
    RatingWorker,
    StatusJob,
    SummaryJob,
)
from gameplay.editor.forms.generator_form import generate_level_set, parse_level_set_form
from gameplay.editor.server.exports import Export
from gameplay.editor.server.level_view import STATUS_TITLES
from gameplay.editor.state.editor import Editor, generate_seed, require_editing

_UNREADABLE_SUMMARY = LevelSummary(None, None, "", [])


class LevelSetForm(BaseModel):
    game: str
    options: Json


@dataclass
class _LevelSetJob:
    """An export whose output is a JSON list of new levels."""

    suffix: ClassVar[str] = ".json"

    request: GenerationRequest
    existing_levels: list[Json]

    def run(self, variant_path: Path, output_path: Path, on_event: EventCallback) -> None:
        levels = generate_level_set(self.request, self.existing_levels, on_event)
        output_path.write_text(json.dumps(levels), encoding="utf-8")


class LevelTable:
    def __init__(
        self,
        editor: Editor,
        lock: threading.RLock,
        apply_change: Callable[[Callable[[Editor], None]], Json],
    ) -> None:
        """`lock` guards `editor`. `apply_change` runs an edit under it, and returns the view."""
        self._editor, self._lock, self._apply_change = editor, lock, apply_change
        self._worker = RatingWorker()
        self._generation: Export | None = None
        self._unadded_generation: Export | None = None
        self._append_error = ""
        self._variant_after_generation: Json | None = None

    def describe(self, skill: str, visible_indices: list[int]) -> Json:
        """Return a row for each level, and queue what is missing, `visible_indices` first."""
        if skill not in SKILLS:
            raise InputError(f"Unknown skill {skill!r}.")
        with self._lock:
            generation, levels = self._poll_generation(), _list_levels(self._editor)
        requests = [request for request, _ in levels]
        visible = [requests[index] for index in visible_indices if 0 <= index < len(requests)]
        self._worker.set_requests(requests, visible, skill)
        summaries = [
            self._worker.results.get(SummaryJob(request)) or _UNREADABLE_SUMMARY
            for request in requests
        ]
        rows = [
            row | self._describe_measurements(request, row["status"], skill)
            for request, row in levels
        ]
        duplicates = find_duplicates(summary.fingerprint for summary in summaries)
        spikes = set(find_spikes([row["difficulty"] for row in rows]))
        for index, (row, summary) in enumerate(zip(rows, summaries)):
            row |= {
                "index": index,
                "pieceCount": summary.piece_count,
                "size": summary.size_text,
                "rules": summary.rules,
                "duplicateOf": duplicates[index],
                "isSpike": index in spikes,
            }
        return {"rows": rows, "statusTitles": STATUS_TITLES, "generation": generation}

    def remove_duplicates(self) -> Json:
        """Delete each level that repeats an earlier one, as one undo step. Return the view."""
        return self._apply_change(self._remove_duplicates)

    def start_generation(self, form: LevelSetForm) -> Json:
        """Generate levels in the background. `describe` appends them once they are ready."""

        def start(editor: Editor) -> None:
            require_editing(form.game)
            levels = editor.levels.all
            request = parse_level_set_form(form.game, form.options, generate_seed(), len(levels))
            if self.has_pending_generation:
                raise InputError("Levels are already being generated.")
            self._discard_generation()
            job = _LevelSetJob(request, levels)
            self._generation = self._unadded_generation = Export(
                job, editor.document.path, editor.levels.formatter, lambda: None
            )

        return self._apply_change(start)

    def stop_generation(self) -> Json:
        return self._apply_change(lambda _: self._discard_generation())

    @property
    def has_pending_generation(self) -> bool:
        """Whether levels are being generated, or are ready and have not been appended."""
        generation = self._generation
        if generation is None or generation is not self._unadded_generation:
            return False
        return generation.state != "failed"

    def close(self) -> None:
        self._worker.close()
        if self._generation:
            self._generation.close()

    def _describe_measurements(self, request: AnalysisRequest, status: str, skill: str) -> Json:
        results = self._worker.results
        status = results.get(StatusJob(request), status) or UNKNOWN
        draft_job, final_job = (
            RatingJob(request, skill, margin) for margin in (DRAFT_MARGIN, DEFAULT_MARGIN)
        )
        rating = results.get(final_job) or results.get(draft_job)
        is_ratable = status in (PENDING, WINNABLE)
        has_par = ParJob(request) in results or not is_ratable
        has_final_rating = final_job in results or not is_ratable
        return {
            "status": status,
            "par": results.get(ParJob(request)),
            "difficulty": rating and rating.difficulty,
            "margin": rating and rating.margin,
            "attempts": rating and rating.expected_attempts,
            "isRated": has_final_rating or draft_job in results,
            "hasPar": has_par,
            "isComplete": has_par and has_final_rating and SummaryJob(request) in results,
        }

    def _remove_duplicates(self, editor: Editor) -> None:
        levels = editor.levels.all
        duplicates = find_duplicates(map(self._get_fingerprint, map(editor.get_request, levels)))
        unique_levels = [level for level, first in zip(levels, duplicates) if first is None]
        if not (removed_count := len(levels) - len(unique_levels)):
            raise InputError("No level is a duplicate.")
        original_index = duplicates[editor.level_index]
        kept_index = editor.level_index if original_index is None else original_index
        editor.update_variant(
            editor.levels.splice(0, len(levels), unique_levels), duplicates[:kept_index].count(None)
        )
        editor.notice = f"{format_count(removed_count, 'duplicate')} deleted. Undo restores them."
        editor.document.persist_unsaved()

    def _get_fingerprint(self, request: AnalysisRequest) -> bytes | None:
        summary: LevelSummary | None = self._worker.results.get(SummaryJob(request))
        return summary.fingerprint if summary else compute_fingerprint(json.loads(request.level))

    def _poll_generation(self) -> Json | None:
        """Describe the generation, after appending its levels if it has just finished.

        A finished one is discarded once the variant changes, by an edit or by opening another file.
        """
        generation = self._generation
        if generation is None:
            return None
        description = generation.describe()
        if description["state"] == "done" and generation is self._unadded_generation:
            self._unadded_generation = None
            levels = json.loads(generation.output_path.read_bytes())
            self._append_error = self._apply_change(partial(_append_levels, levels))["error"]
        if description["state"] != "running":
            if self._variant_after_generation is None:
                self._variant_after_generation = self._editor.document.variant
            elif self._variant_after_generation != self._editor.document.variant:
                self._discard_generation()
                return None
        if self._append_error:
            return description | {"state": "failed", "messages": [self._append_error]}
        return description

    def _discard_generation(self) -> None:
        """Close the generation in the background, since stopping its process can take seconds."""
        if self._generation:
            threading.Thread(target=self._generation.close, daemon=False).start()
        self._generation, self._append_error, self._variant_after_generation = None, "", None


def _list_levels(editor: Editor) -> list[tuple[AnalysisRequest, Json]]:
    """Return each level's analysis request, and the part of its row that needs no measurement."""
    return [
        (
            request := editor.get_request(level),
            {
                "key": editor.get_image_key(level),
                "game": request.game,
                "name": str(level.get("name") or ""),
                "status": editor.get_level_status(level),
            },
        )
        for level in editor.levels.all
    ]


def _append_levels(levels: list[Json], editor: Editor) -> None:
    end_index = len(editor.levels.all)
    editor.update_variant(editor.levels.splice(end_index, 0, levels), end_index)
    editor.document.persist_unsaved()
