"""Caches one variant's builds, and rebuilds when it or a file that it references changes."""

import hashlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gameplay.core.errors import InputError, OperationError
from gameplay.networks import Network
from gameplay.preview.selection import FRAMED_NETWORKS, Selection
from gameplay.preview.watcher import FileWatcher
from gameplay.variant.reader import read_variants
from gameplay.variant.variant import Variant

if TYPE_CHECKING:  # the packer is slow to import, and the page is served without waiting for it
    from gameplay.packaging.creative import Build, Creative
    from gameplay.packaging.staging.validation_cache import ValidationCache

PLACEHOLDER_STORE_URL = "https://store.invalid/no-storeUrl-in-this-variant"


class SuccessfulBuild(NamedTuple):
    build: Build
    revision: str  # a hash of the page, so that it is stable across server restarts
    has_placeholder_link: bool
    languages: list[str]
    warnings: list[str]  # those that `playable build` prints for the variant's file


class BuildStatus(NamedTuple):
    selection: Selection  # with defaults filled in
    latest: SuccessfulBuild | None  # the last successful build
    error: str | None  # the error of a later, failed build


class BuildCache:
    def __init__(self, load_variant: Callable[[], Variant], path: Path | None = None) -> None:
        """`load_variant` returns the variant, from `path` or memory, or raises `InputError`."""
        self._read_variant, self._path = load_variant, path
        self._warnings: list[str] = []
        self._lock = threading.Lock()
        self._current: tuple[Variant, Creative] | None = None
        # Shared by all builds, so that an unchanged level is validated once.
        self._validation_cache: ValidationCache | None = None
        self._default_selection = Selection(network="html")
        self._latest: dict[str, SuccessfulBuild] = {}  # by network
        self._errors: dict[str, str | None] = {}  # of each network tried since the last change
        self.watcher = FileWatcher([path] if path else [])

    def invalidate(self) -> None:
        """Force a rebuild. Call it after changing an in-memory variant."""
        self.watcher.mark_changed()

    def get_status(self, selection: Selection) -> BuildStatus:
        """Rebuild if needed. `selection.network` must be empty or in `FRAMED_NETWORKS`."""
        with self._lock:
            error = self._reload_variant()
            network = selection.network or self._default_selection.network
            if self._current and network not in self._errors:
                self._errors[network] = self._build_for_network(
                    *self._current, FRAMED_NETWORKS[network]
                )
            latest = self._latest.get(network)
            is_supported = latest and selection.language in latest.languages
            language = selection.language if is_supported else self._default_selection.language
            resolved_selection = selection._replace(network=network, language=language)
            return BuildStatus(resolved_selection, latest, error or self._errors[network])

    def _reload_variant(self) -> str | None:
        """Reload the variant if its files changed, and return the error message or None.

        An invalid variant is retried on every call, since it may reference an unwatched file.
        """
        from gameplay.packaging.creative import Creative
        from gameplay.packaging.staging.validation_cache import ValidationCache

        if self._current and not self.watcher.has_changed():
            return None
        self._current, self._errors = None, {}
        self.watcher.reset()
        try:
            variant = self._read_variant()
            self._warnings = self._collect_warnings(variant)
        except (OperationError, InputError) as error:
            return error.message
        self.watcher.set_files(variant.files)
        self._validation_cache = self._validation_cache or ValidationCache()
        self._current = variant, Creative(variant, variant.stem, self._validation_cache)
        self._default_selection = _choose_default_selection(variant)
        return None

    def _collect_warnings(self, variant: Variant) -> list[str]:
        """Return the build warnings for `path`, which depend on every creative of its matrix."""
        from gameplay.packaging.staging.warnings import collect_warnings

        if self._path is None:
            return []
        return collect_warnings(read_variants(self._path) if variant.axes else [variant])

    def _build_for_network(
        self, variant: Variant, creative: Creative, network: Network
    ) -> str | None:
        """Build for `network` and store the result. Return the error message or None."""
        from gameplay.packaging.creative import is_store_link_missing
        from gameplay.packaging.staging.texts import list_supported_languages

        try:
            build = creative.build(network, PLACEHOLDER_STORE_URL)
        except (OperationError, InputError) as error:
            return error.message
        layout_errors, layout_warnings = self._check_layout(creative, network)
        build = build._replace(errors=build.errors + layout_errors)
        revision = hashlib.sha256(build.page).hexdigest()[:16]
        is_placeholder = is_store_link_missing(network, variant.store_links)
        languages = list_supported_languages(variant)
        self._latest[network.id] = SuccessfulBuild(
            build, revision, is_placeholder, languages, self._warnings + layout_warnings
        )
        return None

    def _check_layout(self, creative: Creative, network: Network) -> tuple[list[str], list[str]]:
        """Return the layout errors and warnings for `path`. The page is served despite them."""
        variant = creative.variant
        if self._path is None or not variant.keys.scene.model_fields_set:
            return [], []
        from gameplay.packaging.layout_checks import check_layout, format_issues
        from gameplay.packaging.staging.build_kind import select_build_kind

        report = check_layout(creative.stager, select_build_kind(variant, network))
        return format_issues(variant, report.errors), format_issues(variant, report.warnings)


def _choose_default_selection(variant: Variant) -> Selection:
    """Return the network and language in which the variant's custom settings are visible.

    With no store link `html` is the full game, which has no headline, button or end card.
    """
    texts, keys = variant.keys.texts, variant.keys
    has_ad_keys = texts or {"end_card", "scene"} & keys.model_fields_set or keys.assets["logo"]
    network = "meta" if has_ad_keys and not variant.store_links else "html"
    return Selection(network=network, language="" if variant.language == "en" else variant.language)
