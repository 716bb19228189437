"""The `water` skin: coloured liquid in glass bottles."""

from gameplay.ball_sort.skins.water.skin import WaterSkin

SKIN = WaterSkin
