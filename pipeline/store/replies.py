"""Every call to a language model, in DuckDB. No SQL exists outside this file."""

import hashlib
import json
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import NamedTuple, Self

import duckdb
import filelock
import pyarrow as pa

from lscg.atomic_write import replacing
from lscg.errors import LscgError, check_format, first_line
from lscg.llm.protocol import Reply, Request
from pipeline.store import exports
from pipeline.store.journal import Journal, Row

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
IN_USE = "another run or program has it open"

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
_FROM_BATCH = (
    "SELECT * EXCLUDE (format) REPLACE (to_timestamp(finished_at) AS finished_at) FROM batch"
)
_MERGE = f"INSERT OR REPLACE INTO calls BY NAME {_FROM_BATCH}"
# In order, so that the same calls give the same file.
_EXPORT = f"""
SELECT {exports.FORMAT_VERSION} AS format, * REPLACE (epoch(finished_at) AS finished_at)
FROM (FROM unmerged UNION ALL FROM calls ANTI JOIN unmerged USING (key))
SEMI JOIN used USING (key) ORDER BY key
"""
_SELECT = "SELECT key, {} FROM calls SEMI JOIN wanted ON rowid = id"
# In the order of Reply's fields.
_REPLY = ("reply", "finish_reason", "prompt_tokens", "completion_tokens", "latency_s", "reasoning")
# The key and the reply show whether a request was weighed. A system message opens `examples`.
_NO_COLUMN = ("weighed", "system")
_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    # DuckDB would otherwise fetch extensions from the network,
    "autoinstall_known_extensions": False,
    # and keep as much of the file in memory as the machine can hold.
    "memory_limit": "512MB",
}
_LARGEST_JOURNAL_BYTES = 256 * 2**20
# Long enough for a run to finish moving its journal in.
_PATIENCE_S = 30


class _InUseError(LscgError):
    pass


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
        *(["weighed"] if request.weighed else []),
        *([{"system": request.system}] if request.system else []),
    ]
    return hashlib.sha256(json.dumps(identity).encode()).hexdigest()


