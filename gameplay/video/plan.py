"""Selects the boards of a video, and the moves that are played on each."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from gameplay.common.reporting import (
    EventCallback,
    LocatedMessage,
    Message,
    Notice,
    ignore_event,
)
from gameplay.core import registry
from gameplay.core.errors import InputError, OperationError
from gameplay.core.game import SkinEntry
from gameplay.core.values import Json
from gameplay.design.losses import PLAYOUT_COUNT
from gameplay.packaging.staging.build_kind import AD
from gameplay.packaging.staging.levels import create_level_records
from gameplay.packaging.staging.validation_cache import ValidationCache
from gameplay.variant.levels.entries import LevelEntry
from gameplay.variant.problems import VariantError, create_key_issue
from gameplay.variant.variant import Variant
from gameplay.video.move_sequences import MoveSequence, MoveSequenceFinder
from gameplay.video.schedule import BoardPlan, Scheduler, SpeedRamp

_MAX_CANDIDATE_BOARDS = 40
_BUILT_IN_PLAYOUT_COUNT = 30  # after the first level, since many others can be tried
# Mean speeds, relative to a person: a built-in board must need the first, and a further board is
# added only below the first and if the total stays below the second.
_TARGET_SPEED, _MAX_SPEED = 1.5, 2.5
_ENDINGS = {"win": "won", "fail": "lost", "near-miss": "lost", "fail-then-win": "lost"}
_ENDING_DESCRIPTIONS = {"won": "win", "lost": "lose", "open": "neither win nor lose"}


def plan_video(
    variant: Variant,
    play_mode: str | None,
    seconds: float,
    validation_cache: ValidationCache,
    on_event: EventCallback = ignore_event,
) -> list[BoardPlan]:
    """Return the boards and timed gestures for a video of `seconds`.

    `play_mode` overrides the variant's. Raises `OperationError` if no board supports it.
    """
    keys, scheduler = variant.keys.video, Scheduler(seconds)
    ramp = SpeedRamp(*keys.speed) if keys.speed else None
    finders = _iter_finders(variant, validation_cache)
    first_finder = next(finders)
    sequences = _list_custom_sequences(variant, first_finder, play_mode, on_event)
    play_mode = play_mode or keys.play or "win"
    if not sequences:
        selector = _BoardSelector(scheduler, ramp)
        sequences = selector.select_sequences(chain([first_finder], finders), play_mode)
    if not sequences:
        template = "no board can be played to a {play}"
        if play_mode.startswith("fail"):
            template += "; playable generate --trap generates boards that are easy to lose"
        reason = Message(template, "no_suitable_board", ("play",), play=play_mode)
        raise OperationError(LocatedMessage(variant.location, reason))
    if ramp and (speed := scheduler.get_required_speed(sequences)) > ramp.mean:
        extra_seconds = scheduler.get_ramp_seconds(sequences) * (speed / ramp.mean - 1)
        reason = Message(
            "at video.speed, the moves overrun {seconds} s by {extra_seconds} s; "
            "raise the speed or the length, or remove the speed",
            "speed_too_low",
            ("video", "speed"),
            seconds=f"{seconds:g}",
            extra_seconds=math.ceil(extra_seconds),
        )
        raise OperationError(LocatedMessage(variant.location, reason))
    return scheduler.schedule(sequences, ramp)


def create_video_variant(variant: Variant, board_count: int) -> Variant:
    """Return `variant` as an ad that ends after `board_count` boards and has no intro."""
    end_card = variant.keys.end_card.model_copy(update={"after_levels": board_count})
    keys = variant.keys.model_copy(update={"end_card": end_card, "intro": None})
    return variant._replace(keys=keys)


def create_level_record(
    variant: Variant, entry: LevelEntry, validation_cache: ValidationCache
) -> Json | None:
    """Return the runtime record for `entry`, or None if a build would reject it."""
    single_board_ad = create_video_variant(variant, 1)._replace(
        entries=(entry,), custom_entries=(entry,)
    )
    try:
        ((_, record),) = create_level_records(single_board_ad, AD, validation_cache)
    except OperationError, InputError:
        return None
    return record


def _iter_finders(
    variant: Variant, validation_cache: ValidationCache
) -> Iterator[MoveSequenceFinder]:
    """Yield a finder for each candidate level, in order.

    A built-in level is skipped if it was made for another skin than the one that the ad opens with.
    """
    suitable_skins: dict[str, list[SkinEntry | None]] = {}  # by game
    for entry, record in _iter_level_records(variant, validation_cache):
        skin = registry.select_default_skin(entry.game, record)
        playout_count = (
            _BUILT_IN_PLAYOUT_COUNT if suitable_skins and not entry.origin else PLAYOUT_COUNT
        )
        skins = suitable_skins.setdefault(entry.game, [skin, variant.skins.get(entry.game)])
        if entry.origin or skin in skins:
            yield MoveSequenceFinder(entry, record, variant.get_options(entry.game), playout_count)


def _iter_level_records(
    variant: Variant, validation_cache: ValidationCache
) -> Iterator[tuple[LevelEntry, Json]]:
    """An invalid level raises if it is in the ad. A later one is skipped as unfinished."""
    ad_length = min(max(1, variant.keys.end_card.after_levels), _MAX_CANDIDATE_BOARDS)
    records = create_level_records(create_video_variant(variant, ad_length), AD, validation_cache)
    yield from records
    entries = AD.select_entries(create_video_variant(variant, _MAX_CANDIDATE_BOARDS))
    for entry in entries[len(records) :]:
        if record := create_level_record(variant, entry, validation_cache):
            yield entry, record


def _list_custom_sequences(
    variant: Variant, finder: MoveSequenceFinder, play_mode: str | None, on_event: EventCallback
) -> list[MoveSequence]:
    """Return `video.moves`, then a win for "fail-then-win". Return [] if they are not to be played.

    If they end otherwise than a play mode says, `play_mode` overrides them, and they override the
    variant's.
    """
    keys = variant.keys.video
    if not keys.moves:
        return []
    try:
        sequence = finder.parse_moves(keys.moves)
    except InputError as error:
        issue = create_key_issue(("video", "moves"), error, ": ")
        raise VariantError([issue], variant.path) from None
    mode = play_mode or keys.play
    endings = {sequence.ending, "lost"} if sequence.ending == "open" else {sequence.ending}
    if mode and (_ENDINGS[mode] not in endings or (mode, sequence.ending) == ("fail", "open")):
        result = f"a {mode} is planned instead" if play_mode else "video.play has no effect"
        reason = f"video.moves {_ENDING_DESCRIPTIONS[sequence.ending]}, so {result}"
        on_event(Notice(LocatedMessage(variant.location, reason)))
        return [] if play_mode else [sequence]
    if mode != "fail-then-win":
        return [sequence]
    win = finder.find_win()
    return [sequence, win] if win else []


class _BoardSelector:
    def __init__(self, scheduler: Scheduler, ramp: SpeedRamp | None) -> None:
        self._scheduler = scheduler
        self._target_speed = 0.8 * ramp.mean if ramp else _TARGET_SPEED
        self._speed_limit = ramp.mean if ramp else math.inf

    def select_sequences(
        self, finders: Iterable[MoveSequenceFinder], play_mode: str
    ) -> list[MoveSequence]:
        """Return the sequences to play, or [] if no board supports `play_mode`."""
        if play_mode == "win":
            return self._select_wins(filter(None, (finder.find_win() for finder in finders)))
        move_count = round(self._scheduler.get_ramp_seconds([]) * self._target_speed)

        def find_retry(finder: MoveSequenceFinder) -> list[MoveSequence | None]:
            loss = finder.find_loss(move_count // 4)
            return [loss, loss and finder.find_win()]

        find_functions: dict[str, Callable[[MoveSequenceFinder], list[MoveSequence | None]]] = {
            "fail": lambda finder: [finder.find_loss(move_count)],
            "near-miss": lambda finder: [finder.find_near_miss()],
            "fail-then-win": find_retry,
        }
        candidates = map(find_functions[play_mode], finders)
        return self._select_board(list(filter(None, found)) for found in candidates if all(found))

    def _select_board(self, candidates: Iterable[list[MoveSequence]]) -> list[MoveSequence]:
        """Return the first candidate that is on a custom level or fills the video.

        Without one, return the longest that fits, or else the shortest.
        """
        rejected = []
        for sequences in candidates:
            if sequences[0].entry.origin or self._fills_video(sequences):
                return sequences
            rejected.append(sequences)
        get_speed = self._scheduler.get_required_speed
        fitting = [sequences for sequences in rejected if get_speed(sequences) <= self._speed_limit]
        return max(fitting, key=get_speed) if fitting else min(rejected, key=get_speed, default=[])

    def _select_wins(self, wins: Iterator[MoveSequence]) -> list[MoveSequence]:
        """Return the first built-in board that fills the video, or else consecutive boards."""
        skipped = []
        for win in wins:
            if self._fills_video([win]) and not win.entry.origin:
                return [win]
            skipped.append(win)
            if win.entry.origin:
                break
        get_speed = self._scheduler.get_required_speed
        sequences: list[MoveSequence] = []
        for win in chain(skipped, wins):
            max_speed = _MAX_SPEED if self._speed_limit == math.inf else self._speed_limit
            if sequences and get_speed([*sequences, win]) > max_speed:
                break
            sequences.append(win)
            if get_speed(sequences) >= self._target_speed:
                break
        return sequences

    def _fills_video(self, sequences: list[MoveSequence]) -> bool:
        speed = self._scheduler.get_required_speed(sequences)
        return self._target_speed <= speed <= self._speed_limit
