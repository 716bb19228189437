"""Byte budgets for one HTML file: reported by `sizes`, asserted in `tests/hosts/test_page.py`."""

AD_BYTE_BUDGET = 420_000  # one game and one skin, with sound
FULL_GAME_BYTE_BUDGET = 600_000
