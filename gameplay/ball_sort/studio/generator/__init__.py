"""Generates Ball Sort levels and the built-in campaign."""
