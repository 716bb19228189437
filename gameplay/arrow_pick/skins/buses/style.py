"""Draws each path as one vehicle: rigid if the path is straight, and otherwise articulated."""

import math
from collections.abc import Callable

from gameplay.arrow_pick.level import Level, get_path_colors
from gameplay.arrow_pick.skins.buses import art
from gameplay.arrow_pick.skins.buses.sections import Section, list_sections
from gameplay.arrow_pick.skins.coachwork import create_custom_body
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS, PathShape
from gameplay.arrow_pick.skins.path_sprite import PathSprite
from gameplay.arrow_pick.skins.style import PathStyle
from gameplay.graphics.host import Shape
from gameplay.graphics.sprites import Sprite, SpriteGroup, VectorImage
from gameplay.ui.context import Context
from gameplay.ui.pieces import assign_piece_images

_DEFAULT_COLOR = "#ffc21f"  # of a path with no colour
_TOP_OFFSET, _CHASSIS_OFFSET = -6, 8  # down the screen, in board units


class BusesStyle(PathStyle):
    corner_radius, width, head_length, border_width = 48, 80, 44, 5
    has_asphalt, has_tail_badge, marker_radius = True, True, 0
    thumbnail_paths = (
        ((0, 2), (3, 2)),
        ((0, 0), (0, 1)),
        ((3, 1), (1, 1)),
        ((4, 0), (4, 2)),
        ((1, 0), (3, 0)),
    )

    def __init__(self, context: Context, group: SpriteGroup, level: Level, unit: float) -> None:
        super().__init__(context, group, level, unit)
        self._piece_roles = assign_piece_images(context, get_path_colors(level))
        self._pixel_units = context.host.get_pixel_size() / unit
        self._sections: dict[PathShape, list[Section]] = {}

    def get_path_color(self, color: str | None) -> str:
        return super().get_path_color(color) if color else _DEFAULT_COLOR

    def draw_static_paths(
        self, paths: list[PathShape], x: float, y: float, cull_distance: float
    ) -> list[Shape]:
        chassis_stamps: list[Shape] = []
        top_stamps: list[Shape] = []
        snap = self._snap_to_pixel
        for shape in paths:
            for section in self.get_sections(shape):
                center_x, center_y = shape.get_point(section.distance)
                extent = cull_distance + section.cell_count * CELL_UNITS / 2
                if abs(center_x - x) < extent and abs(center_y - y) < extent:
                    chassis, top = self.get_images(self.group, shape.color, section, True)
                    left, degrees = snap(center_x) - x, section.degrees
                    chassis_y, top_y = center_y + _CHASSIS_OFFSET, center_y + _TOP_OFFSET
                    chassis_stamps.append(("stamp", chassis, left, snap(chassis_y) - y, degrees))
                    top_stamps.append(("stamp", top, left, snap(top_y) - y, degrees))
        return chassis_stamps + top_stamps

    def build_sprite(self, sprite: PathSprite, color: str) -> None:
        """The vehicle keeps its own colour; any other `color` is drawn as its outline."""
        shape, to_screen = sprite.shape, sprite.camera.to_screen
        if color != self.get_path_color(shape.color):
            sprite.add_stroke(color, CELL_UNITS + 4, 4)
        vehicle = VehicleSprite(self, self.group, shape, sprite.add_sprite)
        sprite.update_callbacks.append(
            lambda offset, _: vehicle.set_pose(
                lambda distance: to_screen(*shape.get_point(distance)), shape.length + offset
            )
        )

    def get_marker_distances(self, shape: PathShape) -> list[int]:
        return [10 if shape.length > CELL_UNITS else -10 if shape.length else -24]

    def get_token_image(self, color: str) -> int:
        display_color, role = self.get_path_color(color), self._piece_roles.get(color)
        body = create_custom_body(self.context, role, display_color, art.TOKEN_LENGTH)
        unit = self.unit * 90 / art.TOKEN_LENGTH
        return self.group.get_image(
            "token " + color, unit, art.draw_token, display_color, self.symbols.get(color), body
        )

    def get_sections(self, shape: PathShape) -> list[Section]:
        if shape not in self._sections:
            self._sections[shape] = list_sections(shape)
        return self._sections[shape]

    def get_images(
        self, group: SpriteGroup, color: str | None, section: Section, is_static: bool
    ) -> tuple[int, int]:
        """Return the section's chassis and top, cached in `group`. A moving joint is straight."""
        is_bent = section.is_joint and is_static
        key = f"{color} {section.cell_count} {section.has_nose} {section.has_tail} {self.unit}"
        key += " bend" if is_bent else " joint" if section.is_joint else ""
        return (
            group.get_image(
                "chassis " + key, self.unit, self._draw_chassis, color, section, is_bent
            ),
            group.get_image(key, self.unit, self._draw_top, color, section, is_bent),
        )

    def _draw_top(self, color: str | None, section: Section, is_bent: bool) -> VectorImage:
        display_color = self.get_path_color(color)
        if section.is_joint:
            return art.draw_joint(display_color, is_bent)
        symbol_index = self.symbols.get(color or "")
        return art.draw_top(section, display_color, symbol_index, self._get_body(color, section))

    def _draw_chassis(self, color: str | None, section: Section, is_bent: bool) -> VectorImage:
        has_wall = not self._get_body(color, section)
        return art.draw_chassis(section, self.get_path_color(color), is_bent, has_wall)

    def _get_body(self, color: str | None, section: Section) -> Shape | None:
        """Return the variant's image for `section`. It replaces only the one with the nose."""
        if not section.has_nose:
            return None
        role, length = self._piece_roles.get(color or ""), art.get_length(section)
        return create_custom_body(self.context, role, self.get_path_color(color), length)

    def _snap_to_pixel(self, coordinate: float) -> float:
        """Round `coordinate`, so that a stamp lands on the same pixel in every tile it crosses."""
        return math.floor(coordinate / self._pixel_units + 0.5) * self._pixel_units


