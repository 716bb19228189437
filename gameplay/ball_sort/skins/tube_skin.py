"""Base classes of the Ball Sort skins: layout, selection, caps and shared animations."""

import math
from collections.abc import Callable
from typing import Any, Protocol

from gameplay.ball_sort.config import get_display_colors
from gameplay.ball_sort.puzzle import Rejected
from gameplay.ball_sort.rules import MoveResult, State, has_added_tube, is_complete
from gameplay.ball_sort.skins import glass
from gameplay.ball_sort.skins.tube_layout import TubeLayout
from gameplay.core import registry
from gameplay.core.puzzle import Event
from gameplay.graphics.easing import ease_damped_sine, ease_in_out, ease_out_back
from gameplay.graphics.effects import emit_burst
from gameplay.graphics.rect import Rect
from gameplay.graphics.sprites import Z_BOARD, Z_MOVING, Animation, Sprite, VectorImage
from gameplay.graphics.symbols import assign_symbols
from gameplay.ui.pieces import assign_piece_images
from gameplay.ui.skin import Skin

RESTING_Z = Z_BOARD + 1  # z of a tube at rest
HALO_Z, CONTENTS_Z, CAP_Z, GLASS_Z = 0.001, 0.002, 0.004, 0.005  # offsets from the tube's z
_KEYS_MODULE = "gameplay.ball_sort.skins.keys"  # bundled only for levels with tube keys


class TubeDecoration(Protocol):
    def update_sprites(self) -> None: ...


class Tube:
    """The sprites and current pose of one tube. A subclass draws the contents."""

    # The rest position in pixels. Images are drawn at `zoom` times their size.
    x = y = 0.0
    zoom = 1.0
    # The displacement from the rest position. Lengths are in layout units.
    dx = dy = angle = shake_offset = 0.0
    scale = 1.0
    is_airborne = is_highlighted = is_shaking = False
    glass_image = 0
    cap_color: str | None = None
    cap_progress = 1.0  # of the closing animation, from 0 to 1

    def __init__(self, skin: "TubeSkin[Any]", index: int) -> None:
        self.skin, self.index = skin, index
        self.capacity, self.geometry = skin.capacities[index], skin.geometries[index]
        self.spec = skin.state.specs[index]
        self.decorations: list[TubeDecoration] = []
        self.covered: float = skin.count_covered(index)  # fractional during a reveal
        # Concurrent animations need different keys: the tube itself for movement, `glass` for the
        # shake, `cap` for closing, and `shadow` for the reveal.
        self.shadow, self.halo, self.cap, self.glass = [
            skin.group.create_sprite(0, 0) for _ in range(4)
        ]

    def update_sprites(self) -> None:
        skin, geometry = self.skin, self.geometry
        self.unit = unit = skin.layout.unit * self.zoom
        self.z = (Z_MOVING + self.index / 100) if self.is_airborne else RESTING_Z
        self.center = self.x + (self.dx + self.shake_offset) * unit, self.y + self.dy * unit
        self.set_sprite(self.glass, self.glass_image, skin.glass_z)
        self.shadow.z = Z_BOARD + 0.5
        shadow_alpha = max(0, 1 - (abs(self.dx) + abs(self.dy)) / 90)
        self.shadow.set_transform(
            self.x, self.y + geometry.height / 2 * unit, self.zoom, 0, shadow_alpha
        )
        halo_image = self.is_highlighted and self.get_image(
            "halo", glass.draw_halo, geometry, skin.context.theme.highlight_color
        )
        self.set_sprite(self.halo, halo_image, HALO_Z)
        cap_image, cap_z = skin.get_cap_image(self, self.cap_color) if self.cap_color else (0, 0)
        cap_offset = geometry.height / 2 + 80 * (1 - self.cap_progress)
        self.set_sprite(self.cap, cap_image, cap_z, -cap_offset, min(1, self.cap_progress * 3))
        self.update_contents()
        for decoration in self.decorations:
            decoration.update_sprites()

    def update_contents(self) -> None:
        raise NotImplementedError

    def get_image(self, name: str, draw: Callable[..., VectorImage], *arguments: Any) -> int:
        """Like `TubeSkin.get_image`, for an image that depends on this tube's geometry."""
        size_key = f" {self.geometry.width} {self.geometry.height} {self.geometry.mouth_radius}"
        return self.skin.get_image(name + size_key, draw, *arguments)

    def set_sprite(
        self, sprite: Sprite, image: int, z_offset: float, y: float = 0, alpha: float = 1
    ) -> None:
        """Show `image` in `sprite` at offset `y` on the tube's axis, or hide it if `image` is 0."""
        if image:
            sprite.image, sprite.z, angle = image, self.z + z_offset, self.angle
            (center_x, center_y), y = self.center, y * self.unit * self.scale
            x, y = center_x - math.sin(angle) * y, center_y + math.cos(angle) * y
            sprite.set_transform(x, y, self.zoom * self.scale, angle, alpha)
        elif sprite.image:
            sprite.image = 0
            self.skin.group.target.remove_sprite(sprite.slot)

    def get_cover_fraction(self, slot_index: int) -> float:
        """Return how covered the piece at `slot_index` is, from 0 (revealed) to 1."""
        return max(0, min(1, self.covered - slot_index))


