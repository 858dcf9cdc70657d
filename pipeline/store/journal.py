"""Calls that are not in DuckDB yet, as lines of JSON.

DuckDB commits a few hundred times a second, and its writer locks every reader out. A line costs
microseconds, outlives a kill, and can be read by anyone.
"""

import json
import os
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path
from typing import Any

from lscg.errors import check_format

FORMAT_VERSION = 1
_BATCH_BYTES = 16 * 2**20

Row = dict[str, Any]


class Journal:
    """One process may write at a time. A reader sees the lines that were whole when it opened."""

    def __init__(self, path: Path, *, read_only: bool) -> None:
        self.path = path
        self.size = 0
        self._places: dict[str, tuple[int, int]] = {}
        self._file: int | None = None
        if read_only and not path.exists():
            return
        self._file = os.open(path, os.O_RDONLY if read_only else os.O_RDWR | os.O_CREAT, 0o666)
        try:
            with open(self._file, "rb", closefd=False) as lines:
                self._index(lines)
        except BaseException:
            self.close()
            raise

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def __getitem__(self, key: str) -> Row:
        assert self._file is not None
        start, length = self._places[key]
        return dict(json.loads(os.pread(self._file, length, start)))

    def append(self, row: Row) -> None:
        assert self._file is not None
        line = json.dumps({"format": FORMAT_VERSION, **row}, ensure_ascii=False).encode() + b"\n"
        # After the last whole line, over whatever a kill or a full disk left of another.
        written = 0
        while written < len(line):
            written += os.pwrite(self._file, line[written:], self.size + written)
        self._places[row["key"]] = self.size, len(line)
        self.size += len(line)

    def batches(self) -> Iterator[list[Row]]:
        """The last row of each key."""
        batch, size = [], 0
        for key, (_, length) in self._places.items():
            batch.append(self[key])
            if (size := size + length) > _BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def clear(self) -> None:
        assert self._file is not None
        self._places, self.size = {}, 0
        os.ftruncate(self._file, 0)

    def close(self) -> None:
        if self._file is not None:
            os.close(self._file)
        self._file = None

    def _index(self, lines: BufferedReader) -> None:
        for line in lines:
            if not line.endswith(b"\n"):
                break
            start, self.size = self.size, self.size + len(line)
            try:
                row = json.loads(line)
                version, key = row["format"], row["key"]
            # A power cut can garble a line. Its call is made again.
            except (ValueError, KeyError, TypeError):
                continue
            check_format(self.path, "journal", version, FORMAT_VERSION)
            self._places[key] = start, len(line)
