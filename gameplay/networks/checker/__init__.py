"""Checks any playable ad, by static analysis and by running it against a mock host."""
