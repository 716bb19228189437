"""The sprites of a bottle, and the geometry of the liquid in it."""

import math
from collections.abc import Callable
from typing import Any

from gameplay.ball_sort.skins.glass import COVERED_COLORS, TubeGeometry
from gameplay.ball_sort.skins.tube_skin import CONTENTS_Z, GLASS_Z, Tube, TubeSkin
from gameplay.ball_sort.skins.water import art
from gameplay.core.colors import lerp_color
from gameplay.graphics.sprites import Sprite, VectorImage

_MAX_TILT = 1.85  # radians
FILM_DEPTH = 11  # depth of the liquid that flows over the lip


def create_surface_function(geometry: TubeGeometry, angle: float) -> Callable[[float], float]:
    """Return a function from a fill fraction to the y of the liquid's surface.

    The interior is approximated by a rectangle rotated by `angle`, and y is measured down from the
    bottle's centre.
    """
    cos, top = math.cos(angle), (geometry.fill_top - geometry.height / 2) / 2
    length = geometry.fill_bottom - top
    short_extent, long_extent = sorted(
        (geometry.fill_width * abs(math.sin(angle)), length * abs(cos))
    )
    center_y, max_fill = (
        (top + length / 2) * cos,
        (geometry.fill_bottom - geometry.fill_top) / length,
    )

    def get_surface_y(fill_fraction: float) -> float:
        fill_fraction *= max_fill
        corner_area = (
            max(0, fill_fraction if fill_fraction < 0.5 else 1 - fill_fraction) * long_extent
        )
        rise = (
            math.sqrt(2 * corner_area * short_extent)
            if 2 * corner_area < short_extent
            else corner_area + short_extent / 2
        )
        center_offset = (short_extent + long_extent) / 2 - rise
        return center_y + center_offset if fill_fraction < 0.5 else center_y - center_offset

    return get_surface_y


def get_lip_position(geometry: TubeGeometry, angle: float) -> tuple[float, float]:
    """Return the lowest point of the mouth at tilt `angle`, relative to the bottle's centre."""
    cos, sin = math.cos(angle), math.sin(angle)
    lip_x = geometry.mouth_radius if angle > 0 else -geometry.mouth_radius
    return lip_x * cos + geometry.height / 2 * sin, lip_x * sin - geometry.height / 2 * cos


def find_pouring_angle(geometry: TubeGeometry, fill_fraction: float) -> float:
    """Binary-search the tilt at which the surface is `FILM_DEPTH` above the lip."""
    angle, step = _MAX_TILT / 2, _MAX_TILT / 4
    while step > 0.002:
        angle += (
            step
            if create_surface_function(geometry, angle)(fill_fraction)
            > get_lip_position(geometry, angle)[1] - FILM_DEPTH
            else -step
        )
        step /= 2
    return angle


type Pose = tuple[float, float, float, float]  # a tube's dx, dy, angle and scale

# The view is from slightly above, so a level surface is an ellipse with this vertical radius.
_SURFACE_CURVATURE = 9


