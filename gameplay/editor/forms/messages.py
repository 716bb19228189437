"""Formats the operations' messages for the editor's page."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from gameplay.common.reporting import (
    KeyLocation,
    LevelLocation,
    LocatedMessage,
    Message,
    ParameterName,
    TutorialStepLocation,
    format_message,
)
from gameplay.variant.problems import ValidationIssue

# Replacement templates, by message code, for messages that mention a command-line flag.
_TEMPLATES = {
    "invalid_parameter": "{flag} {requirement}.",
    "missing_store_link": "a store link is needed for {network_ids}; enter one under Ad",
    "no_quick_loss": (
        "the intro needs a first level that can be lost within {move_count} moves; "
        "generate one with Trap turned on, or set Intro to none"
    ),
    "no_suitable_board": (
        "no level can be played that way; choose another player, or generate a level with Trap "
        "turned on for one who fails"
    ),
    "no_browser": (
        "no verdict: {reason}. To pack without running the ads, "
        "turn off “Play each ad in a test browser”"
    ),
}
_INDEX_FIELDS = ("piece", "other_piece")  # message values that are 0-based indices


class PageFormatter(NamedTuple):
    """Numbers levels, tubes and tutorial steps from 1, and omits the edited file's path."""

    variant_path: Path | None = None
    # For each level file, the index of its first level in the page's single list.
    first_indices: Mapping[Path, int] = {}

    def format(self, message: object) -> str:
        return format_message(message, self._format_value)

    def format_issue(self, issue: ValidationIssue) -> ValidationIssue:
        """Format the message of `issue`, but keep its own `KeyLocation` for `get_field_message`."""
        message = issue.message
        if isinstance(message, LocatedMessage) and message.location == KeyLocation(issue.key_path):
            reason = self.format(message.reason)
            return ValidationIssue(
                issue.key_path, LocatedMessage(message.location, reason, message.separator)
            )
        return ValidationIssue(issue.key_path, self.format(message))

    def _format_value(self, value: object) -> str | None:
        match value:
            case LevelLocation(path, level_index):
                offset = self._get_first_index(path)
                return (
                    f"{path}: level {level_index + 1}"
                    if offset is None
                    else f"level {offset + level_index + 1}"
                )
            case TutorialStepLocation(step_index):
                return f"tutorial move {step_index + 1}"
            case ParameterName(name):
                return name.replace("-", " ").capitalize()
            case Path() if self._is_variant_path(value):
                return ""
            case Message() if value.code in _TEMPLATES:
                return self.format(Message(_TEMPLATES[value.code], **value.values))
            case Message() if value.values.keys() & _INDEX_FIELDS:
                fields = {
                    name: field + 1 if name in _INDEX_FIELDS else self.format(field)
                    for name, field in value.values.items()
                }
                return value.template.format_map(fields)
        return None

    def _get_first_index(self, path: Path | None) -> int | None:
        """Return the list index of the first level in `path`.

        Return None for a file whose levels the page does not list, such as one in a matrix patch.
        """
        if path is None or self._is_variant_path(path):
            return 0
        indices = {file.absolute(): index for file, index in self.first_indices.items()}
        return indices.get(path.absolute())

    def _is_variant_path(self, path: Path) -> bool:
        return self.variant_path is not None and path.absolute() == self.variant_path.absolute()


def get_field_message(issue: ValidationIssue) -> str:
    """Return the message without its key prefix, for display next to that key's field."""
    message = issue.message
    if isinstance(message, LocatedMessage) and isinstance(message.location, KeyLocation):
        is_predicate = message.separator == " " and str(message.reason).startswith(("is ", "has "))
        return f"it {message.reason}" if is_predicate else str(message.reason)
    return message


def format_sentence(message: object) -> str:
    """Capitalize `message`, unless it starts with a key or file name, and end it with a period."""
    text = re.sub(r"^[a-z]+(?=[ ,])", lambda word: word[0].capitalize(), str(message))
    return text if text.endswith((".", "?")) else f"{text}."
