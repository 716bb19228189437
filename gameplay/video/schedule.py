"""Times every tap of a video, so that its boards are played whole and fill its length.

Each gesture has a nominal duration, which is what a person takes. The speed changes geometrically
from the first gesture to the last, and so maps nominal time to video time. For example, 30 nominal
seconds fit in 10 at a speed that rises from 1 to 6.7. A losing move is outside that ramp, and slow.
"""

import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from gameplay.core import registry
from gameplay.video.move_sequences import MoveSequence

# Nominal seconds: before each move, to reach a piece, and above a piece that is not then tapped.
_PAUSE_SECONDS, _TRAVEL_SECONDS, _HOVER_SECONDS = 0.18, 0.36, 0.35
_HESITATION_INDICES = (2, 8)  # of the moves before which the hand hovers over another piece
_MIN_SPEED = 0.55
_MAX_EXTRA_OUTCOME_SECONDS = 1.5  # of the time that a short board leaves; the end card has the rest
_TIME_LIMIT_MARGIN = 0.5  # seconds that remain on a level's clock


class Gesture(NamedTuple):
    """The hand travels from `start` to `end`, in seconds, and then taps or hovers."""

    start: float
    end: float
    piece: int | None  # None is any piece that the next gesture does not tap
    is_tap: bool = True
    speed: float = 1  # relative to a person


class BoardPlan(NamedTuple):
    sequence: MoveSequence
    gestures: list[Gesture]
    outcome_time: float  # by which the payoff or the stamp is shown, in seconds
    end_time: float  # at which the next board or the end card opens


class SpeedRamp(NamedTuple):
    first: float
    last: float

    @property
    def mean(self) -> float:
        """The average speed over video time, which is the logarithmic mean."""
        if math.isclose(self.first, self.last):
            return self.first
        return (self.last - self.first) / math.log(self.last / self.first)

    def get_speed(self, progress: float) -> float:
        """Return the speed once the fraction `progress` of the nominal time has been played."""
        return self.first + (self.last - self.first) * progress

    def get_time_fraction(self, progress: float) -> float:
        """Return the fraction of the video time in which `progress` is reached."""
        return progress * self.mean / SpeedRamp(self.first, self.get_speed(progress)).mean


