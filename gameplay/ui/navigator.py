"""Holds the current screen, and draws it and its backdrop when it changes."""

from gameplay.graphics.sprites import Z_BACKGROUND
from gameplay.ui.backdrop import draw_cover, draw_gradient
from gameplay.ui.context import Context
from gameplay.ui.screens.screen import Screen


class Navigator:
    """The flow navigates by assigning `current`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.current = Screen(context)
        self._drawn_screen: Screen | None = None

    def get_screen(self) -> Screen:
        """Return `current`, drawing it first if it has changed.

        Drawing is deferred to this call, so that the event handler that navigated returns quickly.
        """
        if self._drawn_screen is not self.current:
            if self._drawn_screen:
                self._drawn_screen.on_leave()
                self._drawn_screen.group.clear()
            name = self.current.theme_name
            has_new_theme = name is not None and self._context.set_theme(name)
            if (
                has_new_theme
                or not self._drawn_screen
                or self._drawn_screen.has_custom_background()
                != self.current.has_custom_background()
            ):
                self._draw_backdrop()
            self._drawn_screen = self.current
            self.current.redraw()
        return self.current

    def has_drawn(self) -> bool:
        return self._drawn_screen is not None

    def is_changing(self) -> bool:
        """Return whether `current` has been assigned but not yet drawn."""
        return self._drawn_screen is not self.current

    def redraw(self) -> None:
        self.get_screen().redraw()

    def redraw_with_backdrop(self) -> None:
        if self._drawn_screen:
            self._drawn_screen.group.clear()
        self._drawn_screen = None
        self.get_screen()

    def _draw_backdrop(self) -> None:
        context, theme = self._context, self._context.theme
        context.sprite_cache.clear()
        draw_gradient(
            context.sprite_cache, context.view.bounds, theme.top, theme.bottom, Z_BACKGROUND
        )
        if not self.current.has_custom_background():
            draw_cover(context, context.sprite_cache, "background", 1, Z_BACKGROUND)
