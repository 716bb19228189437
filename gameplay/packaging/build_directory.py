"""The `build` operation.

Writes to `OUT/VARIANT/NETWORK/`, replacing and pruning what the build record lists.
"""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gameplay.common.files import FileTransaction, acquire_lock, remove_empty_directory
from gameplay.common.reporting import EventCallback, Message, Notice, ParameterName, ignore_event
from gameplay.core.errors import InputError, OperationError
from gameplay.networks import Network
from gameplay.packaging.batch import (
    build_and_validate,
    map_creatives,
    read_creatives,
    report_downscaled_files,
)
from gameplay.packaging.build_record import (
    RECORD_DIRECTORY,
    BuildRecord,
    compute_digest,
    compute_source_digest,
    migrate_records,
    read_record,
    write_record,
)
from gameplay.packaging.creative import Creative
from gameplay.packaging.names import (
    get_creative_name,
    get_directory_names,
    get_upload_name,
    validate_unique_names,
)
from gameplay.variant.variant import Variant


class BuildRequest(NamedTuple):
    variant_paths: Sequence[Path]  # empty for the built-in variant
    networks: Sequence[Network]
    output_directory: Path
    store_url: str | None = None  # overrides each variant's `storeUrl`
    force: bool = False


class BuiltUpload(NamedTuple):
    variant: str
    network: str
    path: str
    bytes: int
    axes: dict[str, str]
    downscaled_files: tuple[str, ...]  # user files that were reduced to fit the size cap


class StaleFile(NamedTuple):
    """A recorded file that the variant no longer produces."""

    path: Path
    is_removed: bool  # False if it was edited since its build, or is now an input


class _StagedCreative(NamedTuple):
    variant: Variant
    file_digests: dict[str, str]  # by path relative to the build directory
    rows: list[BuiltUpload]


class BuildResult(NamedTuple):
    uploads: list[BuiltUpload]
    # One for each failed creative. A failed creative writes no files.
    errors: list[OperationError | InputError]


def build_variants(request: BuildRequest, on_event: EventCallback = ignore_event) -> BuildResult:
    """Build in one transaction. One creative's failure does not stop the others."""
    networks, output_directory, force = request.networks, request.output_directory, request.force
    variants = read_creatives(request.variant_paths, request.store_url, on_event)
    validate_unique_names(variants, networks)
    names = get_directory_names(variants)
    record_directory = output_directory / RECORD_DIRECTORY
    input_paths = (path for variant in variants for path in variant.files)
    with FileTransaction(
        force=force, input_paths=input_paths, staging_root=record_directory
    ) as transaction:
        directories = {
            name: _BuildDirectory(output_directory / name, path, networks, transaction, force)
            for name, path in dict(zip(names, (variant.path for variant in variants))).items()
        }
        build = partial(_build_creative, networks, output_directory)
        with closing(map_creatives(build, variants, networks, on_event)) as outcomes:
            for outcome, name, variant in zip(outcomes, names, variants):
                directories[name].stage_creative(variant, outcome)
        if any(directory.creatives for directory in directories.values()):
            with acquire_lock(record_directory / "lock"):
                migrate_records(transaction, output_directory)
                for directory in directories.values():
                    directory.prepare_commit()
                transaction.commit()
                for directory in directories.values():
                    directory.remove_empty_directories()
    result, stale_files = BuildResult([], []), []
    for directory in directories.values():
        result.uploads.extend(row for creative in directory.creatives for row in creative.rows)
        result.errors.extend(error for _, error in directory.failures)
        stale_files += directory.stale_files
    for upload in result.uploads:
        report_downscaled_files(upload.network, upload.downscaled_files, on_event)
    _report_stale_files(stale_files, on_event)
    return result


def _report_stale_files(stale_files: list[StaleFile], on_event: EventCallback) -> None:
    if removed_paths := [file.path for file in stale_files if file.is_removed]:
        others = f" and {len(removed_paths) - 1:,} more" if len(removed_paths) > 1 else ""
        on_event(Notice(f"removed what is no longer built: {removed_paths[0]}{others}"))
    for path in (file.path for file in stale_files if not file.is_removed):
        cause = "it was edited or is an input"
        on_event(Notice(f"{path} is no longer built, and was kept since {cause}"))


def _build_creative(
    networks: Sequence[Network], output_directory: Path, creative: Creative
) -> tuple[dict[str, bytes], list[BuiltUpload]]:
    variant, rows = creative.variant, []
    files: dict[str, bytes] = {}
    is_only_creative = not variant.axes and not variant.keys.file_name
    for network in networks:
        build = build_and_validate(creative, network)
        upload = creative.create_upload(build, network, has_dedicated_directory=is_only_creative)
        files |= upload.files
        name = get_creative_name(variant, creative.directory_name)
        path = output_directory / creative.directory_name / upload.path
        rows.append(
            BuiltUpload(
                name, network.id, str(path), build.size, variant.axes, build.downscaled_files
            )
        )
    return files, rows


