"""The catalog of variants in the preview, which maps a `Selection` to its build."""

from collections.abc import Iterable
from functools import partial
from hashlib import blake2s
from pathlib import Path
from typing import NamedTuple

from gameplay.assets import ASSETS
from gameplay.common.files import read_json
from gameplay.core.errors import InputError
from gameplay.preview.builds import BuildCache, BuildStatus
from gameplay.preview.selection import FRAMED_NETWORKS, Selection
from gameplay.variant.matrix import expand_matrix
from gameplay.variant.reader import has_required_variant_key, read_variant

_MAX_SCANNED_FILES = 200  # per directory


class UnknownSelectionError(LookupError):
    """A `Selection` has a variant or network that the preview does not offer."""


class CatalogEntry(NamedTuple):
    id: str
    group: str
    label: str
    builds: BuildCache


class VariantCatalog:
    def __init__(self, entries: Iterable[CatalogEntry], directory: Path | None = None) -> None:
        """The first of `entries` is the default. Variant files in `directory` are added later."""
        self._by_id = {entry.id: entry for entry in entries}
        self._directory = directory
        self.default_entry = next(iter(self._by_id.values()))

    @classmethod
    def from_path(cls, path: Path | None) -> VariantCatalog:
        """Create a catalog of `path`, its siblings, the built-in variant and the examples."""
        user_entries = _create_entries("Yours", path) if path else []
        built_in_builds = BuildCache(partial(read_variant, None))
        files = _find_variant_files(ASSETS / "variants")
        examples = [entry for file in files for entry in _create_entries("Examples", file)]
        entries = [
            *user_entries,
            CatalogEntry("built-in", "Built in", "Both games", built_in_builds),
            *examples,
        ]
        return cls(entries, path.parent if path else Path())

    def list_entries(self) -> list[CatalogEntry]:
        """Rescan the directory, since a matrix may have changed. Existing build caches are kept."""
        by_id = dict(self._by_id)
        for file in _find_variant_files(self._directory) if self._directory else ():
            file_entries = {entry.id: entry for entry in _create_entries("Yours", file)}
            creative_prefix = f"{next(iter(file_entries))}/"
            by_id = {
                key: entry
                for key, entry in by_id.items()
                if key in file_entries or not key.startswith(creative_prefix)
            }
            for key, entry in file_entries.items():
                by_id[key] = entry._replace(builds=by_id[key].builds) if key in by_id else entry
        self._by_id = by_id
        return list(by_id.values())

    def find(self, selection: Selection) -> CatalogEntry:
        """Return the entry of `selection.variant`, or raise `UnknownSelectionError`."""
        variant_id = selection.variant or self.default_entry.id
        if variant_id not in self._by_id and all(
            entry.id != variant_id for entry in self.list_entries()
        ):
            raise UnknownSelectionError(variant_id)
        return self._by_id[variant_id]

    def get_phone_id(self, entry: CatalogEntry) -> str | None:
        """Return an opaque id for `entry`, or None if it is not from the default entry's file."""
        if entry.id == self.default_entry.id:
            return ""
        creative = entry.id.removeprefix(f"{self.default_entry.id}/")
        if creative == entry.id:
            return None
        return blake2s(creative.encode(errors="replace"), digest_size=6).hexdigest()

    def get_status(self, selection: Selection) -> BuildStatus:
        """Build `selection` if needed. Raises `UnknownSelectionError` if it is not offered."""
        if selection.network and selection.network not in FRAMED_NETWORKS:
            raise UnknownSelectionError(selection.network)
        entry = self.find(selection)
        return entry.builds.get_status(selection._replace(variant=entry.id))


def _create_entries(group: str, file: Path) -> list[CatalogEntry]:
    """Return an entry for each creative. The first has the file's id, without patch names."""
    name = file.name.encode(errors="replace").decode()  # a file name may have lone surrogates
    file_id, stem, entries = f"{group.lower()}/{name}", Path(name).stem, []
    for index, patches in enumerate(_list_creatives(file)):
        creative = "_".join(patches) if index else None
        builds = BuildCache(partial(read_variant, file, creative), file)
        group_and_label = (f"{group}: {stem}", " · ".join(patches)) if patches else (group, stem)
        entries.append(
            CatalogEntry(f"{file_id}/{creative}" if index else file_id, *group_and_label, builds)
        )
    return entries


def _list_creatives(file: Path) -> list[list[str]]:
    """Return each creative's patch names. An invalid file is listed once, to show its error."""
    try:
        raw = read_json(file)
        return [
            [*combination.axes.values()]
            for combination in expand_matrix(raw if isinstance(raw, dict) else {})
        ]
    except InputError:
        return [[]]


def _find_variant_files(directory: Path) -> list[Path]:
    return [
        file for file in sorted(directory.glob("*.json"))[:_MAX_SCANNED_FILES] if _is_variant(file)
    ]


def _is_variant(file: Path) -> bool:
    try:
        return file.is_file() and has_required_variant_key(read_json(file))
    except InputError:
        return False
