"""A cache that `map` can read at the speed of a plain dict, which `lru_cache` can't match."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

_MAX_KEYS = 200_000
_MAX_KEY_LENGTH = 40


class Memo(dict[str, Value]):
    def __init__(self, compute: Callable[[str], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> Value:
        value = self._compute(key)
        if len(key) <= _MAX_KEY_LENGTH:
            if len(self) >= _MAX_KEYS:
                self.clear()
            self[key] = value
        return value
