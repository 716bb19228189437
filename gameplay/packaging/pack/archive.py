"""The `pack` operation: builds, zips and checks many creatives.

The zip's bytes depend only on the creatives and the file's name.
"""

import tempfile
import zipfile
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import batched
from pathlib import Path
from typing import NamedTuple

from gameplay.common.files import FileTransaction, OutputExistsError
from gameplay.common.reporting import (
    EventCallback,
    LocatedMessage,
    Message,
    ParameterName,
    Progress,
    create_parameter_error,
    ignore_event,
)
from gameplay.core.errors import InputError, OperationError
from gameplay.networks import NETWORKS, Network
from gameplay.networks.checker.finding import ADVISORY_RULES
from gameplay.networks.checker.package import MAX_UNPACKED_BYTES, Ad, Package, unzip
from gameplay.networks.checker.run import get_browser_error
from gameplay.networks.checker.verdict import CheckResult, check_ads
from gameplay.networks.mocks import inject_mock_host
from gameplay.packaging.archives import add_to_zip
from gameplay.packaging.batch import (
    build_and_validate,
    map_creatives,
    read_creatives,
    report_downscaled_files,
)
from gameplay.packaging.creative import Creative
from gameplay.packaging.names import (
    get_creative_name,
    get_directory_names,
    get_upload_name,
    validate_unique_names,
)
from gameplay.packaging.pack import review
from gameplay.packaging.pack.listing import (
    NOT_CHECKED,
    PASSED,
    PASSED_STATIC,
    VIDEO,
    ListedCreative,
    ListedUpload,
    ListedVideo,
    RecordedVideo,
    create_listing_csv,
)
from gameplay.packaging.pack.thumbnail import render_thumbnail
from gameplay.packaging.staging.build_kind import select_build_kind
from gameplay.packaging.staging.texts import list_supported_languages
from gameplay.variant.reader import select_creatives
from gameplay.variant.variant import Variant

MAX_UPLOADS = 5000
_CHECK_BATCH_SIZE = 200  # the number of ads held in memory for one browser session
_VIDEO_NETWORK = NETWORKS["html"]._replace(id=VIDEO)  # names a video as an upload is named

# Records each variant's videos into a scratch directory.
type VideoRecorder = Callable[[Sequence[Variant], Path, EventCallback], list[list[RecordedVideo]]]


class PackRequest(NamedTuple):
    variant_paths: Sequence[Path]
    networks: Sequence[Network]
    output_path: Path
    store_url: str | None = None  # overrides each variant's `storeUrl`
    is_static: bool = False  # check the ads without running them in a browser
    force: bool = False
    record_videos: VideoRecorder | None = None  # see `video.operation.record_pack_videos`
    creatives: Sequence[str] = ()  # by name; with none, every creative is packed


class Pack(NamedTuple):
    creatives: list[ListedCreative]
    errors: list[OperationError | InputError]  # if not empty, the zip is discarded


class _BuiltCreative(NamedTuple):
    listed: ListedCreative
    uploads: dict[str, bytes]
    page: bytes  # the page that the review page embeds
    thumbnail: bytes


def pack_variants(
    request: PackRequest, on_event: EventCallback = ignore_event
) -> list[ListedCreative]:
    """Write the zip, and return its creatives. On any error, an earlier zip is left unchanged.

    If creatives fail, raises an `ExceptionGroup` of their errors.
    """
    output_path, networks = request.output_path, request.networks
    if output_path.suffix.lower() != ".zip":
        error = create_parameter_error("out", "must name a .zip file")
        raise InputError(LocatedMessage(output_path, error))
    variants = read_creatives(request.variant_paths, request.store_url, on_event)
    variants = select_creatives(variants, request.creatives)
    needs_browser = any(network.formats[0] != "site" for network in networks)
    if needs_browser and not request.is_static and (browser_error := get_browser_error()):
        raise _create_no_browser_error(browser_error)
    input_paths = (path for variant in variants for path in variant.files)
    with FileTransaction(force=request.force, input_paths=input_paths) as transaction:
        pack = _stage_pack(variants, request, transaction, on_event)
        if pack.errors:
            raise ExceptionGroup(f"{output_path} was not written", pack.errors)
        transaction.commit()
    for creative in pack.creatives:
        for upload in creative.uploads:
            report_downscaled_files(upload.network.id, upload.downscaled_files, on_event)
    return pack.creatives


