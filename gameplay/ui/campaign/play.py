"""The full game's play screen: adds exits, settings and the booster, and syncs with the save."""

from gameplay.core.puzzle import Action
from gameplay.session.campaign_level_flow import CampaignLevelFlow
from gameplay.ui.buttons import Button
from gameplay.ui.campaign.hud import CampaignHud
from gameplay.ui.campaign.layouts import PLAY_LANDSCAPE, PLAY_PORTRAIT
from gameplay.ui.campaign.screen import CampaignRouter
from gameplay.ui.context import Context
from gameplay.ui.layout import Layout
from gameplay.ui.screens.controls import NamedAction
from gameplay.ui.screens.play import PlayScreen, ResultAction


class CampaignPlayScreen(PlayScreen[CampaignLevelFlow]):
    hint_repeat_count = 3

    def __init__(
        self, context: Context, router: CampaignRouter, level_flow: CampaignLevelFlow
    ) -> None:
        super().__init__(context, level_flow)
        self._router = router

    def run_tasks(self) -> bool:
        if self.level_flow.poll_saved_board():
            return super().run_tasks()
        self._reload_level()
        return False

    def on_leave(self) -> None:
        self.level_flow.save()

    def _create_hud(self) -> CampaignHud:
        return CampaignHud(self.context, self.group, self.level_flow)

    def _get_layout(self) -> tuple[Layout, dict[str, int]]:
        parts: dict[str, int] = {
            "level": not self.context.is_hidden("title"),
            "wideSides": max(len(self._list_options()), len(self._list_exits())) > 1,
        }
        return PLAY_LANDSCAPE if self.context.view.is_landscape else PLAY_PORTRAIT, parts

    def _list_actions(self) -> list[NamedAction]:
        return self._list_tools() + self._list_options() + self._list_exits()

    def _draw_result(self, animate: bool) -> list[Button]:
        exits = self._list_exits()
        actions: list[ResultAction] = []
        if self.level_flow.is_won():
            actions.append(("next", "next" if exits else "replay", self._open_next_level))
        actions += self._list_retry_actions() + [(name, "", action) for name, action in exits[-1:]]
        return self._draw_result_card(self.context.view.safe, actions, animate)

    def _list_tools(self) -> list[NamedAction]:
        actions: list[NamedAction] = [("undo", self._undo), ("hint", self._request_hint)]
        if booster := self.level_flow.game.booster:
            actions.append(
                (booster.name, lambda: self._apply_button_action({"type": booster.name}))
            )
        return self._filter_visible(actions + [("restart", self._restart)])

    def _list_options(self) -> list[NamedAction]:
        return self._filter_visible(
            [("mute", self.context.toggle_mute), ("settings", self._open_settings)]
        )

    def _list_exits(self) -> list[NamedAction]:
        exits: list[NamedAction] = []
        if len(self.context.settings.games) > 1:
            exits.append(("menu", self._router.open_menu))
        if len(self.level_flow.levels) > 1:
            exits.append(("levels", self._open_picker))
        return exits

    def _apply_action(self, action: Action) -> None:
        if self.level_flow.sync():
            super()._apply_action(action)
        else:
            self._reload_level()

    def _reload_level(self) -> None:
        """Replace this screen with one that restores the board that another tab saved."""
        self._router.open_level(self.level_flow.game.id, self.level_flow.level_index)

    def _open_next_level(self) -> None:
        self._router.open_next_level(self.level_flow.game.id, self.level_flow.level_index)

    def _open_picker(self) -> None:
        self._router.open_picker(self.level_flow.game.id, self.level_flow.level_index)

    def _open_settings(self) -> None:
        self._router.open_settings(self.level_flow)
