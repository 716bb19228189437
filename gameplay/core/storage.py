"""The key-value storage interface for saves."""

from typing import Protocol


class Storage(Protocol):
    """Persistent string storage. Each method raises `OSError` if storage is unavailable."""

    def load(self, key: str) -> str | None:
        """Return the value of `key`, or None if it is not set."""

    def store(self, key: str, text: str | None) -> None:
        """Set `key` to `text`, or delete it if `text` is None."""

    def list_keys(self) -> list[str]:
        """Return all keys that are set."""
