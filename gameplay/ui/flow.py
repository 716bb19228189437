"""The interface that `AdFlow` and `CampaignFlow` implement.

A flow selects each screen, and so each screen's layout, hints and saves. `Settings.flow_module`
names it, and no import statement does, so a bundle carries only its own flow's code.
"""

from typing import Protocol

from gameplay.core import registry
from gameplay.ui.context import Context
from gameplay.ui.navigator import Navigator
from gameplay.ui.screens.screen import Screen


class Flow(Protocol):
    """`open_first_screen` and `open_level` are required. The other methods default to no action."""

    def open_first_screen(self) -> None: ...

    def open_level(self, game: str, level_index: int) -> None: ...

    def advance_time(self, seconds: float) -> None:
        """Called only while the game is visible."""
        return

    def on_input(self) -> None:
        """Called for each pointer or key press, even one that `InputLock` then rejects."""
        return

    def on_host_request(self, kind: str, is_enabled: bool = True) -> None:
        """Handle the host's "skip" or "endCard" event."""
        return

    def sync_host(self, screen: Screen, accepts_input: bool) -> None:
        """Report the drawn `screen` to the host. `accepts_input` is False during its entrance."""
        return

    def sync_storage(self) -> None:
        """Apply what another tab or window has saved."""
        return


def create_flow(context: Context, navigator: Navigator) -> Flow:
    """Import `context.settings.flow_module`, and instantiate its `FLOW` class."""
    flow: Flow = registry.import_attribute(context.settings.flow_module, "FLOW", type)(
        context, navigator
    )
    return flow
