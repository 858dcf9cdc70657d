"""The record of each run of a grid: plain files, so that they can be read while it goes on."""

import json
import secrets
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, Self

import filelock
import pandas as pd
from pydantic import BaseModel

from lscg.errors import LscgError, check_format, first_line
from pipeline import paths
from pipeline.store.stored_engine import Usage

FORMAT_VERSION = 1

Row = dict[str, int | float | str | None]


class Run(BaseModel):
    format_version: int = FORMAT_VERSION
    id: str
    task: str
    title: str
    status: Literal["running", "completed", "failed", "interrupted", "killed"] = "running"
    error: str = ""
    started_at: datetime
    cells: int
    table: list[Row] = []
    """A row for each finished cell."""
    new_calls: int = 0
    stored_calls: int = 0
    cache_hit_rate: float | None = None
    # What it ran on. A record from version 0.1 has none of these.
    seed: int | None = None
    commit: str | None = None
    """With "-dirty" after it if a tracked file had changed."""
    models: list[dict[str, Any]] = []
    strategies: dict[str, Any] = {}
    """As they ran, which a form or a flag may have made different from `params`."""
    params: dict[str, Any] = {}
    changed_fields: dict[str, dict[str, str | None]] = {}
    """By model, each request field that its server refused, with the name sent instead or None."""

    @property
    def folder(self) -> Path:
        return paths.RUNS / self.id

    def samples_file(self, cell: int) -> Path:
        return self.folder / f"{cell}.parquet"

    def samples(self, cell: int) -> pd.DataFrame:
        try:
            return pd.read_parquet(self.samples_file(cell))
        except (OSError, ValueError) as error:
            raise LscgError(f"cannot read {self.samples_file(cell)}: {first_line(error)}") from None


class Recorder:
    def __init__(self, task: str, title: str, cells: int, **about: Any) -> None:
        now = datetime.now(UTC)
        name = f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
        self.run = Run(
            id=name, task=task, title=title, started_at=now, cells=cells, commit=_commit(), **about
        )
        self._alive = _alive_lock(self.run)
        self._usages: list[Usage] = []

    def __enter__(self) -> Self:
        self.run.folder.mkdir(parents=True)
        self._alive.acquire()
        self.save()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception):
            self.run.status, self.run.error = "failed", str(error)
        else:
            self.run.status = "interrupted" if error else "completed"
        try:
            self.save()
        except OSError:
            # A full disk must not hide the error that ended the run.
            if not error:
                raise
        finally:
            self._alive.release()

    def count(self, usage: Usage) -> None:
        """A cell's calls count even if it fails."""
        self._usages.append(usage)

    def add_cell(self, samples: pd.DataFrame, row: Row) -> None:
        samples.to_parquet(self.run.samples_file(len(self.run.table)), index=False)
        self.run.table.append(
            {k: round(v, 4) if isinstance(v, float) else v for k, v in row.items()}
        )
        self.save()

    def save(self) -> None:
        self.run.new_calls = sum(usage.new_calls for usage in self._usages)
        self.run.stored_calls = sum(usage.stored_calls for usage in self._usages)
        for usage in self._usages:
            self.run.changed_fields |= usage.changed_fields
        if reported := [usage for usage in self._usages if usage.cache_hit_rate is not None]:
            cached = sum(usage.cached_tokens for usage in reported)
            self.run.cache_hit_rate = cached / sum(usage.prompt_tokens for usage in reported)
        draft = self.run.folder / "run.new"
        draft.write_text(self.run.model_dump_json(), encoding="utf-8")
        draft.replace(self.run.folder / "run.json")


def run_files() -> list[Path]:
    """Oldest first."""
    return sorted(paths.RUNS.glob("*/run.json"))


def read_run(file: Path) -> Run:
    run = _parsed(file)
    if run.status != "running":
        return run
    try:
        with _alive_lock(run).acquire(blocking=False):
            # It may have ended since the first look.
            run = _parsed(file)
    except filelock.Timeout:
        return run
    return run.model_copy(update={"status": "killed"}) if run.status == "running" else run


def _commit() -> str | None:
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
    except FileNotFoundError:
        return None


def _parsed(file: Path) -> Run:
    try:
        content = json.loads(file.read_bytes())
        check_format(file, "run", content["format_version"], FORMAT_VERSION)
        return Run.model_validate(content | {"id": file.parent.name})
    except (ValueError, KeyError, TypeError) as error:
        raise LscgError(f"{file} is not a run's record: {first_line(error)}") from None


def _alive_lock(run: Run) -> filelock.BaseFileLock:
    """The system frees it when its process dies, however that happens."""
    return filelock.FileLock(run.folder / "alive.lock")
