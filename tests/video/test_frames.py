"""Incremental drawing and conversion give the same frames as the full ones."""

import random

import numpy as np
import pygame
import pytest

from gameplay.assets import ASSETS
from gameplay.graphics.shapes import create_box
from gameplay.hosts.offscreen.surface_host import SurfaceHost
from gameplay.video.frames import FrameConverter
from gameplay.video.host import VideoHost


@pytest.mark.parametrize("size", [(128, 224), (386, 258), (130, 390), (540, 676), (394, 134)])
def test_convert_frame_matches_full_conversion(size):
    rng, noise = random.Random(1), np.random.default_rng(1)
    screen, converter, frames, expected_frames = (
        pygame.Surface(size, 0, 32),
        FrameConverter(size),
        [],
        [],
    )
    for _ in range(25):
        corner = [rng.choice([rng.randrange(side), 128]) % side for side in size]
        rect = screen.get_rect().clip(*corner, rng.randint(1, 300), rng.randint(1, 300))
        patch = pygame.surfarray.make_surface(noise.integers(256, size=(*rect.size, 3)))
        screen.blit(patch, rect)
        frames.append(converter.convert_frame(screen, [rect]).to_ndarray().copy())
        expected_frames.append(FrameConverter(size).convert_frame(screen, []).to_ndarray())
    assert np.array_equal(frames, expected_frames)


def test_video_host_interpolates_rotated_sprite_once_it_stops():
    frames = []
    for host_class in (SurfaceHost, VideoHost):
        host = host_class(ASSETS, 1, "en")
        host.resize(300, 300)
        background = host.create_image([create_box(0, 0, 400, 400, 0, "#000000")], 300, 300, 1)
        image = host.create_image([create_box(0, 0, 150, 150, 9, "#ffffff")], 160, 160, 1)
        host.set_sprite(1, background, 0, 150, 150, 1, 1, 0, 1)
        for angle in (0, 0.2, 0.4, None):
            if angle is not None:
                host.set_sprite(2, image, 20, 150, 150, 1, 1, angle, 1)
            frames.append(pygame.image.tobytes(host.render_frame(), "RGB"))
        host.close()
    assert [expected == frame for expected, frame in zip(frames, frames[4:])] == [1, 0, 0, 1]
