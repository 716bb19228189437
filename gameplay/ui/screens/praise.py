"""The praise text for a combo streak. A bundle omits this module if the variant hides it."""

from collections.abc import Callable

from gameplay.graphics.easing import ease_out_back
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import WHITE, darken_color
from gameplay.graphics.sprites import Z_PARTICLES, Animation, SpriteGroup, VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.ui.context import Context

_TEXT_COUNT = 4  # a longer streak alternates between the last two texts
_DELAY, _DURATION = 0.3, 1.1  # seconds; the delay lets the piece's animation finish


def show_praise(
    context: Context,
    group: SpriteGroup,
    area: Rect,
    streak: int,
    set_message_alpha: Callable[[float], None],
) -> None:
    """Animate the praise text for `streak` (at least 2) in `area`, replacing any previous one.

    `set_message_alpha` hides the message in `area` while the praise is displayed.
    """
    rank = streak - 1 if streak <= _TEXT_COUNT else _TEXT_COUNT - (streak - _TEXT_COUNT - 1) % 2
    theme, ui_scale = context.theme, context.view.scale
    outline_color = theme.top if theme.is_flat else darken_color(theme.accent, 0.7)
    color = theme.cta if theme.is_flat else theme.accent if rank > 2 else WHITE
    size = 44 * ui_scale * (0.8 + rank / 12)
    text_bounds = Rect(0, 0, area.width * 0.94, min(size * 1.12, area.height + 6 * ui_scale))
    shapes = layout_text(
        context.host,
        context.get_text(f"praise{rank}"),
        text_bounds,
        size,
        *theme.create_outlined_style(color, outline_color),
    )
    group.clear()
    art = VectorImage(shapes, area.width, text_bounds.height + size * 0.3)
    sprite = group.create_sprite_from_art(art, Z_PARTICLES + 1)

    def animate_text() -> Animation:
        sprite.set_transform(0, 0, 0)
        yield from group.animator.wait(_DELAY)
        set_message_alpha(0)
        for t in group.animator.iter_progress(_DURATION):
            scale = 1 if group.animator.reduced_motion else ease_out_back(min(1, 4 * t))
            sprite.set_transform(area.x, area.y, scale, 0, min(1, 8 - 8 * t))
            yield
        group.remove(sprite)
        set_message_alpha(1)

    group.run(animate_text(), is_ambient=True)
