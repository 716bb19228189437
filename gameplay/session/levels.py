"""A game's levels, parsed one at a time so that a long campaign costs nothing at start-up."""

import json
from collections.abc import Sequence
from typing import Any

from gameplay.core import registry
from gameplay.core.game import Game
from gameplay.core.values import Json

# A level's ids in saves: the current one, which includes the rules; the legacy one, which does
# not; and for a custom level, the one in version 1 saves. Only the current id records new play.
type LevelIds = list[str]

BUILT_IN_RULES = "default"  # the id's suffix for a built-in level with unchanged rules


def get_default_ids(index: int) -> LevelIds:
    """Return the ids of the level at `index` of an unchanged built-in campaign."""
    return [f"{index + 1}-{BUILT_IN_RULES}", str(index + 1)]


class LevelList:
    def __init__(self, game: str, data: bytes, ids: Sequence[LevelIds] | None) -> None:
        """`data` is a JSON list with one level on each line between its brackets."""
        self.game = game
        self._lines = data.strip().split(b"\n")[1:-1]
        self._ids = ids

    def __len__(self) -> int:
        return len(self._lines)

    def get_game(self) -> Game[Any]:
        return registry.get_game(self.game)

    def get_level(self, index: int) -> Json:
        level: Json = json.loads(self._lines[index].rstrip(b",\r"))
        return registry.unpack_level(self.game, level) if "packed" in level else level

    def is_hard(self, index: int) -> bool:
        """Test the level's raw JSON without parsing it, since the picker checks a whole page."""
        return b'"hard":true' in self._lines[index]

    def get_ids(self, index: int) -> LevelIds:
        return self._ids[index] if self._ids else get_default_ids(index)