class KeyRenderer(Protocol):
    """What a skin delegates on a level with tube keys. `keys.TubeKeys` implements it."""

    def list_capacities(self) -> list[int]: ...

    def apply_holding_glasses(
        self, geometries: list[glass.TubeGeometry]
    ) -> list[glass.TubeGeometry]: ...

    def create_layout(
        self, area: Rect, height_range: tuple[float, float], max_unit: float, max_height: float
    ) -> TubeLayout: ...

    def decorate_tube(self, tube: Tube) -> None: ...

    def animate_move(self, source: Tube, target: Tube) -> None: ...

    def animate_rejection(self, tube: Tube, reason: str) -> None: ...


class TubeSkin[T: Tube](Skin[State]):
    """Base skin for tubes. The state changes on input, and animations then converge to it."""

    _keys: KeyRenderer | None = None
    glass_z = GLASS_Z
    cap_z = GLASS_Z + 0.001
    has_holding_glass = True  # False if `draw_glass` draws a buffer itself
    top_clearance = 0  # units above the tubes that a move animation needs on screen
    max_height_ratio = 9.0  # maximum tube height, as a multiple of the screen width

    def get_height_range(self) -> tuple[float, float]:
        """Return the minimum and maximum height of a tube of `self.capacity`, in layout units."""
        raise NotImplementedError

    def create_geometry(self, height: float, capacity: int) -> glass.TubeGeometry:
        """Return a tube of `capacity`, on a board whose tubes of `self.capacity` have `height`."""
        raise NotImplementedError

    def get_custom_tube_scale(self, fill_height: float, capacity: int) -> tuple[float, float]:
        """Return the x and y scale of the variant's tube image, given its `fill_height`."""
        return 1, 1

    def draw_glass(self, tube: T) -> VectorImage:
        raise NotImplementedError

    def draw_shelf(self, length: float) -> VectorImage:
        return glass.draw_shelf(length, self.context.theme.shelf)

    def draw_cap(self, color: str) -> VectorImage:
        raise NotImplementedError

    def create_tube(self, index: int) -> T:
        raise NotImplementedError

    def animate_selection(self, tube: T) -> None:
        """Start raising `tube` if it is `selected_tube`, or else lowering it."""
        raise NotImplementedError

    def animate_transfer(self, source: T, target: T, ball_count: int) -> None:
        """Start animating a move, which calls `finalize_tube` as it finishes with each tube."""
        raise NotImplementedError

    def draw(self) -> None:
        state = self.state
        self.capacity = state.config.capacity
        if state.config.specs:
            self._keys = registry.import_attribute(_KEYS_MODULE, "TubeKeys", type)(self)
        else:  # an overfull tube lengthens them all
            self.capacity = max([self.capacity] + [len(tube) for tube in state.board])
        self.colors = get_display_colors(state.colors)
        self.piece_images = assign_piece_images(self.context, self.colors)
        self.display_colors = {color: self.get_display_color(color) for color in self.colors}
        self.symbols = assign_symbols(self.colors)
        self.tubes: list[T] = []
        self.selected_tube: T | None = None
        self._shelves = self.group.create_child()
        self._update_layout()
        for tube, rect in zip(self.tubes, self.layout.rects):
            tube.x, tube.y, tube.cap_color = rect.x, rect.y, self.get_cap_color(tube)
            tube.update_sprites()

    def list_pieces(self) -> list[tuple[int, Rect]]:
        return list(enumerate(self.layout.rects))

    def hit_test(self, x: float, y: float) -> int | None:
        return self.layout.hit_test(x, y)

    def highlight_pieces(self, pieces: list[int]) -> None:
        for tube in self.tubes:
            if tube.is_highlighted != (tube.index in pieces):
                tube.is_highlighted = not tube.is_highlighted
                tube.update_sprites()

    def select(self, piece: int | None) -> None:
        previous_tube, self.selected_tube = (
            self.selected_tube,
            None if piece is None else self.tubes[piece],
        )
        if previous_tube is not self.selected_tube:
            if previous_tube:
                self.animate_selection(previous_tube)
            if self.selected_tube:
                self.context.play_sound("lift")
                self.remove_cap(self.selected_tube)
                self.animate_selection(self.selected_tube)

    def animate_event(self, event: Event) -> None:
        if isinstance(event, MoveResult):
            self._animate_move(event.from_tube, event.to_tube, event.count)
        elif isinstance(event, Rejected):
            self.select(None)
            self.context.play_sound("blocked")
            tube = self.tubes[event.to_tube if event.blocking_tube is None else event.blocking_tube]
            tube.is_shaking = True
            self.run_animation(self._animate_shake(tube), tube.glass)
            if self._keys:
                self._keys.animate_rejection(tube, event.reason)
        else:
            self.run_animation(self._animate_layout_change(self._add_tube_to_layout()), self)

    def animate_undo(self, event: Event) -> None:
        if isinstance(event, MoveResult):
            self._animate_move(event.to_tube, event.from_tube, event.count)

    def get_image(self, name: str, draw: Callable[..., VectorImage], *arguments: Any) -> int:
        """Return the cached image of `draw(*arguments)`, rasterized at the layout's scale."""
        return self.group.get_image(name + self._cache_suffix, self.layout.unit, draw, *arguments)

    def run_animation(self, animation: Animation, key: object = None) -> None:
        """Start `animation`. With reduced motion, run it to its end within this frame."""
        if self.animator.reduced_motion:
            for _ in animation:
                pass
        else:
            self.group.run(animation, key)

    def get_display_color(self, color: str) -> str:
        """Return the colour in which pieces of the level's `color` are drawn."""
        return self.context.get_piece_color(color)

    def list_geometries(self, height: float) -> list[glass.TubeGeometry]:
        """Return each tube's geometry, if a tube of `self.capacity` has `height`."""
        geometries = {
            capacity: self._get_geometry(height, capacity) for capacity in set(self.capacities)
        }
        tube_geometries = [geometries[capacity] for capacity in self.capacities]
        return self._keys.apply_holding_glasses(tube_geometries) if self._keys else tube_geometries

    def load_custom_tube(self, capacity: int) -> tuple[glass.TubeGeometry, VectorImage] | None:
        """Return the variant's tube image and its geometry, or None to use `draw_glass`."""
        return glass.load_custom_tube(self.context, self.get_custom_tube_scale, capacity)

    def is_giant(self, capacity: int) -> bool:
        """Return whether a tube of `capacity` is large enough to span several rows."""
        return capacity >= max(8, 2 * self.capacity)

    def get_cap_color(self, tube: T) -> str | None:
        is_capped = tube is not self.selected_tube and is_complete(self.state, tube.index)
        return self.colors[self.state.board[tube.index][0]] if is_capped else None

    def get_cap_image(self, tube: T, color: str) -> tuple[int, float]:
        """Return the cap's image and z offset."""
        if "cap" in self.context.settings.images:
            return tube.get_image(
                "cap", glass.draw_custom_cap, self.context, tube.geometry
            ), GLASS_Z + 0.001
        return self.get_image("cap" + color, self.draw_cap, color), self.cap_z

    def draw_custom_piece(self, color: str, size: float) -> VectorImage | None:
        """Draw the variant's piece image for `color`, or return None if it has none."""
        image_shape = self.context.get_image_shape(self.piece_images.get(color, ""), size, size)
        return VectorImage([image_shape], size, size) if image_shape else None

    def count_covered(self, index: int) -> int:
        """Return how many pieces of tube `index` are drawn as "?".

        A finished tube has none, because its cap already reveals the colour.
        """
        return 0 if is_complete(self.state, index) else self.state.covered[index]

    def remove_cap(self, tube: T) -> None:
        self.group.stop(tube.cap)
        tube.cap_color, tube.cap_progress = None, 1
        tube.update_sprites()

    def finalize_tube(self, tube: T) -> None:
        """Reveal pieces and add the cap, once the drawn contents of `tube` match the state."""
        self.animate_reveal(tube, self.count_covered(tube.index))
        color = self.get_cap_color(tube)
        if color and not tube.cap_color:
            tube.cap_color, tube.cap_progress = color, 0
            self.run_animation(self._animate_cap(tube, color), tube.cap)

    def animate_reveal(self, tube: T, covered_count: int) -> None:
        def animate_flip(start: float) -> Animation:
            for t in self.animator.iter_tween(0.3):
                tube.covered = covered_count + (start - covered_count) * (1 - t)
                tube.update_sprites()
                yield

        self.group.stop(tube.shadow)
        if covered_count != tube.covered:
            self.run_animation(animate_flip(tube.covered), tube.shadow)

    def _animate_move(self, source: int, target: int, ball_count: int) -> None:
        if self.selected_tube is not self.tubes[source]:
            self.select(None)
        self.selected_tube = None
        self.remove_cap(self.tubes[source])
        self.animate_transfer(self.tubes[source], self.tubes[target], ball_count)
        if self._keys:
            self._keys.animate_move(self.tubes[source], self.tubes[target])

    def _update_layout(self) -> None:
        keys = self._keys
        self.capacities = (
            keys.list_capacities() if keys else [self.capacity] * len(self.state.board)
        )
        self.layout = layout = self._fit_layout()
        self.geometries = self.list_geometries(layout.tube_height)
        self._cache_suffix = f" {layout.unit} {layout.tube_height}"
        self.tubes += [
            self.create_tube(index) for index in range(len(self.tubes), len(self.capacities))
        ]
        for tube, geometry in zip(self.tubes, self.geometries):
            tube.geometry = geometry
            tube.glass_image = tube.get_image("glass", self._draw_container, tube)
            tube.shadow.image = tube.get_image("shadow", glass.draw_shadow, geometry.width)
            if keys:
                keys.decorate_tube(tube)
        self._shelves.clear()
        for rect in [] if self.context.is_hidden("frame") else layout.shelves:
            length = rect.width / layout.unit
            shelf = self._shelves.get_image(str(length), layout.unit, self.draw_shelf, length)
            self._shelves.create_sprite(shelf, Z_BOARD).set_transform(rect.x, rect.y)

    def _get_geometry(self, height: float, capacity: int) -> glass.TubeGeometry:
        custom_tube = self.load_custom_tube(capacity)
        return custom_tube[0] if custom_tube else self.create_geometry(height, capacity)

    def _draw_container(self, tube: T) -> VectorImage:
        custom_tube = self.load_custom_tube(tube.capacity)
        return custom_tube[1] if custom_tube else self.draw_glass(tube)

    def _fit_layout(self) -> TubeLayout:
        """Lay out the tubes, again in a shorter area if `top_clearance` would be off screen."""
        area = self.area
        layout = self._create_layout(area)
        top = min(rect.y - rect.height / 2 for rect in layout.rects)
        overflow = self.top_clearance * layout.unit - top
        if overflow <= 0:
            return layout
        return self._create_layout(
            Rect(area.x, area.y + overflow / 2, area.width, area.height - overflow)
        )

    def _create_layout(self, area: Rect) -> TubeLayout:
        shortest, tallest = [
            self._get_geometry(height, self.capacity) for height in self.get_height_range()
        ]
        view = self.context.view
        limits = view.scale, self.max_height_ratio * view.bounds.width
        if self._keys:
            return self._keys.create_layout(area, (shortest.height, tallest.height), *limits)
        tube_count, is_extended = len(self.capacities), has_added_tube(self.state)
        return TubeLayout(
            area, tube_count, is_extended, tallest.width, shortest.height, tallest.height, *limits
        )

    def _add_tube_to_layout(self) -> list[tuple[float, float, float]]:
        """Recompute the layout with the added tube, and return each tube's start `(x, y, zoom)`.

        The new tube starts just off screen.
        """
        previous_height = self.layout.rects[0].height
        self._update_layout()
        new_tube, rect = self.tubes[-1], self.layout.rects[-1]
        new_tube.x, new_tube.y = self.context.view.bounds.width + rect.width, rect.y
        for tube in self.tubes:
            tube.zoom = previous_height / rect.height
            tube.update_sprites()
        return [(tube.x, tube.y, tube.zoom) for tube in self.tubes]

    def _animate_layout_change(self, start_poses: list[tuple[float, float, float]]) -> Animation:
        for t in self.animator.iter_tween(0.4):
            remaining = 1 - ease_in_out(t)
            for tube, (x, y, zoom), rect in zip(self.tubes, start_poses, self.layout.rects):
                tube.x, tube.y = (
                    rect.x + (x - rect.x) * remaining,
                    rect.y + (y - rect.y) * remaining,
                )
                tube.zoom = 1 + (zoom - 1) * remaining
                tube.update_sprites()
            yield

    def _animate_shake(self, tube: T) -> Animation:
        amplitude = 5 if tube.spec.is_receive_only else 15
        for t in self.animator.iter_tween(0.26):
            tube.shake_offset, tube.is_shaking = ease_damped_sine(t) * amplitude, t < 1
            tube.update_sprites()
            yield

    def _animate_cap(self, tube: T, color: str) -> Animation:
        self.context.play_sound("match")
        rim_y = tube.y - tube.geometry.height / 2 * tube.unit
        emit_burst(
            self.group, tube.x, rim_y, 130 * self.layout.unit, self.display_colors[color], 0.1
        )
        for t in self.animator.iter_tween(0.3):
            tube.cap_progress = ease_out_back(t)
            tube.update_sprites()
            yield
