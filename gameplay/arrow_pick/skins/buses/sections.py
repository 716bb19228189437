"""Divides a path into the rigid sections of its vehicle."""

from typing import NamedTuple

from gameplay.arrow_pick.skins.path_shape import CELL_UNITS, PathShape

_MAX_RIGID_CELLS = 12  # limits the size of one image
_MAX_TRAILER_CELLS = 3  # a longer section would cut through its neighbours at a bend


class Section(NamedTuple):
    distance: int  # from the tail cell's centre to the section's centre
    degrees: int  # clockwise from up; for a joint, the rotation of an up-then-right bend
    cell_count: int
    has_nose: bool = False
    has_tail: bool = False
    is_joint: bool = False  # the bellows in a corner cell


def list_sections(shape: PathShape) -> list[Section]:
    """Return the sections in drawing order: the joints, then the others from tail to head."""
    segments, cell_count = shape.segments, shape.length // CELL_UNITS + 1
    if len(segments) == 1 and cell_count <= _MAX_RIGID_CELLS:
        return [Section(shape.length // 2, shape.degrees, cell_count, True, True)]
    joints: list[Section] = []
    sections: list[Section] = []
    degrees, end = shape.degrees, cell_count  # `end` is one past the segment's last straight cell
    for _, _, dx, dy, start in reversed(segments):
        next_degrees, degrees = degrees, (90 * dx if dx else 90 + 90 * dy) % 360
        if end < cell_count:
            is_right_turn = (next_degrees - degrees) % 360 == 90
            rotation = degrees if is_right_turn else degrees + 90
            joints.append(Section(end * CELL_UNITS, rotation, 1, is_joint=True))
        first = start // CELL_UNITS + 1 if start else 0
        while end > first:
            count = min(_MAX_TRAILER_CELLS, end - first)
            distance = (2 * end - count - 1) * CELL_UNITS // 2
            sections.insert(0, Section(distance, degrees, count, end == cell_count, end == count))
            end -= count
        end -= 1
    return joints + sections
