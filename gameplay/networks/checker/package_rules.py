"""Static rules for a package's format, size, layout and file names."""

import json
import re
from collections.abc import Iterator
from functools import reduce
from operator import getitem

from gameplay.networks import Network
from gameplay.networks.checker.finding import Finding, create_error, create_warning, quote_excerpt
from gameplay.networks.checker.package import Package

_FORMAT_DESCRIPTIONS = {"html": "one HTML file", "zip": "a zip"}
_SUFFIXES = {"html": (".html", ".htm"), "zip": (".zip",)}


def check_structure(package: Package, network: Network) -> Iterator[Finding]:
    """Yield the findings about the format, size, zip layout and config.json of `package`."""
    yield from _check_format(package, network)
    yield from _check_size(package, network)
    if package.format == "zip" and "zip" in network.formats:
        yield from _check_zip_layout(package, network)
        yield from _check_config(package, network)


def _check_format(package: Package, network: Network) -> Iterator[Finding]:
    description, suffixes = _FORMAT_DESCRIPTIONS[package.format], _SUFFIXES[package.format]
    if package.format not in network.formats:
        yield create_error(
            "form",
            f"{network.title} takes {_FORMAT_DESCRIPTIONS[network.formats[0]]}, not {description}",
        )
    elif not package.name.lower().endswith(suffixes):
        yield create_error(
            "form", f"it is {description}, but its name does not end in {suffixes[0]}"
        )
    elif "file-name" in network.enforced_rules and package.name != "index.html":
        yield create_warning("file-name", f"{network.title} asks for the name index.html")


def _check_size(package: Package, network: Network) -> Iterator[Finding]:
    is_zip = package.format == "zip"
    max_bytes = (is_zip and network.max_zip_bytes) or network.max_bytes
    if max_bytes and package.size > max_bytes and network.is_size_limit_advisory:
        recommendation = f"{network.title} has no cap, but advises at most {max_bytes:,}"
        yield create_warning("advised-size", f"it is {package.size:,} bytes; {recommendation}")
    elif max_bytes and package.size > max_bytes:
        yield create_error("size", _format_size_error("it", package.size, max_bytes))
    entry = package.find_entry_page(network)
    if (
        is_zip
        and entry
        and network.max_page_bytes
        and len(package.files[entry]) > network.max_page_bytes
    ):
        yield create_error(
            "page-size",
            _format_size_error(entry, len(package.files[entry]), network.max_page_bytes),
        )


def _format_size_error(subject: str, size: int, max_bytes: int) -> str:
    return f"{subject} is {size:,} bytes, {size - max_bytes:,} over the cap of {max_bytes:,}"


def _check_zip_layout(package: Package, network: Network) -> Iterator[Finding]:
    file_count = len(package.files)
    if network.max_files and file_count > network.max_files:
        yield create_error(
            "file-count", f"the zip has {file_count} files; the limit is {network.max_files}"
        )
    if package.find_entry_page(network) is None:
        expected_entry = network.entry_patterns[0].format(name=package.stem)
        yield create_error("entry", f"the zip has no {expected_entry}, relative to its root")
    if "zip-name" in network.enforced_rules and not re.fullmatch(r"\w+", package.stem, re.ASCII):
        yield create_error(
            "zip-name", "the zip's name may have only letters, digits and underscores"
        )
    invalid_paths = [name for name in package.files if not _is_path_allowed(name, network)]
    if invalid_paths:
        count_suffix = f" (and {len(invalid_paths) - 1} more)" * (len(invalid_paths) > 1)
        rule = f"each path must stay inside the zip and match {network.path_pattern}"
        yield create_error(
            "paths",
            f"the zip may not contain {quote_excerpt(invalid_paths[0])}{count_suffix}: {rule}",
        )


def _is_path_allowed(name: str, network: Network) -> bool:
    escapes_root = name.startswith("/") or "\\" in name or ".." in name.split("/")
    return not escapes_root and bool(re.fullmatch(network.path_pattern, name))


def _check_config(package: Package, network: Network) -> Iterator[Finding]:
    if network.config is None:
        return
    path, values = network.config
    try:
        config = json.loads(package.files["config.json"])
        value = reduce(getitem, path.split("."), config)
    except KeyError, TypeError, ValueError, RecursionError:
        value = None
    if type(value) is not int or value not in values:
        choices = " or ".join(map(str, values))
        yield create_error(
            "config", f'the zip needs a config.json at its root, with "{path}": {choices}'
        )
    elif network.has_config_metadata:
        for key in ("name", "version"):
            if not (isinstance(config.get(key), str) and config[key]):
                yield create_error(
                    "config", f'config.json needs a "{key}" that is a non-empty string'
                )
