"""Records the three templates, side by side, to docs/demo.webp."""

from itertools import islice
from pathlib import Path

import pygame
from PIL import Image

from gameplay.assets import ASSETS
from gameplay.variant.reader import read_variant
from gameplay.variant.variant import Variant
from gameplay.video.mp4 import FRAME_RATE
from gameplay.video.plan import plan_video
from gameplay.video.recording_session import RecordingSession

VIDEO_SIZE, GAP = (360, 680), 10
SECONDS = 15
FRAME_STEP = 3  # game frames per output frame
TEMPLATES = ("rescue", "juice_bar", "fox_painting")


def record_frames(variant: Variant) -> list[Image.Image]:
    video_keys = variant.keys.video.model_copy(update={"safe_zone": "none"})
    variant = variant._replace(keys=variant.keys.model_copy(update={"video": video_keys}))
    session = RecordingSession(variant, VIDEO_SIZE, "en")
    plans = plan_video(variant, "win", SECONDS, session.validation_cache)
    with session.open_ad(plans) as playback:
        host, frames = playback.host, playback.iter_frames(SECONDS * FRAME_RATE)
        return [
            Image.frombytes("RGB", VIDEO_SIZE, pygame.image.tobytes(host.render_frame(), "RGB"))
            for _ in islice(frames, 0, None, FRAME_STEP)
        ]


def join_horizontally(images: tuple[Image.Image, ...]) -> Image.Image:
    frame = Image.new("RGB", (len(images) * (VIDEO_SIZE[0] + GAP) - GAP, VIDEO_SIZE[1]), "white")
    for index, image in enumerate(images):
        frame.paste(image, (index * (VIDEO_SIZE[0] + GAP), 0))
    return frame


def main() -> None:
    variants = (read_variant(ASSETS / f"templates/{name}.json") for name in TEMPLATES)
    recordings = map(record_frames, variants)
    first, *rest = map(join_horizontally, zip(*recordings))
    output_path = Path(__file__).parent.parent / "docs/demo.webp"
    duration = round(1000 * FRAME_STEP / FRAME_RATE)
    first.save(
        output_path, save_all=True, append_images=rest, duration=duration, quality=72, kmax=0
    )


if __name__ == "__main__":
    main()
