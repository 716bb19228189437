"""Generates each campaign's contact sheet and the difficulty chart in docs/."""

import html
import json
import tempfile
from pathlib import Path

import pygame
from PIL import Image

from gameplay.assets import ASSETS
from gameplay.common.files import write_tree
from gameplay.core.registry import GAME_IDS
from gameplay.hosts.offscreen.player import OffscreenPlayer
from gameplay.hosts.offscreen.surface_host import SurfaceHost
from gameplay.packaging.staging import Stager
from gameplay.packaging.staging.build_kind import CAMPAIGN
from gameplay.variant.reader import parse_variants
from gameplay.variant.texts import get_default_english_texts

DOCS_DIRECTORY = Path(__file__).parent.parent / "docs"
SCREEN_SIZE, THUMBNAIL_SIZE, GAP = (390, 844), (156, 338), 6
COLUMNS, ROWS = 10, 4
PLOT_LEFT, PIXELS_PER_LEVEL, PLOT_HEIGHT, PLOT_SPACING = 44, 2.5, 150, 210  # in pixels


def render_contact_sheet(game_id: str) -> Image.Image:
    """Return a grid of screenshots of the first `COLUMNS * ROWS` levels of `game_id`."""
    width, height = THUMBNAIL_SIZE[0] + GAP, THUMBNAIL_SIZE[1] + GAP
    sheet = Image.new("RGB", (COLUMNS * width - GAP, ROWS * height - GAP), "white")
    (variant,) = parse_variants({"game": game_id, "autoHint": False})
    with tempfile.TemporaryDirectory() as directory:
        write_tree(Path(directory), Stager(variant).stage("pygame", CAMPAIGN).files)
        host = SurfaceHost(Path(directory))
        player = OffscreenPlayer(host, SCREEN_SIZE)
        for index in range(COLUMNS * ROWS):
            player.app.flow.open_level(game_id, index)
            player.wait(1)
            screenshot = Image.frombytes(
                "RGB", SCREEN_SIZE, pygame.image.tobytes(host.render_frame(), "RGB")
            )
            corner = (index % COLUMNS * width, index // COLUMNS * height)
            sheet.paste(screenshot.resize(THUMBNAIL_SIZE, Image.Resampling.LANCZOS), corner)
    return sheet


def plot_difficulty(game_id: str, top: int) -> str:
    """Return SVG elements that plot each level's difficulty. Hard levels are red."""
    levels = json.loads((ASSETS / f"levels/{game_id}.json").read_bytes())
    title, bottom = html.escape(get_default_english_texts()[game_id]), top + PLOT_HEIGHT
    parts = [f'<text x="{PLOT_LEFT}" y="{top - 10}" font-weight="bold">{title}</text>']
    for tick in (0, 0.5, 1):
        y = bottom - tick * PLOT_HEIGHT
        parts.append(f'<path d="M{PLOT_LEFT} {y}h{PIXELS_PER_LEVEL * len(levels)}" stroke="#dde"/>')
        parts.append(f'<text x="{PLOT_LEFT - 8}" y="{y + 4}" text-anchor="end">{tick:g}</text>')
    for number in (1, *range(50, len(levels), 50)):
        x = PLOT_LEFT + number * PIXELS_PER_LEVEL
        parts.append(f'<text x="{x}" y="{bottom + 18}" text-anchor="middle">{number}</text>')
    for number, level in enumerate(levels, 1):
        x, y = PLOT_LEFT + number * PIXELS_PER_LEVEL, bottom - level["difficulty"] * PLOT_HEIGHT
        color = "#e0314b" if level.get("hard") else "#3563e9"
        parts.append(f'<circle cx="{x}" cy="{y:g}" r="2.2" fill="{color}"/>')
    return "".join(parts)


def main() -> None:
    for game_id in GAME_IDS:
        render_contact_sheet(game_id).save(DOCS_DIRECTORY / f"{game_id}_levels.webp", quality=70)
    plots = "".join(
        plot_difficulty(game_id, 32 + index * PLOT_SPACING)
        for index, game_id in enumerate(GAME_IDS)
    )
    (DOCS_DIRECTORY / "difficulty.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 850 {len(GAME_IDS) * PLOT_SPACING}" '
        'font-family="sans-serif" font-size="13" fill="#223">'
        f'<rect width="100%" height="100%" fill="#fff"/>{plots}</svg>\n'
    )


if __name__ == "__main__":
    main()
