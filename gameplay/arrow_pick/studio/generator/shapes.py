"""The built-in shapes, and conversion of a shape or an image file to a `CellMask`."""

import json
from functools import lru_cache
from pathlib import Path

from gameplay.arrow_pick.studio.generator.cell_mask import CellMask, Shape, rasterize_shape
from gameplay.assets import ASSETS

MAX_SIDE = 40
# Built-in shapes are bitmaps, so that no seeded board depends on a rasteriser's version.
_SHAPE_DIRECTORY = ASSETS / "shapes"
# Each shape's default size: the cell count of its longer side.
_DEFAULT_SIDES: dict[str, int] = json.loads((_SHAPE_DIRECTORY / "sizes.json").read_bytes())
SHAPE_NAMES = tuple(_DEFAULT_SIDES)

_MAX_SMALL_SIDE = 17  # the widest board, in cells, that uses `SMALL_SHAPES`
_DEFAULT_IMAGE_SIDE = 28


def _parse_ascii_shapes(names: str, ascii_art: str) -> dict[str, Shape]:
    """Parse shapes drawn side by side in `ascii_art`. Rows of `-` pad the shorter ones."""
    columns = zip(*(line.split() for line in ascii_art.strip().splitlines()))
    return {
        name: [
            ["" if character == "#" else None for character in row]
            for row in rows
            if "-" not in row
        ]
        for name, rows in zip(names.split(), columns)
    }


# Defined cell by cell, because downscaling to the size of a board with a tray loses detail.
SMALL_SHAPES = _parse_ascii_shapes(
    "bomb heart diamond smiley",
    """
    ..........#..  ..###.....###..  ...#########...  ....#######....
    ..........#..  .#####...#####.  ..###########..  ..###.....###..
    .......######  #######.#######  .#############.  .##.........##.
    ......##..#..  ###############  ###############  .#..##...##..#.
    ......#...#..  ###############  ###############  ##..##...##..##
    .....###.....  ###############  .#############.  #...##...##...#
    .....###.....  .#############.  ..###########..  #.............#
    ...#######...  ..###########..  ...#########...  #.............#
    ..#########..  ...#########...  ....#######....  #..#.......#..#
    .###########.  ....#######....  .....#####.....  #..##.....##..#
    #############  .....#####.....  ......###......  ##..#######..##
    #############  ......###......  .......#.......  .#...........#.
    #############  .......#.......  ---------------  .##.........##.
    #############  ---------------  ---------------  ..###.....###..
    #############  ---------------  ---------------  ....#######....
    #############  ---------------  ---------------  ---------------
    .###########.  ---------------  ---------------  ---------------
    ..#########..  ---------------  ---------------  ---------------
    ...#######...  ---------------  ---------------  ---------------
    """,
) | _parse_ascii_shapes(
    "star tree house ring cat",
    """
    .......#.......  ......#......  ......#......  ....#####....  #.........#....
    .......#.......  .....###.....  .....###.....  ..#########..  ##.......##....
    ......###......  ....#####....  ....#####....  .###########.  ###.....###....
    ......###......  ...#######...  ...#######...  .###########.  ###########....
    .....#####.....  ...#######...  ..#########..  #####...#####  ###########....
    ###############  .....###.....  .###########.  ####.....####  ##..###..##....
    .#############.  ....#####....  #############  ####.....####  ##..###..##....
    ...#########...  ...#######...  .###########.  ####.....####  ###########....
    ....#######....  ..#########..  .###########.  #####...#####  .#########.....
    ....#######....  ..#########..  .####...####.  .###########.  ...#####....###
    ...#########...  ....#####....  .####...####.  .###########.  ...#####....###
    ...####.####...  ...#######...  .####...####.  ..#########..  ..#######...##.
    ..###.....###..  ..#########..  .####...####.  ....#####....  ..#######...##.
    ..##.......##..  .###########.  -------------  -------------  .#########..##.
    ---------------  #############  -------------  -------------  .#########..##.
    ---------------  #############  -------------  -------------  .#########..##.
    ---------------  .....###.....  -------------  -------------  .#############.
    ---------------  .....###.....  -------------  -------------  .############..
    ---------------  .....###.....  -------------  -------------  ---------------
    """,
)


def create_shape_mask(
    source: str | Path, size: tuple[int, int | None] | None, has_tray: bool, is_painted: bool
) -> CellMask:
    """Return the mask of a built-in shape name or an image file, scaled to fit within `size`."""
    is_small = size[0] <= _MAX_SMALL_SIDE if size else has_tray
    shape, side = _resolve_shape(source, is_small, is_painted)
    width, height = len(shape[0]), len(shape)
    if size:
        scale = min(size[0] / width, (size[1] or MAX_SIDE) / height)
    else:
        scale = side / max(width, height)
    return rasterize_shape(shape, max(1, round(width * scale)), max(1, round(height * scale)))


def _resolve_shape(source: str | Path, is_small: bool, is_painted: bool) -> tuple[Shape, int]:
    """Return the pixels of `source`, and the default cell count of its longer side."""
    if isinstance(source, Path):
        from gameplay.design.silhouette import read_silhouette  # Pillow is slow to import

        return read_silhouette(source, is_painted), 15 if is_small else _DEFAULT_IMAGE_SIDE
    if is_small and not is_painted and source in SMALL_SHAPES:
        shape = SMALL_SHAPES[source]
        return shape, max(len(shape), len(shape[0]))
    return _load_shape(source, is_painted), _MAX_SMALL_SIDE if is_small else _DEFAULT_SIDES[source]


@lru_cache(maxsize=4)
def _load_shape(name: str, is_painted: bool) -> Shape:
    """Load a built-in shape: a palette PNG in which index 0 is outside the shape."""
    from PIL import Image

    with Image.open(_SHAPE_DIRECTORY / f"{name}.png") as image:
        indices, width = image.tobytes(), image.width
        palette = bytes(image.getpalette() or ())
    colors: list[str | None] = [None]
    for start in range(3, len(palette), 3):
        colors.append(f"#{palette[start : start + 3].hex()}" if is_painted else "")
    pixels = [colors[index] for index in indices]
    return [pixels[start : start + width] for start in range(0, len(pixels), width)]