def _stage_pack(
    variants: Sequence[Variant],
    request: PackRequest,
    transaction: FileTransaction,
    on_event: EventCallback,
) -> Pack:
    """Stage the zip in `transaction`, which the caller commits if the pack has no errors.

    Raises `OutputExistsError` as soon as the zip differs from a protected file at the output path.
    """
    output_path, networks = request.output_path, request.networks
    if len(variants) * len(networks) > MAX_UPLOADS:
        sizes = f"{len(variants):,} creatives on {len(networks)} networks"
        raise InputError(f"{sizes} exceed a pack's limit of {MAX_UPLOADS:,} uploads")
    named_networks = [*networks, _VIDEO_NETWORK] if request.record_videos else networks
    validate_unique_names(variants, named_networks, is_single_directory=True)
    staged_path = transaction.stage(output_path)
    if transaction.is_protected(output_path):
        _validate_upload_names(output_path, variants, networks, bool(request.record_videos))
    # The CSV can state the check result in advance, since any other result discards the zip.
    build = partial(_build_creative, networks, PASSED_STATIC if request.is_static else PASSED)
    with staged_path.open("wb") as file, zipfile.ZipFile(file, "w") as archive:

        def add_member(name: str, data: bytes, compression_level: int) -> None:
            add_to_zip(archive, name, data, compression_level)
            file.flush()
            transaction.validate_prefix(output_path)

        with closing(map_creatives(build, variants, networks, on_event)) as results:
            pack = _add_creatives(results, add_member)
        if pack.errors:
            return pack
        if request.record_videos:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
                videos = request.record_videos(variants, Path(directory), on_event)
                for index, creative in enumerate(pack.creatives):
                    name = get_upload_name(variants[index], creative.variant, _VIDEO_NETWORK)
                    listed = [_add_video(name, video, add_member) for video in videos[index]]
                    pack.creatives[index] = creative._replace(videos=listed)
        add_member("creatives.csv", create_listing_csv(pack.creatives), 6)
        title = output_path.stem.encode(errors="replace").decode()
        add_member("review/index.html", review.render_review_page(title, pack.creatives), 6)
    transaction.validate(output_path)
    return pack._replace(errors=_run_uploads(staged_path, pack.creatives, on_event))


