"""The interface that a platform implements. Lengths are CSS pixels; angles, clockwise radians."""

from collections.abc import Callable
from typing import Any, Protocol

from gameplay.core.storage import Storage

# A drawing primitive. The origin is the image's centre, and a stroke width of 0 means fill.
#   ("box", x, y, width, height, radius, paint, stroke)     centred on x, y
#   ("path", svg_data, paint, stroke, x, y, scale_x, scale_y)
#   ("text", text, x, y, size, color, edge_color, edge_width)     centred on x, y
#   ("stamp", image, x, y, degrees)
#   ("picture", file, x, y, width, height, tint, opacity)
#   ("slices", file, width, height, border, tint, opacity)     a nine-slice, whose corners
#       measure `border` times the short side, in both the file and the box
# A paint is "#rrggbb", "#rrggbbaa", ("linear", x0, y0, x1, y1, stops) or
# ("radial", x, y, radius, stops), where stops are offset, colour, offset, colour...
type Shape = tuple[Any, ...]

# The app's event handler. It is called with one of these argument lists:
#   "size", width, height, top, right, bottom, left     the last four are safe-area insets
#   "down", "move", "up" or "cancel", then x, y and a pointer id
#   "wheel", x, y, factor     which returns whether it zoomed
#   "key", name     as the DOM names it, in lower case, or "shift+tab". Returns whether it was used
#   "visible", bool
#   "skip"          the ad network requests the end card
#   "endCard", bool     whether the ad may show an end card; False if the network has its own
#   "mute"          the ad network requests silence, until the player unmutes
#   "sceneEvent", name     previews a scene's event, such as "win", without changing the board
#   "snapshot"      which returns JSON for QA automation
type Listener = Callable[..., str | bool | None]


class RenderTarget(Protocol):
    """What a `SpriteGroup` draws on: the host, or a proxy that transforms its sprites."""

    def create_image(self, shapes: list[Shape], width: float, height: float, unit: float) -> int:
        """Rasterise `shapes` at `unit` CSS pixels per shape unit, and return the image's id."""

    def release_image(self, image: int) -> None:
        """Free the image with this id."""

    def set_sprite(
        self,
        slot: int,
        image: int,
        z: float,
        x: float,
        y: float,
        scale_x: float,
        scale_y: float,
        angle: float,
        alpha: float,
        *bands: float,
    ) -> None:
        """Display `image` in `slot`, centred on (`x`, `y`). Sprites are ordered by `z`, then slot.

        With `bands`, the image must be a single white path, and is filled with colour bands that
        stay horizontal at any `angle`. Each band, from the top, is three numbers: its colour as
        0xRRGGBB, the offset of its top edge below `y`, and that edge's extra sag at the centre.
        """

    def remove_sprite(self, slot: int) -> None:
        """Stop displaying the sprite in `slot`."""


class Host(RenderTarget, Storage, Protocol):
    reduced_motion: bool
    waits_for_tap: bool  # True if the ad network forbids timers before the first tap

    def listen(self, listener: Listener) -> None:
        """Register `listener` for all events. Send it a "size" event before returning."""

    async def present_frame(self, idle_seconds: float) -> bool:
        """Present the changed sprites, and wait for the next frame.

        If `idle_seconds` is nonzero, wait that long or until an event instead. Return False if the
        player has closed the game.
        """

    def is_rasterizing(self) -> bool:
        """Return whether a new screen is still being rasterised behind the previous frame."""

    def get_time(self) -> float:
        """Return the time in seconds on a monotonic clock."""

    def read_asset(self, name: str) -> bytes:
        """Return the content of the staged file `name`."""

    def measure_text(self, text: str) -> float:
        """Return the width of `text` at font size 1."""

    def get_texts(self) -> tuple[str, dict[str, str]]:
        """Return the selected language's tag, and its texts by key."""

    def set_clip_rect(self, left: float, top: float, right: float, bottom: float) -> None:
        """Clip the sprites at depth `Z_CLIPPED` to these edges. Call it before `set_sprite`."""

    def crop_sprite(self, slot: int, top: float) -> None:
        """Hide the part of `slot`'s sprite above the screen line `top`, until `set_sprite`."""

    def get_pixel_size(self) -> float:
        """Return the size of one device pixel, in CSS pixels."""

    def play_sound(self, sound: str) -> None:
        """Play a sound once."""

    def set_music_enabled(self, is_enabled: bool) -> None:
        """Start or stop the music loop."""

    def emit_event(self, event: str) -> None:
        """Report ready, start, progress25/50/75, win, lose, retry, end or cta to the platform."""

    def set_cta_rect(self, x: float, y: float, width: float, height: float, label: str) -> None:
        """Report the install button's rectangle. A `width` of 0 disables the button.

        A page needs it because the store must be opened from a DOM event handler.
        """
