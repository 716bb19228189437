"""Records a variant's video and its store screenshots."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path

import av
import pygame

from gameplay.core import registry
from gameplay.video.frames import FrameConverter
from gameplay.video.mp4 import AUDIO_BIT_RATE, FRAME_RATE, write_mp4
from gameplay.video.recording_session import RecordingSession
from gameplay.video.schedule import BoardPlan
from gameplay.video.soundtrack import mix_sounds, read_voice_over

# delays before a still: after a tap, and after the result
_MID_MOVE_SECONDS, _CARD_SECONDS = 0.4, 1.4
_APP_STORE_AUDIO_BIT_RATE = 256_000


def record_video(
    session: RecordingSession,
    plans: list[BoardPlan],
    seconds: float,
    path: Path,
    on_frame: Callable[[], None] = lambda: None,
    expected_path: Path | None = None,
    is_full_game: bool = False,
) -> list[tuple[float, str]]:
    """Write the MP4 to `path`, and return (time, name) for each sound effect in it.

    `expected_path` is passed to `write_mp4`.
    """
    frame_count, converter = round(seconds * FRAME_RATE), FrameConverter(session.size)
    voice_paths = session.variant.keys.video.voice_over
    voice_over = read_voice_over(voice_paths.get_value(session.language)) if voice_paths else None
    with (session.open_campaign if is_full_game else session.open_ad)(plans) as playback:
        host = playback.host
        sound_events: list[tuple[float, str]] = []

        def iter_video_frames() -> Iterator[av.VideoFrame]:
            for _ in playback.iter_frames(frame_count):
                sound_events.extend((playback.time, name) for _, name in host.sounds)
                host.sounds.clear()
                on_frame()
                yield converter.convert_frame(host.render_frame(), host.dirty_rects)

        write_mp4(
            path,
            session.size,
            iter_video_frames(),
            lambda: mix_sounds(host.read_asset, sound_events, frame_count / FRAME_RATE, voice_over),
            expected_path,
            _APP_STORE_AUDIO_BIT_RATE if is_full_game else AUDIO_BIT_RATE,
        )
    return sound_events


def capture_stills(session: RecordingSession, plan: BoardPlan) -> list[bytes]:
    """Return four PNGs, from the start of `plan` to its result.

    They show the full game, so there is no hand or install button.
    """
    puzzle = registry.get_game(plan.sequence.entry.game).puzzle
    actions = [puzzle.convert_move_to_action(move) for move in plan.sequence.moves]
    actions = actions[:-1] if plan.sequence.ending == "short" else actions
    boundaries = [(len(actions) * part + 2) // 3 for part in (0, 1, 2, 3)]
    with session.open_campaign([plan]) as playback:
        player, host = playback.player, playback.host
        stills = [_encode_png(host.render_frame())]
        for start, end in zip(boundaries, boundaries[1:]):
            for action in actions[start:end]:
                if action is actions[end - 1]:
                    player.wait_until_idle()
                player.tap(*player.get_action_targets(action))
            if end < len(actions):
                player.wait(_MID_MOVE_SECONDS)
            elif start < end:
                player.wait_until(
                    lambda snapshot: snapshot["screen"] != "play" or not snapshot["busy"]
                )
                player.wait(_CARD_SECONDS)
            stills.append(_encode_png(host.render_frame()))
    return stills


def _encode_png(screen: pygame.Surface) -> bytes:
    file = io.BytesIO()
    pygame.image.save(screen, file, "png")
    return file.getvalue()
