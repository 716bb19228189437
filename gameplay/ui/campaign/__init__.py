"""The flow of the full game, and the screens that only the full game carries."""
