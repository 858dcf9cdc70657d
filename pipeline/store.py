"""Every call to a language model, in DuckDB. No SQL exists outside this file."""

import dataclasses
import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

import duckdb
import pandas as pd

from lscg.errors import LscgError, first_line
from lscg.llm.protocol import Reply, Request

FORMAT_VERSION = 1

_CREATE = f"""
BEGIN;
CREATE TABLE format (version INTEGER NOT NULL);
INSERT INTO format VALUES ({FORMAT_VERSION});
CREATE TABLE calls (
    key VARCHAR PRIMARY KEY,
    model VARCHAR NOT NULL,
    prompt VARCHAR NOT NULL,
    temperature DOUBLE NOT NULL,
    max_tokens INTEGER NOT NULL,
    choices VARCHAR[] NOT NULL,
    seed BIGINT NOT NULL,
    repeat INTEGER NOT NULL,
    examples VARCHAR[][] NOT NULL,
    banned VARCHAR[] NOT NULL,
    json_schema VARCHAR NOT NULL,
    reply VARCHAR NOT NULL,
    finish_reason VARCHAR NOT NULL,
    prompt_tokens INTEGER NOT NULL,
    completion_tokens INTEGER NOT NULL,
    latency_s DOUBLE NOT NULL,
    reasoning VARCHAR NOT NULL,
    context_window BIGINT,
    finished_at TIMESTAMPTZ NOT NULL DEFAULT current_timestamp
);
COMMIT;
"""
_INSERT = """
INSERT OR REPLACE INTO calls VALUES (
    $key, $model, $prompt, $temperature, $max_tokens, $choices, $seed, $repeat, $examples,
    $banned, $json_schema, $text, $finish_reason, $prompt_tokens, $completion_tokens, $latency_s,
    $reasoning, $context_window, current_timestamp
)
"""
_SELECT = """
SELECT key, context_window, reply, finish_reason, prompt_tokens, completion_tokens, latency_s,
    reasoning
FROM calls SEMI JOIN wanted USING (key)
"""
# DuckDB would otherwise fetch extensions from the network.
_OFFLINE: dict[str, str | bool | int | float | list[str]] = {"autoinstall_known_extensions": False}


class StoredReply(NamedTuple):
    reply: Reply
    context_window: int | None


def call_key(model: str, request: Request) -> str:
    """Part of the format: a change here would orphan every stored reply."""
    identity = [
        model,
        request.prompt,
        float(request.temperature),
        request.max_tokens,
        request.choices,
        request.seed,
        request.repeat,
        request.examples,
        sorted(set(request.banned)),
        request.json_schema,
    ]
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        if not path.exists():
            self._create()
        with self._reporting("open"):
            self._connection = duckdb.connect(path, config=_OFFLINE)
        try:
            self._check_format()
        except LscgError:
            self._connection.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._connection.close()

    def find(self, keys: Sequence[str]) -> dict[str, StoredReply]:
        with self._reporting("read"), self._connection.cursor() as cursor:
            cursor.register("wanted", pd.DataFrame({"key": keys}, dtype=str))
            rows = cursor.execute(_SELECT).fetchall()
        return {key: StoredReply(Reply(*reply), window) for key, window, *reply in rows}

    def exchanges(self, keys: Sequence[str]) -> dict[str, tuple[str, str]]:
        """The prompt and the reply of each call that is stored."""
        with self._reporting("read"), self._connection.cursor() as cursor:
            cursor.register("wanted", pd.DataFrame({"key": keys}, dtype=str))
            query = "SELECT key, prompt, reply FROM calls SEMI JOIN wanted USING (key)"
            return {key: (prompt, reply) for key, prompt, reply in cursor.execute(query).fetchall()}

    def last_call(self, model: str) -> StoredReply | None:
        with self._reporting("read"):
            query = "SELECT key FROM calls WHERE model = ? ORDER BY finished_at DESC LIMIT 1"
            row = self._connection.execute(query, [model]).fetchone()
        return self.find(row)[row[0]] if row else None

    def add(self, model: str, request: Request, reply: Reply, context_window: int | None) -> None:
        """The call is on disk when this returns."""
        row = {
            "key": call_key(model, request),
            "model": model,
            **dataclasses.asdict(request),
            **dataclasses.asdict(reply),
            "context_window": context_window,
        }
        with self._reporting("write to"):
            self._connection.execute(_INSERT, row)

    def _create(self) -> None:
        # Built under another name, so that a kill never leaves half a store.
        draft = self._path.with_suffix(".new")
        draft.parent.mkdir(parents=True, exist_ok=True)
        # DuckDB refuses a write-ahead log that belongs to a deleted store.
        for leftover in (draft, Path(f"{draft}.wal"), Path(f"{self._path}.wal")):
            leftover.unlink(missing_ok=True)
        with self._reporting("create"), duckdb.connect(draft, config=_OFFLINE) as connection:
            connection.execute(_CREATE)
        draft.rename(self._path)

    def _check_format(self) -> None:
        with self._reporting("find the format version of"):
            (version,) = self._connection.execute("SELECT max(version) FROM format").fetchall()[0]
        if version != FORMAT_VERSION:
            raise LscgError(
                f"{self._path} has store format {version}, and this lscg reads format "
                f"{FORMAT_VERSION}: upgrade lscg"
            )

    @contextmanager
    def _reporting(self, action: str) -> Iterator[None]:
        try:
            yield
        except duckdb.Error as error:
            cause = first_line(error)
            if "Could not set lock" in cause:
                cause = f"another run or program has it open ({cause})"
            raise LscgError(f"cannot {action} the reply store {self._path}: {cause}") from error
