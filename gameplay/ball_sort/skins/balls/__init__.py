"""The `balls` skin: glossy balls in glass tubes."""

from gameplay.ball_sort.skins.balls.skin import BallsSkin

SKIN = BallsSkin
