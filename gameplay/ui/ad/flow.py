"""The flow of an ad: a few levels, then the end card. It saves nothing."""

from gameplay.graphics.text_layout import strip_break_marks
from gameplay.session.ad_level_flow import AdLevelFlow, AdPlaythrough
from gameplay.ui.ad.play import AdPlayScreen
from gameplay.ui.context import Context
from gameplay.ui.flow import Flow
from gameplay.ui.navigator import Navigator
from gameplay.ui.screens.screen import Screen

_DISABLED_CTA = (0, 0, 0, 0, "")


class AdFlow(Flow):
    def __init__(self, context: Context, navigator: Navigator) -> None:
        self._context, self._navigator = context, navigator
        self._playthrough = self._create_playthrough()
        self._has_end_card = True  # False where the ad network shows its own
        self._reported_cta: tuple[object, ...] = ()  # the last arguments to `Host.set_cta_rect`

    def open_first_screen(self) -> None:
        self._playthrough = self._create_playthrough()
        if self._context.settings.end_after_levels:
            self._open_level_or_end_card()
        else:  # the level is never displayed by itself, but an end card may show its board
            self.open_level(*self._context.settings.ad_boards[0])
            self.open_end_card()

    def open_level(self, game: str, level_index: int) -> None:
        """Make a new play screen for level `level_index` of `game` the current screen."""
        context, host = self._context, self._context.host
        levels = context.get_levels(game)
        level_flow = AdLevelFlow(
            context.settings, self._playthrough, levels, level_index, host.get_time, host.emit_event
        )
        self._navigator.current = self._play_screen = AdPlayScreen(context, self, level_flow)

    def open_next_level(self) -> None:
        self._playthrough.win_count += 1
        self._open_level_or_end_card()

    def open_end_card(self) -> None:
        from gameplay.ui.ad.end_card import EndCard, FinalBoard  # not needed for the first frame

        screen_class = EndCard
        if not self._has_end_card:
            screen_class = FinalBoard
        elif self._context.settings.end_style == "overlay":
            from gameplay.ui.ad.overlay_card import OverlayCard

            screen_class = OverlayCard
        screen = screen_class(self._context, self._play_screen, self.open_first_screen)
        self._navigator.current = screen
        self._context.host.emit_event("end")

    def advance_time(self, seconds: float) -> None:
        self._playthrough.advance_time(seconds)

    def on_input(self) -> None:
        self._playthrough.on_input()

    def on_host_request(self, kind: str, is_enabled: bool = True) -> None:
        if kind == "endCard":
            self._has_end_card = is_enabled
        elif isinstance(self._navigator.current, AdPlayScreen):
            self._navigator.get_screen()  # the end card needs a board that has been drawn
            self.open_end_card()

    def sync_host(self, screen: Screen, accepts_input: bool) -> None:
        """Report the install button's rectangle to the host if it changed.

        The page opens the store without the game, so a moved button is disabled until
        `accepts_input`.
        """
        button = screen.find_button("cta")
        if button is None:
            return
        rect = button.get_hit_rect()
        cta = (
            rect.x,
            rect.y,
            rect.width,
            rect.height,
            strip_break_marks(button.label or self._context.get_text("cta")),
        )
        if not button.is_visible or (cta != self._reported_cta and not accepts_input):
            cta = _DISABLED_CTA
        if cta != self._reported_cta:
            self._reported_cta = cta
            self._context.host.set_cta_rect(*cta)

    def _create_playthrough(self) -> AdPlaythrough:
        return AdPlaythrough(self._context.settings, self._context.host.waits_for_tap)

    def _open_level_or_end_card(self) -> None:
        level = self._playthrough.get_next_level()
        if level is None:
            self.open_end_card()
        else:
            self.open_level(*level)


FLOW = AdFlow
