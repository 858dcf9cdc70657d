"""Finished steps of a long stage, kept where DVC does not delete them."""

import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path


class Progress:
    """A step counts as done only while `inputs`, its data and its code, stay the same."""

    def __init__(self, folder: Path, inputs: Iterable[Path]) -> None:
        self._folder = folder
        self._inputs = [_digest(path) for path in inputs]

    def scores(self, step: object, compute: Callable[[], list[float]]) -> list[float]:
        key = hashlib.sha256(json.dumps([self._inputs, step], sort_keys=True).encode()).hexdigest()
        path = self._folder / f"{key}.json"
        # A file that a kill cut short is not JSON, so its step runs again.
        with suppress(FileNotFoundError, ValueError):
            return list(json.loads(path.read_bytes()))
        scores = compute()
        self._folder.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(scores), encoding="utf-8")
        return scores


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
