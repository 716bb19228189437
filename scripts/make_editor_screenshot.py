"""Saves a screenshot of the editor to docs/editor.webp."""

import io
import json
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from gameplay.core.values import Json
from gameplay.editor.forms.generator_form import generate_level
from gameplay.networks.checker.chromium import FEATURES_FLAG, find_chromium
from tests.support.editor_page import EditorPage, run_editor
from tests.support.tab import Tab

WINDOW_SIZE, PIXEL_RATIO = (1440, 860), 1.5
LEVELS: list[tuple[str, Json]] = [
    ("ball_sort", {"colors": 3}),
    ("arrow_pick_match", {"shape": "heart", "size": 13, "difficulty": "medium"}),
    ("ball_sort", {"colors": 6, "pour": True}),
    ("arrow_pick_match", {"shape": "star", "no-tray": True}),
]


def capture_editor(variant_path: Path) -> bytes:
    with run_editor(variant_path) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=[FEATURES_FLAG])
        editor = EditorPage(Tab(browser, WINDOW_SIZE, touch=False, ratio=PIXEL_RATIO), url)
        editor.press("Level 2", "#levels")
        editor.wait_for_ad()
        editor.page.wait_for_timeout(3500)  # until the ad's hint pointer is visible
        return editor.page.screenshot()


def main() -> None:
    levels = [generate_level(game, options, "picture") for game, options in LEVELS]
    with tempfile.TemporaryDirectory() as directory:
        variant_path = Path(directory, "summer.json")
        variant_path.write_text(
            json.dumps({"levels": levels, "endCard": {"afterLevels": len(levels)}})
        )
        image = Image.open(io.BytesIO(capture_editor(variant_path)))
    image.save(Path(__file__).parent.parent / "docs/editor.webp", quality=82)


if __name__ == "__main__":
    main()
