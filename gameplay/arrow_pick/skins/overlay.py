"""The base class of what is drawn over the paths that have a key, such as `frozen`, in any skin."""

from typing import Protocol

from gameplay.arrow_pick.rules import State
from gameplay.arrow_pick.skins.camera import Camera
from gameplay.arrow_pick.skins.path_shape import PathShape
from gameplay.arrow_pick.skins.path_sprite import PathSprite
from gameplay.arrow_pick.skins.style import PathStyle
from gameplay.graphics.host import Shape
from gameplay.graphics.sprites import Z_CLIPPED, Animator, SpriteGroup
from gameplay.ui.context import Context

Z_EFFECTS = Z_CLIPPED + 0.5  # above the tiles and the moving paths


class OverlaidSkin(Protocol):
    """The part of `PathSkin` that an overlay reads."""

    context: Context
    group: SpriteGroup
    animator: Animator
    state: State
    camera: Camera
    style: PathStyle

    def get_shape(self, index: int) -> PathShape: ...


class PathOverlay:
    """It changes as soon as the state does. Its animations only add temporary sprites."""

    def __init__(self, skin: OverlaidSkin) -> None:
        """`skin.style` does not exist yet, and is replaced after each zoom."""
        self._skin = skin
        self._group = skin.group.create_child()  # cleared whenever the camera moves

    def draw_static_paths(self, paths: list[PathShape], x: float, y: float) -> list[Shape]:
        """Return the shapes over those of `paths`, with the board point (x, y) as the origin."""
        raise NotImplementedError

    def decorate_sprite(self, sprite: PathSprite) -> None:
        """Add images to `sprite` that move with its path."""

    def sync_with_camera(self) -> None:
        self._group.clear()

    def sync_with_state(self) -> list[PathShape]:
        """Animate the change to the skin's state. Return the paths to repaint in the tiles."""
        raise NotImplementedError

    def animate_rejection(self, index: int) -> None:
        """Show why a tap did not move path `index`."""
