"""Loads the compiled form of `astar.py`, and runs it in slices within a budget."""

import zlib
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from gameplay.ball_sort.rules import State
from gameplay.core.errors import OperationError
from gameplay.core.puzzle import Search, SearchResult

if TYPE_CHECKING:
    from gameplay.ball_sort.studio.astar import AStar

MAX_BYTES = 1 << 30
_SUCCESSORS_PER_SLICE = 64  # callers count slices, so one takes about as long as a hint search step
_SOURCE = Path(__file__).with_name("astar.py")


def search_compiled(
    state: State, max_moves: int | None, budget: int, run_weight: int = 0
) -> Search:
    """Search for a solution of at most `max_moves` moves: a shortest one if `run_weight` is 0.

    The result is undecided after `budget` successors, or once the search occupies `MAX_BYTES`.
    """
    search = _load_search_class()(
        state.board, state.specs, state.locked, state.config.pours, max_moves, run_weight
    )
    while search.successor_count < budget and search.byte_count < MAX_BYTES:
        outcome = search.advance(min(_SUCCESSORS_PER_SLICE, budget - search.successor_count))
        if outcome is not True:
            return SearchResult(False) if outcome is False else SearchResult(True, outcome)
        yield
    return SearchResult(None)


@cache
def _load_search_class() -> "type[AStar]":
    """Import the extension module that `hatch_build.py` names after the source's checksum."""
    try:
        module = import_module(f"._astar_{zlib.crc32(_SOURCE.read_bytes()):08x}", __package__)
    except ModuleNotFoundError:
        raise OperationError(
            f"{_SOURCE} has not been compiled since it last changed: "
            "run make, or install the package again"
        ) from None
    search_class: type[AStar] = module.AStar
    return search_class
