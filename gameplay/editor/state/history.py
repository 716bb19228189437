"""Undo and redo stacks. Variants are never mutated, so revisions share unchanged values."""

from collections import deque
from typing import NamedTuple

from gameplay.core.values import Json

_MAX_UNDO_STEPS = 1000


class Revision(NamedTuple):
    variant: Json
    level_index: int = 0  # the edited level, which undo and redo select


class History:
    def __init__(self, variant: Json) -> None:
        self.current = Revision(variant)
        self._undo_stack: deque[Revision] = deque(maxlen=_MAX_UNDO_STEPS)
        self._redo_stack: list[Revision] = []
        self._gesture_id: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self._undo_stack)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo_stack)

    def get_variant_before(self, gesture_id: object) -> Json:
        """Return the variant at the start of `gesture_id`, or the current one for a new gesture."""
        return (
            self._undo_stack[-1].variant
            if self._is_current_gesture(gesture_id)
            else self.current.variant
        )

    def push(self, revision: Revision, gesture_id: object = None) -> None:
        """Add `revision` as an undo step, unless it changes nothing.

        Consecutive revisions with the same `gesture_id`, such as a drag or typing, are one step.
        """
        if self._is_current_gesture(gesture_id):
            self.current, self._gesture_id = self._undo_stack.pop(), None
        if revision.variant != self.current.variant:
            self._undo_stack.append(self.current)
            self.current, self._redo_stack, self._gesture_id = revision, [], gesture_id

    def undo(self) -> int:
        """Revert the last step, and return the index of the level that it changed."""
        level_index = self.current.level_index
        self._redo_stack.append(self.current)
        self.current, self._gesture_id = self._undo_stack.pop(), None
        return level_index

    def redo(self) -> int:
        """Reapply the last undone step, and return the index of the level that it changed."""
        self._undo_stack.append(self.current)
        self.current, self._gesture_id = self._redo_stack.pop(), None
        return self.current.level_index

    def _is_current_gesture(self, gesture_id: object) -> bool:
        return gesture_id is not None and gesture_id == self._gesture_id
