"""Particle and entrance effects. Reduced motion disables the particles."""

import math

from gameplay.graphics.easing import ease_out, ease_out_back
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import WHITE, create_box, create_disc, create_path, lighten_color
from gameplay.graphics.sprites import Z_PARTICLES, Animation, Sprite, SpriteGroup, VectorImage
from gameplay.graphics.symbols import SPARKLE

CONFETTI_SECONDS = 1.7
_CONFETTI_COUNT = 42


def pop_in(group: SpriteGroup, sprite: Sprite, x: float, y: float, delay: float = 0) -> None:
    """Scale `sprite` up from nothing at (`x`, `y`), after `delay` seconds."""

    def animate_scale() -> Animation:
        yield from _wait_hidden(group, [sprite], delay)
        for t in group.animator.iter_tween(0.26):
            sprite.set_transform(x, y, ease_out_back(t))
            yield

    group.run(animate_scale(), sprite)


def emit_burst(
    group: SpriteGroup, x: float, y: float, radius: float, color: str, delay: float = 0
) -> None:
    """Animate an expanding ring and eight sparkles from (`x`, `y`), after `delay` seconds."""
    if group.animator.reduced_motion:
        return
    unit = radius / 100
    ring = group.create_sprite(group.get_image(f"ring {radius}", unit, _draw_ring), Z_PARTICLES)
    sparkle = group.get_image(f"sparkle {color} {radius}", unit, _draw_sparkle, color)
    rays = []
    for index in range(8):
        angle, distance = index * 0.785 + 0.3, radius * (0.8 if index % 2 else 1.15)
        rays.append(
            (
                group.create_sprite(sparkle, Z_PARTICLES),
                math.cos(angle) * distance,
                math.sin(angle) * distance,
            )
        )

    def animate_burst() -> Animation:
        yield from _wait_hidden(group, [ring, rays[0][0]], delay)
        for t in group.animator.iter_tween(0.42):
            eased, size = ease_out(t), 1 - t * t
            ring.set_transform(x, y, 0.3 + 0.7 * eased, 0, 1 - eased)
            for sprite, dx, dy in rays:
                sprite.set_transform(x + dx * eased, y + dy * eased, size)
            yield
        group.remove(ring)
        for sprite, _, _ in rays:
            group.remove(sprite)

    group.run(animate_burst())


def emit_confetti(
    group: SpriteGroup, screen: Rect, unit: float, delay: float, colors: list[str]
) -> None:
    """Animate confetti that is launched from both lower corners of `screen` and falls."""
    if group.animator.reduced_motion:
        return
    sprites, pieces = [], []
    for index in range(_CONFETTI_COUNT):
        color, side = colors[index // 2 % len(colors)], 1 if index % 2 else -1
        sprite = group.create_sprite(
            group.get_image(f"paper {color}", unit, _draw_confetti_piece, color), Z_PARTICLES
        )
        sprites.append(sprite)
        drift_fraction, rise_fraction = (
            index * 0.755 % 1,
            index * index * 0.618 % 1,
        )  # low-discrepancy sequences
        start_x, drift = (
            screen.x - side * screen.width / 2,
            side * screen.width * (0.1 + drift_fraction * 0.75),
        )
        rise = screen.height * (0.45 + rise_fraction * 0.65)
        pieces.append((sprite.slot, sprite.image, start_x, drift, rise, 5 + drift_fraction * 9))

    def animate_fall() -> Animation:
        yield from _wait_hidden(group, sprites, delay)
        # A hot loop, which bypasses `Sprite.set_transform`.
        cos, set_sprite = math.cos, group.target.set_sprite
        for t in group.animator.iter_tween(CONFETTI_SECONDS):
            eased, alpha = 1 - (1 - t) ** 6, min(1, 5 - 5 * t)
            base_y = screen.height * (0.9 + 0.62 * t * t)
            for slot, image, start_x, drift, rise, spin in pieces:
                x, y, angle = start_x + drift * eased, base_y - rise * eased, spin * t
                set_sprite(slot, image, Z_PARTICLES, x, y, 1, cos(angle + angle), angle, alpha)
            yield
        for sprite in sprites:
            group.remove(sprite)

    group.run(animate_fall())


def _wait_hidden(group: SpriteGroup, sprites: list[Sprite], delay: float) -> Animation:
    """Wait `delay` seconds with `sprites` at scale 0, so that the host pre-rasterises them."""
    if delay and not group.animator.reduced_motion:
        for sprite in sprites:
            sprite.set_transform(0, 0, 0)
        yield from group.animator.wait(delay)


def _draw_ring() -> VectorImage:
    return VectorImage([create_disc(0, 0, 90, WHITE, 9)], 200, 200)


def _draw_sparkle(color: str) -> VectorImage:
    return VectorImage(
        [
            create_path(SPARKLE, lighten_color(color, 0.3), 0, 0, 0, 0.5),
            create_disc(0, 0, 6, WHITE),
        ],
        52,
        52,
    )


def _draw_confetti_piece(color: str) -> VectorImage:
    return VectorImage([create_box(0, 0, 11, 17, 2.5, lighten_color(color, 0.12))], 13, 19)
