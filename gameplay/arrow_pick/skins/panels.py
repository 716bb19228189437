"""The background panels of the board and the tray, and the lives indicator."""

from gameplay.arrow_pick.skins.camera import Camera
from gameplay.graphics.host import Shape
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import (
    create_box,
    create_path,
    create_vertical_gradient,
    lighten_color,
)
from gameplay.graphics.sprites import Z_BOARD, Z_MOVING, Animation, SpriteGroup, VectorImage
from gameplay.ui.context import Context
from gameplay.ui.theme import ALERT_COLOR, Theme


def draw_panel(
    x: float, width: float, height: float, radius: float, border_width: float, theme: Theme
) -> list[Shape]:
    """Draw a rounded panel with a gradient border, or a hairline if `border_width` is 0."""
    border_gradient = create_vertical_gradient(
        -height / 2, height / 2, 0, lighten_color(theme.shelf, 0.28), 1, theme.shelf
    )
    stroke_width = border_width or 1
    background = create_box(
        x, 0, width - stroke_width, height - stroke_width, radius, theme.lot_paint
    )
    return [
        background,
        background[:6] + (border_gradient if border_width else theme.text + "24", stroke_width),
    ]


def draw_board_background(
    group: SpriteGroup, camera: Camera, rect: Rect, radius: float, border_width: float, theme: Theme
) -> None:
    """Draw the board's panel as two end caps and a stretched strip, which rasterises faster."""
    cap_width = 2 * camera.snap_to_pixel(radius + 1)
    x = camera.snap_to_pixel(rect.x)
    strip_width = max(0, 2 * camera.snap_to_pixel(rect.width / 2) - 2 * cap_width)
    for side in (-1, 0, 1):
        shapes = draw_panel(
            -side * cap_width, 3 * cap_width, rect.height, radius, border_width, theme
        )
        sprite = group.create_sprite_from_art(
            VectorImage(shapes, cap_width - 0.01, rect.height + 2), Z_BOARD
        )
        sprite.set_transform(
            x + side * (strip_width + cap_width) / 2,
            rect.y,
            1 if side else strip_width / cap_width,
            0,
            1,
            1,
        )


_HEART_LEFT_PATH = "M0 42C-18 28-46 10-46-14C-46-42-12-48 0-24"
_HEART_RIGHT_PATH = "M0 42C18 28 46 10 46-14C46-42 12-48 0-24"
_HEART_PATH = _HEART_LEFT_PATH + "C12-48 46-42 46-14C46 10 18 28 0 42"
_CRACK_PATH = "L-8-6 8 6-4 22Z"
_BREAK_DELAY_SECONDS = 0.12  # approximately the time that a path takes to reach its blocker
_MAX_HEART_ICONS = 7  # more lives are shown as one heart and a number


class LivesIndicator:
    """A row or column of heart icons, one per life."""

    def __init__(
        self, context: Context, group: SpriteGroup, rect: Rect, max_lives: int, lives: int
    ) -> None:
        self._context, self._rect, self._max_lives, self._lives = context, rect, max_lives, lives
        self._icon_group, self._fragment_group = group.create_child(), group.create_child()
        self._icon_size = min(rect.width, rect.height)
        self._draw(lives)

    def remove_life(self) -> None:
        self._fragment_group.run(self._animate_break())

    def _draw(self, lives: int) -> None:
        group, size, text_color = self._icon_group, self._icon_size, self._context.theme.text
        group.clear()
        for index in range(1 if self._max_lives > _MAX_HEART_ICONS else self._max_lives):
            color = ALERT_COLOR if index < lives else text_color + "30"
            image = group.get_image(
                color, size / 100, VectorImage, [create_path(_HEART_PATH, color)], 100, 100
            )
            group.create_sprite(image, Z_BOARD + 1).set_transform(*self._get_icon_center(index))
        if self._max_lives > _MAX_HEART_ICONS:
            bounds = Rect(0, 0, size * 1.2, size)
            shapes = self._context.layout_caption(str(lives), bounds, size * 0.8)
            group.create_sprite_from_art(
                VectorImage(shapes, size * 1.4, size * 1.4), Z_BOARD + 1
            ).set_transform(*self._get_icon_center(1))

    def _animate_break(self) -> Animation:
        group, size = self._fragment_group, self._icon_size
        yield from group.animator.wait(_BREAK_DELAY_SECONDS)
        self._lives -= 1
        self._draw(self._lives)
        x, y = self._get_icon_center(0 if self._max_lives > _MAX_HEART_ICONS else self._lives)
        halves = [
            (
                side,
                group.create_sprite_from_art(
                    VectorImage([create_path(half + _CRACK_PATH, ALERT_COLOR)], 100, 100),
                    Z_MOVING,
                    size / 100,
                ),
            )
            for side, half in ((-1, _HEART_LEFT_PATH), (1, _HEART_RIGHT_PATH))
        ]
        for t in group.animator.iter_tween(0.55):
            for side, half in halves:
                y_offset = size * t * (2.4 * t - 0.9)
                half.set_transform(
                    x + side * size * 0.5 * t, y + y_offset, 1.25, side * t, min(1, 2.5 - 2.5 * t)
                )
            yield
        for _, half in halves:
            group.remove(half)

    def _get_icon_center(self, index: int) -> tuple[float, float]:
        rect, icon_count = self._rect, 2 if self._max_lives > _MAX_HEART_ICONS else self._max_lives
        offset = (index - (icon_count - 1) / 2) * self._icon_size * 1.2
        return (rect.x + offset, rect.y) if rect.width > rect.height else (rect.x, rect.y + offset)
