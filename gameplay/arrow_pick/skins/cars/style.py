"""Draws each path as a road with a car in each cell. The lead car is larger than its followers."""

from gameplay.arrow_pick.level import CAR_ART_SLOT, Level, get_path_colors
from gameplay.arrow_pick.skins.camera import Camera
from gameplay.arrow_pick.skins.cars import art
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS, PathShape
from gameplay.arrow_pick.skins.path_sprite import RADIANS_PER_DEGREE, PathSprite
from gameplay.arrow_pick.skins.style import PathStyle
from gameplay.graphics.host import Shape
from gameplay.graphics.shapes import create_path
from gameplay.graphics.sprites import SpriteGroup, VectorImage
from gameplay.graphics.symbols import create_symbol_shape
from gameplay.ui.context import Context
from gameplay.ui.pieces import assign_piece_images

type _Pose = tuple[int, int, int]  # x, y, and degrees clockwise from up

_ROAD_COLOR, _ROAD_LINE_COLOR = "#484e60", "#dfe4ee"
_ROAD_LAYERS = ((_ROAD_LINE_COLOR, 88), (_ROAD_COLOR, 81))  # colour and width, lowest first
_ROAD_OVERHANG = 4  # distance from the road's start to the tail cell's centre
_CORNER_INSET = 8  # offset of a corner's car towards the inside of the turn
_CUSTOM_IMAGE_SIZE = 76  # of a follower; a larger one would touch its neighbour at a bend
_CUSTOM_LEAD_SIZE = (84, 96)
_IMAGE_SIZE, _HEAD_IMAGE_HEIGHT = 84, 120  # the bounds of the art
_TOKEN_SCALE = 1.1
# A line along a car's axis, relative to its centre, for each multiple of 45 degrees.
_SHADOW_COMMANDS = ("m0-13v26", "m-9 9l18-18", "m-13 0h26", "m-9-9l18 18")
_LEAD_SHADOW_COMMANDS = ("m-19-6h38v12h-38z", "m-6-19h12v38h-12z")  # horizontal, vertical


