"""The host protocol, and the sprites, shapes and animations that are drawn through it."""
