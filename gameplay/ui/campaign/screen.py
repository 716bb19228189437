"""The base class and the router interface of the full game's screens."""

from typing import Protocol

from gameplay.graphics.rect import Rect, create_rect_from_edges
from gameplay.graphics.shapes import WHITE, create_disc, create_path
from gameplay.graphics.sprites import VectorImage
from gameplay.session.campaign_level_flow import CampaignLevelFlow
from gameplay.session.save_data import SaveData
from gameplay.ui.context import Context
from gameplay.ui.screens.screen import Screen

_FLAME_PATH = "M1-13C3-6 9-3 9 4A9 8 0 0 1-9 4C-9 0-7-3-5-5C-5-2-4-1-3-1C-4-6-2-10 1-13Z"


class CampaignRouter(Protocol):
    """The part of `CampaignFlow` that its screens use."""

    save_data: SaveData

    def open_level(self, game: str, level_index: int) -> None: ...

    def open_next_level(self, game: str, won_index: int) -> None: ...

    def open_menu(self) -> None: ...

    def open_picker(self, game: str, level_index: int) -> None: ...

    def open_settings(self, level_flow: CampaignLevelFlow) -> None: ...

    def open_previous_screen(self) -> None:
        """Return to the screen that opened the picker or the settings, with its state intact."""


class CampaignScreen(Screen):
    def __init__(self, context: Context, router: CampaignRouter) -> None:
        super().__init__(context)
        self.router, self.progress = router, router.save_data

    def draw_header(self, title: str) -> Rect:
        """Draw `title` and a back button. Return the bounds that remain below them."""
        view = self.context.view
        size, height = view.button_size, view.button_size + 2.5 * view.gap
        y = view.top + height / 2
        back_rect = Rect(view.left + 1.25 * view.gap + size / 2, y, size, size)
        back_button = self.add_button("back", back_rect, self.router.open_previous_screen)
        back_button.set_style(self.context.theme.button, "back")
        width = view.safe.width - 230 * view.scale
        self.draw_heading(title, Rect(view.safe.x, y, width, size), 36 * view.scale)
        return create_rect_from_edges(view.left, view.top + height, view.right, view.bottom)


def create_hard_mark() -> VectorImage:
    """Return a flame on a red disc, which marks a hard level."""
    shapes = [
        create_disc(0, 0, 20, WHITE),
        create_disc(0, 0, 17, "#e5233d"),
        create_path(_FLAME_PATH, "#ffd23f"),
    ]
    return VectorImage(shapes, 42, 42)