class CarsStyle(PathStyle):
    corner_radius, width, head_length, border_width = 44, 84, 48, 5
    has_asphalt, marker_radius = True, 0

    def __init__(self, context: Context, group: SpriteGroup, level: Level, unit: float) -> None:
        super().__init__(context, group, level, unit)
        self._piece_images = assign_piece_images(context, get_path_colors(level))
        self._layouts: dict[PathShape, tuple[list[_Pose], str]] = {}

    def draw_static_paths(
        self, paths: list[PathShape], x: float, y: float, cull_distance: float
    ) -> list[Shape]:
        roads: list[Shape] = []
        cars: list[Shape] = []
        shadow_data = ""
        for shape in paths:
            poses, shadows = self._get_layout(shape)
            shadow_data += shadows
            path_data = shape.get_svg_path(_ROAD_OVERHANG)
            roads += [create_path(path_data, color, width, -x, -y) for color, width in _ROAD_LAYERS]
            roads.append(create_path(path_data, self.get_path_color(shape.color), 7, -x, -y))
            cars += [
                ("stamp", image, car_x - x, car_y - y, degrees)
                for image, (car_x, car_y, degrees) in zip(self._get_car_images(shape), poses)
                if abs(car_x - x) < cull_distance and abs(car_y - y) < cull_distance
            ]
        shadow = create_path(shadow_data, "#06061a78", 54, 4 - x, 9 - y)
        return roads + [shadow] + cars if paths else []

    def build_sprite(self, sprite: PathSprite, color: str) -> None:
        shape, camera = sprite.shape, sprite.camera
        if color != self.get_path_color(shape.color):
            sprite.add_stroke(color, self.width, _ROAD_OVERHANG)
        cars = [sprite.add_sprite(image) for image in self._get_car_images(shape)]
        steps = _get_screen_steps(shape, self._get_layout(shape)[0], camera)
        set_sprite, last_index = self.group.target.set_sprite, len(cars) - 1

        def update_cars(offset: float, _: float) -> None:
            # A hot loop, which bypasses `Sprite.set_transform`.
            index, t = int(offset / CELL_UNITS), offset / CELL_UNITS % 1
            if index > last_index:
                index, t = last_index, t + index - last_index
            for car in cars:
                x, y, angle, dx, dy, turn = steps[index]
                set_sprite(
                    car.slot, car.image, car.z, x + dx * t, y + dy * t, 1, 1, angle + turn * t, 1
                )
                if index < last_index:
                    index += 1
                else:
                    t += 1

        sprite.update_callbacks.append(update_cars)

    def add_underlay(self, sprite: PathSprite) -> None:
        for color, width in _ROAD_LAYERS:
            sprite.add_fixed_stroke(color, width, _ROAD_OVERHANG)

    def add_trail(self, sprite: PathSprite, tint_color: str) -> None:
        sprite.add_stroke(_ROAD_COLOR, _ROAD_LAYERS[1][1], 0)

    def get_marker_distances(self, shape: PathShape) -> list[int]:
        return list(range(0, max(1, shape.length), CELL_UNITS))

    def get_token_image(self, color: str | None) -> int:
        return self._get_image("token", color)

    def _get_layout(self, shape: PathShape) -> tuple[list[_Pose], str]:
        """Return the poses of the cars of `shape`, and SVG path data for their shadows."""
        if shape not in self._layouts:
            poses = _get_car_poses(shape)
            shadows = [f"M{x} {y}{_SHADOW_COMMANDS[degrees // 45 % 4]}" for x, y, degrees in poses]
            if shape.length:  # the lead car is wider and longer
                shadows.append(f"M{shape.x} {shape.y}{_LEAD_SHADOW_COMMANDS[abs(shape.dy)]}")
            self._layouts[shape] = poses, "".join(shadows)
        return self._layouts[shape]

    def _get_car_images(self, shape: PathShape) -> list[int]:
        """Return the image id of each car of `shape`, tail first."""
        follower_count = shape.length // CELL_UNITS
        if not follower_count:
            return [self._get_image("single", shape.color)]
        follower_images = [self._get_image("follower", shape.color)] * follower_count
        return follower_images + [self._get_image("lead", shape.color)]

    def _get_image(self, role: str, color: str | None) -> int:
        key = f"{role} {color} {self.unit}"
        return self.group.get_image(key, self.unit, self._draw_car, role, color)

    def _draw_car(self, role: str, color: str | None) -> VectorImage:
        """Draw a "follower", a "lead", the "single" car of a one-cell path, or a tray's "token"."""
        display_color, scale = self.get_path_color(color), _TOKEN_SCALE if role == "token" else 1
        get_image_shape, size = self.context.get_image_shape, _CUSTOM_IMAGE_SIZE * scale
        side, is_head = _IMAGE_SIZE * scale, role in ("lead", "single")
        shapes = art.draw_chevron(display_color) if is_head else []
        if piece_image := get_image_shape(self._piece_images.get(color or "", ""), size, size):
            shapes.append(piece_image)
        elif role == "lead":
            image = get_image_shape(CAR_ART_SLOT.key, *_CUSTOM_LEAD_SIZE)
            shapes = (
                [image[:6] + (display_color, 1)] + art.draw_roof_arrow(display_color)
                if image
                else art.draw_lead_car(display_color)
            )
        else:
            image = get_image_shape(CAR_ART_SLOT.key, size, size)
            shapes += (
                [image[:6] + (display_color, 1)] if image else art.draw_car(display_color, scale)
            )
            if color in self.symbols:
                symbol_index = self.symbols[color]
                shapes.append(
                    create_symbol_shape(symbol_index, display_color, 0, 6 * scale, 27 * scale)
                )
        return VectorImage(shapes, side, _HEAD_IMAGE_HEIGHT if is_head else side)


def _get_car_poses(shape: PathShape) -> list[_Pose]:
    """Return the pose of the car in each cell of `shape`, tail first."""
    poses: list[_Pose] = []
    previous_dx, previous_dy = shape.segments[0][2:4]
    segment_ends = [segment[4] for segment in shape.segments[1:]] + [shape.length]
    for (x, y, dx, dy, start), end in zip(shape.segments, segment_ends):
        degrees = 90 * dx if dx else 90 + 90 * dy
        corner_degrees = 45 * (previous_dx * dy - previous_dy * dx)
        poses.append(
            (
                x + (dx - previous_dx) * _CORNER_INSET,
                y + (dy - previous_dy) * _CORNER_INSET,
                degrees - corner_degrees,
            )
        )
        poses += [
            (x + dx * distance, y + dy * distance, degrees)
            for distance in range(CELL_UNITS, end - start, CELL_UNITS)
        ]
        previous_dx, previous_dy = dx, dy
    return poses[: shape.length // CELL_UNITS] + [(shape.x, shape.y, shape.degrees)]


def _get_screen_steps(
    shape: PathShape, poses: list[_Pose], camera: Camera
) -> list[tuple[float, ...]]:
    """Return each pose's screen x, y and angle, and their changes over the next cell."""
    unit = camera.unit
    steps: list[tuple[float, ...]] = []
    exit_pose = (shape.x + shape.dx * CELL_UNITS, shape.y + shape.dy * CELL_UNITS, shape.degrees)
    for (x, y, degrees), (next_x, next_y, next_degrees) in zip(poses, poses[1:] + [exit_pose]):
        turn = ((next_degrees - degrees + 180) % 360 - 180) * RADIANS_PER_DEGREE
        steps.append(
            camera.to_screen(x, y)
            + (degrees * RADIANS_PER_DEGREE, (next_x - x) * unit, (next_y - y) * unit, turn)
        )
    return steps
