"""Validates Ball Sort levels and proves their solvability."""
