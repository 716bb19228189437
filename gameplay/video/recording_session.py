"""Stages a variant, and opens it off screen on the boards of a plan."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from gameplay.common.files import write_tree
from gameplay.common.reporting import LocatedMessage
from gameplay.core.errors import InputError
from gameplay.core.values import Json
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.pygame_host.texts import find_missing_characters
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import AD, CAMPAIGN
from gameplay.packaging.staging.validation_cache import ValidationCache
from gameplay.variant.levels.entries import LevelEntry
from gameplay.variant.variant import Variant
from gameplay.video import flow
from gameplay.video.captions import CaptionTrack
from gameplay.video.host import VideoHost
from gameplay.video.mp4 import FRAME_RATE
from gameplay.video.plan import create_level_record, create_video_variant
from gameplay.video.playback import CampaignPlayback, PlanPlayback
from gameplay.video.safe_zone import FULL_FRAME, select_safe_zone
from gameplay.video.schedule import BoardPlan
from gameplay.video.texts import add_video_texts, resolve_language

_VIEWPORT_SHORT_SIDE = 400  # CSS pixels, as on a phone
_TIME_LIMIT_MARGIN = 15  # seconds
# The playback opens each screen itself, and draws its own hand.
_RECORDING_SETTINGS = {
    **{"has_hint_pointer": False, "auto_hint": False, "tutorial_lock": False},
    **{"end_after_moves": 0, "end_after_idle": 0, "end_moves_from_win": 0},
}


class RecordingSession:
    """The variant, frame size and language of a recording. Opens off-screen playbacks of them."""

    def __init__(
        self,
        variant: Variant,
        size: tuple[int, int],
        language: str | None,
        validation_cache: ValidationCache | None = None,
    ) -> None:
        """Raises `InputError` if the variant does not support `language`."""
        self.variant, self.size = variant, size
        self.language = resolve_language(variant, language)
        self.validation_cache = validation_cache or ValidationCache()

    def check_assets(self, plans: list[BoardPlan], is_full_game: bool) -> None:
        """Raise what opening the game would, for an unusable file or a missing font."""
        files = self._stage_campaign(plans) if is_full_game else self._stage_ad(plans)
        with self._open_directory(files):
            pass

    @contextmanager
    def open_ad(self, plans: list[BoardPlan]) -> Iterator[PlanPlayback]:
        keys = self.variant.keys.video
        with self._open_player(self._stage_ad(plans)) as (player, host):
            zone = select_safe_zone(keys.safe_zone, self.size)
            captions = CaptionTrack(player.app.context, keys.captions, zone)
            yield PlanPlayback(player, host, plans, captions)

    @contextmanager
    def open_campaign(self, plans: list[BoardPlan]) -> Iterator[PlanPlayback]:
        """Open the full game at the level of the first of `plans`."""
        entries = [plan.sequence.entry for plan in plans]
        levels = [(entry.game, _get_level_index(self.variant, entry)) for entry in entries]
        with self._open_player(self._stage_campaign(plans)) as (player, host):
            player.app.flow.open_level(*levels[0])
            player.step()
            player.wait_until_idle()
            captions = CaptionTrack(
                player.app.context, self.variant.keys.video.captions, FULL_FRAME
            )
            playback = CampaignPlayback(player, host, plans, captions)
            playback.levels = levels
            yield playback

    def _stage_ad(self, plans: list[BoardPlan]) -> dict[str, bytes]:
        """Return the files of a `VideoFlow` whose levels are those of `plans`.

        A scene's `time` signal follows `afterSeconds`, which is extended to outlast the video.
        """
        keys = self.variant.keys
        variant = _create_ad_variant(self.variant, [plan.sequence.entry for plan in plans])
        variant = add_video_texts(variant, self.language, is_ad=True)
        staged = Stager(variant, self.validation_cache).stage("pygame", AD)
        time_limit = max(keys.end_card.after_seconds, plans[-1].end_time + _TIME_LIMIT_MARGIN)
        settings: Json = staged.settings._asdict() | _RECORDING_SETTINGS
        settings |= {
            "flow_module": flow.__name__,
            "hide": [*keys.hide, "praise", *({"progress"} - keys.scene.play.keys())],
            "end_after_seconds": keys.end_card.after_seconds and time_limit,
        }
        zone = select_safe_zone(keys.video.safe_zone, self.size)
        options = {"zone": zone, "hasCaptions": bool(keys.video.captions)}
        return staged.files | {
            "settings.json": json.dumps(settings).encode(),
            flow.OPTIONS_FILE: json.dumps(options).encode(),
        }

    def _stage_campaign(self, plans: list[BoardPlan]) -> dict[str, bytes]:
        """Return the files of the full game, up to the levels of `plans`."""
        entries = [plan.sequence.entry for plan in plans]
        variant = _trim_levels(self.variant, entries, self.validation_cache)
        variant = add_video_texts(variant, self.language, is_ad=False)
        staged = Stager(variant, self.validation_cache).stage("pygame", CAMPAIGN)
        settings = staged.settings._asdict() | _RECORDING_SETTINGS
        return staged.files | {"settings.json": json.dumps(settings).encode()}

    @contextmanager
    def _open_player(self, files: dict[str, bytes]) -> Iterator[tuple[OffscreenPlayer, VideoHost]]:
        ratio = min(self.size) / _VIEWPORT_SHORT_SIDE
        size = (self.size[0] / ratio, self.size[1] / ratio)
        with (
            self._open_directory(files) as directory,
            closing(VideoHost(directory, ratio, self.language)) as host,
        ):
            yield OffscreenPlayer(host, size, 1 / FRAME_RATE), host

    @contextmanager
    def _open_directory(self, files: dict[str, bytes]) -> Iterator[Path]:
        """Write `files` to a temporary directory. Raises `InputError` if no font has a letter."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            write_tree(Path(name), files)
            if missing := find_missing_characters(Path(name), self.language):
                reason = f"no available font can draw {self.language} (it lacks {missing[:8]})"
                location = self.variant.location
                raise InputError(LocatedMessage(location, f"{reason}; set assets.font"))
            yield Path(name)


def _create_ad_variant(variant: Variant, entries: list[LevelEntry]) -> Variant:
    return create_video_variant(variant, len(entries))._replace(
        entries=tuple(entries), custom_entries=tuple(entries)
    )


def _trim_levels(
    variant: Variant, target_entries: list[LevelEntry], validation_cache: ValidationCache
) -> Variant:
    """Drop the levels after the one that follows `target_entries`, to avoid solving them.

    The rest give the targets the level numbers and buttons that a player sees. No other level is
    shown, so an invalid one is replaced by a target, or dropped if its game has none.
    """
    level_count = max(_get_level_index(variant, entry) for entry in target_entries) + 2
    placeholders = {entry.game: entry for entry in target_entries}
    entries = []
    for game in variant.games:
        for entry in variant.get_entries(game)[:level_count]:
            if create_level_record(variant, entry, validation_cache):
                entries.append(entry)
            elif game in placeholders:
                entries.append(placeholders[game])
    return variant._replace(entries=tuple(entries))


def _get_level_index(variant: Variant, target_entry: LevelEntry) -> int:
    return variant.get_entries(target_entry.game).index(target_entry)
