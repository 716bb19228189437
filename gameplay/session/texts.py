"""On-screen text, in the language that the host has chosen."""

from typing import NamedTuple

type Catalog = dict[str, dict[str, str]]  # by language tag, then by key


class Texts(NamedTuple):
    language: str
    by_key: dict[str, str]

    def get(self, key: str, number: object = "") -> str:
        """Return the text for `key`, with `{n}` replaced by `number`."""
        return self.by_key[key].replace("{n}", str(number))
