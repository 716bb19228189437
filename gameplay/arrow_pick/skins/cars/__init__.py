"""The `cars` skin, which draws each path as a line of cars."""

from gameplay.arrow_pick.skins.cars.style import CarsStyle
from gameplay.arrow_pick.skins.path_skin import PathSkin


class CarsSkin(PathSkin):
    style_class = CarsStyle


SKIN = CarsSkin
