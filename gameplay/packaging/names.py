"""Output file and directory names: unique for each creative, and valid on every network."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from gameplay.core.errors import InputError
from gameplay.networks import Network
from gameplay.variant.file_name import format_file_name, replace_unsafe_characters
from gameplay.variant.variant import Variant

_MAX_GENERATED_LENGTH = 60  # in characters, for a generated name
_MAX_NAME_BYTES = 200  # for a `fileName`; file systems allow 255, including the extension
_RENAME_HINT = "rename one so that their letters or digits differ"


def get_directory_names(variants: Sequence[Variant]) -> list[str]:
    """Return each variant's output directory name, which is its file's stem.

    Colliding stems get the parent directory's name as a prefix and, if needed, a numeric suffix.
    """
    stems = {variant.path: variant.stem.strip(". ") or "variant" for variant in variants}
    counts = Counter(map(_to_comparison_key, stems.values()))
    used_names = {stem for stem, count in counts.items() if count == 1}
    names: dict[Path | None, str] = {}
    for path, name in stems.items():
        if counts[_to_comparison_key(name)] > 1 and path:
            name = _find_unused_name(f"{path.resolve().parent.name}-{name}", used_names)
            used_names.add(_to_comparison_key(name))
        names[path] = name
    return [names[variant.path] for variant in variants]


def get_creative_name(variant: Variant, directory_name: str) -> str:
    return "_".join([directory_name, *variant.axes.values()])


def get_upload_name(variant: Variant, directory_name: str, network: Network) -> str:
    """Return the upload's file stem, or its directory name if `network` fixes the file name."""
    if variant.keys.file_name is None:
        return get_package_name(get_creative_name(variant, directory_name), network.id)
    values = variant.axes | {"variant": directory_name, "network": network.id}
    name = format_file_name(
        variant.keys.file_name, {key: _sanitize(value) for key, value in values.items()}
    )
    if (byte_count := len(name.encode())) > _MAX_NAME_BYTES:
        raise InputError(
            f"{variant.source}: fileName expands to {byte_count} bytes; "
            f"the limit is {_MAX_NAME_BYTES}"
        )
    return _to_ascii_name(name, _MAX_NAME_BYTES) if "zip-name" in network.enforced_rules else name


def get_name_suffixes(variants: Sequence[Variant]) -> list[str]:
    """Return the name suffix of each creative of one file. Raise `InputError` on a collision."""
    if len(variants) == 1:
        return [""]
    suffixes = [_sanitize("_".join(["", *variant.axes.values()])) for variant in variants]
    variants_by_name: dict[str, Variant] = {}
    for variant, suffix in zip(variants, suffixes):
        other = variants_by_name.setdefault(_to_comparison_key(suffix), variant)
        if other is not variant:
            raise _create_collision_error(other, variant, suffix[1:], _RENAME_HINT)
    return suffixes


def get_package_name(directory_name: str, network: str) -> str:
    """Return the default upload name: `directory_name` in ASCII, then the network id."""
    return "_".join(filter(None, [_to_ascii_name(directory_name, _MAX_GENERATED_LENGTH), network]))


def validate_unique_names(
    variants: Sequence[Variant], networks: Sequence[Network], is_single_directory: bool = False
) -> None:
    """Raise `InputError` if two creatives would have the same upload name."""
    variants_by_name: dict[tuple[str, ...], Variant] = {}
    for variant, directory_name in zip(variants, get_directory_names(variants)):
        namespace = "" if is_single_directory or variant.keys.file_name else directory_name
        for network in networks:
            name = get_upload_name(variant, directory_name, network)
            other = variants_by_name.setdefault(
                (namespace, network.id, _to_comparison_key(name)), variant
            )
            if other is not variant:
                raise _create_collision_error(
                    other, variant, name, _suggest_collision_fix(variant, other)
                )


def _create_collision_error(variant: Variant, other: Variant, name: str, fix: str) -> InputError:
    return InputError(f"{variant.source} and {other.source} would both be named {name}; {fix}")


def _suggest_collision_fix(variant: Variant, other: Variant) -> str:
    if variant.keys.file_name is None:
        return _RENAME_HINT
    differing_axes = [axis for axis, patch in variant.axes.items() if other.axes.get(axis) != patch]
    placeholders = [
        f"{{{name}}}" for name in (differing_axes if variant.path == other.path else ["variant"])
    ]
    absent = [
        placeholder for placeholder in placeholders if placeholder not in variant.keys.file_name
    ]
    return f"put {absent[0]} in fileName" if absent else _RENAME_HINT


def _to_ascii_name(name: str, max_length: int) -> str:
    """Reduce `name` to ASCII letters, digits and underscores.

    If it is non-ASCII or longer than `max_length`, append a checksum to keep it unique.
    """
    words = re.findall("[A-Za-z0-9]+", name[:max_length])
    if not name.isascii() or len(name) > max_length:
        words.append(f"{zlib.crc32(_to_comparison_key(name).encode(errors='replace')):08x}")
    return "_".join(words)


def _find_unused_name(name: str, used_names: set[str]) -> str:
    choices = (name, *(f"{name}-{number}" for number in range(2, len(used_names) + 2)))
    return next(choice for choice in choices if _to_comparison_key(choice) not in used_names)


def _sanitize(text: str) -> str:
    return replace_unsafe_characters(text, "_", allowed="-")


def _to_comparison_key(name: str) -> str:
    """Fold case and Unicode normalization, as the macOS and Windows file systems do."""
    return unicodedata.normalize("NFC", name).casefold()
