"""The `buses` skin: a vehicle's sections, its route to the tray, and custom images."""

import random
from itertools import pairwise, product

import pytest
from PIL import Image

from gameplay.arrow_pick import parse_level_json
from gameplay.arrow_pick.skins.buses.route import Route, list_waypoints
from gameplay.arrow_pick.skins.buses.sections import Section, list_sections
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS, PathShape
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import Z_MOVING
from tests.support.boards import PASSENGER_LEVEL, RED, TRAY_LEVEL, TRAY_WIN


def create_shape(points):
    (path,) = parse_level_json({"row": 60, "col": 60, "arrows": [points]}).paths
    return PathShape(path, 48)


@pytest.mark.parametrize("cell_count", [1, 2, 3, 4, 12])
def test_list_sections_gives_straight_path_one_section(cell_count):
    shape = create_shape([[0, 0], [cell_count - 1, 0]])
    assert list_sections(shape) == [Section(50 * (cell_count - 1), 90, cell_count, True, True)]


def test_list_sections_covers_each_cell_once_with_joints_at_corners():
    rng = random.Random(1)
    for _ in range(200):
        points = [[0, 0]]
        for index in range(rng.randrange(1, 7)):
            step = rng.choice([1, 1, 2, 5, 14])
            points.append([points[-1][0] + step * (index % 2), points[-1][1] + step * (~index % 2)])
        shape = create_shape(points)
        sections = list_sections(shape)
        distances = [
            section.distance + (2 * index + 1 - section.cell_count) * CELL_UNITS // 2
            for section in sections
            for index in range(section.cell_count)
        ]
        assert sorted(distances) == list(range(0, shape.length + 1, CELL_UNITS))
        joints = sorted(section.distance for section in sections if section.is_joint)
        assert joints == [segment[4] for segment in shape.segments[1:]]
        assert sum(section.has_nose for section in sections) == 1 == sections[-1].has_nose
        assert sum(section.has_tail for section in sections) == 1 == sections[len(joints)].has_tail


@pytest.mark.parametrize(
    ("entry", "bay"),
    [((20, -70), (20, -99)), ((-20, 70), (-20, 99)), ((-70, 5), (-99, 5)), ((70, 5), (99, 5))],
)
def test_route_leaves_lot_straight_ahead_and_never_reenters(entry, bay):
    ring, lot = Rect(0, 0, 100, 100), Rect(0, 0, 98, 98)
    for head, (dx, dy) in product([(-30, 10), (30, -40)], [(1, 0), (-1, 0), (0, 1), (0, -1)]):
        points = [head, *list_waypoints(head, (dx, dy), ring, entry, bay)]
        assert all(x == next_x or y == next_y for (x, y), (next_x, next_y) in pairwise(points))
        route = Route(points, 1)
        assert route.get_point(route.length) == bay
        for distance in range(int(route.length)):
            x, y = route.get_point(distance)
            is_in_lane = (x, y) == (head[0] + dx * distance, head[1] + dy * distance)
            assert is_in_lane or not lot.contains_point(x, y)


@pytest.mark.parametrize("size", [(390, 844), (844, 390)])
@pytest.mark.parametrize("level", [PASSENGER_LEVEL, TRAY_LEVEL], ids=["passengers", "threes"])
def test_vehicle_drives_to_tray_without_jumping(offscreen, level, size):
    game = offscreen(size, levels=[level], skin="buses", autoHint=False)
    game.frame_seconds, existing_slots = 1 / 120, set(game.host.sprites)
    positions = []
    game.tap("path:2")
    for _ in range(150):
        game.step()
        positions += [
            sprite[2:4]
            for slot, sprite in game.host.sprites.items()
            if slot not in existing_slots and abs(sprite[1] - Z_MOVING) < 1 and sprite[7] > 0.5
        ][:1]
    steps = [abs(x - x2) + abs(y - y2) for (x, y), (x2, y2) in pairwise(positions)]
    assert len(steps) > 40 and max(steps) < 25
    bays = game.app.navigator.current.board.skin._layout.slot_centers
    assert positions[-1] == pytest.approx(bays[0], abs=25)


@pytest.mark.parametrize("keys", [{}, {"tray": False}], ids=["threes", "no_tray"])
def test_buses_plays_level_without_passengers(offscreen, keys):
    game = offscreen(levels=[TRAY_LEVEL | keys], skin="buses")
    game.play(TRAY_WIN)
    assert game.wait_for_screen("won")["skin"] == "buses"


@pytest.mark.parametrize(
    ("assets", "tint"), [({"entitySprite": "bus.png"}, RED), ({"pieces": ["bus.png"]}, None)]
)
def test_custom_image_is_one_vehicle_of_path_length(offscreen, tmp_path, assets, tint):
    image = Image.new("RGBA", (60, 160))
    image.paste("orange", (10, 10, 50, 150))
    image.save(tmp_path / "bus.png")
    level = {"row": 1, "col": 4, "tray": False, "arrows": [[[0, 0, RED], [3, 0]]]}
    game = offscreen(levels=[level], skin="buses", assets=assets)
    shapes = [shape for shapes, *_ in game.host.images.values() for shape in shapes]
    bodies = [shape for shape in shapes if shape[0] in ("slices", "picture")]
    assert [(shape[0], shape[3], shape[5]) for shape in bodies] == [("slices", 386, tint)]