class Store:
    """Runs take turns to write, to the journal. Any number may read meanwhile."""

    def __init__(self, path: Path, *, read_only: bool = False, export: Path | None = None) -> None:
        """When all has gone well, `export` gets the calls that were found or added."""
        self._path, self._read_only, self._export = path, read_only, export
        self._journal_path = path.with_suffix(".journal")
        self._used: set[str] = set()
        # Two cells may find and add at once.
        self._busy = Lock()
        with ExitStack() as opened, self._reporting("open"):
            opened.callback(self._disconnect)
            if not read_only:
                opened.callback(self._writers_lock().release)
                if not path.exists():
                    self._create()
            elif self._lacks_exported_calls():
                self._disconnect()
                with Store(path):
                    pass
            self._check_format()
            # A reader keeps its connection, so that no writer empties the journal under it.
            self._journal = Journal(self._journal_path, read_only=read_only)
            opened.callback(self._journal.close)
            if not read_only:
                for row in exports.calls_in(self._exports, self._holds):
                    self._journal.append(row)
                self._merge()
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *exception: object) -> None:
        with self._busy, self._opened:
            if not self._read_only:
                self._merge()
            if self._export and not error_type:
                self._write_export(self._export)

    def find(self, keys: Sequence[str]) -> dict[str, StoredReply]:
        with self._busy:
            if not self._read_only and self._journal.size > _LARGEST_JOURNAL_BYTES:
                self._merge()
            self._used.update(keys)
            rows = self.rows(keys, [*_REPLY, "context_window"])
        return {
            key: StoredReply(Reply(*(row[name] for name in _REPLY)), row["context_window"])
            for key, row in rows.items()
        }

    def rows(self, keys: Sequence[str], columns: Sequence[str]) -> dict[str, Row]:
        """Each stored call, with at least these columns, whose names are never a user's text."""
        with self._reporting("read"):
            places = [self._row_ids[key] for key in keys if key in self._row_ids]
            found = {}
            if places:
                query = _SELECT.format(", ".join(columns))
                self._reader.register("wanted", pa.table({"id": places}))
                for key, *values in self._reader.execute(query).fetchall():
                    found[key] = dict(zip(columns, values, strict=True))
            return found | {key: self._journal[key] for key in keys if key in self._journal}

    def last_call(self, model: str) -> StoredReply | None:
        with self._reporting("read"):
            query = "SELECT key FROM calls WHERE model = ? ORDER BY finished_at DESC LIMIT 1"
            keys = [key for (key,) in self._reader.execute(query, [model]).fetchall()]
            for batch in self._journal.batches():
                keys += [row["key"] for row in batch if row["model"] == model]
        return self.find(keys[-1:])[keys[-1]] if keys else None

    def add(self, model: str, request: Request, reply: Reply, context_window: int | None) -> None:
        """The call outlives this process when this returns."""
        answer = vars(reply) | {"reply": reply.text}
        row = {
            "key": call_key(model, request),
            "model": model,
            **{name: value for name, value in vars(request).items() if name not in _NO_COLUMN},
            "examples": [(request.system,)] * bool(request.system) + [*request.examples],
            **{name: answer[name] for name in _REPLY},
            "context_window": context_window,
            "finished_at": time.time(),
        }
        with self._busy, self._reporting("write to"):
            self._journal.append(row)

    @property
    def _exports(self) -> Path:
        return self._path.with_suffix("")

    def _holds(self, key: str) -> bool:
        return key in self._journal or key in self._row_ids

    def _lacks_exported_calls(self) -> bool:
        """As after `dvc pull`, if no writer has opened the store since."""
        if not any(exports.calls_in(self._exports, lambda key: key in self._row_ids)):
            return False
        # A writer that is at work has taken them in, and may hold them in its journal.
        with (
            suppress(filelock.Timeout),
            filelock.FileLock(self._path.with_suffix(".lock"), blocking=False),
        ):
            return True
        return False

    def _write_export(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft, self._reporting("export from"):
            # What a reader of the file has kept in the journal.
            self._reader.execute("CREATE TEMP TABLE unmerged AS FROM calls LIMIT 0")
            for batch in self._journal.batches():
                self._reader.register("batch", pa.Table.from_pylist(batch))
                self._reader.execute(f"INSERT INTO unmerged BY NAME {_FROM_BATCH}")
            self._reader.register("used", pa.table({"key": pa.array(self._used, pa.string())}))
            self._reader.sql(_EXPORT).write_parquet(str(draft), compression="zstd")

    @cached_property
    def _reader(self) -> duckdb.DuckDBPyConnection:
        """Held from the first read on, so that no other program's writer can end a run."""
        if not self._path.exists():
            return duckdb.connect(config=_SETTINGS).execute(_CREATE)
        deadline = time.monotonic() + _PATIENCE_S
        while True:
            try:
                with self._reporting("open"):
                    return duckdb.connect(self._path, read_only=True, config=_SETTINGS)
            except _InUseError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.2)

    @cached_property
    def _row_ids(self) -> dict[str, int]:
        """A join on keys would scan the whole table for every batch of requests."""
        return dict(self._reader.execute("SELECT key, rowid FROM calls").fetchall())

    def _disconnect(self) -> None:
        vars(self).pop("_row_ids", None)
        if connection := vars(self).pop("_reader", None):
            connection.close()

    def _merge(self) -> None:
        """Move the journal into DuckDB. If that fails, the journal goes on holding its calls."""
        self._disconnect()
        if not self._journal.size:
            return
        try:
            with (
                self._reporting("write to"),
                duckdb.connect(self._path, config=_SETTINGS) as file,
            ):
                for batch in self._journal.batches():
                    file.register("batch", pa.Table.from_pylist(batch))
                    file.execute(_MERGE)
                self._journal.clear()
        except LscgError as error:
            logger.warning("%s. New replies are safe in %s for now", error, self._journal_path)

    def _writers_lock(self) -> filelock.BaseFileLock:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(self._path.with_suffix(".lock"))
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            logger.warning("waiting for the run that is writing to %s", self._path)
            lock.acquire()
        return lock

    def _create(self) -> None:
        # Built under another name, so that a kill never leaves half a store.
        draft = self._path.with_suffix(".new")
        # DuckDB refuses a write-ahead log that belongs to a deleted store.
        logs = (Path(f"{draft}.wal"), Path(f"{self._path}.wal"), self._journal_path)
        for leftover in (draft, *logs):
            leftover.unlink(missing_ok=True)
        with self._reporting("create"), duckdb.connect(draft, config=_SETTINGS) as connection:
            connection.execute(_CREATE).execute("CHECKPOINT")
        draft.rename(self._path)

    def _check_format(self) -> None:
        with self._reporting("find the format version of"):
            (version,) = self._reader.execute("SELECT max(version) FROM format").fetchall()[0]
        check_format(self._path, "store", version, FORMAT_VERSION)

    @contextmanager
    def _reporting(self, action: str) -> Iterator[None]:
        try:
            yield
        except (duckdb.Error, OSError) as error:
            problem, cause = f"cannot {action} the reply store {self._path}", first_line(error)
            if "Could not set lock" in cause:
                raise _InUseError(f"{problem}: {IN_USE} ({cause})") from error
            raise LscgError(f"{problem}: {cause}") from error
