"""The climax of a board in a video: the payoff of a win, or the stamp of a loss."""

from gameplay.graphics.easing import ease_out, ease_out_back
from gameplay.graphics.effects import emit_burst, emit_confetti, pop_in
from gameplay.graphics.host import Shape
from gameplay.graphics.rect import Rect
from gameplay.graphics.shapes import (
    WHITE,
    create_box,
    create_path,
    create_vertical_gradient,
    darken_color,
    lighten_color,
)
from gameplay.graphics.sprites import Z_CARD, Animation, SpriteGroup, VectorImage
from gameplay.graphics.text_layout import layout_text
from gameplay.graphics.widgets import draw_star
from gameplay.ui.context import Context
from gameplay.ui.theme import ALERT_COLOR

STAMP_FALL_SECONDS = 0.16
_WIDTH, _HEIGHT = 300, 190  # of the payoff and the stamp, in their own units
_MAX_UNIT = 1.1  # at a view scale of 1
_STAR_SLOTS = ((-88, -30, 84), (0, -46, 108), (88, -30, 84))  # x, y and size
_STAR_INTERVAL = 0.14  # seconds
_STAR_COLOR = "#ffc928"
_STAMP_ANGLE = -0.14  # radians


def show_payoff(context: Context, group: SpriteGroup, area: Rect, title_key: str | None) -> None:
    """Launch confetti and, unless `title_key` is None, pop in stars and a title on `area`."""
    view, theme = context.view, context.theme
    context.play_sound("win")
    confetti_bounds = Rect(view.bounds.x, 0, view.bounds.width, view.bottom)
    emit_confetti(group, confetti_bounds, 1.15 * view.scale, 0, context.get_confetti_colors())
    if title_key is None:
        return
    unit = _get_unit(context, area)
    _draw_panel(context, group, area, "winPanel")
    sprite = group.create_sprite_from_art(_draw_ribbon(context, title_key), Z_CARD + 2, unit)
    pop_in(group, sprite, area.x, area.y + 52 * unit)

    def animate_stars() -> Animation:
        for offset_x, offset_y, size in _STAR_SLOTS:
            yield from group.animator.wait(_STAR_INTERVAL)
            x, y = area.x + offset_x * unit, area.y + offset_y * unit
            art = VectorImage(draw_star(0, 0, size, _STAR_COLOR, theme.is_flat), 130, 130)
            pop_in(group, group.create_sprite_from_art(art, Z_CARD + 1, unit), x, y)
            emit_burst(group, x, y, 66 * unit, _STAR_COLOR)
            context.play_sound("star")

    group.run(animate_stars())


def show_stamp(context: Context, group: SpriteGroup, area: Rect, reason_key: str) -> None:
    """Drop a stamp on `area`, which lands after `STAMP_FALL_SECONDS`, and then show the reason."""
    unit, host, dark_color = _get_unit(context, area), context.host, darken_color(ALERT_COLOR, 0.6)
    _draw_panel(context, group, area, "losePanel")
    shapes: list[Shape] = [
        create_box(0, 5, 262, 116, 24, dark_color),
        create_box(0, 0, 262, 116, 24, ALERT_COLOR),
        create_box(0, 0, 242, 96, 16, WHITE, 6),
    ]
    shapes += layout_text(host, context.get_text("failed"), Rect(0, 0, 212, 84), 78, WHITE)
    stamp = group.create_sprite_from_art(VectorImage(shapes, 270, 134), Z_CARD + 1, unit)
    lines = layout_text(host, context.get_text(reason_key), Rect(0, 0, 260, 34), 26, WHITE)
    text_width = max(host.measure_text(line[1]) * line[4] for line in lines)
    reason_shapes = [create_box(0, 0, text_width + 24, 38, 6, dark_color), *lines]
    reason = group.create_sprite_from_art(VectorImage(reason_shapes, 290, 50), Z_CARD + 2, unit)

    def animate_fall() -> Animation:
        x, y = area.x, area.y - 20 * unit
        for t in group.animator.iter_tween(STAMP_FALL_SECONDS):
            stamp.set_transform(x, y, 1.9 - t * t, _STAMP_ANGLE, ease_out(t))
            yield
        context.play_sound("blocked")
        context.play_sound("lose")
        pop_in(group, reason, x, area.y + 76 * unit, 0.1)
        for t in group.animator.iter_tween(0.15):
            stamp.set_transform(x, y, 0.9 + 0.1 * ease_out_back(t), _STAMP_ANGLE)
            yield

    group.run(animate_fall())


def _draw_ribbon(context: Context, text_key: str) -> VectorImage:
    """Draw a text on a ribbon, which unlike a rounded box is not mistaken for a button."""
    theme = context.theme
    color = theme.cta if theme.is_flat else theme.button  # a flat theme's buttons are pale
    dark_color = darken_color(color, 0.4)
    face = create_vertical_gradient(-36, 28, 0, lighten_color(color, 0.25), 1, color)
    shapes = [
        create_path("M-148-18H-100V42H-148L-134 12ZM148-18H100V42H148L134 12Z", dark_color),
        create_path("M-120 27L-100 42V27ZM120 27L100 42V27Z", darken_color(color, 0.7)),
        create_box(0, -4, 240, 64, 3, color if theme.is_flat else face),
    ]
    text, style = context.get_text(text_key), theme.get_label_style(color)
    shapes += layout_text(context.host, text, Rect(0, -6, 216, 54), 46, *style)
    return VectorImage(shapes, _WIDTH, 90)


def _get_unit(context: Context, area: Rect) -> float:
    return min(_MAX_UNIT * context.view.scale, area.width / _WIDTH, area.height / _HEIGHT)


def _draw_panel(context: Context, group: SpriteGroup, area: Rect, role: str) -> None:
    """Pop in the variant's image for `role`, if it has one."""
    side = min(area.width, area.height, _WIDTH * _MAX_UNIT * context.view.scale)
    if shape := context.get_image_shape(role, side, side):
        sprite = group.create_sprite_from_art(VectorImage([shape], side, side), Z_CARD)
        pop_in(group, sprite, area.x, area.y)
