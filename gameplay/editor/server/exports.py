"""Runs the `pack` or `record` operation in a child process, which the page can cancel."""

import multiprocessing
import signal
import tempfile
import threading
import zipfile
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Annotated, ClassVar, Protocol

from pydantic import BaseModel, Field

from gameplay.common.reporting import EventCallback, Notice, Progress
from gameplay.core.errors import InputError, OperationError
from gameplay.core.values import Json
from gameplay.editor.forms.messages import PageFormatter
from gameplay.networks import NETWORKS
from gameplay.plugins import load_plugins
from gameplay.variant.reader import read_variants
from gameplay.video.operation import RecordRequest, record_variant
from gameplay.video.options import VideoOptions, parse_seconds, parse_size

_STOP_TIMEOUT_SECONDS = 5
_UNEXPECTED_FAILURE = "The export stopped unexpectedly. The terminal may have the cause."

CreativeIndices = list[Annotated[int, Field(ge=0)]]  # into the variant's creatives


class PackJob(BaseModel):
    """The values of the page's pack form."""

    suffix: ClassVar[str] = ".zip"

    networks: list[str]
    check: bool = False
    creatives: CreativeIndices = []  # with none, all are packed

    def run(self, variant_path: Path, output_path: Path, on_event: EventCallback) -> None:
        from gameplay.packaging.pack.archive import PackRequest, pack_variants

        networks = [network for network in NETWORKS.values() if network.id in self.networks]
        if not networks:
            raise InputError("Choose at least one network.")
        names = _get_creative_names(variant_path, self.creatives)
        request = PackRequest(
            [variant_path], networks, output_path, is_static=not self.check, creatives=names
        )
        pack_variants(request, on_event)


class VideoJob(BaseModel):
    """The values of the page's video form. An empty one selects the default."""

    play: str = ""
    size: str = ""
    seconds: str = ""
    language: str = ""
    creatives: CreativeIndices = Field([0], min_length=1)

    @property
    def suffix(self) -> str:
        return ".mp4" if len(self.creatives) == 1 else "-videos.zip"

    def run(self, variant_path: Path, output_path: Path, on_event: EventCallback) -> None:
        options = VideoOptions(
            play_mode=self.play or None,
            seconds=parse_seconds(self.seconds) if self.seconds else None,
            sizes=[parse_size(self.size)] if self.size else [],
            languages=[self.language] if self.language else [],
        )
        names = _get_creative_names(variant_path, self.creatives)
        video_path = output_path.with_name(f"{variant_path.stem}.mp4")
        request = RecordRequest(variant_path, video_path, options=options, creatives=names)
        paths = record_variant(request, on_event)
        if output_path != video_path:
            with zipfile.ZipFile(output_path, "w") as archive:
                for path in paths:
                    archive.write(path, path.name)
                    path.unlink()


def _get_creative_names(variant_path: Path, indices: list[int]) -> list[str]:
    variants = read_variants(variant_path) if indices else []
    if any(index >= len(variants) for index in indices):
        raise InputError("The creatives have changed. Select them again.")
    return [variants[index].name for index in indices]


class ExportJob(Protocol):
    @property
    def suffix(self) -> str:
        """What follows the variant's stem in the name of the output file."""

    def run(self, variant_path: Path, output_path: Path, on_event: EventCallback) -> None: ...


class Export:
    """A running or finished job, and its output in a temporary directory."""

    def __init__(
        self,
        job: ExportJob,
        variant_path: Path,
        formatter: PageFormatter,
        on_change: Callable[[], None],
    ) -> None:
        """`on_change` is called, on another thread, whenever `describe` has a new result."""
        self._formatter, self._on_change = formatter, on_change
        self._directory = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.output_path = Path(self._directory.name, variant_path.stem + job.suffix)
        self.state, self._progress_text, self._percent = "running", "Starting", 0
        self._stage = ""
        self._messages: list[str] = []
        context = multiprocessing.get_context("spawn")  # fork is unsafe with threads
        receiver, sender = context.Pipe(duplex=False)
        # Not a daemon, since a daemon process cannot start the operation's own workers.
        self._process = context.Process(
            target=_run_job, args=(job, variant_path.absolute(), self.output_path, sender)
        )
        with sender:
            self._process.start()
        self._thread = threading.Thread(target=self._receive_events, args=(receiver,), daemon=True)
        self._thread.start()

    def describe(self) -> Json:
        return {
            "state": self.state,
            "progressText": self._progress_text,
            "progress": self._percent / 100,
            "file": self.output_path.name,
            "messages": list(self._messages),
        }

    def close(self) -> None:
        """Cancel the job, and delete its output. SIGTERM lets it stop its workers and browser."""
        self._process.terminate()
        self._thread.join(_STOP_TIMEOUT_SECONDS)
        self._process.kill()
        self._directory.cleanup()

    def _receive_events(self, receiver: Connection) -> None:
        errors: list[Exception] | None = None
        with receiver, suppress(EOFError, OSError):  # the process ended without a result
            while errors is None:
                match receiver.recv():
                    case Progress() as progress:
                        self._update_progress(progress)
                    case Notice(message):
                        self._add_message(message)
                    case result:
                        errors = result
        for error in [_UNEXPECTED_FAILURE] if errors is None else errors:
            self._add_message(error)
        self.state = "done" if errors == [] else "failed"
        self._on_change()
        self._process.join()

    def _update_progress(self, progress: Progress) -> None:
        """Store `progress`. A change under 1% is skipped, since each change re-renders the page."""
        stage, completed_count, total_count, _ = progress
        if total_count and (stage, percent := 100 * completed_count // total_count) != (
            self._stage,
            self._percent,
        ):
            self._stage, self._percent = stage, percent
            self._progress_text = f"{stage}: {completed_count} of {total_count}"
            self._on_change()

    def _add_message(self, message: object) -> None:
        lines = self._formatter.format(message).splitlines()
        if new_lines := [line for line in lines if line not in self._messages]:
            self._messages += new_lines
            self._on_change()


def _run_job(job: ExportJob, variant_path: Path, output_path: Path, sender: Connection) -> None:
    """Run `job` in the child process. Send each event, then a list of errors ([] on success)."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    errors: list[Exception] = []
    with suppress(KeyboardInterrupt, BrokenPipeError):  # cancelled, or the editor has exited
        try:
            load_plugins()  # a spawned process starts without them
            job.run(variant_path, output_path, sender.send)
        except* (OperationError, InputError, OSError) as group:
            errors += group.exceptions
        sender.send(errors)
