"""The flow of the full game: a menu, each game's levels in order, and the player's saves."""

from typing import TYPE_CHECKING

from gameplay.session.save_data import SaveData
from gameplay.ui.context import Context
from gameplay.ui.flow import Flow
from gameplay.ui.navigator import Navigator

if TYPE_CHECKING:
    from gameplay.session.campaign_level_flow import CampaignLevelFlow


class CampaignFlow(Flow):
    """Each screen is imported when it is first opened, so the first frame waits for only one."""

    def __init__(self, context: Context, navigator: Navigator) -> None:
        self._context, self._navigator = context, navigator
        self._previous_screen = navigator.current
        context.preferences = self.save_data = SaveData(context.host)
        for game in context.settings.games:
            self.save_data.migrate_v1_stars(context.get_levels(game))

    def open_first_screen(self) -> None:
        games = self._context.settings.games
        if len(games) > 1:
            self.open_menu()
        else:
            self.open_level(
                games[0],
                self.save_data.get_first_unsolved_index(self._context.get_levels(games[0])),
            )

    def open_level(self, game: str, level_index: int) -> None:
        from gameplay.session.campaign_level_flow import CampaignLevelFlow
        from gameplay.ui.campaign.play import CampaignPlayScreen

        context, host = self._context, self._context.host
        level_flow = CampaignLevelFlow(
            context.settings,
            self.save_data,
            context.get_levels(game),
            level_index,
            host.get_time,
            host.emit_event,
        )
        self._navigator.current = CampaignPlayScreen(context, self, level_flow)

    def open_next_level(self, game: str, won_index: int) -> None:
        """Open the level after `won_index`.

        After the last level, open the first unsolved one, or else the ending screen. A game with
        one level returns to its first screen.
        """
        levels = self._context.get_levels(game)
        first_unsolved_index = self.save_data.get_first_unsolved_index(levels)
        if won_index + 1 < len(levels):
            self.open_level(game, won_index + 1)
        elif first_unsolved_index < won_index:
            self.open_level(game, first_unsolved_index)
        elif won_index:
            self._open_ending(game)
        else:
            self.open_first_screen()

    def open_menu(self) -> None:
        from gameplay.ui.campaign.menu import MenuScreen

        self._navigator.current = MenuScreen(self._context, self)

    def open_picker(self, game: str, level_index: int) -> None:
        from gameplay.ui.campaign.picker import PickerScreen

        self._previous_screen = self._navigator.current
        self._navigator.current = PickerScreen(self._context, self, game, level_index)

    def open_settings(self, level_flow: "CampaignLevelFlow") -> None:
        from gameplay.ui.campaign.settings import SettingsScreen

        self._previous_screen = self._navigator.current
        self._navigator.current = SettingsScreen(self._context, self, level_flow)

    def open_previous_screen(self) -> None:
        self._navigator.current = self._previous_screen

    def sync_storage(self) -> None:
        if self.save_data.refresh():
            self._context.sync_music()
            self._navigator.redraw()

    def _open_ending(self, game: str) -> None:
        from gameplay.ui.campaign.ending import EndingScreen

        self._navigator.current = EndingScreen(self._context, self, game)


FLOW = CampaignFlow
