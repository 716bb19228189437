"""Assigns the variant's custom piece images to a level's colours."""

from gameplay.core.colors import PALETTE
from gameplay.core.game import PIECES
from gameplay.ui.context import Context


def assign_piece_images(context: Context, colors: list[str]) -> dict[str, str]:
    """Map each of `colors` to a distinct image role, omitting colours when the images run out.

    A palette colour gets the image at its palette index. Other colours get the unused images.
    """
    unused_roles: list[str] = []
    while PIECES.key + str(len(unused_roles)) in context.settings.images:
        unused_roles.append(PIECES.key + str(len(unused_roles)))
    roles = {color: role for color, role in zip(PALETTE, unused_roles) if color in colors}
    unused_roles = [role for role in unused_roles if role not in roles.values()]
    roles.update(zip([color for color in colors if color not in roles], unused_roles))
    return roles
