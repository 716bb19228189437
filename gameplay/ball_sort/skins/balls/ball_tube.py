"""The sprites of a tube of balls."""

from typing import Any

from gameplay.ball_sort.skins.balls import art
from gameplay.ball_sort.skins.tube_skin import CONTENTS_Z, Tube, TubeSkin
from gameplay.graphics.sprites import Z_MOVING, VectorImage

_HOVER_HEIGHT = 52  # from a tube's rim to the centre of a lifted ball


class BallTube(Tube):
    def __init__(self, skin: TubeSkin[Any], index: int) -> None:
        super().__init__(skin, index)
        color_indices = skin.state.board[index]
        self.balls = [
            Ball(self, slot_index, skin.colors[color_index])
            for slot_index, color_index in enumerate(color_indices)
        ]

    def update_contents(self) -> None:
        for ball in self.balls:
            ball.update_sprite()

    def get_rest_position(self, slot_index: int) -> tuple[float, float]:
        lowest_y = self.geometry.fill_bottom - art.BALL_SPACING / 2
        if self.skin.is_giant(self.capacity):
            x = (slot_index % 2 - 0.5) * art.ZIGZAG_WIDTH
            return x, lowest_y - slot_index * art.ZIGZAG_SPACING
        return 0, lowest_y - slot_index * art.BALL_SPACING

    def get_hover_y(self) -> float:
        return -self.geometry.height / 2 - _HOVER_HEIGHT


class Ball:
    is_flying = False  # whether it is between two tubes

    def __init__(self, tube: BallTube, slot_index: int, color: str) -> None:
        self.tube, self.slot_index, self._color = tube, slot_index, color
        self.anchor_tube = tube  # the tube that it is drawn in or above; origin of x and y
        (self.x, self.y), self._stretch = tube.get_rest_position(slot_index), 0.0
        self._sprite = tube.skin.group.create_sprite(0, 0)

    def move(self, x: float, y: float, stretch: float = 0) -> None:
        self.x, self.y, self._stretch = x, y, stretch
        self.update_sprite()

    def update_sprite(self) -> None:
        anchor_tube, sprite, skin = self.anchor_tube, self._sprite, self.anchor_tube.skin
        cover_fraction = self.tube.get_cover_fraction(self.slot_index)
        if cover_fraction > 0.5:
            sprite.image = skin.get_image("?", art.draw_covered_ball)
        else:
            sprite.image = skin.get_image(self._color, self._draw_image)
        # Adjacent balls overlap, and the upper one is always in front.
        sprite.z = (
            Z_MOVING if self.is_flying else anchor_tube.z + CONTENTS_Z + self.slot_index / 1e5
        )
        x, y = (
            anchor_tube.center[0] + self.x * anchor_tube.unit,
            anchor_tube.center[1] + self.y * anchor_tube.unit,
        )
        scale_x = (1 - self._stretch * 0.7) * abs(2 * cover_fraction - 1)
        sprite.set_transform(
            x, y, scale_x * anchor_tube.zoom, 0, 1, (1 + self._stretch) * anchor_tube.zoom
        )

    def _draw_image(self) -> VectorImage:
        skin, color = self.tube.skin, self._color
        display_color = skin.display_colors[color]
        overlays = [
            art.draw_ball_symbol(skin.symbols[color], display_color)
        ] * skin.context.should_show_symbols()
        return skin.draw_custom_piece(color, 96) or art.draw_ball(display_color, *overlays)