class _BuildDirectory:
    """The output directory of one variant file, and this build's pending changes to it."""

    def __init__(
        self,
        path: Path,
        variant_path: Path | None,
        networks: Sequence[Network],
        transaction: FileTransaction,
        force: bool,
    ) -> None:
        """Raise `InputError` if `path` holds another variant file's build, unless `force`."""
        self._path, self._networks = path, networks
        self._transaction, self._force = transaction, force
        self._source_digest = compute_source_digest(variant_path, path.parent)
        self.creatives: list[_StagedCreative] = []
        self.failures: list[tuple[Variant, OperationError | InputError]] = []
        self.stale_files: list[StaleFile] = []
        self._read_record()

    def stage_creative(
        self,
        variant: Variant,
        outcome: tuple[dict[str, bytes], list[BuiltUpload]] | OperationError | InputError,
    ) -> None:
        """Stage all of a creative's files, or none."""
        if isinstance(outcome, Exception):
            self.failures.append((variant, outcome))
            return
        files, rows = outcome
        file_digests = {name: compute_digest(data) for name, data in files.items()}
        self.creatives.append(_StagedCreative(variant, file_digests, rows))
        try:
            for name, data in files.items():
                self._transaction.write(self._path / name, data)
        except InputError as error:
            self._reject_creative(self.creatives[-1], error)

    def prepare_commit(self) -> None:
        """Reject conflicting creatives, then stage the removal of stale files and the new record.

        The caller holds the lock, since a concurrent build may have changed the record.
        """
        record = self._read_record()
        is_foreign = record.source_digest != self._source_digest
        affected = {
            name: digest
            for name, digest in record.file_digests.items()
            if is_foreign or any(_is_under(name, network.id) for network in self._networks)
        }
        unmodified = {
            name
            for name, digest in affected.items()
            if compute_digest((self._path / name).read_bytes()) == digest
        }
        for name in unmodified:
            self._transaction.mark_replaceable(self._path / name)
        file_digests: dict[str, str] = {}
        for creative in list(self.creatives):
            try:
                for name in creative.file_digests:
                    self._transaction.validate(self._path / name)
                file_digests |= creative.file_digests
            except InputError as error:
                self._reject_creative(creative, error)
        if not file_digests:
            return
        kept_digests = dict(record.file_digests)
        for name in sorted(affected.keys() - file_digests.keys()):
            if is_foreign or not self._is_from_failed_creative(name):
                path = self._path / name
                is_removed = name in unmodified and not self._transaction.is_input(path)
                self.stale_files.append(StaleFile(path, is_removed))
                if is_removed:
                    self._transaction.remove(path)
                    del kept_digests[name]
        new_record = BuildRecord(self._source_digest, kept_digests | file_digests)
        write_record(self._transaction, self._path, new_record)

    def remove_empty_directories(self) -> None:
        for stale_file in self.stale_files:
            for parent in stale_file.path.relative_to(self._path).parents[:-1]:
                remove_empty_directory(self._path / parent)

    def _read_record(self) -> BuildRecord:
        record = read_record(self._path)
        if record is None or not record.file_digests:
            return BuildRecord(self._source_digest, {})
        if record.source_digest != self._source_digest and not self._force:
            raise InputError(
                Message(
                    "{path} holds the build of another variant file with the same name; "
                    "choose another {out}, or pass {force}",
                    code="foreign_build",
                    path=self._path,
                    out=ParameterName("out"),
                    force=ParameterName("force"),
                )
            )
        return record

    def _reject_creative(self, creative: _StagedCreative, error: InputError) -> None:
        for name in creative.file_digests:
            self._transaction.discard(self._path / name)
        self.creatives = [other for other in self.creatives if other is not creative]
        self.failures.append((creative.variant, error))

    def _is_from_failed_creative(self, name: str) -> bool:
        """Return whether `name` is the previous upload of a creative that failed in this build."""
        return any(
            _is_under(name, f"{network.id}/{get_upload_name(variant, self._path.name, network)}")
            for network in self._networks
            if _is_under(name, network.id)
            for variant, _ in self.failures
        )


def _is_under(name: str, stem: str) -> bool:
    """Return whether the relative path `name` is `stem.html`, `stem.zip` or under `stem/`."""
    return name in (f"{stem}.html", f"{stem}.zip") or name.startswith(f"{stem}/")
