"""The play screen's buttons, and their enabled and highlighted states."""

from collections.abc import Callable

from gameplay.graphics.sprites import Z_HUD, SpriteGroup
from gameplay.session.level_flow import LevelFlow
from gameplay.ui.buttons import Button, LayerButton, bind_mute_icon
from gameplay.ui.context import Context
from gameplay.ui.layer_list import LayerList

type NamedAction = tuple[str, Callable[[], None]]  # a button's name and callback


class Controls:
    def __init__(
        self,
        context: Context,
        group: SpriteGroup,
        level_flow: LevelFlow,
        layers: LayerList,
        actions: list[NamedAction],
    ) -> None:
        self._theme, self._session, self._booster = (
            context.theme,
            level_flow.session,
            level_flow.game.booster,
        )
        self.buttons: list[Button] = []
        for name, action in actions:
            glyph = self._booster.icon if self._booster and name == self._booster.name else name
            button = LayerButton(
                context, layers[get_layer_id(level_flow, name)], name, Z_HUD + 1, action
            )
            if name == "mute":
                bind_mute_icon(context, group, button)
            else:
                button.set_style(context.theme.button, glyph)
            self.buttons.append(button)

    def update(self, is_dead_end: bool) -> None:
        for button in self.buttons:
            if button.name == "hint":
                button.set_style(self._theme.accent if is_dead_end else self._theme.button, "hint")
            button.set_dimmed(self._can_use(button.name) is False)

    def highlight_recovery_buttons(self) -> bool:
        """Pulse the buttons that can resolve a dead end. Return False if all are hidden."""
        buttons = [button for button in self.buttons if button.is_visible]
        recovery_buttons = [button for button in buttons if self._can_use(button.name)]
        recovery_buttons = recovery_buttons or [
            button for button in buttons if button.name in ("hint", "restart")
        ]
        for button in recovery_buttons:
            button.animate_pulse(3)
        return bool(recovery_buttons)

    def _can_use(self, name: str) -> bool | None:
        """Return whether the undo or booster button `name` is usable, or None for other buttons."""
        if self._booster and name == self._booster.name:
            return self._session.can_apply({"type": name})
        return self._session.can_undo() if name == "undo" else None


def get_layer_id(level_flow: LevelFlow, button_name: str) -> str:
    """Return the id of a button's box in a layout, where every game's booster is "booster"."""
    booster = level_flow.game.booster
    return "booster" if booster and button_name == booster.name else button_name
