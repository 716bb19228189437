"""Renders the window icon, and the logo for a site's icons, from Ball Sort's ball images."""

import pygame

from gameplay.assets import ASSETS
from gameplay.ball_sort.skins.balls.art import draw_ball, draw_ball_symbol
from gameplay.core.colors import PALETTE
from gameplay.hosts.pygame_host.rasterizer import Rasterizer


def render_ball(color_index: int, symbol_index: int, size: int) -> pygame.Surface:
    art = draw_ball(PALETTE[color_index], draw_ball_symbol(symbol_index, PALETTE[color_index]))
    return Rasterizer(ASSETS, {}).rasterize(art.shapes, art.width, art.height, size / art.width)


if __name__ == "__main__":
    pygame.image.save(render_ball(1, 1, 64), ASSETS / "icon.png")
    logo = pygame.Surface((512, 478), pygame.SRCALPHA)
    for color_index, symbol_index, corner in [
        (0, 0, (0, 222)),
        (1, 3, (256, 222)),
        (2, 1, (128, 0)),
    ]:
        logo.blit(render_ball(color_index, symbol_index, 256), corner)
    pygame.image.save(logo, ASSETS / "default_logo.png")
