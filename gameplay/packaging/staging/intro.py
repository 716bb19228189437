"""Finds the losing move sequence that an ad's `fail` intro plays on its first board."""

import json
from functools import lru_cache

from gameplay.common.reporting import LocatedMessage, Message
from gameplay.core import registry
from gameplay.core.errors import OperationError
from gameplay.core.puzzle import Move
from gameplay.design.losses import iter_playout_losses
from gameplay.session.replay import Replay, create_replay
from gameplay.variant.levels.entries import LevelEntry
from gameplay.variant.variant import Variant

MAX_INTRO_MOVES = 14  # a viewer waits only a few seconds


def create_intro_replay(variant: Variant, first_entry: LevelEntry) -> Replay:
    """Return a replay that loses `first_entry`. Raise `OperationError` if no quick loss exists."""
    moves = find_quick_loss(variant, first_entry)
    if not moves:
        reason = Message(
            '"intro": "fail" needs a first board that can be lost within {move_count} moves; '
            "playable generate --trap generates such boards",
            "no_quick_loss",
            ("intro",),
            move_count=MAX_INTRO_MOVES,
        )
        raise OperationError(LocatedMessage(first_entry.label, reason))
    return create_replay(registry.get_game(first_entry.game).puzzle, moves, 0)


def find_quick_loss(variant: Variant, entry: LevelEntry) -> list[Move]:
    """Return the shortest loss within `MAX_INTRO_MOVES` that random playouts find, or `[]`."""
    return _find_quick_loss_cached(
        entry.game, json.dumps(entry.level), json.dumps(variant.get_options(entry.game))
    )


@lru_cache(256)
def _find_quick_loss_cached(game: str, level: str, options: str) -> list[Move]:
    initial_state = registry.get_game(game).puzzle.create_state(
        json.loads(level), json.loads(options)
    )
    losses = iter_playout_losses(game, initial_state, MAX_INTRO_MOVES)
    return min((loss.moves for loss in losses), key=len, default=[])
