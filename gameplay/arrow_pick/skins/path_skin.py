"""Behaviour shared by all skins: hit testing, zoom, highlights, and path animations.

Static paths are rasterised into a `TileLayer`. An animated path is removed from the tiles and drawn
as a `PathSprite`.
"""

from typing import TYPE_CHECKING

from gameplay.arrow_pick import rules
from gameplay.arrow_pick.blocking import get_set_bits
from gameplay.arrow_pick.level import TRAIL_OPTION, get_matchable_colors
from gameplay.arrow_pick.puzzle import PickEvent
from gameplay.arrow_pick.skins.asphalt import draw_asphalt_grain
from gameplay.arrow_pick.skins.camera import Camera, get_unrotated_cell, rotate_level
from gameplay.arrow_pick.skins.layout import compute_layout, should_rotate
from gameplay.arrow_pick.skins.panels import LivesIndicator, draw_board_background
from gameplay.arrow_pick.skins.path_shape import CELL_UNITS, PathShape
from gameplay.arrow_pick.skins.path_sprite import PathSprite
from gameplay.arrow_pick.skins.silhouette import Silhouette
from gameplay.arrow_pick.skins.style import PathStyle, draw_style_thumbnail
from gameplay.arrow_pick.skins.tiles import Z_TILES, TileLayer
from gameplay.arrow_pick.skins.tray import create_tray_view
from gameplay.arrow_pick.tray import MATCH_SIZE
from gameplay.core.colors import lerp_color
from gameplay.core.puzzle import Event
from gameplay.graphics.easing import ease_in_out
from gameplay.graphics.effects import emit_burst
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import Animation, SpriteGroup, VectorImage
from gameplay.ui.context import Context
from gameplay.ui.skin import Skin
from gameplay.ui.theme import ALERT_COLOR

if TYPE_CHECKING:
    from gameplay.arrow_pick.skins.overlay import PathOverlay

_Z_BELOW_TILES, _Z_ABOVE_TILES = Z_TILES - 0.1, Z_TILES + 0.1
_RERENDER_DELAY_SECONDS = 0.12  # debounce after the last zoom event
_DOUBLE_TAP_SECONDS = 0.5


