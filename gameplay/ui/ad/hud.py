"""An ad's HUD, with its headline and app icon."""

from gameplay.ui.screens.hud import Hud
from gameplay.ui.theme import TextStyle


class AdHud(Hud):
    def get_parts(self) -> dict[str, int]:
        parts = super().get_parts()
        # The side bar keeps this space for notices.
        parts["headline"] = (
            self._has_headline() or parts["tutorial"] or self._context.view.is_landscape
        )
        return parts

    def get_message(self, tutorial_text: str) -> tuple[str, str]:
        hook = self._context.get_text(self._level_flow.game.id + ".hook")
        return tutorial_text or self._get_headline_text(hook), ""

    def _has_bar(self) -> bool:
        return any(self.get_parts().values())

    def _has_headline(self) -> bool:
        return not self._context.is_hidden("title")

    def _is_image_shown(self, layer_id: str) -> bool:
        return layer_id == "icon" or super()._is_image_shown(layer_id)

    def _get_plain_text_style(self) -> tuple[float, TextStyle]:
        theme = self._context.theme
        return 31, (theme.bar_text, None) if theme.is_flat else theme.outlined_style
