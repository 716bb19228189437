"""Parses and validates a variant file: one creative, or many if it has a `matrix`."""
