"""The base class of all screens: button handling, redrawing and per-frame hooks."""

from collections.abc import Callable

from gameplay.core.values import Json
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import Z_HUD, Sprite, SpriteGroup, VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.ui.buttons import Button
from gameplay.ui.context import Context
from gameplay.ui.layer_list import LayerList
from gameplay.ui.theme import TextStyle


class Screen:
    name = ""
    theme_name: str | None = None  # "" selects the variant's theme; None keeps the current one
    default_target = ""  # receives the initial focus, and Enter while nothing has focus
    shortcuts: dict[str, str] = {}  # additional shortcuts: a button name by key
    layers: LayerList | None = None  # None on a screen that a scene cannot change

    def __init__(self, context: Context) -> None:
        self.context = context
        self.group = SpriteGroup(context.animator)
        self.buttons: list[Button] = []
        self._pressed_button: Button | None = None

    def draw(self) -> None:
        """Create the sprites and buttons for the current viewport."""
        raise NotImplementedError

    def redraw(self) -> None:
        self.group.clear()
        self.buttons, self._pressed_button = [], None
        self.draw()
        if self.layers:
            self.layers.draw_scene(self.group)

    def has_custom_background(self) -> bool:
        """Return whether the scene overrides `background`, so that this screen draws that image."""
        return bool(self.layers and self.layers.get_props("background"))

    def add_button(self, name: str, rect: Rect, action: Callable[[], None]) -> Button:
        self.buttons.append(Button(self.context, self.group, name, rect, Z_HUD + 1, action))
        return self.buttons[-1]

    def find_button(self, name: str) -> Button | None:
        for button in self.buttons:
            if button.name == name:
                return button
        return None

    def draw_heading(
        self, text: str, rect: Rect, size: float, text_style: TextStyle | None = None
    ) -> Sprite:
        """Draw `text` in `rect` as a heading, directly on the background."""
        text_bounds = Rect(0, 0, rect.width - size * 0.2, rect.height)
        shapes = layout_text(
            self.context.host,
            text,
            text_bounds,
            size,
            *text_style or self.context.theme.heading_style,
        )
        art = VectorImage(shapes, rect.width, rect.height + size * 0.4)
        return self.group.create_sprite_from_art(art, Z_HUD + 1).set_transform(rect.x, rect.y)

    def list_targets(self) -> list[tuple[str, Rect]]:
        """Return the name and screen rectangle of everything that can be tapped."""
        return [
            (button.name, button.get_hit_rect()) for button in self.buttons if button.is_visible
        ]

    def handle_pointer(self, kind: str, x: float = 0, y: float = 0) -> bool:
        """Handle a "down", "move", "up" or "cancel" event. Return whether a button consumed it."""
        if kind == "down":
            self.handle_pointer("cancel")
            hit_margin = self.context.view.gap / 4
            self._pressed_button = next(
                (
                    button
                    for button in self.buttons
                    if button.is_visible
                    and button.get_hit_rect().inflate(hit_margin).contains_point(x, y)
                ),
                None,
            )
        pressed_button = self._pressed_button
        if pressed_button is None:
            return False
        is_inside = kind != "cancel" and pressed_button.get_hit_rect().inflate(
            self.context.view.gap
        ).contains_point(x, y)
        if kind in ("up", "cancel"):
            self._pressed_button = None
        if kind == "up" and is_inside:
            pressed_button.animate_release()
            pressed_button.action()
            self.context.play_sound("tap")
        else:
            pressed_button.set_pressed(is_inside)
        return True

    def zoom(self, x: float, y: float, factor: float, dx: float, dy: float) -> bool:
        """Scale by `factor` about (`x`, `y`) and pan by (`dx`, `dy`). Return whether it moved."""
        return False

    def on_leave(self) -> None:
        """Save any state that must persist. Called when the screen is hidden or replaced."""

    def advance_time(self, seconds: float) -> None:
        """Advance the screen's timers by `seconds`."""
        if self.layers and self.layers.scene:
            self.layers.scene.advance_time(seconds)

    def run_tasks(self) -> bool:
        """Run one frame's slice of any background task. Return whether work remains."""
        return False

    def has_blocking_task(self) -> bool:
        """Return whether the player is waiting for a background task."""
        return False

    def describe(self) -> Json:
        """Return this screen's additional fields of `App.snapshot`."""
        return {"state": None}
