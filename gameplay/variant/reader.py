"""Parses a variant or level file, or its value in memory, into creatives."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from gameplay.common.files import read_json
from gameplay.common.json_parser import check_nesting
from gameplay.common.reporting import LocatedMessage, Message
from gameplay.common.suggestions import format_suggestion
from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.values import Json, format_value
from gameplay.variant.field_types import ParseContext
from gameplay.variant.file_name import find_file_name_issues
from gameplay.variant.levels.entries import (
    CustomLevels,
    LevelEntry,
    create_entries,
    load_custom_levels,
    select_levels,
)
from gameplay.variant.levels.file_formats import describe_level_keys, is_level_file
from gameplay.variant.levels.skin_selection import apply_skin_defaults, select_skins
from gameplay.variant.levels.unread_keys import find_ignored_key_errors
from gameplay.variant.matrix import Combination, expand_matrix, locate_issue_in_patch
from gameplay.variant.model import BOTH, VariantKeys, list_level_factories
from gameplay.variant.problems import (
    ValidationIssue,
    VariantError,
    create_key_error,
    create_key_issue,
    create_variant_error,
)
from gameplay.variant.validation import validate_keys
from gameplay.variant.variant import Variant, get_image_key


def read_variants(path: Path | None) -> list[Variant]:
    """Return the creatives in `path`, or the built-in variant if `path` is None.

    Raises `InputError` if the file is unreadable, or `VariantError` with all its issues.
    """
    return parse_variants(read_json(path) if path else {"game": BOTH}, path)


def read_variant(path: Path | None, creative: str | None = None) -> Variant:
    """Return the first creative in `path`, or the one that `creative` names."""
    variants = read_variants(path)
    return variants[0] if creative is None else select_creative(variants, creative)


def select_creative(variants: Sequence[Variant], creative: str) -> Variant:
    """Return the variant whose `name`, or whose patch names joined by `_`, equal `creative`."""
    variants_by_name = {
        "_".join(variant.axes.values()): variant for variant in variants if variant.axes
    }
    variants_by_name |= {variant.name: variant for variant in variants}
    if creative not in variants_by_name:
        raise InputError(
            f"there is no creative {format_value(creative)}"
            f"{format_suggestion(creative, variants_by_name)}"
        )
    return variants_by_name[creative]


def select_creatives(variants: Sequence[Variant], names: Sequence[str]) -> list[Variant]:
    """Return each variant in `names` once or, if `names` is empty, all of `variants`."""
    named_variants = (select_creative(variants, name) for name in names)
    return list({id(variant): variant for variant in named_variants}.values() or variants)


def parse_variants(raw: Any, path: Path | None = None, check_levels: bool = True) -> list[Variant]:
    """Like `read_variants`, treating `raw` as the content of `path`, which need not exist.

    If `check_levels` is false, the caller must call `find_ignored_key_errors` itself.
    """
    try:
        check_nesting(raw)
        return _VariantParser(_normalize_variant(raw), path, check_levels).parse_all()
    except VariantError as error:
        raise VariantError(error.issues, path) from None
    except InputError as error:
        raise VariantError([ValidationIssue((), error.message)], path) from None


def has_required_variant_key(raw: object) -> bool:
    """Whether `raw` is an object with `game`, `levels`, `matrix` or a level factory's key."""
    keys = {"game", "levels", "matrix", *(factory.key for factory in list_level_factories())}
    return isinstance(raw, dict) and bool(raw.keys() & keys)


def _normalize_variant(raw: Any) -> Json:
    """Return `raw` as a variant object, wrapping the content of a level file in `levels`."""
    if not is_level_file(raw):
        return dict(raw)
    is_pack = isinstance(raw, dict) and "levels" in raw and not registry.detect_game(raw)
    shared_keys = {key: raw.get(key) for key in ("name", "game")} if is_pack else {}
    return shared_keys | {"levels": [raw]}


