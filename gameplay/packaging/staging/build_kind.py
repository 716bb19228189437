"""The two build kinds, `AD` and `CAMPAIGN`, and every staging difference between them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from gameplay.core.game import ArtSlot
from gameplay.core.values import Json
from gameplay.networks import Network
from gameplay.packaging.staging.intro import create_intro_replay, find_quick_loss
from gameplay.packaging.staging.level_ids import create_level_ids
from gameplay.session.settings import AD_FLOW, CAMPAIGN_FLOW, IDLE_HINT_LEVEL_COUNT
from gameplay.variant.levels.entries import LevelEntry
from gameplay.variant.model import END_CARD, ICON, LOGO, SHARED_ART
from gameplay.variant.variant import Variant

# Each is a text key, or a key's last dotted component.
_CAMPAIGN_TEXT_KEYS = {
    *("levels", "unsupported", "notLoaded", "noSaving", "help", "helpNoTray", "helpPassengers"),
    *("ending", "settings", "sound", "music", "symbols", "idleHints", "keys", "level", "hard"),
}


class BuildKind(NamedTuple):
    flow_module: str  # as in `Settings`
    select_entries: Callable[[Variant], list[LevelEntry]]  # the levels that ship, in order
    # Given the shipped games and levels, the other fields of `Settings` that depend on the kind.
    create_settings: Callable[[Variant, Sequence[str], Sequence[LevelEntry]], Json]
    list_shared_art: Callable[[Variant, Sequence[str]], list[ArtSlot]]  # given the shipped games
    has_text: Callable[[str], bool]  # given a text key
    scene_screens: tuple[str, ...]  # the screens of `scene` that it shows
    presentation_keys: tuple[str, ...]  # keys that a built-in level keeps in addition to its board
    packs_levels: bool  # packing saves more than the decoder's size only for a whole campaign


def select_build_kind(variant: Variant, network: Network | None = None) -> BuildKind:
    """Return `AD` if `network` is an ad network or `variant` has a store link, else `CAMPAIGN`."""
    return AD if variant.store_links or (network and network.is_ad_network) else CAMPAIGN


def _select_ad_entries(variant: Variant) -> list[LevelEntry]:
    """Return only the levels that the ad can reach. Built-in levels of several games alternate."""
    level_count = max(1, variant.keys.end_card.after_levels)
    if variant.custom_entries or variant.keys.level_mode:
        return list(variant.entries[:level_count])
    campaigns = [variant.get_entries(game) for game in variant.games]
    if variant.keys.intro == "fail":  # skip the opening levels that cannot be lost quickly
        indices = (
            index for index, entry in enumerate(campaigns[0]) if find_quick_loss(variant, entry)
        )
        campaigns[0] = campaigns[0][next(indices, 0) :]
    level_count = min(level_count, *map(len, campaigns))
    return [campaigns[index % len(campaigns)][index] for index in range(level_count)]


def _create_ad_settings(
    variant: Variant, games: Sequence[str], entries: Sequence[LevelEntry]
) -> Json:
    entry_games = [entry.game for entry in entries]
    return {
        "ad_boards": tuple(
            (game, entry_games[:index].count(game)) for index, game in enumerate(entry_games)
        ),
        "intro_replay": create_intro_replay(variant, entries[0]) if variant.keys.intro else [],
        "level_ids": {},
        "idle_hints_until": None,
    }


def _create_campaign_settings(
    variant: Variant, games: Sequence[str], entries: Sequence[LevelEntry]
) -> Json:
    return {
        "ad_boards": (),
        "intro_replay": [],
        "level_ids": {
            game: create_level_ids(game, variant.get_entries(game), variant.get_options(game))
            for game in games
        },
        "idle_hints_until": None if variant.custom_entries else IDLE_HINT_LEVEL_COUNT,
    }


def _list_campaign_art(variant: Variant, games: Sequence[str]) -> list[ArtSlot]:
    """Omit unused slots: the full game has no end card, and a logo only on its menu or scene."""
    unused_slots = (ICON, END_CARD) if len(games) > 1 else (ICON, END_CARD, LOGO)
    return [
        slot
        for slot in SHARED_ART
        if slot not in unused_slots or (slot != END_CARD and slot.key in variant.keys.scene.play)
    ]


def _is_ad_text(key: str) -> bool:
    return key.rpartition(".")[2] not in _CAMPAIGN_TEXT_KEYS and ".teach." not in key


AD = BuildKind(
    flow_module=AD_FLOW,
    select_entries=_select_ad_entries,
    create_settings=_create_ad_settings,
    list_shared_art=lambda variant, games: list(SHARED_ART),
    has_text=_is_ad_text,
    scene_screens=("play", "endCard"),
    presentation_keys=(),
    packs_levels=False,
)
CAMPAIGN = BuildKind(
    flow_module=CAMPAIGN_FLOW,
    select_entries=lambda variant: list(variant.entries),
    create_settings=_create_campaign_settings,
    list_shared_art=_list_campaign_art,
    has_text=lambda key: True,
    scene_screens=("play",),
    presentation_keys=("theme", "teach", "hard"),
    packs_levels=True,
)
