"""`Variant`: one validated creative, the input of every build."""

from pathlib import Path
from typing import NamedTuple

from gameplay.common.reporting import create_parameter_error
from gameplay.core import registry
from gameplay.core.game import SkinEntry
from gameplay.core.level_json import read_background
from gameplay.core.values import Json
from gameplay.variant.field_types import STORE_URL, ParseContext
from gameplay.variant.levels.entries import LevelEntry
from gameplay.variant.model import StoreLinks, VariantKeys


class Variant(NamedTuple):
    path: Path | None  # None for the built-in variant, or one parsed without a path
    keys: VariantKeys
    games: tuple[str, ...]
    entries: tuple[LevelEntry, ...]  # the levels that `levelMode` selects, in order
    custom_entries: tuple[LevelEntry, ...]  # all user-supplied levels
    files: tuple[Path, ...]  # every input file
    axes: dict[str, str]  # its patch name on each axis of `matrix`
    skins: dict[str, SkinEntry]  # by game, where `skin` names one
    messages: tuple[str, ...] = ()  # how its texts were interpreted

    @property
    def stem(self) -> str:
        """The variant file's stem, shared by all creatives of a matrix."""
        return self.path.stem if self.path else "playable"

    @property
    def name(self) -> str:
        """The creative's name in commands: the stem and the patch names, joined by `_`."""
        return "_".join([self.stem, *self.axes.values()])

    @property
    def source(self) -> str:
        """The path and patch names, for messages."""
        patch_suffix = f" ({', '.join(self.axes.values())})" if self.axes else ""
        return f"{self.path or 'the built-in variant'}{patch_suffix}"

    @property
    def location(self) -> Path | str:
        """`source` for a `LocatedMessage`: the bare path, if that identifies this creative."""
        return self.path if self.path and not self.axes else self.source

    @property
    def store_links(self) -> dict[str, str]:
        """Store URLs for both `ios` and `android`, or {}. A missing one defaults to the other."""
        links = self.keys.store_url or StoreLinks()
        fallback_url = links.ios or links.android
        return (
            {"ios": links.ios or fallback_url, "android": links.android or fallback_url}
            if fallback_url
            else {}
        )

    @property
    def language(self) -> str:
        """The display language: English, unless `texts` has only other languages."""
        texts = self.keys.texts
        return "en" if "en" in texts else next(iter(texts), "en")

    def get_entries(self, game: str) -> list[LevelEntry]:
        return [entry for entry in self.entries if entry.game == game]

    def get_options(self, game: str) -> Json:
        """Return the values of `game`'s options, by key."""
        return {option.key: self.keys[option.key] for option in registry.get_game(game).options}

    def find_image(self, name: str) -> Path | None:
        """Return the path of `name` in `assets.images`, or of its only case-insensitive match."""
        images = self.keys.assets.images
        matches = [path for key, path in images.items() if key.casefold() == name.casefold()]
        return images.get(name) or (matches[0] if len(matches) == 1 else None)

    def with_store_url(self, url: str | None) -> Variant:
        if url is None:
            return self
        try:
            links = StoreLinks(ios=STORE_URL.parse(url, ParseContext()))
        except ValueError as error:
            raise create_parameter_error("store-url", str(error)) from None
        return self._replace(keys=self.keys.model_copy(update={"store_url": links}))


def get_image_key(entry: LevelEntry) -> str | None:
    """Return the level's `background.imageKey`, or None if it has none or embeds its image."""
    background = read_background(entry.level.get("background"))
    if background is None or background.data_url or background.image_key in (None, ""):
        return None
    return str(background.image_key)
