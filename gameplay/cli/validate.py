"""`playable validate`: report every error in levels or variants."""

import argparse
from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING

from gameplay.cli.level_processing import LoadedLevel, add_file_arguments, process_level_files
from gameplay.cli.messages import print_messages
from gameplay.common.reporting import join_lines
from gameplay.core.errors import InputError, OperationError
from gameplay.core.values import Json
from gameplay.design.duplicates import compute_fingerprint
from gameplay.design.studio import ValidationResult, format_count
from gameplay.design.tutorial import validate_with_tutorial
from gameplay.variant.problems import ValidationIssue, VariantError

if TYPE_CHECKING:
    from gameplay.variant.variant import Variant


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser)


def run(args: argparse.Namespace) -> int:
    report = _Report(args.json)
    failure_fields = {"valid": False} if args.json else None
    return process_level_files(
        args.files, _inspect_level, report.add_level, failure_fields, report.finish_file
    )


class _Report:
    """Prints one line per error or valid level; a file's valid built-in levels share one line.

    With `as_json`, each level has one line.
    """

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        # The index of the first level with each fingerprint, by file and matrix patches.
        self._first_indices: dict[tuple[object, ...], int] = {}
        self._valid_built_in_counts: Counter[str] = Counter()  # by file

    def add_level(
        self, loaded_level: LoadedLevel, inspection: tuple[ValidationResult, bytes | None]
    ) -> bool:
        """Print or count the level's result, and return whether the level is valid."""
        result, fingerprint = inspection
        errors, warnings = _list_errors(result), list(result.warnings)
        key = (fingerprint, loaded_level.file, *loaded_level.axes.values())
        first_index = self._first_indices.setdefault(key, loaded_level.level_index)
        fields: Json = {"valid": not errors, "errors": errors}
        if fingerprint and first_index != loaded_level.level_index:
            fields["duplicateOf"] = first_index
            warnings.append(f"duplicate of level {first_index}")
        if self._as_json:
            loaded_level.print_json(fields, warnings=warnings)
            return not errors
        if loaded_level.is_built_in and not errors:
            self._valid_built_in_counts[loaded_level.file] += 1
            return True
        *first_lines, last_line = errors or ["valid"]
        for line in first_lines:
            print(f"{loaded_level.location}: {line}")
        loaded_level.print_result(last_line, warnings)
        return not errors

    def finish_file(self, variants: list[Variant]) -> None:
        """Print the count of valid built-in levels, then validate the rest of `variants`."""
        for file, count in self._valid_built_in_counts.items():
            print(f"{file}: {format_count(count, 'built-in level')}: valid")
        self._valid_built_in_counts.clear()
        _validate_variants(variants)


def _validate_variants(variants: list[Variant]) -> None:
    """Validate file names, assets, intros and layouts, and warn of unused keys, but no level."""
    issues: list[ValidationIssue] = []
    if any(variant.axes or variant.keys.file_name for variant in variants):
        from gameplay.networks import NETWORKS
        from gameplay.packaging.names import validate_unique_names

        validate_unique_names(variants, [NETWORKS["html"]])
    for variant in filter(_has_assets, variants):
        from gameplay.packaging.staging import Stager

        try:
            Stager(variant).check_assets()
        except VariantError as error:
            issues += error.issues
    if variants:
        from gameplay.packaging.staging.warnings import collect_warnings

        print_messages(collect_warnings(variants, include_unread_keys=False))
    if issues:
        raise VariantError(issues, variants[0].path)
    for variant in variants:
        if variant.keys.intro:
            _validate_intro(variant)
    _validate_layouts([variant for variant in variants if variant.keys.scene.model_fields_set])


def _validate_layouts(variants: list[Variant]) -> None:
    """Print each scene's layout warnings as an ad. Raise `OperationError` with all the errors."""
    if not variants:
        return
    from gameplay.packaging.layout_checks import check_layout, format_issues
    from gameplay.packaging.staging import Stager
    from gameplay.packaging.staging.validation_cache import ValidationCache

    validation_cache, errors = ValidationCache(), []
    for variant in variants:
        report = check_layout(Stager(variant, validation_cache))
        print_messages(format_issues(variant, report.warnings))
        errors += format_issues(variant, report.errors)
    if errors:
        raise OperationError(join_lines(errors, "invalid_layout", ("scene",)))


def _validate_intro(variant: Variant) -> None:
    """Raise `OperationError` if an ad cannot play the `intro` of `variant`."""
    from gameplay.packaging.staging.build_kind import AD
    from gameplay.packaging.staging.intro import create_intro_replay
    from gameplay.packaging.staging.levels import validate_level_sizes

    with suppress(InputError):  # an invalid level has already been reported
        validate_level_sizes(variant, AD)
        create_intro_replay(variant, AD.select_entries(variant)[0])


def _has_assets(variant: Variant) -> bool:
    has_backgrounds = any(entry.level.get("background") for entry in variant.custom_entries)
    keys = variant.keys
    return has_backgrounds or bool(
        keys.assets.model_fields_set or keys.scene.model_fields_set or keys.video.voice_over
    )


def _inspect_level(loaded_level: LoadedLevel) -> tuple[ValidationResult, bytes | None]:
    """Return the level's validation result and, unless it is built in, its fingerprint."""
    result = _validate_level(loaded_level)
    return result, None if loaded_level.is_built_in else compute_fingerprint(loaded_level.level)


def _validate_level(loaded_level: LoadedLevel) -> ValidationResult:
    """Check one level's structure, solvability and tutorial."""
    if loaded_level.level.get("tutorial"):
        from gameplay.packaging.staging.tutorials import read_tutorial_texts

        read_tutorial_texts(loaded_level.game, loaded_level.level)
    # Verifying a par needs an optimal search, which takes ten times as long.
    level = loaded_level.level | {"par": None} if loaded_level.is_proved else loaded_level.level
    return validate_with_tutorial(loaded_level.game, level, loaded_level.options)


def _list_errors(result: ValidationResult) -> list[str]:
    return [*result.flaws, *([result.reason] if result.reason else [])]
