"""Selects a video's language, and adds its captions and its own default texts to a variant."""

import json
from pathlib import Path

from gameplay.core.errors import InputError
from gameplay.i18n.language_tags import find_matching_tag
from gameplay.packaging.staging.texts import choose_translation, list_supported_languages
from gameplay.variant.texts import FALLBACK_KEYS, parse_language_tag
from gameplay.variant.variant import Variant

OPEN_TITLE_KEY = "endTitleOpen"  # the end card's headline after an unfinished board; may be absent
_FALLBACK_KEYS = FALLBACK_KEYS | {OPEN_TITLE_KEY: "endTitle"}


def get_caption_key(index: int) -> str:
    """Return the key of a caption's text in the staged catalog."""
    return f"caption{index}"


def resolve_language(variant: Variant, requested_language: str | None) -> str:
    """Return the ad's, a caption's or the voice-over's closest tag, or raise `InputError`."""
    keys, tag = variant.keys.video, parse_language_tag(requested_language or variant.language)
    tags = list_supported_languages(variant)
    for localized in (*(caption.text for caption in keys.captions), keys.voice_over or ()):
        tags += [other for other in localized if other not in tags]
    language = tag if tag in tags else find_matching_tag(tag, tags)
    if language is None:
        raise InputError(
            f"{variant.source} does not support the language {tag}; use one of {', '.join(tags)}"
        )
    return language


def add_video_texts(variant: Variant, language: str, is_ad: bool) -> Variant:
    """Return `variant` with its captions in `language` as texts.

    With `is_ad`, `default_texts.json` replaces each text that the variant leaves unchanged.
    """
    catalog = variant.keys.texts
    texts = {
        get_caption_key(index): caption.text.get_value(language)
        for index, caption in enumerate(variant.keys.video.captions)
    }
    custom_keys = {
        key for tag in catalog if find_matching_tag(language, [tag]) for key in catalog[tag]
    }
    defaults = (
        json.loads(Path(__file__).with_name("default_texts.json").read_bytes()) if is_ad else {}
    )
    for key, translations in defaults.items():
        if not find_matching_tag(language, list(translations)):  # it inherits the English texts
            custom_keys |= catalog.get("en", {}).keys()
        if custom_keys.isdisjoint({key, _FALLBACK_KEYS.get(key)}):
            texts[key] = translations[choose_translation(language, list(translations))]
    catalog = catalog | {language: texts | catalog.get(language, {})}
    return variant._replace(keys=variant.keys.model_copy(update={"texts": catalog}))
