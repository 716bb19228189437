"""Implements `Storage` on the bridge functions of `saves.js`."""

from typing import Any


def load(bridge: Any, key: str) -> str | None:
    text = bridge.loadValue(key)
    if text is None or isinstance(text, str):
        return text
    raise OSError("storage is unavailable")


def store(bridge: Any, key: str, text: str | None) -> None:
    if not bridge.storeValue(key, text):
        raise OSError("storage is unavailable")


def list_keys(bridge: Any) -> list[str]:
    keys = bridge.getStoredKeys()
    if not isinstance(keys, str):
        raise OSError("storage is unavailable")
    return keys.split()
