"""Retained-mode sprites and their animations. A frame with no animation draws nothing."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from gameplay.graphics.host import Host, RenderTarget, Shape

# An animation is a generator that updates some sprites and yields, once per frame.
type Animation = Iterator[None]

# Depths. A game's sprites use Z_BOARD up to but excluding Z_HUD, or Z_MOVING.
Z_BACKGROUND, Z_BOARD, Z_HUD, Z_MOVING, Z_POINTER, Z_SCRIM, Z_CARD, Z_PARTICLES, Z_TOP = (
    0,
    10,
    20,
    30,
    40,
    50,
    60,
    70,
    80,
)
Z_CLIPPED = 19  # sprites from here up to Z_HUD are clipped by `Host.set_clip_rect`


class VectorImage(NamedTuple):
    """The shapes of an image, and its size in shape units."""

    shapes: list[Shape]
    width: float
    height: float


class Sprite:
    """A positioned image. It is hidden until the first `set_transform`."""

    def __init__(self, target: RenderTarget, slot: int, image: int, z: float) -> None:
        self._set_sprite = target.set_sprite
        self.slot = slot
        self.image = image
        self.z = z
        self.x = self.y = 0.0

    def set_transform(
        self,
        x: float,
        y: float,
        scale: float = 1,
        angle: float = 0,
        alpha: float = 1,
        scale_y: float | None = None,
    ) -> "Sprite":
        self.x = x
        self.y = y
        effective_scale_y = scale if scale_y is None else scale_y
        self._set_sprite(
            self.slot, self.image, self.z, x, y, scale, effective_scale_y, angle, alpha
        )
        return self


class _RunningAnimation:
    def __init__(
        self, animation: Animation, group: "SpriteGroup", key: object, is_ambient: bool
    ) -> None:
        self.animation: Animation | None = animation
        self.group = group
        self.key = key
        self.is_ambient = is_ambient


class Animator:
    """Runs all animations against one clock."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.reduced_motion = host.reduced_motion
        self.animations: list[_RunningAnimation] = []
        self.slot_count = 0
        self.time = self._previous_time = 0.0

    def advance(self, seconds: float) -> None:
        """Advance the clock by `seconds`, and step every animation once."""
        self._previous_time = self.time
        self.time += seconds
        for running in self.animations:  # animations appended here also run this frame
            if running.animation is not None:
                for _ in running.animation:
                    break
                else:
                    running.animation = None
        self.animations = [running for running in self.animations if running.animation is not None]

    def has_started(self) -> bool:
        """Return whether the clock has advanced since creation."""
        return self.time > 0

    def is_busy(self) -> bool:
        """Return whether any non-ambient animation is running."""
        return any(
            running.animation is not None and not running.is_ambient for running in self.animations
        )

    def iter_tween(self, seconds: float) -> Iterator[float]:
        """Yield the elapsed fraction of `seconds` each frame. With reduced motion, yield only 1."""
        return self.iter_progress(0 if self.reduced_motion else seconds)

    def iter_progress(self, seconds: float) -> Iterator[float]:
        """Like `iter_tween`, but ignore reduced motion. The last value is exactly 1."""
        start = self._previous_time
        while self.time - start < seconds:
            yield (self.time - start) / seconds
        yield 1

    def wait(self, seconds: float) -> Animation:
        """Yield once per frame for `seconds`."""
        for _ in self.iter_progress(seconds):
            yield


class SpriteGroup:
    """Owns sprites, images, animations and child groups, so that `clear` releases them all."""

    def __init__(self, animator: Animator, target: RenderTarget | None = None) -> None:
        self.animator = animator
        self.target = target or animator.host
        self._sprites: dict[int, int] = {}  # by slot: the image that the sprite owns, or 0
        self._images: dict[str, int] = {}
        self._children: list[SpriteGroup] = []
        self._clear_callbacks: list[Callable[[], None]] = []

    def create_child(self, target: RenderTarget | None = None) -> "SpriteGroup":
        """Create a child group that draws on `target`, or else on this group's target."""
        self._children.append(SpriteGroup(self.animator, target or self.target))
        return self._children[-1]

    def get_image(
        self, key: str, unit: float, draw: Callable[..., VectorImage], *arguments: Any
    ) -> int:
        """Return the id of the image cached under `key`, rendering `draw(*arguments)` on a miss."""
        if key not in self._images:
            self._images[key] = self._render(draw(*arguments), unit)
        return self._images[key]

    def create_sprite(self, image: int, z: float) -> Sprite:
        self.animator.slot_count += 1
        self._sprites[self.animator.slot_count] = 0
        return Sprite(self.target, self.animator.slot_count, image, z)

    def create_sprite_from_art(self, art: VectorImage, z: float, unit: float = 1) -> Sprite:
        """Create a sprite that owns a new image of `art`."""
        sprite = self.create_sprite(self._render(art, unit), z)
        self._sprites[sprite.slot] = sprite.image
        return sprite

    def remove(self, sprite: Sprite | None) -> None:
        """Remove `sprite`, and stop the animation whose key it is."""
        if sprite is not None and sprite.slot in self._sprites:
            self.stop(sprite)
            self._release(sprite.slot, self._sprites.pop(sprite.slot))

    def run(self, animation: Animation, key: object = None, is_ambient: bool = False) -> None:
        """Start `animation`, replacing any with the same `key`. An ambient one is not "busy"."""
        if key is not None:
            self.stop(key)
        self.animator.animations.append(_RunningAnimation(animation, self, key, is_ambient))

    def stop(self, key: object) -> None:
        for running in self.animator.animations:
            if running.key is key and running.group is self:
                running.animation = None

    def on_clear(self, callback: Callable[[], None]) -> None:
        """Register `callback` to run once, at the next `clear`."""
        self._clear_callbacks.append(callback)

    def is_animating(self) -> bool:
        has_animation = any(
            running.group is self and running.animation is not None
            for running in self.animator.animations
        )
        return has_animation or any(child.is_animating() for child in self._children)

    def clear(self) -> None:
        """Release everything that the group owns. The group remains usable."""
        while self._clear_callbacks:
            self._clear_callbacks.pop()()
        for child in self._children:
            child.clear()
        for running in self.animator.animations:
            if running.group is self:
                running.animation = None
        for slot, image in self._sprites.items():
            self._release(slot, image)
        for image in self._images.values():
            self.target.release_image(image)
        self._sprites, self._images, self._children = {}, {}, []

    def _render(self, art: VectorImage, unit: float) -> int:
        return self.target.create_image(art.shapes, art.width, art.height, unit)

    def _release(self, slot: int, image: int) -> None:
        self.target.remove_sprite(slot)
        if image:
            self.target.release_image(image)
