"""Game state above the rules: attempts, level flows, hints, saves, settings and texts."""
