"""The length, difficulty curve and chapter structure that all built-in campaigns share."""

from collections.abc import Sequence
from typing import NamedTuple

from gameplay.core.values import Json

CAMPAIGN_LENGTH = 314


class Chapter(NamedTuple):
    first_level: int  # the chapter lasts until the next chapter's `first_level`
    theme: str
    kinds: str  # space-separated, game-specific board kinds, used cyclically
    lesson: str | None = None  # the mechanic that its first level teaches


class CampaignPlan(NamedTuple):
    """A game's chapters, in order. Level numbers start at 1."""

    game_id: str
    chapters: Sequence[Chapter]

    def get_chapter(self, level_number: int) -> Chapter:
        return next(
            chapter for chapter in reversed(self.chapters) if chapter.first_level <= level_number
        )

    def get_kind(self, level_number: int) -> str:
        chapter = self.get_chapter(level_number)
        return pick_cyclic(chapter.kinds, level_number - chapter.first_level)

    def is_lesson(self, level_number: int) -> bool:
        chapter = self.get_chapter(level_number)
        return chapter.lesson is not None and chapter.first_level == level_number

    def get_labels(self, level_number: int, is_hard: bool) -> Json:
        """Return the `theme`, `teach` and `hard` keys that apply to level `level_number`."""
        chapter = self.get_chapter(level_number)
        labels = {
            "theme": chapter.theme,
            "teach": self.is_lesson(level_number) and f"{self.game_id}.teach.{chapter.lesson}",
            "hard": is_hard,
        }
        return {key: value for key, value in labels.items() if value}


def pick_cyclic(raw_items: str, index: int) -> str:
    """Return the item at `index`, modulo the length, of the space-separated `raw_items`."""
    items = raw_items.split()
    return items[index % len(items)]


def get_curve_fraction(level_number: int) -> float:
    """Return the level's position on the difficulty curve, from 0 to 1. Easy levels are lower."""
    fraction: float = ((level_number - 1) / (CAMPAIGN_LENGTH - 1)) ** 0.55
    return fraction * (0.55 if is_easy_level(level_number) else 1)


def is_easy_level(level_number: int) -> bool:
    """Return whether the level is deliberately below the difficulty curve: every fifth is."""
    return level_number % 5 == 1
