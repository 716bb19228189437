"""Draws a board with every tube key, in each Ball Sort skin, to docs/tube_keys.webp."""

import tempfile
from pathlib import Path

import pygame
from PIL import Image

from gameplay.common.files import write_tree
from gameplay.core.registry import list_skins
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.surface_host import SurfaceHost
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import CAMPAIGN
from gameplay.variant.reader import parse_variants

SCREEN_SIZE, BOARD_TOP, BOARD_BOTTOM, GAP = (390, 844), 130, 752, 8
LEVEL = {
    "moveRule": "pour",
    "tubes": [
        {"position": [0, 0], "balls": [1, 1, 1, 0], "hidden": 2},
        {"position": [1, 0], "balls": [3, 4, 0, 0], "lock": {"tubes": 2}},
        {"position": [3, 0], "balls": [0, 4, 3, 3], "lock": {"color": 1}},
        {"position": [4, 0], "balls": [3, 0, 2, 1]},
        {"position": [0, 1], "balls": [2, 2], "onlyColor": 2},
        {"position": [1, 1], "balls": [4], "capacity": 3},
        {"position": [2, 1], "balls": [0] * 7, "capacity": 12, "onlyColor": 0, "receiveOnly": True},
        {"position": [3, 1], "balls": [], "capacity": 2, "buffer": True},
        {"position": [4, 1], "balls": [2]},
    ],
}


def render_board(skin: str) -> Image.Image:
    (variant,) = parse_variants({"levels": [LEVEL], "skin": skin, "autoHint": False})
    with tempfile.TemporaryDirectory() as directory:
        write_tree(Path(directory), Stager(variant).stage("pygame", CAMPAIGN).files)
        host = SurfaceHost(Path(directory))
        player = OffscreenPlayer(host, SCREEN_SIZE)
        player.play([(8, 7)])  # the first move dismisses the hint pointer
        player.wait(3)
        pixels = pygame.image.tobytes(host.render_frame(), "RGB")
    screenshot = Image.frombytes("RGB", SCREEN_SIZE, pixels)
    return screenshot.crop((0, BOARD_TOP, SCREEN_SIZE[0], BOARD_BOTTOM))


def main() -> None:
    boards = [render_board(skin.name) for skin in list_skins("ball_sort")]
    step = SCREEN_SIZE[0] + GAP
    sheet = Image.new("RGB", (len(boards) * step - GAP, BOARD_BOTTOM - BOARD_TOP), "white")
    for index, board in enumerate(boards):
        sheet.paste(board, (index * step, 0))
    sheet.save(Path(__file__).parent.parent / "docs/tube_keys.webp", quality=88)


if __name__ == "__main__":
    main()