def _validate_upload_names(
    path: Path, variants: Sequence[Variant], networks: Sequence[Network], has_videos: bool
) -> None:
    """Raise `OutputExistsError`, before any build, unless the zip at `path` has every upload."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = set(archive.namelist())
    except zipfile.BadZipFile, ValueError, NotImplementedError:
        raise OutputExistsError(path) from None
    if has_videos != any(member.startswith(f"{VIDEO}/") for member in members):
        raise OutputExistsError(path)
    for variant, name in zip(variants, get_directory_names(variants)):
        for network in networks:
            stem = f"{network.id}/{get_upload_name(variant, name, network)}"
            if members.isdisjoint(stem + suffix for suffix in (".html", ".zip", "/index.html")):
                raise OutputExistsError(path)


def _add_creatives(
    results: Iterator[_BuiltCreative | OperationError | InputError],
    add_member: Callable[[str, bytes, int], None],
) -> Pack:
    pack = Pack([], [])
    for index, built in enumerate(results):
        if not isinstance(built, _BuiltCreative):
            pack.errors.append(built)
            continue
        pack.creatives.append(built.listed)
        files = built.uploads | {
            f"review/{review.get_play_path(index)}": built.page,
            f"review/{review.get_thumbnail_path(index)}": built.thumbnail,
        }
        for name, data in () if pack.errors else files.items():
            add_member(name, data, 1 if name.endswith(".html") else 0)
    return pack


def _add_video(
    name: str, video: RecordedVideo, add_member: Callable[[str, bytes, int], None]
) -> ListedVideo:
    (width, height), data = video.size, video.path.read_bytes()
    path = f"{VIDEO}/{name}_{width}x{height}_{video.language}.mp4"
    add_member(path, data, 0)
    return ListedVideo(path, len(data), video.size, video.language)


def _build_creative(
    networks: Sequence[Network], check_result: str, creative: Creative
) -> _BuiltCreative:
    variant, uploads = creative.variant, []
    files: dict[str, bytes] = {}
    for network in networks:
        build = build_and_validate(creative, network)
        upload = creative.create_upload(build, network)
        is_site = network.formats[0] == "site"
        path = f"{upload.path}.zip" if is_site else upload.path
        files[path] = upload.files[path]
        check = NOT_CHECKED if is_site else check_result
        uploads.append(ListedUpload(network, path, len(files[path]), check, build.downscaled_files))
    name = get_creative_name(variant, creative.directory_name)
    languages = list(dict.fromkeys([variant.language, *list_supported_languages(variant)]))
    review_network = _select_review_network(variant, networks)
    page = creative.build(review_network).page
    if review_network.is_ad_network:
        page = inject_mock_host(page, review_network)
    return _BuiltCreative(
        ListedCreative(name, creative.directory_name, variant.axes, uploads, languages),
        files,
        review.inject_language_script(page, variant.language),
        render_thumbnail(creative, select_build_kind(variant, review_network)),
    )


def _select_review_network(variant: Variant, networks: Sequence[Network]) -> Network:
    """Return the network whose build the review page plays.

    Prefer `html`, which needs no host and whose button opens the store. Without a store link it is
    the full game, so use the first ad network instead.
    """
    ads = [network for network in networks if network.is_ad_network]
    return ads[0] if ads and not variant.store_links else NETWORKS["html"]


def _run_uploads(
    archive_path: Path, creatives: list[ListedCreative], on_event: EventCallback
) -> list[OperationError | InputError]:
    """Run each upload that is listed as `PASSED` in a browser; return an error for each failure."""
    uploads = [
        upload for creative in creatives for upload in creative.uploads if upload.check == PASSED
    ]
    errors: list[OperationError | InputError] = []
    with (
        zipfile.ZipFile(archive_path) as archive,
        closing(_check_uploads(archive, uploads)) as verdicts,
    ):
        on_event(Progress("Checking", 0, len(uploads)))
        for checked_count, (verdict, upload) in enumerate(zip(verdicts, uploads), 1):
            if verdict.run_skip_reason:  # the browser failed, so no other upload would run
                return [*errors, _create_no_browser_error(verdict.run_skip_reason)]
            if verdict.status != "pass":
                cause = "; ".join(verdict.errors) or f"no verdict: {verdict.inconclusive_reason}"
                reason = Message("{details}", "check_failed", details=cause)
                errors.append(OperationError(LocatedMessage(upload.path, reason)))
            on_event(Progress("Checking", checked_count, len(uploads)))
    return errors


def _create_no_browser_error(reason: str) -> OperationError:
    template = "no verdict: {reason}. To pack without running the ads, pass {flag}"
    return OperationError(
        Message(template, "no_browser", reason=reason, flag=ParameterName("static"))
    )


def _check_uploads(archive: zipfile.ZipFile, uploads: list[ListedUpload]) -> Generator[CheckResult]:
    for batch in batched(uploads, _CHECK_BATCH_SIZE, strict=False):
        ads = [_read_ad(archive, upload) for upload in batch]
        yield from check_ads(ads, is_strict=True, ignored_rules=ADVISORY_RULES)


def _read_ad(archive: zipfile.ZipFile, upload: ListedUpload) -> Ad:
    """Read `upload` back from the zip, so that the check runs the delivered bytes."""
    name, data = upload.path.rpartition("/")[2], archive.read(upload.path)
    form = upload.network.formats[0]
    members = unzip(data, MAX_UNPACKED_BYTES) if form == "zip" else {name: data}
    return Ad(Package(name, len(data), form, members), upload.network)
