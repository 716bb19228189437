"""The `buses` skin, which draws each path as one vehicle on a parking lot."""

from gameplay.arrow_pick.skins.buses.skin import BusesSkin

SKIN = BusesSkin
