"""Non-fatal warnings about variant keys, texts and assets that have no effect on a build."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path

from gameplay.common.reporting import LocatedMessage, Message
from gameplay.core import registry
from gameplay.core.errors import InputError
from gameplay.core.values import format_value
from gameplay.packaging.staging.build_kind import CAMPAIGN
from gameplay.packaging.staging.fonts import list_custom_fonts
from gameplay.packaging.staging.texts import (
    choose_translation,
    list_supported_languages,
    stage_texts,
)
from gameplay.packaging.staging.tutorials import collect_tutorial_texts
from gameplay.variant.levels.unread_keys import find_unread_keys, format_unread_keys
from gameplay.variant.scene.model import get_explicit_keys, iter_keys
from gameplay.variant.texts import find_markup
from gameplay.variant.variant import Variant, get_image_key


def collect_warnings(variants: Sequence[Variant], include_unread_keys: bool = True) -> list[str]:
    """Return the distinct warnings for `variants`.

    Unused keys are found per file, since only some of a file's creatives may use a shared key.
    """
    warnings: list[str] = []
    by_file: dict[Path | None, list[Variant]] = {}
    for variant in variants:
        by_file.setdefault(variant.path, []).append(variant)
        warnings += variant.messages
        warnings += _find_empty_brand_layers(variant)
        warnings += [*list(_find_unused_image_keys(variant))[:1], *_find_unused_font(variant)]
    for path, creatives in by_file.items():
        warnings += [LocatedMessage(path, warning) for warning in _find_unused_keys(creatives)]
        warnings += [
            LocatedMessage(path, warning) for warning in _find_unused_translations(creatives)
        ]
        warnings += [LocatedMessage(path, warning) for warning in _find_tutorial_markup(creatives)]
    if include_unread_keys:
        warnings += _format_unread_keys(variants)
    return list(dict.fromkeys(warnings))


def _format_unread_keys(variants: Sequence[Variant]) -> Iterator[str]:
    """Yield one warning for each distinct set of unread keys, at the first level that has it."""
    entries = {id(entry.level): entry for variant in variants for entry in variant.custom_entries}
    labels_by_keys: dict[tuple[str, ...], list[object]] = {}
    for entry in entries.values():
        if keys := find_unread_keys(entry.game, entry.level):
            labels_by_keys.setdefault(tuple(keys), []).append(entry.label)
    for key_set, labels in labels_by_keys.items():
        suffix = f" and {len(labels) - 1:,} more" if len(labels) > 1 else ""
        location = Message("{level}" + suffix, level=labels[0])
        yield LocatedMessage(location, format_unread_keys(list(key_set)))


def _find_unused_keys(creatives: Sequence[Variant]) -> Iterator[str]:
    games = [registry.get_game(game) for game in registry.GAME_IDS]
    played = [game for game in games if any(game.id in creative.games for creative in creatives)]
    used = {option.key for game in played for option in game.options}
    used |= {slot.key for game in played for slot in game.art_slots}
    for game, creative in product(games, creatives):
        set_keys = [
            option.key for option in game.options if creative.keys[option.key] != option.default
        ]
        set_keys += [slot.key for slot in game.art_slots if creative.keys.assets[slot.key]]
        for key in set_keys:
            if key not in used:
                yield f"{key} has no effect, as no level is of {game.id}"
    locked = [creative for creative in creatives if creative.keys.tutorial_lock]
    if locked and not any(
        entry.level.get("tutorial") for creative in locked for entry in creative.entries
    ):
        yield "tutorialLock has no effect, as no level has a tutorial"


def _find_unused_translations(creatives: Sequence[Variant]) -> Iterator[str]:
    tutorial_entries = {
        id(entry.level["tutorial"]): entry
        for creative in creatives
        for entry in creative.custom_entries
        if entry.level.get("tutorial")
    }
    supported_tags = (
        {tag for creative in creatives for tag in list_supported_languages(creative)}
        if tutorial_entries
        else set()
    )
    with suppress(InputError):  # staging reports a text that cannot be read
        for tutorial_tags in dict.fromkeys(
            map(tuple, collect_tutorial_texts([*tutorial_entries.values()]).values())
        ):
            displayed_tags = {choose_translation(tag, [*tutorial_tags]) for tag in supported_tags}
            for tag in sorted({*tutorial_tags} - displayed_tags):
                yield f'a tutorial\'s {tag} text is not shown; add "{tag}" to texts'


def _find_tutorial_markup(creatives: Sequence[Variant]) -> Iterator[str]:
    entries = {
        id(entry.level): entry for creative in creatives for entry in creative.custom_entries
    }
    with suppress(InputError):  # staging reports a text that cannot be read
        for translations in collect_tutorial_texts([*entries.values()]).values():
            for tag, text in translations.items():
                if markup := find_markup(text):
                    yield f"in a tutorial's {tag} text, {format_value(markup)} is drawn as text"


def _find_unused_image_keys(variant: Variant) -> Iterator[str]:
    """Warn, not fail: a PlayCraft level may name an image of that kit, and must still load."""
    for entry in [] if variant.keys.assets.images else variant.custom_entries:
        if name := get_image_key(entry):
            reason = f"imageKey {name!r} is not shown, as there is no assets.images"
            yield LocatedMessage(entry.origin, reason)


def _find_unused_font(variant: Variant) -> Iterator[str]:
    """Warn, not fail: creatives may share a font that only some of their languages need."""
    if font := variant.keys.assets.font:
        with suppress(InputError):  # staging reports a font that cannot be read
            texts = stage_texts(
                variant, "pygame", CAMPAIGN, collect_tutorial_texts(list(variant.entries))
            )
            paths = list_custom_fonts(variant, list(texts.catalog))
            used_paths = {path for name, path in paths.items() if name in texts.files}
            for path in dict.fromkeys(path for path in font.values() if path not in used_paths):
                cause = "it has none of the characters in the texts"
                reason = f"assets.font: {path.name} is not used, as {cause}"
                yield LocatedMessage(variant.location, reason)


def _find_empty_brand_layers(variant: Variant) -> Iterator[str]:
    """Warn of a `logo` or an `icon` that the scene changes, but that has no image.

    The end card's `logo` is exempt, since it shows the skin's thumbnail instead.
    """
    for screen, layer_id in (("play", "logo"), ("play", "icon"), ("endCard", "icon")):
        layer = variant.keys.scene[screen].get(layer_id)
        if layer is None or layer.visible is False or variant.keys.assets[layer_id]:
            continue
        if all(key_path[-1] != "image" for key_path, _ in iter_keys(get_explicit_keys(layer))):
            reason = f"scene.{screen}.{layer_id} is not shown; set its image or assets.{layer_id}"
            yield LocatedMessage(variant.location, reason)
