"""Edits to the axes and options of `matrix`, as written in the file, valid or not."""

import math
from collections.abc import Iterable
from itertools import chain, count
from string import ascii_uppercase

from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.variant.file_name import replace_unsafe_characters
from gameplay.variant.matrix import MAX_CREATIVES, RESERVED_AXIS_NAMES
from gameplay.variant.problems import replace_value_at

_MAX_NAME_LENGTH = 40

type Axes = dict[str, dict[str, Json]]  # patches by axis and option name


def read_axes(variant: Json) -> Axes:
    """Return the well-formed axes and options. The form reports the others, which edits keep."""
    axes = {
        axis: _select_objects(options)
        for axis, options in _select_objects(variant.get("matrix")).items()
    }
    return {axis: options for axis, options in axes.items() if options}


def get_base(variant: Json) -> Json:
    return {key: value for key, value in variant.items() if key != "matrix"}


def get_options(variant: Json, axis: str) -> dict[str, Json]:
    if (options := read_axes(variant).get(axis)) is None:
        raise InputError(f"There is no axis named “{axis}”.")
    return options


def get_patch(variant: Json, axis: str, option: str) -> Json:
    if (patch := get_options(variant, axis).get(option)) is None:
        raise InputError(f"The axis “{axis}” has no option named “{option}”.")
    return patch


def set_patch(variant: Json, axis: str, option: str, patch: Json) -> Json:
    changed_variant: Json = replace_value_at(variant, ("matrix", axis, option), patch)
    return changed_variant


def add_axis(variant: Json, axis: str) -> Json:
    """Append an axis with two options that change nothing yet."""
    matrix = variant.get("matrix") or {}
    if not isinstance(matrix, dict):
        raise InputError("The file's matrix is not a set of axes. Remove it first.")
    _validate_axis_name(axis, matrix)
    return _validate_creative_count(variant | {"matrix": matrix | {axis: {"A": {}, "B": {}}}})


def rename_axis(variant: Json, axis: str, name: str) -> Json:
    """Rename `axis` in place, and its placeholder in every `fileName`."""
    get_options(variant, axis)
    _validate_axis_name(name, variant["matrix"].keys() - {axis})

    def rename_placeholder(keys: Json) -> Json:
        pattern = keys.get("fileName")
        if not isinstance(pattern, str):
            return keys
        return keys | {"fileName": pattern.replace(f"{{{axis}}}", f"{{{name}}}")}

    for other_axis, options in read_axes(variant).items():
        for option, patch in options.items():
            variant = set_patch(variant, other_axis, option, rename_placeholder(patch))
    return rename_placeholder(variant) | {"matrix": _rename_key(variant["matrix"], axis, name)}


def remove_axis(variant: Json, axis: str) -> Json:
    get_options(variant, axis)
    changed_variant: Json = replace_value_at(variant, ("matrix", axis), None)
    return changed_variant


def add_option(variant: Json, axis: str, patch: Json) -> tuple[Json, str]:
    """Append an option with `patch`. Return the variant and the option's generated name."""
    start = len(get_options(variant, axis))
    used_names = set(map(_to_file_name, variant["matrix"][axis]))
    candidates = chain(ascii_uppercase[start:], map(str, count(start + 1)))
    name = next(name for name in candidates if _to_file_name(name) not in used_names)
    return _validate_creative_count(set_patch(variant, axis, name, patch)), name


def rename_option(variant: Json, axis: str, option: str, name: str) -> Json:
    get_patch(variant, axis, option)
    options = variant["matrix"][axis]
    _validate_name(name, options.keys() - {option})
    return variant | {"matrix": variant["matrix"] | {axis: _rename_key(options, option, name)}}


def remove_option(variant: Json, axis: str, option: str) -> Json:
    """Remove `option`, and `axis` if it has no other."""
    get_patch(variant, axis, option)
    options = variant["matrix"][axis]
    if all(patch is None for name, patch in options.items() if name != option):
        return remove_axis(variant, axis)
    changed_variant: Json = replace_value_at(variant, ("matrix", axis, option), None)
    return changed_variant


def count_creatives(axes: Axes) -> int:
    return math.prod(map(len, axes.values()))


def _validate_creative_count(variant: Json) -> Json:
    axes = read_axes(variant)
    if (creative_count := count_creatives(axes)) > MAX_CREATIVES:
        sizes = " × ".join(str(len(options)) for options in axes.values())
        raise InputError(
            f"That would make {sizes} = {creative_count:,} creatives, and a file can have at most"
            f" {MAX_CREATIVES:,}. Delete an option or an axis first."
        )
    return variant


def _validate_axis_name(name: str, used_names: Iterable[str]) -> None:
    _validate_name(name, used_names)
    if name.lower() in RESERVED_AXIS_NAMES:
        raise InputError(f"The pack uses the name “{name}” itself. Choose another name.")
    if {"{", "}"} & set(name):
        raise InputError("The name of an axis cannot contain { or }.")


def _validate_name(name: str, used_names: Iterable[str]) -> None:
    if not (0 < len(name) <= _MAX_NAME_LENGTH and any(map(str.isalnum, name))):
        raise InputError(
            f"Enter a name of at most {_MAX_NAME_LENGTH} characters, with a letter or a digit."
        )
    for used_name in used_names:
        if _to_file_name(used_name) == _to_file_name(name):
            raise InputError(
                f"“{used_name}” already exists. Choose a name with other letters or digits."
            )


def _to_file_name(name: str) -> str:
    """Return `name` as file systems compare it within the name of an upload."""
    return replace_unsafe_characters(name.replace("_", " "), "_", allowed="").strip("_").casefold()


def _rename_key(mapping: Json, old_key: str, new_key: str) -> Json:
    return {new_key if key == old_key else key: value for key, value in mapping.items()}


def _select_objects(parent: object) -> dict[str, Json]:
    items = parent.items() if isinstance(parent, dict) else ()
    return {key: value for key, value in items if isinstance(value, dict)}
