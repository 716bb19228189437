"""Rasterises the static paths into square tiles.

Only visible tiles exist, so a zoomed board costs no more than an unzoomed one. When a path exits,
only the tiles that it crossed are repainted.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from gameplay.arrow_pick.skins.camera import Camera
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS, PathShape
from gameplay.arrow_pick.skins.silhouette import Silhouette
from gameplay.arrow_pick.skins.style import SILHOUETTE_ALPHA, PathStyle
from gameplay.graphics.shapes import create_path
from gameplay.graphics.sprites import Z_CLIPPED, Animation, Sprite, VectorImage

if TYPE_CHECKING:
    from gameplay.arrow_pick.skins.overlay import PathOverlay

_TILE_SIZE = 96  # in CSS pixels
_MAX_PATH_EXTENT = 60  # board units from a cell's centre to the edge of what a path draws
_FRAME_BUDGET_SECONDS = 0.008  # time per frame for painting tiles
_KEY_ROW_STRIDE = 1 << 10  # key = row * _KEY_ROW_STRIDE + column
Z_TILES = Z_CLIPPED + 0.3


class TileLayer:
    def __init__(
        self,
        camera: Camera,
        style: PathStyle,
        silhouette: Silhouette,
        get_static_shape: Callable[[int], PathShape | None],
        overlays: list["PathOverlay"],
    ):
        """`get_static_shape` returns the shape of the static path on a cell, or None."""
        self._camera, self._style, self._silhouette = camera, style, silhouette
        self._get_static_shape, self._overlays = get_static_shape, overlays
        # In board units. It is an even number of pixels, so that tiles meet with no seam.
        self._tile_size = (
            2 * camera.snap_to_pixel(max(_TILE_SIZE, 1.3 * camera.cell_size) / 2) / style.unit
        )
        # The board coordinate of the first tile's edge.
        self._origin = -camera.snap_to_pixel(camera.cell_size * 0.6 + 1) / style.unit
        self._sprites: dict[int, Sprite] = {}

    def sync_with_camera(self) -> Animation:
        """Move or remove the existing tiles now. Return an animation that paints the new ones."""
        camera, viewport = self._camera, self._camera.viewport
        columns = self._get_visible_tiles(viewport.x - camera.left, viewport.width, camera.cols)
        rows = self._get_visible_tiles(viewport.y - camera.top, viewport.height, camera.rows)
        visible_keys = [row * _KEY_ROW_STRIDE + column for row in rows for column in columns]
        for key in list(self._sprites):
            if key // _KEY_ROW_STRIDE in rows and key % _KEY_ROW_STRIDE in columns:
                self._update_transform(key)
            else:
                self._style.group.remove(self._sprites.pop(key))
        return self._paint_missing_tiles(visible_keys)

    def repaint_paths(self, shapes: list[PathShape]) -> None:
        """Repaint the existing tiles that `shapes` overlap, after they change or are detached."""
        cell_centers = [
            shape.get_point(distance)
            for shape in shapes
            for distance in range(0, shape.length + 1, CELL_UNITS)
        ]
        get_tile_index = self._get_tile_index
        extent = _MAX_PATH_EXTENT + 1  # include a tile that is exactly on the boundary
        keys = {
            get_tile_index(y + dy) * _KEY_ROW_STRIDE + get_tile_index(x + dx)
            for x, y in cell_centers
            for dx in (-extent, extent)
            for dy in (-extent, extent)
        }
        for key in sorted(keys):
            if key in self._sprites:
                self._paint_tile(key)

    def _paint_missing_tiles(self, keys: list[int]) -> Animation:
        """Paint the tiles in `keys` that do not exist, yielding when the frame's budget is used."""
        now = self._style.context.host.get_time
        deadline = now() + _FRAME_BUDGET_SECONDS * (
            1 if self._style.group.animator.has_started() else 20
        )
        for key in keys:
            if key not in self._sprites:
                if now() > deadline:
                    yield
                    deadline = now() + _FRAME_BUDGET_SECONDS
                self._paint_tile(key)

    def _get_tile_index(self, coordinate: float) -> int:
        return int((coordinate - self._origin) // self._tile_size)

    def _get_visible_tiles(self, center: float, viewport_size: float, cell_count: int) -> range:
        """Return the tile indices on one axis that intersect both the viewport and the board."""
        start, end = (
            (center - viewport_size / 2) / self._camera.unit,
            (center + viewport_size / 2) / self._camera.unit,
        )
        return range(
            self._get_tile_index(max(-_MAX_PATH_EXTENT, start)),
            self._get_tile_index(min(cell_count * CELL_UNITS - 40, end)) + 1,
        )

    def _get_tile_center(self, tile_index: int) -> float:
        return self._origin + (tile_index + 0.5) * self._tile_size

    def _get_overlapping_cells(self, center: float, cell_count: int) -> range:
        """Return the cell indices on one axis whose paths can overlap the tile at `center`."""
        extent = self._tile_size / 2 + _MAX_PATH_EXTENT
        return range(
            max(0, int((center - extent) // CELL_UNITS) + 1),
            min(cell_count, int((center + extent) // CELL_UNITS) + 1),
        )

    def _paint_tile(self, key: int) -> None:
        camera, style, tile_size = self._camera, self._style, self._tile_size
        x, y = (
            self._get_tile_center(key % _KEY_ROW_STRIDE),
            self._get_tile_center(key // _KEY_ROW_STRIDE),
        )
        paths: list[PathShape] = []
        dots = ""  # SVG path data for the markers of empty cells
        columns = self._get_overlapping_cells(x, camera.cols)
        rows = self._get_overlapping_cells(y, camera.rows)
        for row in rows:
            for column in columns:
                shape = self._get_static_shape(row * camera.cols + column)
                if shape is None:
                    dots += f"M{column * CELL_UNITS} {row * CELL_UNITS}h1"
                elif shape not in paths:
                    paths.append(shape)
        dot_size = min(18, max(9, 2.2 / style.unit))
        shapes = self._silhouette.draw_rows(rows, f"{style.theme.text}{SILHOUETTE_ALPHA:02x}", x, y)
        shapes += [create_path(dots, style.theme.text + "40", dot_size, -x, -y)] if dots else []
        shapes += style.draw_static_paths(paths, x, y, tile_size / 2 + _MAX_PATH_EXTENT)
        for overlay in self._overlays:
            shapes += overlay.draw_static_paths(paths, x, y)
        style.group.remove(self._sprites.get(key))
        # Slightly smaller, so that rounding up cannot add a pixel.
        art = VectorImage(shapes, tile_size - 0.01, tile_size - 0.01)
        self._sprites[key] = style.group.create_sprite_from_art(art, Z_TILES, style.unit)
        self._update_transform(key)

    def _update_transform(self, key: int) -> None:
        scale = self._camera.unit / self._style.unit
        x, y = self._camera.to_screen(
            self._get_tile_center(key % _KEY_ROW_STRIDE),
            self._get_tile_center(key // _KEY_ROW_STRIDE),
        )
        # During a zoom the tiles are scaled, and an extra 1% hides the seams.
        self._sprites[key].set_transform(x, y, 1 if scale == 1 else scale * 1.01)