class Scheduler:
    """Schedules sequences in a video of `seconds`. The fixed parts shrink in a short video."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        scale = max(0.5, min(1, seconds / 15))
        self._end_card_seconds = max(1.5, 2.5 * scale)
        self._slow_move_seconds = 1.6 * scale
        # By ending: for the board's animations to finish, and then for the payoff or the stamp.
        self._settle_seconds = {"won": scale, "lost": 1.1 * scale, "short": 0, "open": scale}
        self._outcome_seconds = {"won": 0.4 + 1.1 * scale, "lost": 0.3 + 1.2 * scale}
        self._outcome_seconds |= {"short": 0.9, "open": 0.5}

    def get_ramp_seconds(self, sequences: Sequence[MoveSequence]) -> float:
        """Return the video time that is left for the moves of `sequences`, which may be none."""
        fixed_seconds = sum(
            self._settle_seconds[sequence.ending]
            + self._outcome_seconds[sequence.ending]
            + self._slow_move_seconds * _has_slow_move(sequence)
            for sequence in sequences
        )
        return self._seconds - self._end_card_seconds - fixed_seconds

    def get_required_speed(self, sequences: Sequence[MoveSequence]) -> float:
        """Return the mean speed at which `sequences` exactly fill the video."""
        ramp_seconds = self.get_ramp_seconds(sequences)
        nominal_seconds = sum(map(_get_nominal_seconds, sequences))
        return nominal_seconds / ramp_seconds if ramp_seconds > 0 else math.inf

    def schedule(
        self, sequences: Sequence[MoveSequence], ramp: SpeedRamp | None
    ) -> list[BoardPlan]:
        """Return a plan for each sequence. `ramp` must reach `get_required_speed` on average."""
        plans: list[BoardPlan] = []
        time = 0.0
        for sequence, gestures in zip(sequences, self._iter_ramp_gestures(sequences, ramp)):
            if _has_slow_move(sequence):
                gestures += self._iter_slow_gestures(sequence, gestures[-1].end if gestures else 0)
            gestures = _fit_to_clock(gestures, time, sequence.time_limit)
            outcome_time = gestures[-1].end + self._settle_seconds[sequence.ending]
            time = outcome_time + self._outcome_seconds[sequence.ending]
            plans.append(BoardPlan(sequence, gestures, outcome_time, time))
        spare_seconds = max(0, self._seconds - self._end_card_seconds - time)
        end_time = time + min(spare_seconds, _MAX_EXTRA_OUTCOME_SECONDS)
        return [*plans[:-1], plans[-1]._replace(end_time=end_time)]

    def _iter_ramp_gestures(
        self, sequences: Sequence[MoveSequence], ramp: SpeedRamp | None
    ) -> Iterator[list[Gesture]]:
        """Yield each board's gestures in video time from its start, without a slow last move.

        With no `ramp`, each attempt of a retry has its own, or the loss would take most time.
        """
        durations = [_get_nominal_seconds(sequence) for sequence in sequences]
        has_retry = ramp is None and sequences[0].ending != "won" and len(sequences) > 1
        ramp = ramp or _fit_ramp(self.get_required_speed(sequences))
        for index, (sequence, duration) in enumerate(zip(sequences, durations)):
            gestures = _list_ramp_gestures(sequence)
            if has_retry and gestures:
                fraction = math.sqrt(duration) / sum(map(math.sqrt, durations))
                mean_speed = duration / (fraction * self.get_ramp_seconds(sequences))
                yield _apply_ramp(gestures, _fit_ramp(mean_speed), 0, duration)
            else:
                yield _apply_ramp(gestures, ramp, sum(durations[:index]), sum(durations))

    def _iter_slow_gestures(self, sequence: MoveSequence, start: float) -> Iterator[Gesture]:
        """Yield the last move. The hand hovers above its last piece, and may then tap it."""
        *first_pieces, last_piece = _get_pieces(sequence, len(sequence.moves) - 1)
        unit = self._slow_move_seconds / (len(first_pieces) + 3)
        for piece in first_pieces:
            yield Gesture(start, start + unit, piece)
            start += unit
        yield Gesture(start, start + 1.6 * unit, last_piece, is_tap=False)
        yield Gesture(start + 2.3 * unit, start + 3 * unit, last_piece, sequence.ending == "lost")


def _has_slow_move(sequence: MoveSequence) -> bool:
    return sequence.ending in ("lost", "short")


def _get_pieces(sequence: MoveSequence, move_index: int) -> list[int]:
    game = registry.get_game(sequence.entry.game)
    action = game.puzzle.convert_move_to_action(sequence.moves[move_index])
    return game.controller().get_pieces_to_tap(action)


def _list_ramp_gestures(sequence: MoveSequence) -> list[Gesture]:
    """Return the gestures in nominal time, with seeded jitter. A slow last move is omitted."""
    rng, time, gestures = Random(0), 0.0, []
    for index in range(len(sequence.moves) - _has_slow_move(sequence)):
        jitter = rng.uniform(0.8, 1.2)
        travel_seconds = _TRAVEL_SECONDS * jitter
        time += _PAUSE_SECONDS * jitter
        if index in _HESITATION_INDICES:
            gestures.append(Gesture(time, time + travel_seconds, None, is_tap=False))
            time += travel_seconds + _HOVER_SECONDS
        for piece in _get_pieces(sequence, index):
            gestures.append(Gesture(time, time + travel_seconds, piece))
            time += travel_seconds
    return gestures


def _get_nominal_seconds(sequence: MoveSequence) -> float:
    gestures = _list_ramp_gestures(sequence)
    return gestures[-1].end if gestures else 0


def _fit_ramp(mean_speed: float) -> SpeedRamp:
    """Return the ramp from 1 whose mean is `mean_speed`, or a constant one if that is below 1."""
    if mean_speed <= 1:
        return SpeedRamp(*[max(_MIN_SPEED, mean_speed)] * 2)
    minimum, maximum = 1.0, 4 * mean_speed**2
    for _ in range(50):
        last = (minimum + maximum) / 2
        minimum, maximum = (
            (last, maximum) if SpeedRamp(1, last).mean < mean_speed else (minimum, last)
        )
    return SpeedRamp(1, maximum)


def _apply_ramp(
    gestures: list[Gesture], ramp: SpeedRamp, played_seconds: float, total_seconds: float
) -> list[Gesture]:
    """Convert one board's `gestures` to video time from its start.

    `ramp` spans `total_seconds` of nominal time, of which `played_seconds` precede this board.
    """

    def get_time(nominal_time: float) -> float:
        progress = (played_seconds + nominal_time) / total_seconds
        return ramp.get_time_fraction(progress) * total_seconds / ramp.mean

    return [
        gesture._replace(
            start=get_time(gesture.start) - get_time(0),
            end=get_time(gesture.end) - get_time(0),
            speed=ramp.get_speed((played_seconds + gesture.end) / total_seconds),
        )
        for gesture in gestures
    ]


def _fit_to_clock(gestures: list[Gesture], start: float, time_limit: float | None) -> list[Gesture]:
    """Offset `gestures` by `start`, and compress them if the level's clock would run out."""
    max_seconds = max(time_limit / 2, time_limit - _TIME_LIMIT_MARGIN) if time_limit else math.inf
    scale = min(1, max_seconds / gestures[-1].end)
    return [
        gesture._replace(
            start=start + gesture.start * scale,
            end=start + gesture.end * scale,
            speed=gesture.speed / scale,
        )
        for gesture in gestures
    ]
