"""Playable Puzzles: Ball Sort and Arrow Pick & Match, for the web, the desktop and ads."""
