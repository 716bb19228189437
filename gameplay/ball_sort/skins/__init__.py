"""The Ball Sort skins, one package each, and their shared code."""
