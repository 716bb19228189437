"""Selects the best media encodings that fit a network's size limit.

A converter returns an `EncodingLadder` per file. A build selects from each through one
`QualitySelector`:

    selector = QualitySelector()
    while (excess := get_size(build(selector)) - max_bytes) > 0 and selector.reduce_size(excess):
        pass
"""

import threading
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache, wraps
from typing import Any, Protocol

_MIN_SAVING_RATIO = 0.05  # an encoding that saves a smaller fraction of the bytes is skipped


class _Encoded(Protocol):
    @property
    def data(self) -> bytes: ...


class EncodingLadder[Encoded: _Encoded]:
    """One file's encodings, from the best to the smallest, each computed on first use."""

    def __init__(self, name: str, key: Hashable, encodings: Iterable[Encoded]) -> None:
        self.name = name
        self.key = key
        self._pending = iter(encodings)
        self.best = next(self._pending)
        self._encodings = [self.best]
        self._lock = threading.Lock()

    def get_encoding(self, level: int) -> Encoded:
        """Return the encoding `level` steps below the best, or the smallest if there are fewer."""
        with self._lock:
            while len(self._encodings) <= level and (encoding := next(self._pending, None)):
                if len(encoding.data) < len(self._encodings[-1].data) * (1 - _MIN_SAVING_RATIO):
                    self._encodings.append(encoding)
            return self._encodings[min(level, len(self._encodings) - 1)]


class QualitySelector:
    """The quality level of each file in one build. Every file starts at level 0, the best."""

    def __init__(self) -> None:
        self._ladders: dict[Hashable, EncodingLadder[Any]] = {}
        self._levels: dict[Hashable, int] = {}

    @property
    def key(self) -> Hashable:
        """A cache key, equal for selectors with the same levels."""
        return frozenset(self._levels.items())

    @property
    def degraded_names(self) -> list[str]:
        """The names of the files that are below their best quality."""
        return sorted({self._ladders[key].name for key in self._levels})

    def select_encoding[Encoded: _Encoded](self, ladder: EncodingLadder[Encoded]) -> Encoded:
        """Register `ladder` for `reduce_size`, and return its encoding at the current level."""
        self._ladders[ladder.key] = ladder
        return ladder.get_encoding(self._levels.get(ladder.key, 0))

    def reduce_size(self, excess_bytes: int) -> bool:
        """Lower quality levels, largest saving first, to save `excess_bytes`.

        Return False if no level was lowered. A media byte costs 4/3 bytes in a page (base64) and
        about 1 in a zip. This assumes 4/3 so that it never overshoots, so the caller must rebuild
        and measure again.
        """
        saved_bytes = 0
        while saved_bytes * 4 < excess_bytes * 3:
            savings = {key: self._get_saving(key) for key in self._ladders}
            if not any(savings.values()):
                break
            key = max(savings, key=savings.__getitem__)
            self._levels[key] = self._levels.get(key, 0) + 1
            saved_bytes += savings[key]
        return saved_bytes > 0

    def _get_saving(self, key: Hashable) -> int:
        """Return the bytes saved by lowering the file `key` by one level."""
        ladder, level = self._ladders[key], self._levels.get(key, 0)
        return len(ladder.get_encoding(level).data) - len(ladder.get_encoding(level + 1).data)


def cache_thread_safe[**Arguments, Result](
    max_size: int,
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Return an LRU cache decorator that holds `max_size` results.

    Concurrent calls with the same arguments wait for the first one, and share its result.
    """

    def wrap_function(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        cached_function: Any = lru_cache(max_size)(function)
        get_lock: Any = lru_cache(max_size)(lambda *args, **kwargs: threading.Lock())

        @wraps(function)
        def call_once(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            with get_lock(*args, **kwargs):
                result: Result = cached_function(*args, **kwargs)
            return result

        return call_once

    return wrap_function
