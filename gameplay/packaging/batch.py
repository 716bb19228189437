"""Batch builds of many creatives for many networks, with shared work done once.

The pipeline is: variant model, staged files, page, network package, static check.
"""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from gameplay.common.parallel import CAN_FORK, map_processes, map_threads
from gameplay.common.reporting import (
    EventCallback,
    LocatedMessage,
    Message,
    Notice,
    ParameterName,
    ignore_event,
    join_lines,
)
from gameplay.core.errors import InputError, OperationError
from gameplay.networks import Network
from gameplay.packaging.creative import Build, Creative, is_store_link_missing
from gameplay.packaging.names import get_directory_names
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import AD, CAMPAIGN, BuildKind, select_build_kind
from gameplay.packaging.staging.levels import list_validation_requests, validate_level_sizes
from gameplay.packaging.staging.scene import StagedScene
from gameplay.packaging.staging.validation_cache import ValidationCache, ValidationRequest
from gameplay.packaging.staging.warnings import collect_warnings
from gameplay.variant.reader import read_variants
from gameplay.variant.variant import Variant


def read_creatives(
    paths: Sequence[Path], store_url: str | None, on_event: EventCallback
) -> list[Variant]:
    """Read each file once, and report its warnings. With no `paths`, read the built-in variant."""
    unique_paths: list[Path | None] = [*{os.path.realpath(path): path for path in paths}.values()]
    variants = [variant for path in unique_paths or [None] for variant in read_variants(path)]
    for warning in collect_warnings(variants):
        on_event(Notice(warning))
    return [variant.with_store_url(store_url) for variant in variants]


def report_downscaled_files(
    network_id: str, file_names: Sequence[str], on_event: EventCallback
) -> None:
    for name in file_names:
        template = "{name} was made smaller to fit {network_id}"
        on_event(Notice(Message(template, "downscaled", name=name, network_id=network_id)))


def map_creatives[Result](
    build_creative: Callable[[Creative], Result],
    variants: Sequence[Variant],
    networks: Sequence[Network],
    on_event: EventCallback = ignore_event,
) -> Generator[Result | OperationError | InputError]:
    """Yield `build_creative`'s result for each variant, or the error that it raised, in order.

    Levels are validated and shared media is converted first. The builds then run in parallel.
    """
    for variant in variants:
        _require_store_link(variant, networks)
    validation_cache = ValidationCache(on_event)
    requests = (
        request for variant in variants for request in _list_validation_requests(variant, networks)
    )
    validation_cache.prepare(
        requests, partial(map_processes, stage="Proving levels", on_event=on_event)
    )

    def try_build(
        named_variant: tuple[Variant, str],
    ) -> tuple[Result | OperationError | InputError, list[str]]:
        creative = Creative(*named_variant, validation_cache)
        try:
            kinds = _list_build_kinds(creative.variant, networks)
            warnings = _validate_layout(creative.stager, kinds)
            return build_creative(creative), warnings
        except (OperationError, InputError) as error:
            return error, []

    if CAN_FORK:
        _convert_shared_media(variants, networks, validation_cache, on_event)
    map_parallel = map_processes if CAN_FORK else map_threads
    named_variants = list(zip(variants, get_directory_names(variants)))
    with closing(map_parallel(try_build, named_variants, "Building", on_event)) as outcomes:
        for outcome, warnings in outcomes:
            for warning in warnings:
                on_event(Notice(warning))
            yield outcome


def build_and_validate(creative: Creative, network: Network) -> Build:
    """Build `creative` for `network`. Raise `OperationError` if it violates a static rule."""
    build = creative.build(network)
    if not build.errors:
        return build
    lines = ["; ".join(build.errors)]
    if network.max_bytes and build.size > network.max_bytes:
        parts = sorted(build.sizes.items(), key=lambda part: -part[1])
        lines += ["Page size in bytes, by part:", *(f"{size:>12,}  {part}" for part, size in parts)]
    reason = Message(
        "{network_id}: {details}", "check_failed", network_id=network.id, details="\n".join(lines)
    )
    raise OperationError(LocatedMessage(creative.variant.location, reason))


def _validate_layout(stager: Stager, kinds: Sequence[BuildKind]) -> list[str]:
    """Return the layout warnings of a scene. Raise `OperationError` if it has layout errors."""
    variant = stager.variant
    if not variant.keys.scene.model_fields_set:
        return []
    from gameplay.packaging.layout_checks import check_layout, format_issues

    reports = [check_layout(stager, kind) for kind in kinds]
    if errors := [error for report in reports for error in report.errors]:
        lines = format_issues(variant, errors)
        raise OperationError(join_lines(lines, "invalid_layout", errors[0].key_path))
    return format_issues(variant, (warning for report in reports for warning in report.warnings))


def _require_store_link(variant: Variant, networks: Sequence[Network]) -> None:
    unlinked_network_ids = [
        network.id for network in networks if is_store_link_missing(network, variant.store_links)
    ]
    if unlinked_network_ids:
        reason = Message(
            "a store link is needed for {network_ids}; set storeUrl in the variant, or pass {flag}",
            code="missing_store_link",
            key_path=("storeUrl",),
            network_ids=", ".join(unlinked_network_ids),
            flag=ParameterName("store-url"),
        )
        raise OperationError(LocatedMessage(variant.location, reason))


def _list_build_kinds(variant: Variant, networks: Sequence[Network]) -> list[BuildKind]:
    return list(dict.fromkeys(select_build_kind(variant, network) for network in networks))


def _list_validation_requests(
    variant: Variant, networks: Sequence[Network]
) -> list[ValidationRequest]:
    """Return no requests if a board is too large, since the creative's build reports that."""
    kinds = _list_build_kinds(variant, networks)
    try:
        for kind in kinds:
            validate_level_sizes(variant, kind)
    except InputError:
        return []
    return [request for kind in kinds for _, request in list_validation_requests(variant, kind)]


def _convert_shared_media(
    variants: Sequence[Variant],
    networks: Sequence[Network],
    validation_cache: ValidationCache,
    on_event: EventCallback,
) -> None:
    """Populate the media converters' caches before forking, so that every worker inherits them."""
    media_variants = [
        variant
        for variant in variants
        if variant.keys.assets.model_fields_set or "scene" in variant.keys.model_fields_set
    ]
    distinct_variants = list(
        {
            repr((variant.keys.assets, StagedScene(variant.keys.scene).images)): variant
            for variant in media_variants
        }.values()
    )

    def convert(variant: Variant) -> None:
        with suppress(OperationError, InputError):  # the creative's build reports the error
            # AD has a superset of CAMPAIGN's art slots.
            kind = AD if AD in _list_build_kinds(variant, networks) else CAMPAIGN
            validate_level_sizes(variant, kind)
            Stager(variant, validation_cache).stage("canvas", kind)

    files = [file for variant in media_variants for file in variant.files if file != variant.path]
    if len(set(files)) < len(files):
        list(map_threads(convert, distinct_variants, "Converting media", on_event))
