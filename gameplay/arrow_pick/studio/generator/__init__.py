"""Generates Arrow Pick & Match levels and the built-in campaign."""