class Bottle(Tube):
    wave_amplitude = 0.0  # of the surface, from -1 to 1
    surface_y = 0.0  # pixels below the bottle's centre

    def __init__(self, skin: TubeSkin[Any], index: int) -> None:
        super().__init__(skin, index)
        # Bottom to top. A layer is added when it starts to flow in, and removed once it is out.
        self.layers = [skin.colors[color_index] for color_index in skin.state.board[index]]
        self.amount: float = len(self.layers)
        self.liquid = skin.group.create_sprite(0, 0)
        self._overlays: list[Sprite] = []
        self._surface_color_cache = ("", 0)  # the top layer's colour, and its surface colour

    def set_pose(self, pose: Pose) -> None:
        self.dx, self.dy, self.angle, self.scale = pose
        self.update_sprites()

    def update_contents(self) -> None:
        self.update_liquid()
        self._update_overlays()

    def update_liquid(self) -> None:
        skin, (x, y), scale, bands = (
            self.skin,
            self.center,
            self.zoom * self.scale,
            self._compute_bands(),
        )
        if bands:
            mask_image = self.get_image("inside", art.draw_interior_mask, self.geometry)
            pose = (self.z + CONTENTS_Z, x, y, scale, scale, self.angle, 1)
            skin.group.target.set_sprite(self.liquid.slot, mask_image, *pose, *bands)
        else:
            skin.group.target.remove_sprite(self.liquid.slot)

    def _get_upright_fraction(self) -> float:
        return max(0, 1 - abs(self.angle) * 2)

    def _compute_bands(self) -> list[float]:
        """Return the liquid's colour bands, top first, as flattened `(rgb, y, curvature)`."""
        get_surface_y, capacity = (
            create_surface_function(self.geometry, self.angle),
            self.capacity,
        )
        unit, upright_fraction, color_above = (
            self.unit * self.scale,
            self._get_upright_fraction(),
            "",
        )
        curvature = _SURFACE_CURVATURE * upright_fraction * unit * min(1, self.amount * 4)
        self.surface_y = y = get_surface_y(self.amount / capacity) * unit
        bands: list[float] = []
        for slot_index in range(int(self.amount + 0.99) - 1, -1, -1):
            color = self.skin.display_colors[self.layers[slot_index]]
            if slot_index < self.covered:
                color = lerp_color(
                    color, COVERED_COLORS[slot_index % 2], self.get_cover_fraction(slot_index)
                )
            if not color_above:
                if color != self._surface_color_cache[0]:
                    self._surface_color_cache = (
                        color,
                        int(lerp_color(color, "#ffffff", 0.42)[1:], 16),
                    )
                bands = [
                    self._surface_color_cache[1],
                    y - (1 - upright_fraction) * 4 * unit,
                    -curvature * (1 + self.wave_amplitude / 2),
                ]
                bands += [int(color[1:], 16), y, curvature * (1 + self.wave_amplitude)]
            elif color != color_above:
                bands += [
                    int(color[1:], 16),
                    get_surface_y((slot_index + 1) / capacity) * unit,
                    curvature,
                ]
            color_above = color
        return bands

    def _update_overlays(self) -> None:
        """Update the "?", symbol or piece image on each layer. They fade out with the tilt."""
        skin, geometry, overlays, upright_fraction = (
            self.skin,
            self.geometry,
            self._overlays,
            self._get_upright_fraction(),
        )
        layer_height = (geometry.fill_bottom - geometry.fill_top) / self.capacity
        size, has_symbols = min(62, layer_height * 0.85), skin.context.should_show_symbols()
        overlays += [skin.group.create_sprite(0, 0) for _ in range(len(overlays), len(self.layers))]
        for slot_index, overlay in enumerate(overlays):
            alpha, image = min(upright_fraction, (self.amount - slot_index) * 3 - 2), 0
            if alpha > 0:
                cover_fraction, color = self.get_cover_fraction(slot_index), self.layers[slot_index]
                alpha *= abs(2 * cover_fraction - 1)
                if cover_fraction > 0.5:
                    image = self.get_image("?", art.draw_question_mark, size)
                elif has_symbols or color in skin.piece_images:
                    image = self.get_image(color, self._draw_overlay, color, size)
                    alpha *= 1 if color in skin.piece_images else 0.72  # a symbol looks submerged
            if image or overlay.image:
                y = (
                    geometry.fill_bottom
                    - (slot_index + 0.5) * layer_height
                    + (_SURFACE_CURVATURE if slot_index else _SURFACE_CURVATURE / 3)
                )
                self.set_sprite(overlay, image, GLASS_Z + 0.001, y, alpha)

    def _draw_overlay(self, color: str, size: float) -> VectorImage:
        skin = self.skin
        return skin.draw_custom_piece(color, size) or art.draw_symbol(
            skin.display_colors[color], skin.symbols[color], size
        )
