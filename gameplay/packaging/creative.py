"""Builds one creative for any network, and applies that network's static checks."""

from collections.abc import Hashable
from typing import NamedTuple

from gameplay.core.errors import OperationError
from gameplay.media.quality import QualitySelector
from gameplay.networks import Network
from gameplay.networks.checker.finding import ADVISORY_RULES
from gameplay.networks.checker.package import Package
from gameplay.networks.checker.rules import check_package
from gameplay.networks.network import create_config_files
from gameplay.packaging.archives import create_zip
from gameplay.packaging.names import get_upload_name
from gameplay.packaging.pages.html_page import CanvasPage
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import BuildKind, select_build_kind
from gameplay.packaging.staging.levels import validate_level_sizes
from gameplay.packaging.staging.validation_cache import ValidationCache
from gameplay.variant.variant import Variant

_ZIP_COMPRESSION_LEVEL = 1  # a page is mostly base64 of deflated data: level 9 saves only 2%


class Build(NamedTuple):
    files: dict[str, bytes]  # output files by name: exactly one, except for a site
    page: bytes
    sizes: dict[str, int]  # the bytes that each part adds to the page
    errors: list[str]  # from the checker's static rules
    downscaled_files: tuple[str, ...] = ()  # user files that were reduced to fit the size cap
    sibling_files: dict[str, bytes] = {}  # written next to the site's directory: its zip

    @property
    def size(self) -> int:
        return sum(map(len, self.files.values()))


class Upload(NamedTuple):
    """A build's files, by path relative to the parent of the per-network directories."""

    path: str  # the file to upload, or a site's directory
    files: dict[str, bytes]


class Creative:
    def __init__(
        self, variant: Variant, directory_name: str, validation_cache: ValidationCache | None = None
    ) -> None:
        """`directory_name` is the variant file's unique name, from `get_directory_names`."""
        self.variant = variant
        self.directory_name = directory_name
        self.stager = Stager(variant, validation_cache)
        self._pages: dict[tuple[BuildKind, Hashable], CanvasPage] = {}

    def build(self, network: Network, placeholder_link: str | None = None) -> Build:
        """Build for `network`, reducing media quality until the upload fits its size cap.

        `placeholder_link` substitutes for a missing store link. Raise `OperationError` for an
        invalid level or a missing link, and `InputError` for an unreadable file.
        """
        kind, links = select_build_kind(self.variant, network), self.variant.store_links
        validate_level_sizes(self.variant, kind)
        if is_store_link_missing(network, links):
            if placeholder_link is None:
                raise OperationError(f"{network.id} needs a store link")
            links = dict.fromkeys(("ios", "android"), placeholder_link)
        if network.formats[0] == "site":
            site = self._build_site(network, kind, links)
            site_archive = {f"{network.id}.zip": create_zip(site, _ZIP_COMPRESSION_LEVEL)}
            return Build(site, site["index.html"], {}, [], sibling_files=site_archive)
        if full_quality_page := self._pages.get((kind, QualitySelector().key)):
            build = self._pack(full_quality_page, network, links)
            if not network.max_bytes or build.size < network.max_bytes:
                return build  # the cached page fits, so skip staging
        quality = QualitySelector()
        while True:
            build = self._pack(self._get_page(kind, quality), network, links)
            # Add 1, since some networks require a size strictly below the cap.
            if not network.max_bytes or not quality.reduce_size(build.size - network.max_bytes + 1):
                return build._replace(downscaled_files=tuple(quality.degraded_names))

    def _build_site(
        self, network: Network, kind: BuildKind, links: dict[str, str]
    ) -> dict[str, bytes]:
        if network.id == "pygbag":
            from gameplay.packaging.pages.pygbag_site import build_pygbag_site

            return build_pygbag_site(self.stager.stage("pygame", kind), links)
        from gameplay.packaging.pages.site import build_installable_site

        return build_installable_site(
            self._get_page(kind, QualitySelector()), network, links, self.variant
        )

    def create_upload(
        self, build: Build, network: Network, has_dedicated_directory: bool = False
    ) -> Upload:
        """Assign output paths to the files of `build`.

        An upload that must be named `index.html` gets a subdirectory named after the creative,
        unless `has_dedicated_directory`.
        """
        directory = network.id
        if "index.html" in build.files and not has_dedicated_directory:
            directory += "/" + get_upload_name(self.variant, self.directory_name, network)
        files = {f"{directory}/{name}": data for name, data in build.files.items()}
        files |= {f"{directory}.zip": data for data in build.sibling_files.values()}
        return Upload(directory if network.formats[0] == "site" else next(iter(files)), files)

    def _get_page(self, kind: BuildKind, quality: QualitySelector) -> CanvasPage:
        staged = self.stager.stage("canvas", kind, quality)
        if (kind, quality.key) not in self._pages:
            self._pages[kind, quality.key] = CanvasPage(staged)
        return self._pages[kind, quality.key]

    def _pack(self, source: CanvasPage, network: Network, links: dict[str, str]) -> Build:
        """Render `source` for `network`, zip it if required, and run the static checks."""
        page = source.render(network, links)
        name = get_upload_name(self.variant, self.directory_name, network)
        if network.formats[0] == "zip":
            members = {network.entry_patterns[0].format(name=name): page}
            members |= create_config_files(network, name)
            file, data = f"{name}.zip", create_zip(members, _ZIP_COMPRESSION_LEVEL)
        else:
            is_index = "file-name" in network.enforced_rules or not network.is_ad_network
            file, data = "index.html" if is_index else f"{name}.html", page
            members = {file: page}
        findings = check_package(Package(file, len(data), network.formats[0], members), network)
        # For our own builds, every warning that is not advisory is an error.
        errors = [str(finding) for finding in findings if finding.rule not in ADVISORY_RULES]
        sizes = source.sizes | {"bridge and markup": len(page) - sum(source.sizes.values())}
        return Build({file: data}, page, sizes, errors)


def is_store_link_missing(network: Network, links: dict[str, str]) -> bool:
    """Return whether `network`'s store call takes a link and `links` is empty.

    A site needs no link: without one it is the full game.
    """
    return network.is_ad_network and network.needs_store_url and not links