class VehicleSprite:
    """The sprites of a moving vehicle, each of whose sections follows a line with both axles."""

    def __init__(
        self,
        style: BusesStyle,
        group: SpriteGroup,
        shape: PathShape,
        create_sprite: Callable[[int], Sprite],
    ) -> None:
        """Images are cached in `group`. `create_sprite` must stack each sprite on the last."""
        sections, self._unit = style.get_sections(shape), style.unit
        images = [style.get_images(group, shape.color, section, False) for section in sections]
        self.sprites = [create_sprite(pair[layer]) for layer in (0, 1) for pair in images]
        self._parts: list[tuple[int, float, Sprite, Sprite]] = [
            (
                shape.length - section.distance,
                (28 if section.has_nose else 45) * section.cell_count,  # half the wheelbase
                self.sprites[index],
                self.sprites[index + len(sections)],
            )
            for index, section in enumerate(sections)
        ]

    def set_pose(
        self,
        get_point: Callable[[float], tuple[float, float]],
        distance: float,
        scale_x: float = 1,
        scale_y: float = 1,
        alpha: float = 1,
    ) -> None:
        """Put the head cell at `distance` along a line, in board units.

        `get_point` converts a distance to a screen point. `scale_y` scales the vehicle's length.
        """
        unit = self._unit * scale_x
        for setback, half_wheelbase, chassis, top in self._parts:
            center, half_wheelbase = distance - setback * scale_y, half_wheelbase * scale_y
            front_x, front_y = get_point(center + half_wheelbase)
            rear_x, rear_y = get_point(center - half_wheelbase)
            x, y = (front_x + rear_x) / 2, (front_y + rear_y) / 2
            angle = math.atan2(front_x - rear_x, rear_y - front_y)
            chassis.set_transform(x, y + _CHASSIS_OFFSET * unit, scale_x, angle, alpha, scale_y)
            top.set_transform(x, y + _TOP_OFFSET * unit, scale_x, angle, alpha, scale_y)
