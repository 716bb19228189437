"""Level design code that every game's studio shares. Never included in a bundle."""
