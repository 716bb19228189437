"""Derives a scene's events from a session, so that an undo withdraws those of the undone move."""

from typing import Any, NamedTuple

from gameplay.core.puzzle import Transition
from gameplay.session.session import Attempt, Session

PROGRESS_EVENTS = (("progress25", 0.25), ("progress50", 0.5), ("progress75", 0.75))


class _Record(NamedTuple):
    transition: Transition[Any] | None  # None for an event that no action caused, such as "idle"
    events: list[str]


class EventLog:
    def __init__(self) -> None:
        self.events: list[str] = []  # each event that is in effect, once, the latest last
        self._attempt: Attempt[Any] | None = None
        self._records: list[_Record] = []
        self._transitions: list[Transition[Any]] = []  # those that `_records` has
        self._outcome_event = ""

    def is_current(self, session: Session[Any], outcome_event: str) -> bool:
        transitions, known = session.attempt.transitions, self._transitions
        return (
            session.attempt is self._attempt
            and outcome_event == self._outcome_event
            and len(transitions) == len(known)
            and (not known or transitions[-1] is known[-1])
        )

    def sync(self, session: Session[Any], outcome_event: str) -> list[str]:
        """Match `session`, whose `outcome_event` is "win", "lose" or "".

        Return the events that have just happened. Those of a restored attempt have not.
        """
        attempt = session.attempt
        is_new_attempt = attempt is not self._attempt
        if is_new_attempt:
            self._attempt, self._transitions = attempt, []
            self._records = [_Record(None, ["start"])]
        current_ids = {id(transition) for transition in attempt.transitions}
        known_ids = {id(transition) for transition in self._transitions}
        self._records = [
            record
            for record in self._records
            if record.transition is None or id(record.transition) in current_ids
        ]
        self._list_events()
        new_events = []
        for transition in attempt.transitions:
            if id(transition) not in known_ids:
                events = self._derive_events(session, transition)
                self._records.append(_Record(transition, events))
                self._move_to_end(events)
                new_events += events
        is_undo = bool(known_ids - current_ids)
        if outcome_event and outcome_event != self._outcome_event and not is_undo:
            new_events.append(outcome_event)
        self._transitions, self._outcome_event = list(attempt.transitions), outcome_event
        if outcome_event:
            self._move_to_end([outcome_event])
        if is_new_attempt:
            return [] if attempt.transitions else ["start"]
        return new_events

    def add_event(self, event: str) -> None:
        """Record `event`, which no action caused. It lasts until a restart or another "start"."""
        self._records = [
            record
            for record in self._records
            if record.transition or (event != "start" and record.events != [event])
        ]
        self._records.append(_Record(None, [event]))
        self._list_events()
        if self._outcome_event:  # an outcome stays above "idle", but not above a preview
            self._move_to_end(
                [self._outcome_event] if event == "idle" else [self._outcome_event, event]
            )

    def _list_events(self) -> None:
        self.events = []
        for record in self._records:
            self._move_to_end(record.events)

    def _move_to_end(self, events: list[str]) -> None:
        for event in events:
            if event in self.events:
                self.events.remove(event)
            self.events.append(event)

    def _derive_events(self, session: Session[Any], transition: Transition[Any]) -> list[str]:
        if not transition.is_move:
            return ["mistake"] if transition.is_mistake else []
        progress = session.puzzle.get_progress(transition.state)
        events = ["move"] + [
            event
            for event, threshold in PROGRESS_EVENTS
            if progress >= threshold and event not in self.events
        ]
        is_complete = transition.extends_combo or transition.completes_unit
        return events + ["complete"] if is_complete else events
