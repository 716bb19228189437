"""The main loop, the screens and their widgets, and the themes."""
