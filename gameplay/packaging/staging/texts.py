"""Stages the text catalog: the variant's texts merged over the built-in ones, by language."""

from collections.abc import Mapping
from typing import NamedTuple

from gameplay.assets import DEFAULT_ENGLISH_KEY, load_built_in_texts, load_skin_texts
from gameplay.common.files import encode_compact_json
from gameplay.core import registry
from gameplay.i18n.language_tags import build_language_table, find_matching_tag
from gameplay.i18n.line_breaks import add_layout_marks
from gameplay.packaging.staging.build_kind import BuildKind
from gameplay.packaging.staging.fonts import stage_fonts
from gameplay.packaging.staging.scene import StagedScene
from gameplay.session.texts import Catalog
from gameplay.variant.scene.model import resolve_orientations
from gameplay.variant.texts import FALLBACK_KEYS
from gameplay.variant.variant import Variant

Translations = Mapping[str, str]  # one text, by standard language tag

_TEXT_KEYS_BY_PART = {
    "praise": ("praise1", "praise2", "praise3", "praise4"),
    "moves": ("moves", "movesLeft"),
    "progress": ("goal",),
}


class StagedTexts(NamedTuple):
    catalog: Catalog  # every key in every supported language, without layout marks
    files: dict[str, bytes]


class TextSources(NamedTuple):
    """The texts that apply to one language, in increasing precedence."""

    english: dict[str, str]
    built_in: dict[str, str]
    parent: dict[str, str]  # the custom texts of `pt`, for `pt-BR`
    custom: dict[str, str]


def list_text_sources(tag: str, built_in: Catalog, custom_texts: Catalog) -> TextSources:
    built_in_tag = (
        None if find_matching_tag(tag, ["en"]) else find_matching_tag(tag, list(built_in))
    )
    parent_tags = [other for other in custom_texts if _is_parent_tag(other, tag)]

    def get_texts(catalog: Catalog, language: str | None) -> dict[str, str]:
        return _add_fallback_texts(catalog.get(language or "", {}))

    return TextSources(
        get_texts(built_in, "en") | get_texts(custom_texts, "en"),
        get_texts(built_in, built_in_tag),
        get_texts(custom_texts, find_matching_tag(tag, parent_tags)),
        get_texts(custom_texts, tag),
    )


def stage_texts(
    variant: Variant, host: str, kind: BuildKind, extra: Mapping[str, Translations] = {}
) -> StagedTexts:
    """Stage the catalog, the language table and the fonts. `extra` adds texts under new keys."""
    hidden = {key for part in variant.keys.hide for key in _TEXT_KEYS_BY_PART.get(part, ())}
    if host == "canvas":
        hidden.add("notLoaded")  # only the pygbag page downloads more files
    scene_texts = StagedScene(variant.keys.scene, kind.scene_screens).texts
    catalog = {
        tag: {key: text for key, text in texts.items() if key not in hidden and kind.has_text(key)}
        for tag, texts in _merge_catalog(variant, {**extra, **scene_texts}).items()
    }
    marked_catalog = {
        tag: {key: add_layout_marks(text, tag) for key, text in texts.items()}
        for tag, texts in catalog.items()
    }
    if host == "pygame":
        marked_catalog[DEFAULT_ENGLISH_KEY] = _get_overridden_english(catalog, variant)
    files = {
        "catalog.json": _serialize_catalog(marked_catalog),
        "languages.json": encode_compact_json(build_language_table(list(catalog))),
    }
    return StagedTexts(catalog, files | stage_fonts(variant, marked_catalog, host))


def list_supported_languages(variant: Variant) -> list[str]:
    """Return the build's language tags, English first.

    If `variant` has `texts`, its languages replace the other built-in ones. A language of the
    logo, the font or a scene's text or image is added, unless a listed language selects it.
    """
    tags = list(dict.fromkeys(["en", *(variant.keys.texts or load_built_in_texts(()))]))
    scene_values = [value for _, value in variant.keys.scene.iter_values("text", "image")]
    asset_values = [variant.keys.assets[key] or () for key in ("logo", "font")]
    for available_tags in dict.fromkeys(map(tuple, asset_values + scene_values)):
        selected_tags = {find_matching_tag(tag, list(available_tags)) for tag in tags}
        tags += [tag for tag in available_tags if tag not in selected_tags and tag not in tags]
    return tags


