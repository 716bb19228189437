"""The files that the page may open: those in and under the directory where the editor started."""

import os
from pathlib import Path, PurePosixPath

from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.design.studio import format_count
from gameplay.editor.forms.messages import format_sentence
from gameplay.editor.sidecars import get_sidecar_path, is_locked, iter_numbered_paths
from gameplay.editor.state.source_file import read_source_file
from gameplay.variant.levels.file_formats import is_level_file
from gameplay.variant.reader import has_required_variant_key
from gameplay.variant.schema import build_schema

MAX_LISTED_FILES = 300  # each is parsed

_NEW_FILE_NAME = "my-ad.json"


class FileBrowser:
    """Paths are relative to `root`. Hidden entries and symbolic links are never reached."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def describe_directory(self, relative_path: str, search_text: str, open_path: Path) -> Json:
        """List the subdirectories, ads and level files whose names contain `search_text`."""
        directory = self._resolve(relative_path)
        try:
            names = {_strip_unsaved_affixes(name) for name in os.listdir(directory)}
        except OSError as error:
            raise InputError(f"{directory.name} cannot be read: {error.strerror}.") from None
        paths = [
            directory / name
            for name in sorted(names, key=str.casefold)
            if search_text.casefold() in name.casefold() and _is_reachable(directory / name)
        ]
        files = [path for path in paths if _is_document(path)]
        variant_keys = set(build_schema()["properties"])
        return {
            "rootName": self._root.resolve().name,
            "directories": [path.name for path in paths if os.path.isdir(path)],
            "files": [
                {"name": path.name, "isOpen": path == open_path, "isUnsaved": _has_unsaved(path)}
                | description
                for path in files[:MAX_LISTED_FILES]
                if (description := _describe_content(path, variant_keys))
            ],
            "omittedCount": max(0, len(files) - MAX_LISTED_FILES),
        }

    def find_document(self, relative_path: str, name: str | None) -> Path:
        """Return the path of `name` in that directory, or of a new ad if `name` is None."""
        if name is None:
            return self._find_new_path(relative_path)
        path = self._resolve(str(PurePosixPath(relative_path, name)))
        if not (_is_document(path) and _describe_content(path, set(build_schema()["properties"]))):
            raise InputError(f"{path.name} is not an ad or a level file.")
        return path

    def _find_new_path(self, relative_path: str) -> Path:
        """Return a name in that directory that no file and no unsaved work has."""
        directory = self._resolve(relative_path)
        if not os.path.isdir(directory):
            raise InputError(f"The folder {directory.name} no longer exists.")
        return next(
            path
            for path in iter_numbered_paths(directory / _NEW_FILE_NAME)
            if not (os.path.lexists(path) or _has_unsaved(path) or is_locked(path))
        )

    def _resolve(self, relative_path: str) -> Path:
        path = self._root
        for name in PurePosixPath(relative_path).parts:
            child = path / name
            if child.parent != path or child.name != name or not _is_reachable(child):
                raise InputError("Only files in the editor's folder and its subfolders open here.")
            path = child
        return path


def _is_reachable(path: Path) -> bool:
    is_link = os.path.islink(path) or os.path.isjunction(path)
    return not (path.name.startswith(".") or "\0" in path.name or is_link)


def _strip_unsaved_affixes(name: str) -> str:
    """Map the sidecar of unsaved changes to its document, which may never have been saved."""
    return name[1:].removesuffix(".unsaved") if name.endswith(".json.unsaved") else name


def _has_unsaved(path: Path) -> bool:
    return os.path.isfile(get_sidecar_path(path, "unsaved"))


def _is_document(path: Path) -> bool:
    exists = os.path.isfile(path) if os.path.lexists(path) else _has_unsaved(path)
    return exists and path.suffix.lower() == ".json"


def _describe_content(path: Path, variant_keys: set[str]) -> Json | None:
    """Return None for JSON that is neither a variant nor a level file."""
    try:
        source = read_source_file(path)
    except InputError as error:
        if path.name.endswith(".schema.json"):  # `playable new` writes one beside each ad
            return None
        return {
            "kind": "Cannot be read",
            "error": format_sentence(str(error).removeprefix(f"{path}: ")),
        }
    if source.raw is not None and is_level_file(source.raw):
        return {"kind": f"Level file · {format_count(len(source.variant['levels']), 'level')}"}
    if has_required_variant_key(source.variant) or source.variant.keys() <= variant_keys:
        return {"kind": "Ad"}
    return None
