"""The `nuts` skin: hex nuts on threaded bolts."""

from gameplay.ball_sort.skins.nuts.skin import NutsSkin

SKIN = NutsSkin
