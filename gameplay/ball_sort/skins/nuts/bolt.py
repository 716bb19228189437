"""The sprites of a bolt and its nuts."""

from typing import Any

from gameplay.ball_sort.skins.glass import COVERED_COLORS
from gameplay.ball_sort.skins.nuts import art, nut_art
from gameplay.ball_sort.skins.nuts.nut_art import FRAME_COUNT, NUT_HEIGHT, NUT_WIDTH
from gameplay.ball_sort.skins.tube_skin import CONTENTS_Z, Tube, TubeSkin
from gameplay.graphics.host import Shape
from gameplay.graphics.sprites import Z_MOVING, VectorImage

_MIN_POST_LENGTH = 14  # above a nut, for the post to fill the gap in the nut's top face
_QUESTION_MARK = ("text", "?", 0, 0, 48, "#dfe5f7", None, 0)


class NutStyle:
    """The height and spin frames of the nuts of one colour. A frame is drawn on first use."""

    def __init__(
        self, skin: TubeSkin[Any], name: str, color: str, mark: Shape | None, picture: Shape | None
    ) -> None:
        """`picture` is the variant's piece image, which replaces the nut."""
        self._skin, self._name, self._color = skin, name, color
        self._mark, self._picture = mark, picture
        self._shades: list[str] = []
        self.images: list[int] = []  # the frames off the post, then those on it; 0 if not drawn
        self.is_custom = picture is not None
        self.height: float = picture[5] if picture else NUT_HEIGHT

    def create_image(self, index: int) -> int:
        name = self._name + str(0 if self.is_custom else index)
        self.images[index] = self._skin.get_image(name, self._draw, index)
        return self.images[index]

    def _draw(self, index: int) -> VectorImage:
        if self._picture:
            return VectorImage([self._picture], NUT_WIDTH, self.height)
        self._shades = self._shades or nut_art.create_shades(self._color)
        return nut_art.draw_nut(self._shades, index % FRAME_COUNT, index >= FRAME_COUNT, self._mark)


class LevelStyles:
    """The styles of a level's nuts, and the heights that follow from them."""

    def __init__(self, skin: TubeSkin[Any]) -> None:
        context = skin.context
        self.by_color_index: list[NutStyle] = []
        for color in skin.colors:
            display_color, role = skin.display_colors[color], skin.piece_images.get(color, "")
            symbol = art.create_nut_symbol(skin.symbols[color], display_color)
            mark = symbol if context.should_show_symbols() else None
            picture = context.get_image_shape(role, NUT_WIDTH, NUT_WIDTH)
            self.by_color_index.append(NutStyle(skin, color, display_color, mark, picture))
        self.covered = NutStyle(skin, "?", COVERED_COLORS[0], _QUESTION_MARK, None)
        self.max_height = max([style.height for style in self.by_color_index] or [NUT_HEIGHT])
        self.covered_height = min(NUT_HEIGHT, self.max_height)

    def clear_images(self) -> None:
        for style in self.by_color_index + [self.covered]:
            style.images = [0] * (2 * FRAME_COUNT)


class Bolt(Tube):
    def __init__(
        self, skin: TubeSkin[Any], index: int, styles: LevelStyles, compression: float
    ) -> None:
        """`compression` is the y scale of the nuts on this bolt."""
        super().__init__(skin, index)
        self.styles, self.compression = styles, compression
        self.tip_y = (NUT_HEIGHT * self.compression - self.geometry.height) / 2  # of a flush nut
        self.nuts = [
            Nut(self, slot_index, styles.by_color_index[color_index])
            for slot_index, color_index in enumerate(skin.state.board[index])
        ]
        self.stack_nuts()

    def update_contents(self) -> None:
        if self.skin.piece_images:  # a reveal may have changed a height
            self.stack_nuts()
        for nut in self.nuts:
            nut.update_sprite()

    def stack_nuts(self) -> None:
        """Set each nut's `rest_y`. A covered nut has the cover's height, which reveals nothing."""
        bottom, covered_height = self.geometry.fill_bottom, self.styles.covered_height
        for nut in self.nuts:
            height = nut.style.height
            if self.covered > nut.slot_index:
                height += (covered_height - height) * self.get_cover_fraction(nut.slot_index)
            height *= self.compression
            nut.rest_y, bottom = bottom - height / 2, bottom - height
            if nut.is_seated:
                nut.y = nut.rest_y


class Nut:
    """A nut belongs to `bolt`, and is drawn on or above `anchor_bolt`, the origin of x and y."""

    def __init__(self, bolt: Bolt, slot_index: int, style: NutStyle) -> None:
        self.bolt = self.anchor_bolt = bolt
        self.slot_index, self.style = slot_index, style
        self.x = self.y = self.rest_y = 0.0
        self.spin = 0.0  # in sixths of a turn
        self.squash = 0.0  # the fraction by which it is wider and lower
        self.is_seated = True  # whether `y` follows `rest_y`
        self.is_flying = False  # whether it is between two bolts
        self._slot = bolt.skin.group.create_sprite(0, 0).slot
        self._set_sprite = bolt.skin.group.target.set_sprite

    def update_sprite(self) -> None:
        """A hot path, which bypasses `Sprite.set_transform`."""
        bolt, style, spin, y = self.anchor_bolt, self.style, self.spin, self.y
        scale_x = scale_y = bolt.zoom
        if self.squash:
            scale_x, scale_y = scale_x * (1 + self.squash), scale_y * (1 - self.squash)
        if self.bolt.covered > self.slot_index:  # the reveal is a half turn
            cover_fraction = self.bolt.get_cover_fraction(self.slot_index)
            spin += 3 * cover_fraction
            if cover_fraction > 0.5:
                style = bolt.styles.covered
                scale_y *= bolt.styles.covered_height / NUT_HEIGHT
        if style.is_custom:  # an image has no frames, so it narrows as a turning hexagon does
            scale_x *= 0.87 + 0.26 * abs(spin % 1 - 0.5)
        index, z = int(spin * FRAME_COUNT) % FRAME_COUNT, float(Z_MOVING)
        if not self.is_flying:
            post_length = y - bolt.tip_y
            z = bolt.z + CONTENTS_Z - y * 1e-7  # a nut hides the top face of the one below it
            if post_length > _MIN_POST_LENGTH:
                index += FRAME_COUNT
                if bolt.compression < 1:
                    scale_y *= max(bolt.compression, 1 - post_length / 80)
        image, unit = style.images[index] or style.create_image(index), bolt.unit
        center_x, center_y = bolt.center
        self._set_sprite(
            self._slot,
            image,
            z,
            center_x + self.x * unit,
            center_y + y * unit,
            scale_x,
            scale_y,
            0,
            1,
        )
