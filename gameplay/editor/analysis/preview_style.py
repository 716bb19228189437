"""The theme, skins and game options of a variant, read from only its valid keys."""

import secrets
import tempfile
from functools import cached_property
from pathlib import Path

from gameplay.common.files import write_tree
from gameplay.core import registry
from gameplay.core.game import SkinEntry
from gameplay.core.values import Json
from gameplay.design.studio import get_studio
from gameplay.packaging.staging.stage import Appearance, Stager
from gameplay.variant.field_types import ParseContext
from gameplay.variant.levels.entries import LevelEntry
from gameplay.variant.levels.skin_selection import apply_skin_defaults, select_skins
from gameplay.variant.matrix import expand_matrix
from gameplay.variant.model import list_level_factories
from gameplay.variant.problems import ValidationIssue, VariantError, replace_value_at
from gameplay.variant.validation import validate_keys
from gameplay.variant.variant import Variant

# The keys that do not affect how a board is drawn or played.
_IGNORED_KEYS = (
    "game",
    "levels",
    "levelMode",
    "matrix",
    "intro",
    "endCard",
    "scene",
    "texts",
    "name",
    "fileName",
    "storeUrl",
    "siteUrl",
)


def get_style_keys(variant: Json) -> Json:
    """Return the keys of the first creative that determine its `PreviewStyle`."""
    try:
        creative_keys = expand_matrix(variant)[0].keys
    except VariantError:
        creative_keys = variant
    ignored_keys = {*_IGNORED_KEYS, *(maker.key for maker in list_level_factories())}
    return {key: value for key, value in creative_keys.items() if key not in ignored_keys}


class PreviewStyle:
    def __init__(self, keys: Json, path: Path) -> None:
        self.keys, self._path = keys, path
        context = ParseContext(path.parent)
        self._valid_keys, self._key_issues = validate_keys(keys, context)
        self.files = context.files
        self.cache_key = secrets.token_hex(4)

    def get_options(self, game: str) -> Json:
        return {
            option.key: self._valid_keys[option.key] for option in registry.get_game(game).options
        }

    def apply_skin_rules(self, game: str, level: Json) -> Json:
        """Return `level` with the rule defaults that the selected skin adds."""
        return apply_skin_defaults(
            LevelEntry(game, level, None), self._get_selected_skins(game)
        ).level

    def select_skin(self, game: str, level: Json) -> SkinEntry:
        """Return the skin to draw `level` with. Only built-in skins expose their cell positions."""
        selected_skin = self._get_selected_skins(game).get(game)
        skin = selected_skin or registry.select_default_skin(
            game, get_studio(game).canonicalize(level)
        )
        return skin if skin in registry.get_game(game).skins else registry.get_game(game).skins[0]

    @cached_property
    def staged_directory(self) -> tempfile.TemporaryDirectory[str]:
        """A temporary directory of the staged assets, deleted when this object is collected."""
        directory = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        write_tree(Path(directory.name), self._appearance.files)
        return directory

    def list_image_issues(self) -> list[ValidationIssue]:
        asset_issues = [issue for issue in self._key_issues if issue.key_path[:1] == ("assets",)]
        return asset_issues + self._appearance.problems

    def get_display_color(self, color: str) -> str:
        """Return the colour in which the level colour `color` is drawn."""
        return self._appearance.piece_colors.get(color, color)

    def _get_selected_skins(self, game: str) -> dict[str, SkinEntry]:
        try:
            return select_skins(self._valid_keys.skin, [game])
        except VariantError:
            return {}

    @cached_property
    def _appearance(self) -> Appearance:
        """The staged theme and images. Invalid entries of `assets` or `colors` are skipped."""
        # The font is slow to subset, and boards do not use it.
        raw_keys = replace_value_at(self.keys, ("assets", "font"), None)
        for issue in self._key_issues:
            raw_keys = replace_value_at(raw_keys, issue.key_path[:2], None)
        keys, _ = validate_keys(raw_keys, ParseContext(self._path.parent))
        games = tuple(registry.GAME_IDS)
        skins = {game: skin for game in games if (skin := self._get_selected_skins(game).get(game))}
        english_keys = keys.model_copy(update={"texts": {"en": {}}})  # default: every language
        variant = Variant(self._path, english_keys, games, (), (), (), {}, skins)
        return Stager(variant).stage_appearance()
