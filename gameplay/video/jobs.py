"""Plans the recordings of many creatives, sizes and languages, and runs them in parallel."""

import multiprocessing
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from gameplay.common.parallel import count_cpus, map_processes
from gameplay.common.reporting import EventCallback, LocatedMessage, Notice, Progress
from gameplay.core.errors import InputError
from gameplay.packaging.staging.validation_cache import ValidationCache
from gameplay.variant.problems import VariantError, create_key_issue
from gameplay.variant.reader import read_variants
from gameplay.variant.variant import Variant
from gameplay.video.mp4 import FRAME_RATE
from gameplay.video.options import APP_STORE, VideoOptions
from gameplay.video.plan import plan_video
from gameplay.video.record import capture_stills, record_video
from gameplay.video.recording_session import RecordingSession
from gameplay.video.schedule import BoardPlan
from gameplay.video.soundtrack import SAMPLE_RATE, read_voice_over

_MAX_JOBS = 5000
_APP_STORE_SECONDS = (15, 30)


class Job(NamedTuple):
    """One creative at one size and in one language, and the files to write for it."""

    session: RecordingSession
    plans: list[BoardPlan]
    seconds: float
    is_full_game: bool
    language_tag: str  # as requested, for file names
    video_path: Path | None = None
    still_paths: Sequence[Path] = ()
    expected_path: Path | None = None  # as in `write_mp4`

    @property
    def frame_count(self) -> int:
        return round(self.seconds * FRAME_RATE) if self.video_path else 0

    def __reduce__(self) -> tuple[Any, ...]:
        """A variant's model class is generated, so a spawned worker reads the file again."""
        variant, session = self.session.variant, self.session
        return _restore_job, (variant.path, variant.axes, session.size, session.language, self[1:])


def plan_jobs(
    variants: Sequence[Variant], options: VideoOptions, has_videos: bool, on_event: EventCallback
) -> list[list[Job]]:
    """Return each variant's jobs, without paths. A variant's jobs share one plan."""
    sizes, languages = options.list_sizes(), options.list_languages()
    if (job_count := len(variants) * len(sizes) * len(languages)) > _MAX_JOBS:
        raise InputError(f"{job_count:,} recordings exceed the limit of {_MAX_JOBS:,}")
    validation_cache, is_full_game = ValidationCache(on_event), options.preset == APP_STORE
    jobs = []
    for variant in variants:
        sessions = [
            (RecordingSession(variant, size, tag, validation_cache), tag or variant.language)
            for size in sizes
            for tag in languages
        ]
        seconds = options.seconds or variant.keys.video.seconds
        plans = plan_video(variant, options.play_mode, seconds, validation_cache, on_event)
        jobs.append([Job(session, plans, seconds, is_full_game, tag) for session, tag in sessions])
        for job in jobs[-1][: len(languages)] if has_videos else ():
            for warning in _iter_warnings(job):
                on_event(Notice(LocatedMessage(variant.location, warning)))
    return jobs


def run_jobs(jobs: Sequence[Job], on_event: EventCallback, output_path: Path | None = None) -> None:
    """Write every job's files, and report the frames of all of them as one `Progress` stage.

    `output_path` labels that progress.
    """
    progress = Progress("Frames", 0, sum(job.frame_count for job in jobs), output_path)
    if len(jobs) == 1 or count_cpus() == 1:

        def report_frame() -> None:
            nonlocal progress
            progress = progress._replace(completed_count=progress.completed_count + 1)
            on_event(progress)

        on_event(progress)
        for job in jobs:
            _run_job(job, report_frame)
        return
    _check_shared_assets(jobs)
    frame_counts = multiprocessing.RawArray("i", len(jobs))

    def report_poll(event: Progress | Notice) -> None:
        """Stills have no frames to count, so their jobs are counted."""
        nonlocal progress
        if not progress.total_count:
            on_event(event)
        elif progress.completed_count < progress.total_count:
            progress = progress._replace(completed_count=sum(frame_counts))
            on_event(progress)

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        worker = _Worker(frame_counts, directory).run_job
        with closing(map_processes(worker, [*enumerate(jobs)], "Stills", report_poll)) as results:
            list(results)


class _Worker(NamedTuple):
    frame_counts: Any  # in shared memory, by job index
    temporary_directory: str  # the parent deletes it, even if the worker is killed

    def run_job(self, indexed_job: tuple[int, Job]) -> None:
        index, job = indexed_job
        tempfile.tempdir = self.temporary_directory

        def count_frame() -> None:
            self.frame_counts[index] += 1

        _run_job(job, count_frame)


def _run_job(job: Job, on_frame: Callable[[], None]) -> None:
    session, plans = job.session, job.plans
    if job.still_paths:
        for path, data in zip(job.still_paths, capture_stills(session, plans[-1])):
            path.write_bytes(data)
    if job.video_path:
        record_video(
            session,
            plans,
            job.seconds,
            job.video_path,
            on_frame,
            job.expected_path,
            job.is_full_game,
        )


def _check_shared_assets(jobs: Sequence[Job]) -> None:
    """Stage each distinct set of assets in each language, before any video is encoded.

    An unusable file or language then fails at once, and forked workers inherit the converted media.
    """
    jobs_by_assets = {}
    for job in jobs:
        keys = job.session.variant.keys
        jobs_by_assets[repr((keys.assets, keys.scene)), job.session.language] = job
    for job in jobs_by_assets.values():
        job.session.check_assets(job.plans, job.is_full_game or not job.video_path)


def _iter_warnings(job: Job) -> Iterator[str]:
    """Yield what the video omits or a store refuses. Raises if the voice-over is unusable."""
    variant, seconds = job.session.variant, job.seconds
    keys = variant.keys.video
    for index, caption in enumerate(keys.captions):
        if caption.start >= seconds:
            yield f"video.captions.{index} starts after the video's {seconds:g} s, so is not shown"
    if keys.voice_over:
        try:
            samples = read_voice_over(keys.voice_over.get_value(job.session.language))
        except InputError as error:
            issue = create_key_issue(("video", "voiceOver"), error, ": ")
            raise VariantError([issue], variant.path) from None
        if len(samples) / SAMPLE_RATE > seconds + 0.05:
            yield f"video.voiceOver is longer than the video's {seconds:g} s, so it fades out"
    min_seconds, max_seconds = _APP_STORE_SECONDS
    if job.is_full_game and not min_seconds <= seconds <= max_seconds:
        yield f"the App Store takes previews of {min_seconds} to {max_seconds} s, not {seconds:g} s"


@cache
def _read_variants_once(path: Path) -> tuple[list[Variant], ValidationCache]:
    """For a spawned worker, which lives for one operation."""
    return read_variants(path), ValidationCache(lambda _: None)


def _restore_job(
    path: Path, axes: dict[str, str], size: tuple[int, int], language: str, fields: tuple[Any, ...]
) -> Job:
    variants, validation_cache = _read_variants_once(path)
    variant = next(variant for variant in variants if variant.axes == axes)
    return Job(RecordingSession(variant, size, language, validation_cache), *fields)
