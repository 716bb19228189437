"""Draws a video's timed captions, each in place of the current screen's headline."""

from collections.abc import Sequence

from gameplay.graphics.effects import pop_in
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import WHITE, create_box
from gameplay.graphics.sprites import Z_TOP, SpriteGroup, VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.ui.context import Context
from gameplay.ui.screens.screen import Screen
from gameplay.variant.video import Caption
from gameplay.video.flow import VideoEndCard, VideoPlayScreen
from gameplay.video.safe_zone import SafeZone
from gameplay.video.texts import get_caption_key

# At a view scale of 1.
_FONT_SIZE, _PADDING = 27, 9
_MIN_WIDTH, _MIN_HEIGHT, _MAX_HEIGHT = 250, 54, 76
_BACKGROUND_COLOR = "#14121f"


class CaptionTrack:
    def __init__(self, context: Context, captions: Sequence[Caption], zone: SafeZone) -> None:
        self._context, self._captions, self._zone = context, captions, zone
        self._group = SpriteGroup(context.animator)
        self._index: int | None = None
        self._screen: Screen | None = None

    def update(self, time: float, screen: Screen) -> None:
        """Show the caption that is due at `time`, if any, on `screen`."""
        indices = (
            index
            for index, caption in enumerate(self._captions)
            if caption.start <= time < caption.end
        )
        index, previous_index = next(indices, None), self._index
        if index == previous_index and (index is None or screen is self._screen):
            return
        self._index, self._screen = index, screen
        self._group.clear()
        if isinstance(screen, VideoPlayScreen | VideoEndCard):
            screen.set_headline_hidden(index is not None)
        if index is not None:
            self._draw_caption(index, screen, animate=time > 0 and index != previous_index)

    def _draw_caption(self, index: int, screen: Screen, animate: bool) -> None:
        assert screen.layers
        context, scale = self._context, self._context.view.scale
        x, y, width, height = self._get_rect(screen.layers["headline"].rect)
        bounds = Rect(0, 0, width - 2 * _PADDING * scale, height - _PADDING * scale)
        text = context.get_text(get_caption_key(index), "{n}")  # a caption has no placeholder
        lines = layout_text(context.host, text, bounds, _FONT_SIZE * scale, WHITE)
        if isinstance(screen, VideoPlayScreen | VideoEndCard):  # else the box hides the headline
            size = lines[0][4]
            text_width = max(context.host.measure_text(line[1]) for line in lines) * size
            width = min(width, text_width + 3 * _PADDING * scale)
            height = min(height, 1.12 * size * len(lines) + 1.6 * _PADDING * scale)
        shapes = [create_box(0, 0, width, height, 12 * scale, _BACKGROUND_COLOR), *lines]
        sprite = self._group.create_sprite_from_art(VectorImage(shapes, width, height), Z_TOP + 1)
        sprite.set_transform(x, y)
        if animate:
            pop_in(self._group, sprite, x, y)

    def _get_rect(self, headline: Rect) -> Rect:
        """Return `headline` at a legible size, inside the zone."""
        view = self._context.view
        limit = self._zone.get_text_rect(view)
        width = min(limit.width, max(headline.width, _MIN_WIDTH * view.scale))
        height = min(_MAX_HEIGHT * view.scale, max(headline.height, _MIN_HEIGHT * view.scale))
        max_x, max_y = (limit.width - width) / 2, (limit.height - height) / 2
        x = max(limit.x - max_x, min(headline.x, limit.x + max_x))
        return Rect(x, max(limit.y - max_y, min(headline.y, limit.y + max_y)), width, height)
