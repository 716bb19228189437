"""The `record` operation, and a pack's videos. The encoder is imported only when one runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gameplay.common.files import FileTransaction
from gameplay.common.reporting import (
    EventCallback,
    LocatedMessage,
    Message,
    Notice,
    ParameterName,
    create_parameter_error,
    ignore_event,
)
from gameplay.core.errors import InputError
from gameplay.packaging.names import get_name_suffixes
from gameplay.packaging.pack.listing import RecordedVideo
from gameplay.variant.reader import read_variants, select_creatives
from gameplay.variant.variant import Variant
from gameplay.video.options import VideoOptions

if TYPE_CHECKING:
    from gameplay.video.jobs import Job

STILL_NAMES = ("1-start", "2-early", "3-late", "4-end")
_MAX_STILL_ASPECT_RATIO = 2  # on Google Play


class RecordRequest(NamedTuple):
    variant_path: Path
    # Of the MP4. Where there are several, each name gains its creative, size or language.
    output_path: Path | None = None
    stills_directory: Path | None = None
    options: VideoOptions = VideoOptions()
    creatives: Sequence[str] = ()  # by name; with none, every creative of a matrix is recorded
    force: bool = False


def record_variant(request: RecordRequest, on_event: EventCallback = ignore_event) -> list[Path]:
    """Write all requested videos and stills in one transaction, and return their paths."""
    _validate_request(request, on_event)
    from gameplay.video.jobs import plan_jobs, run_jobs

    all_variants = read_variants(request.variant_path)
    variants = select_creatives(all_variants, request.creatives)
    suffixes = get_name_suffixes(variants)
    planned_jobs = plan_jobs(variants, request.options, bool(request.output_path), on_event)
    jobs = [
        _add_paths(job, request, suffix)
        for variant_jobs, suffix in zip(planned_jobs, suffixes)
        for job in variant_jobs
    ]
    paths = [path for job in jobs for path in _list_paths(job)]
    input_paths = (path for variant in all_variants for path in variant.files)
    with FileTransaction(force=request.force, input_paths=input_paths) as transaction:
        # A conflict shows within the first frames, so existing outputs are recorded first.
        jobs.sort(key=lambda job: not any(path.exists() for path in _list_paths(job)))
        staged_jobs = [_stage_paths(job, transaction) for job in jobs]
        run_jobs(staged_jobs, on_event, jobs[0].video_path if len(jobs) == 1 else None)
        transaction.commit()
    return paths


def record_pack_videos(
    options: VideoOptions, variants: Sequence[Variant], directory: Path, on_event: EventCallback
) -> list[list[RecordedVideo]]:
    """Record each of `variants` into the scratch `directory`, as `PackRequest.record_videos`."""
    options.validate()
    from gameplay.video.jobs import plan_jobs, run_jobs

    jobs = [
        [
            job._replace(video_path=directory / f"{variant_index}_{index}.mp4")
            for index, job in enumerate(variant_jobs)
        ]
        for variant_index, variant_jobs in enumerate(plan_jobs(variants, options, True, on_event))
    ]
    run_jobs([job for variant_jobs in jobs for job in variant_jobs], on_event)
    return [
        [
            RecordedVideo(job.video_path, job.session.size, job.language_tag)
            for job in variant_jobs
            if job.video_path
        ]
        for variant_jobs in jobs
    ]


def _add_paths(job: Job, request: RecordRequest, suffix: str) -> Job:
    """Return `job` with its output paths. `suffix` names its creative."""
    output_path, directory = request.output_path, request.stills_directory
    if len(request.options.list_sizes()) > 1:
        suffix += "_{}x{}".format(*job.session.size)
    if len(request.options.list_languages()) > 1:
        suffix += f"_{job.language_tag}"
    return job._replace(
        video_path=output_path and output_path.with_stem(output_path.stem + suffix),
        still_paths=[directory / f"{name}{suffix}.png" for name in STILL_NAMES if directory],
    )


def _list_paths(job: Job) -> list[Path]:
    return [path for path in (job.video_path, *job.still_paths) if path]


def _stage_paths(job: Job, transaction: FileTransaction) -> Job:
    """Return `job` with staged paths in place of its output paths."""
    path = job.video_path
    return job._replace(
        video_path=path and transaction.stage(path),
        still_paths=[transaction.stage(still_path) for still_path in job.still_paths],
        expected_path=path if path and transaction.is_protected(path) else None,
    )


def _validate_request(request: RecordRequest, on_event: EventCallback) -> None:
    request.options.validate()
    if not (request.output_path or request.stills_directory):
        template = "give {out} FILE.mp4, {stills} DIR, or both"
        out, stills = ParameterName("out"), ParameterName("stills")
        raise InputError(Message(template, "missing_output", out=out, stills=stills))
    if request.output_path and request.output_path.suffix.lower() != ".mp4":
        error = create_parameter_error("out", "must name an .mp4 file")
        raise InputError(LocatedMessage(request.output_path, error))
    for size in request.options.list_sizes() if request.stills_directory else ():
        if max(size) > _MAX_STILL_ASPECT_RATIO * min(size):
            template = (
                "Google Play refuses stills of {size}, which are longer than 2:1; "
                "use 1080x1920 for it"
            )
            on_event(Notice(Message(template, "still_too_long", size="{}x{}".format(*size))))
