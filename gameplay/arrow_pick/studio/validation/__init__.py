"""Validates Arrow Pick & Match levels and proves their solvability."""
