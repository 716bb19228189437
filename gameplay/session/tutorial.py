"""A level's `tutorial`: scripted moves that are hinted in order while the player follows them."""

from typing import Any

from gameplay.core.puzzle import Action, apply_move
from gameplay.core.values import Json
from gameplay.session.session import Session

_ALWAYS_ACCEPTED_ACTIONS = ("undo", "restart")


class Tutorial:
    def __init__(self, session: Session[Any], is_locked: bool) -> None:
        self._session = session
        self._is_locked = is_locked
        self._steps: list[Json] = session.level.get("tutorial") or []
        self._position_keys = []  # the position before each step
        state = session.initial_state
        for step in self._steps:
            self._position_keys.append(session.puzzle.get_position_key(state))
            state = apply_move(session.puzzle, state, step["move"])

    def get_step(self) -> Json | None:
        """Return the current step, with its `move` and optional `text` key.

        Return None if the tutorial is finished or the position has left it. An undo can return to a
        step.
        """
        session = self._session
        move_count = session.get_move_count()
        if (
            move_count < len(self._steps)
            and session.puzzle.get_position_key(session.state) == self._position_keys[move_count]
        ):
            return self._steps[move_count]
        return None

    def accepts_action(self, action: Action) -> bool:
        """Return False if the tutorial is locked and `action` is not its move, undo or restart."""
        step = self.get_step() if self._is_locked else None
        if step is None or action["type"] in _ALWAYS_ACCEPTED_ACTIONS:
            return True
        return action == self._session.puzzle.convert_move_to_action(step["move"])
