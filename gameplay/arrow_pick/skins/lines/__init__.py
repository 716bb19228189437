"""The `lines` skin, which draws each path as a line with an arrowhead."""

from gameplay.arrow_pick.skins.lines.style import LinesStyle
from gameplay.arrow_pick.skins.path_skin import PathSkin


class LinesSkin(PathSkin):
    style_class = LinesStyle


SKIN = LinesSkin
