"""Regenerates the built-in levels, byte for byte: `python -m scripts.make_levels [GAME...]`."""

import sys

from gameplay.assets import ASSETS
from gameplay.cli.messages import EventPrinter
from gameplay.common.files import serialize_level_lines, write_file_atomic
from gameplay.core.registry import GAME_IDS
from gameplay.design.generation import generate_named_levels
from gameplay.design.studio import require_studio_field


def main(games: list[str]) -> int:
    """Write the level files of `games`, or of all games if it is empty. Return the exit code."""
    if not set(games) <= set(GAME_IDS):
        print(f"usage: python -m scripts.make_levels [{'|'.join(GAME_IDS)}]...", file=sys.stderr)
        return 2
    for game in games or GAME_IDS:
        campaign = require_studio_field(game, "campaign", "making the campaign")
        for suffix, names in campaign.level_numbers.items():
            path = ASSETS / "levels" / f"{game}{suffix}"
            with EventPrinter(always_prints_total=True) as on_event:
                levels = generate_named_levels(campaign.create_level, names, on_event)
                write_file_atomic(path, serialize_level_lines(levels), force=True)
            print(path)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
