"""A form of a level that is the same for every path order, colour naming and orientation."""

from itertools import product

from gameplay.arrow_pick.level import DIRECTION_DELTAS, Level, Path, parse_level_json
from gameplay.core.values import Json

type _Point = tuple[int, int]


def compute_canonical_form(level: Json) -> object:
    """Return the level's rules and the least of its 8 orientations, without its empty margin."""
    parsed = parse_level_json(level)
    paths = [path for path in parsed.paths if path.points]
    outlines = [_list_corners(path) for path in paths]
    transposed = [[(y, x) for x, y in outline] for outline in outlines]
    orientations = (
        _encode_board(parsed, paths, _mirror_outlines(*arguments))
        for arguments in product((outlines, transposed), (1, -1), (1, -1))
    )
    tray_capacity = parsed.tray_capacity if parsed.has_tray else None
    has_queue = parsed.passengers is not None
    return parsed.time_seconds, parsed.lives, tray_capacity, has_queue, min(orientations)


def _list_corners(path: Path) -> list[_Point]:
    """Return the tail, each turn, the head, and the cell that the head faces."""
    (dx, dy), head = DIRECTION_DELTAS[path.direction], path.points[-1]
    corners: list[_Point] = [(path.points[0].x, path.points[0].y)]
    last_step = None
    for x, y in path.points:
        last_x, last_y = corners[-1]
        step = (x > last_x) - (x < last_x), (y > last_y) - (y < last_y)
        if step == last_step:
            corners[-1] = x, y
        elif step != (0, 0):
            corners.append((x, y))
            last_step = step
    return [*corners, (head.x + dx, head.y + dy)]


def _mirror_outlines(outlines: list[list[_Point]], x_sign: int, y_sign: int) -> list[list[_Point]]:
    """Return `outlines` multiplied by the signs, and translated so that the least tail is 0, 0."""
    tails = ((x_sign * outline[0][0], y_sign * outline[0][1]) for outline in outlines)
    origin_x, origin_y = min(tails, default=(0, 0))
    return [
        [(x_sign * x - origin_x, y_sign * y - origin_y) for x, y in outline] for outline in outlines
    ]


def _encode_board(
    level: Level, paths: list[Path], outlines: list[list[_Point]]
) -> tuple[list[tuple[object, ...]], list[int]]:
    """Return the sorted paths and the passengers, with colours numbered by first appearance."""
    color_ids: dict[str | None, int] = {None: 0}
    encoded_paths: list[tuple[object, ...]] = []
    for outline, path in sorted(zip(outlines, paths), key=lambda pair: pair[0]):
        color_id = color_ids.setdefault(path.color, len(color_ids)) if level.has_tray else 0
        seats = 0 if level.passengers is None else path.seats
        encoded_paths.append((outline, color_id, path.frozen, path.is_hidden, seats))
    queue = [color_ids.setdefault(color, len(color_ids)) for color in level.passengers or ()]
    return encoded_paths, queue