def _add_fallback_texts(texts: dict[str, str]) -> dict[str, str]:
    return {key: texts[other] for key, other in FALLBACK_KEYS.items() if other in texts} | texts


def _merge_catalog(variant: Variant, extra: Mapping[str, Translations]) -> Catalog:
    """Merge each language's `TextSources`, and then `extra`."""
    built_in = _get_built_in_catalog(variant)
    catalog: Catalog = {}
    for tag in list_supported_languages(variant):
        sources = list_text_sources(tag, built_in, variant.keys.texts)
        catalog[tag] = (
            sources.english
            | sources.built_in
            | sources.parent
            | sources.custom
            | {key: _get_translation(tag, texts) for key, texts in extra.items()}
        )
    return catalog


def _load_skinned_texts(variant: Variant) -> Catalog:
    """Return the built-in texts, overridden by the skin that draws all of a game's levels.

    A skin that the variant does not name keeps the game's title.
    """
    catalog = load_built_in_texts(variant.games, variant.skins.values())
    for game in variant.games:
        entries = [] if game in variant.skins else variant.get_entries(game)
        skins = [registry.select_default_skin(game, entry.level) for entry in entries]
        if skins and skins[0].suits and all(skin == skins[0] for skin in skins):
            for tag, texts in load_skin_texts(skins[0]).items():
                catalog.setdefault(tag, {}).update(
                    item for item in texts.items() if item[0] != game
                )
    return catalog


def _get_built_in_catalog(variant: Variant) -> Catalog:
    """Return the built-in texts, with `title` set to the variant's name or its only game's."""
    catalog = _load_skinned_texts(variant)
    for texts in catalog.values():
        game_title = texts.get(variant.games[0]) if len(variant.games) == 1 else None
        if title := variant.keys.name or game_title:
            texts["title"] = title
        if _is_undo_hidden(variant):  # no message may refer to the hidden undo button
            texts |= {"deadEnd": texts["deadlock"], "undoAdvice": texts["noWin"]}
    return catalog


def _is_undo_hidden(variant: Variant) -> bool:
    """Return whether `hide`, or the scene in either orientation, hides the undo button."""
    layer = variant.keys.scene.play.get("undo")
    orientations = resolve_orientations(layer, is_built_in=True) if layer else {}
    return "undo" in variant.keys.hide or any(
        keys.get("visible") is False for keys in orientations.values()
    )


def _is_parent_tag(other: str, tag: str) -> bool:
    """Return whether `other` has no region subtag, so that `tag` may inherit from it."""
    return other != tag and not any(len(part) < 4 for part in other.split("-")[1:])


def choose_translation(tag: str, available_tags: list[str]) -> str | None:
    """Return the available form of `tag`'s language, or else of English, or else None."""
    return find_matching_tag(tag, available_tags) or find_matching_tag("en", available_tags)


def _get_translation(tag: str, translations: Translations) -> str:
    """Return the best translation for `tag`, or an empty string to keep the default text."""
    return translations.get(choose_translation(tag, list(translations)) or "", "")


def _get_overridden_english(catalog: Catalog, variant: Variant) -> dict[str, str]:
    """Return the default English text of each key that `catalog` overrides."""
    default_texts = _add_fallback_texts(_load_skinned_texts(variant)["en"])
    return {
        key: text for key, text in default_texts.items() if catalog["en"].get(key, text) != text
    }


def _serialize_catalog(catalog: Catalog) -> bytes:
    """Return `catalog` as JSON, with one language per line."""
    lines = [
        encode_compact_json(tag) + b":" + encode_compact_json(texts)
        for tag, texts in catalog.items()
    ]
    return b"{\n" + b",\n".join(lines) + b"\n}"