class _VariantParser:
    """Parses the creatives of one file. Shared levels are read and checked once."""

    def __init__(self, raw: Json, path: Path | None, check_levels: bool) -> None:
        self._raw, self._path, self._check_levels = raw, path, check_levels
        self._directory = path.parent if path else Path()
        self._custom_levels_cache: dict[object, tuple[CustomLevels, object]] = {}

    def parse_all(self) -> list[Variant]:
        combinations, variants = expand_matrix(self._raw), []
        issues: dict[ValidationIssue, dict[str, str]] = {}  # mapped to its first creative's axes
        counts: Counter[ValidationIssue] = Counter()
        for combination in combinations:
            try:
                variants.append(self._parse_combination(combination))
            except VariantError as error:
                for issue in error.issues:
                    located_issue = locate_issue_in_patch(issue, self._raw, combination.axes)
                    issues.setdefault(located_issue, combination.axes)
                    counts[located_issue] += 1
        if issues:
            raise VariantError(
                _add_patch_names(issue, axes) if counts[issue] < len(combinations) else issue
                for issue, axes in issues.items()
            )
        return variants

    def _parse_combination(self, combination: Combination) -> Variant:
        context = ParseContext(self._directory)
        keys, issues = validate_keys(combination.keys, context)
        issues += find_file_name_issues(keys.file_name, combination.axes)
        if keys.intro and keys.end_card.after_levels == 0:
            issues.append(
                create_key_issue(("intro",), "has no effect, as endCard.afterLevels is 0")
            )
        try:
            custom_levels = self._get_custom_levels(keys)
        except VariantError as error:
            custom_levels = CustomLevels((), issues=tuple(error.issues))
        if issues or custom_levels.issues:
            raise VariantError([*issues, *custom_levels.issues])
        requested_games = _resolve_games(keys.game, custom_levels.entries)
        entries = select_levels(keys.level_mode, custom_levels.entries, requested_games)
        games = tuple(
            game for game in requested_games if any(entry.game == game for entry in entries)
        )
        if not games:
            raise create_variant_error(
                ("levels",), f"game {keys.game} has no built-in levels; give levels"
            )
        skins = select_skins(keys.skin, games)
        variant = Variant(
            path=self._path,
            keys=keys,
            games=games,
            entries=tuple(apply_skin_defaults(entry, skins) for entry in entries),
            custom_entries=tuple(
                apply_skin_defaults(entry, skins) for entry in custom_levels.entries
            ),
            files=tuple(
                dict.fromkeys(filter(None, [self._path, *custom_levels.files, *context.files]))
            ),
            axes=combination.axes,
            skins=skins,
            messages=tuple(context.messages),
        )
        if issues := list(_find_image_key_issues(variant)):
            raise VariantError(issues)
        return variant

    def _get_custom_levels(self, keys: VariantKeys) -> CustomLevels:
        factories = [factory for factory in list_level_factories() if keys[factory.key] is not None]
        if len(factories) + (keys.levels is not None) > 1:
            name = factories[0].key
            raise create_key_error((name,), "cannot be combined with levels; give one of them")
        if factories:
            levels = factories[0].create_levels(keys[factories[0].key].model_dump(by_alias=True))
            return CustomLevels(tuple(create_entries(levels, self._path, 0, (factories[0].key,))))
        if keys.levels is None:
            return CustomLevels(())
        # Creatives whose patches do not change `levels` share that object, so its id is the key.
        # The cache keeps a reference to it, or the id could be reused.
        if id(keys.levels) not in self._custom_levels_cache:
            self._custom_levels_cache[id(keys.levels)] = (
                self._load_and_check_levels(keys.levels),
                keys.levels,
            )
        return self._custom_levels_cache[id(keys.levels)][0]

    def _load_and_check_levels(self, levels: Any) -> CustomLevels:
        custom_levels = load_custom_levels(levels, self._path, self._directory)
        ignored_key_issues = [
            _create_level_issue(entry, message, self._path)
            for entry in (custom_levels.entries if self._check_levels else ())
            for message in find_ignored_key_errors(entry.game, entry.level)
        ]
        return custom_levels._replace(issues=(*custom_levels.issues, *ignored_key_issues))


def _add_patch_names(issue: ValidationIssue, axes: dict[str, str]) -> ValidationIssue:
    """Prefix `issue` with the patch names in `axes`, unless it is already located in a patch."""
    if issue.key_path[:1] == ("matrix",):
        return issue
    return issue._replace(message=LocatedMessage(f"with {', '.join(axes.values())}", issue.message))


def _create_level_issue(entry: LevelEntry, message: str, path: Path | None) -> ValidationIssue:
    """Create an issue for `entry`. Its location omits `path`, which `VariantError` adds."""
    origin = entry.origin
    location = origin._replace(path=None) if origin and origin.path == path else origin
    return ValidationIssue(entry.key_path, LocatedMessage(location, message))


def _resolve_games(game_key: str | None, custom_entries: Sequence[LevelEntry]) -> tuple[str, ...]:
    """Return the game ids that `game_key` selects or, if it is None, that the levels imply."""
    if game_key is None and not custom_entries:
        raise create_variant_error(
            ("game",), f"a variant needs game or levels; {describe_level_keys()}"
        )
    if game_key is None:
        return tuple(
            game
            for game in registry.GAME_IDS
            if any(entry.game == game for entry in custom_entries)
        )
    for entry in custom_entries:
        if game_key not in (BOTH, entry.game):
            reason = Message(
                "is {game}, but {level} is a level of {level_game}; change game or leave it out",
                code="game_mismatch",
                game=game_key,
                level=entry.origin,
                level_game=entry.game,
            )
            raise create_key_error(("game",), reason)
    return tuple(registry.GAME_IDS) if game_key == BOTH else (game_key,)


def _find_image_key_issues(variant: Variant) -> Iterator[ValidationIssue]:
    images = variant.keys.assets.images
    for entry in variant.custom_entries if images else ():
        name = get_image_key(entry)
        if name and not variant.find_image(name):
            suggestion = format_suggestion(name, images)
            message = f"imageKey {format_value(name)} is not in assets.images{suggestion}"
            yield _create_level_issue(entry, message, variant.path)