class PathSkin(Skin[rules.State]):
    style_class: type[PathStyle]
    road_cells = 0.0  # extra rows and columns to fit, for a road from the board to its tray

    def __init__(
        self, context: Context, group: SpriteGroup, area: Rect, state: rules.State
    ) -> None:
        super().__init__(context, group, area, state)
        level, ui_scale = state.level, context.view.scale
        # The most cars that the tray can hold without a match.
        self._max_car_count = (MATCH_SIZE - 1) * len(get_matchable_colors(level))
        self._is_rotated = level.is_turnable and should_rotate(
            area, level, self._max_car_count, ui_scale
        )
        self._displayed_level = level = rotate_level(level) if self._is_rotated else level
        self._layout = compute_layout(area, level, self._max_car_count, ui_scale)
        self._is_frame_hidden = context.is_hidden("frame")
        inset = 0 if self._is_frame_hidden else 5 * ui_scale
        self.camera = Camera(
            self._layout.board.inflate(-inset),
            level,
            ui_scale,
            context.host.get_pixel_size(),
            self.road_cells if level.has_tray else 0,
        )
        self._silhouette = Silhouette(level)
        self._shapes: dict[int, PathShape] = {}
        self._highlighted_paths: list[int] = []
        self._last_hint_paths: list[int] = []  # the camera pans to a hint only once

    @classmethod
    def draw_thumbnail(cls, context: Context, group: SpriteGroup, unit: float) -> VectorImage:
        return draw_style_thumbnail(cls.style_class, context, group, unit)

    def restore_view(self, previous_skin: Skin[rules.State]) -> None:
        if isinstance(previous_skin, PathSkin) and previous_skin._is_rotated == self._is_rotated:
            self.camera.copy_view(previous_skin.camera)
            self._last_hint_paths = previous_skin._last_hint_paths

    def draw(self) -> None:
        context, group, layout, state = self.context, self.group, self._layout, self.state
        x, y, width, height = self.camera.viewport
        context.host.set_clip_rect(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
        if not self._is_frame_hidden:
            ui_scale = context.view.scale
            draw_board_background(
                group,
                self.camera,
                layout.board,
                14 * ui_scale,
                self.style_class.border_width * ui_scale,
                self.style_class.get_board_theme(context),
            )
            if self.style_class.has_asphalt:
                draw_asphalt_grain(group, layout.board.inflate(-8 * ui_scale))
        self._lives_indicator = LivesIndicator(
            context, group, layout.hearts, state.level.lives or 0, state.lives or 0
        )
        self._tray_group = group.create_child()
        self._draw_tray()
        self._pressed_path: int | None = None
        # by exited path, the host time until which it absorbs taps
        self._absorbs_until: dict[int, float] = {}
        self._halos: list[PathSprite] = []
        self._animated_sprites: dict[int, list[PathSprite]] = {}
        # Double buffer: tiles for a new zoom go into the first layer while the second shows the old
        # ones.
        self._layers = [group.create_child(), group.create_child()]
        self._shapes = {}  # an overlay may have recoloured them
        self._overlays = self._create_overlays()
        self._render_at_current_zoom()

    def redraw(self) -> None:
        """Reset the camera and redraw, so that a restart or its undo shows the whole board."""
        self.camera.reset_view()
        super().redraw()

    def list_pieces(self) -> list[tuple[int, Rect]]:
        level = self._displayed_level
        heads = {
            level.paths[index].indices[-1]: index for index in get_set_bits(self.state.remaining)
        }
        # In reading order, without sorting: MicroPython's sort is quadratic on ordered input.
        cells = [cell for cell in range(level.rows * level.cols) if cell in heads]
        return [(heads[cell], self.get_pointer_rect(heads[cell])) for cell in cells]

    def get_pointer_rect(self, piece: int) -> Rect:
        camera, head = self.camera, self._displayed_level.paths[piece].points[-1]
        x, y = camera.to_screen(head.x * CELL_UNITS, head.y * CELL_UNITS)
        size = (
            camera.cell_size
            if camera.zoom == 1
            or camera.viewport.inflate(-camera.cell_size / 2).contains_point(x, y)
            else 0
        )
        return Rect(x, y, size, size)

    def get_body_points(self, piece: int) -> list[tuple[float, float]]:
        """Return screen points at every half cell from the tail, and at the arrowhead's tip."""
        shape = self.get_shape(piece)
        distances = list(range(0, shape.length, CELL_UNITS // 2)) + [
            shape.length + self.style_class.head_length
        ]
        return [self.camera.to_screen(*shape.get_point(distance)) for distance in distances]

    def hit_test(self, x: float, y: float) -> int | None:
        """Return the nearest path within the touch radius of (x, y), or None.

        A path that has just exited still absorbs taps, so a double tap does not pick its neighbour.
        """
        now, owners = self.context.host.get_time(), self.state.blocking.owners

        def is_tappable(cell: int) -> bool:
            return any(
                rules.is_on_board(self.state, index) or now < self._absorbs_until.get(index, 0)
                for index in owners[self._to_level_cell(cell)]
            )

        cell = self.camera.find_nearest_cell(x, y, is_tappable)
        return None if cell is None else rules.path_at(self.state, self._to_level_cell(cell))

    def highlight_pieces(self, pieces: list[int]) -> None:
        if pieces and pieces != self._last_hint_paths:
            viewport, head = self.camera.viewport, self.get_pointer_rect(pieces[0])
            if not viewport.inflate(-self.camera.cell_size).contains_point(head.x, head.y):
                self.pan(viewport.x - head.x, viewport.y - head.y)
        self._highlighted_paths = self._last_hint_paths = pieces
        self._draw_halos()

    def select(self, piece: int | None) -> None:
        if piece != self._pressed_path:
            self._pressed_path = piece
            self._draw_halos()

    def animate_event(self, event: Event) -> None:
        if isinstance(event, PickEvent):
            index, result = event
            self.select(None)
            if result.is_frozen:
                for overlay in self._overlays:
                    overlay.animate_rejection(index)
                return
            sprites = self._detach_path(index)
            if result.check.blocker is None:
                self._absorbs_until[index] = self.context.host.get_time() + _DOUBLE_TAP_SECONDS
                animation = self._start_exit(index, result, sprites)
            else:
                animation = self._animate_bump(index, result, sprites)
            if result.lost_life:
                self._lives_indicator.remove_life()
            self.style.group.run(animation, self.get_shape(index))

    def animate_undo(self, event: Event) -> None:
        if isinstance(event, PickEvent):
            index = event.path
            self._draw_tray()
            animation = self._animate_return(
                index, self._detach_path(index), self._get_exit_distance(index), 0.26
            )
            self.style.group.run(animation, self.get_shape(index))

    def zoom(self, x: float, y: float, factor: float) -> bool:
        if not self.camera.zoom_at(x, y, factor):
            return False
        self._sync_with_camera()
        # Below this scale, too many tiles of the old size would be visible.
        if self.camera.unit < 0.6 * self.style.unit:
            self._render_at_current_zoom()
        self.group.run(self._render_after_delay(), self.camera)
        return True

    def pan(self, dx: float, dy: float) -> bool:
        if not self.camera.pan(dx, dy):
            return False
        self._sync_with_camera()
        return True

    def get_shape(self, index: int) -> PathShape:
        if index not in self._shapes:
            self._shapes[index] = PathShape(
                self._displayed_level.paths[index], self.style_class.corner_radius
            )
        return self._shapes[index]

    def _create_overlays(self) -> list["PathOverlay"]:
        """Return the overlays that the level needs, lowest first. A page bundles only those."""
        overlays: list[PathOverlay] = []
        if any(path.frozen for path in self.state.level.paths):
            from gameplay.arrow_pick.skins.frozen import FrozenOverlay

            overlays.append(FrozenOverlay(self))
        if self.state.covered:
            from gameplay.arrow_pick.skins.hidden import HiddenOverlay

            overlays.append(HiddenOverlay(self))
        return overlays

    def _to_level_cell(self, cell: int) -> int:
        """Convert a cell index of the displayed, possibly rotated, board to one of the level."""
        return get_unrotated_cell(self.state.level, cell) if self._is_rotated else cell

    def _get_static_shape(self, cell: int) -> PathShape | None:
        """Return the shape of the path on displayed `cell`, or None if it is empty or animated."""
        index = rules.path_at(self.state, self._to_level_cell(cell))
        return None if index is None or index in self._animated_sprites else self.get_shape(index)

    def _draw_tray(self) -> None:
        self._tray_group.clear()
        if self._layout.slot_centers:
            unit = self._layout.slot_size / CELL_UNITS
            style = self.style_class(self.context, self._tray_group, self.state.level, unit)
            self._tray = create_tray_view(style, self._layout, self.state)

    def _render_after_delay(self) -> Animation:
        yield from self.animator.wait(_RERENDER_DELAY_SECONDS)
        if self.camera.unit != self.style.unit:
            self._render_at_current_zoom()

    def _render_at_current_zoom(self) -> None:
        """Swap the layers, and rasterise new tiles at the camera's scale."""
        self._layers.reverse()
        self._layers[0].clear()
        self.style = self.style_class(
            self.context, self._layers[0], self.state.level, self.camera.unit
        )
        self.style.has_silhouette = self._silhouette.is_visible
        self._tiles = TileLayer(
            self.camera, self.style, self._silhouette, self._get_static_shape, self._overlays
        )
        self._draw_viewport()

    def _sync_with_camera(self) -> None:
        """Finish all path animations, and redraw the viewport after a pan or zoom."""
        self._layers[1].clear()
        for index in list(self._animated_sprites):
            self._finish_animation(index)
        self._draw_viewport()

    def _draw_viewport(self) -> None:
        for overlay in self._overlays:
            overlay.sync_with_camera()
        self._draw_halos()
        self.group.run(self._replace_tiles(self._tiles.sync_with_camera()), self._layers)

    def _replace_tiles(self, tile_animation: Animation) -> Animation:
        yield from tile_animation
        self._layers[1].clear()

    def _create_path_sprite(self, index: int, z: float) -> PathSprite:
        return PathSprite(self.style.group, self.camera, self.get_shape(index), z)

    def _create_halo(self, index: int, outline_color: str, fill_color: str) -> PathSprite:
        sprite = self._create_path_sprite(index, _Z_BELOW_TILES)
        width = max(88, self.style.width + 30)
        sprite.add_stroke(outline_color, width, 8)
        if outline_color != fill_color:
            sprite.add_stroke(fill_color, width - max(12, 3 / self.camera.unit), 8)
        return sprite.set_offset(0)

    def _blend_with_background(self, color: str, opacity: float) -> str:
        """Return the opaque colour of `color` at `opacity` over the board's background.

        Real transparency would show where a `PathSprite`'s images overlap.
        """
        theme = self.style.theme
        return lerp_color(
            lerp_color(theme.top, theme.bottom, 0.5) if self._is_frame_hidden else theme.lot,
            color,
            opacity,
        )

    def _draw_halos(self) -> None:
        for halo in self._halos:
            halo.remove()
        self._halos = []
        if self.camera.unit == self.style.unit:
            outline_color = self.style.theme.highlight_color
            # A vehicle covers most of its halo, so the remainder needs a strong fill.
            opacity = 0.7 if self.style.has_asphalt else 0.16
            pressed_color = self._blend_with_background(self.style.theme.text, 0.22)
            self._halos = [
                self._create_halo(
                    index, outline_color, self._blend_with_background(outline_color, opacity)
                )
                for index in self._highlighted_paths
            ]
            if self._pressed_path is not None:
                self._halos.append(
                    self._create_halo(self._pressed_path, pressed_color, pressed_color)
                )

    def _create_styled_sprite(self, index: int, color: str | None = None) -> PathSprite:
        sprite = self._create_path_sprite(index, _Z_ABOVE_TILES)
        if rules.is_on_board(self.state, index):
            self.style.add_underlay(sprite)
        self.style.build_sprite(sprite, color or self.style.get_path_color(sprite.shape.color))
        for overlay in self._overlays:
            overlay.decorate_sprite(sprite)
        return sprite

    def _detach_path(self, index: int) -> list[PathSprite]:
        """Remove path `index` from the tiles, and return the list of sprites that now draw it.

        The overlays are updated here too, so that each tile is repainted once for a move.
        """
        if self.camera.unit != self.style.unit:
            self._render_at_current_zoom()
        changed_shapes = [self.get_shape(index)]
        for overlay in self._overlays:
            changed_shapes += overlay.sync_with_state()
        for sprite in self._animated_sprites.get(index, ()):
            sprite.remove()
        self._animated_sprites[index] = [self._create_styled_sprite(index).set_offset(0)]
        self._tiles.repaint_paths(changed_shapes)
        return self._animated_sprites[index]

    def _finish_animation(self, index: int) -> None:
        """Stop the animation of path `index`, and return it to the tiles if it is on the board."""
        self.style.group.stop(self.get_shape(index))
        for sprite in self._animated_sprites.pop(index):
            sprite.remove()
        if rules.is_on_board(self.state, index):
            self._tiles.repaint_paths([self.get_shape(index)])

    def _get_exit_distance(self, index: int) -> float:
        """Return the distance, in board units, at which path `index` is outside the viewport."""
        shape, camera = self.get_shape(index), self.camera
        viewport, (x, y) = camera.viewport, camera.to_screen(shape.x, shape.y)
        half_extent = (viewport.width if shape.dx else viewport.height) / 2
        edge_distance = half_extent + (viewport.x - x) * shape.dx + (viewport.y - y) * shape.dy
        return max(0, edge_distance) / camera.unit + shape.length + CELL_UNITS * 0.7

    def _start_exit(
        self, index: int, result: rules.PickResult, sprites: list[PathSprite]
    ) -> Animation:
        """Queue the path's car in the tray, and return the exit animation.

        The car is queued before the animation runs, so cars arrive in tap order.
        """
        shape, camera = self.get_shape(index), self.camera
        distance = self._get_exit_distance(index)
        seconds = min(0.38, 0.15 + distance * camera.unit / 4000)
        self.context.play_sound("go")
        if result.parking and shape.color:
            edge_distance = max(0, distance - shape.length - CELL_UNITS)
            start_rect = Rect(
                *camera.to_screen(*shape.get_point(shape.length + edge_distance)),
                camera.cell_size,
                camera.cell_size,
            )
            delay = seconds * (edge_distance / distance) ** 0.625
            self._tray.add_car(shape.color, result.parking, start_rect, shape.degrees, delay)
        return self._animate_exit(index, sprites, distance, seconds)

    def _animate_exit(
        self, index: int, sprites: list[PathSprite], distance: float, seconds: float
    ) -> Animation:
        body, style = sprites[0], self.style
        trail = self._create_path_sprite(index, _Z_BELOW_TILES)
        if self.context.get_option(TRAIL_OPTION):
            path_color = style.get_path_color(body.shape.color)
            style.add_trail(trail, self._blend_with_background(path_color, 0.3))
            sprites.append(trail)
        for t in self.animator.iter_tween(seconds):
            body.set_offset(distance * t**1.6)
            trail.set_offset(distance * t**1.6, distance * t**4)
            yield
        self._finish_animation(index)

    def _animate_bump(
        self, index: int, result: rules.PickResult, sprites: list[PathSprite]
    ) -> Animation:
        """Move path `index` up to its blocker, turn it red, and move it back."""
        shape, camera, style = self.get_shape(index), self.camera, self.style
        blocker, cell, _ = result.check
        assert blocker is not None and cell is not None
        level = self.state.level
        (row, column), head = divmod(cell, level.cols), level.paths[index].points[-1]
        gap = (abs(column - head.x) + abs(row - head.y)) * CELL_UNITS - style.width / 2
        distance = max(14, gap - style.head_length)
        for t in self.animator.iter_tween(min(0.2, 0.07 + distance * camera.unit / 1800)):
            sprites[0].set_offset(distance * t * t)
            yield
        self.context.play_sound("blocked")
        emit_burst(
            self.group,
            *camera.to_screen(*shape.get_point(shape.length + gap)),
            24 * self.context.view.scale,
            ALERT_COLOR,
        )
        sprites[0].remove()
        glow_color = self._blend_with_background(ALERT_COLOR, 0.3)
        # A coloured path may be red already, so its halo gets a contrasting outline.
        outline_color = self.style.theme.text if shape.color else glow_color
        sprites[:] = [
            self._create_styled_sprite(index, ALERT_COLOR),
            self._create_halo(index, outline_color, glow_color),
        ]
        yield from self._animate_return(index, sprites, distance, 0.3, 0.25)

    def _animate_return(
        self,
        index: int,
        sprites: list[PathSprite],
        distance: float,
        seconds: float,
        pause_seconds: float = 0,
    ) -> Animation:
        """Move `sprites` from offset `distance` back to 0, then wait for `pause_seconds`."""
        for t in self.animator.iter_tween(seconds):
            for sprite in sprites:
                sprite.set_offset(distance * (1 - ease_in_out(t)))
            yield
        yield from self.animator.wait(pause_seconds)
        self._finish_animation(index)
