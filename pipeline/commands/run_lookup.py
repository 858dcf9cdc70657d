"""Looking runs and their samples up, for `lscg results`."""

from pathlib import Path

import numpy as np
import pandas as pd

from lscg.cli._console import notify, printable
from lscg.errors import LscgError
from pipeline import paths
from pipeline.store.journal import Row
from pipeline.store.replies import Store
from pipeline.store.runs import Run, read_run, run_files

_CALL = ("examples", "prompt", "reasoning", "reply", "finish_reason", "completion_tokens")


def runs_table() -> pd.DataFrame:
    return pd.DataFrame(
        {
            "run": run.id,
            "task": run.task,
            "status": run.status,
            "cells": f"{len(run.table)}/{run.cells}",
            "new_calls": run.new_calls,
            "stored_calls": run.stored_calls,
            "cache_hit_rate": run.cache_hit_rate,
            "name": run.title,
        }
        for run in _readable_runs()
    )


def find_run(which: str | None) -> Run:
    named = [file for file in _files() if which and file.parent.name.startswith(which)]
    if len(named) > 1:
        raise LscgError(f"{len(named)} runs start with {which!r}: give more of the id")
    if named:
        return read_run(named[0])
    runs = [run for run in _readable_runs() if which in (None, run.task)]
    if not runs:
        raise LscgError(f"there is no run or task {which!r}: `lscg results list` has them")
    return runs[-1]


def find_cells(run: Run, **wanted: str | int | None) -> list[int]:
    cells = list(range(len(run.table)))
    if not cells:
        cause = f": {run.error}" if run.error else ""
        raise LscgError(f"run {run.id} has finished no cell, and its status is {run.status}{cause}")
    for key, value in wanted.items():
        known = ", ".join(dict.fromkeys(str(run.table[cell][key]) for cell in cells))
        cells = [cell for cell in cells if value in (None, run.table[cell][key])]
        if not cells:
            raise LscgError(f"run {run.id} has no finished cell of {key} {value}; it has {known}")
    return cells


def describe(run: Run) -> None:
    notify(f"{run.task} {run.id}: {run.status}, {len(run.table)} of {run.cells} cells done")
    if run.seed is not None:
        notify(
            f"seed {run.seed}, commit {run.commit or 'none'}, parameters in {run.folder}/run.json"
        )
    if run.error:
        notify(run.error)


def cells_table(run: Run, cells: list[int]) -> pd.DataFrame:
    return pd.DataFrame(run.table[cell] for cell in cells)


def samples_table(run: Run, cells: list[int]) -> pd.DataFrame:
    return pd.concat(map(run.samples, cells), ignore_index=True)


def exchange(run: Run, cells: list[int], sample_id: int | None) -> str:
    """The sample in each of the cells: its row, then each call's prompt and reply."""
    ids = run.samples(cells[0])["id"]
    sample_id = ids.iloc[0] if sample_id is None else sample_id
    tables = map(run.samples, cells)
    samples = [row for rows in tables for _, row in rows[rows["id"] == sample_id].iterrows()]
    if not samples:
        some = ", ".join(map(str, ids.head(10)))
        raise LscgError(f"run {run.id} has no sample {sample_id} there; its ids start {some}")
    with Store(paths.STORE, read_only=True) as store:
        calls = store.rows([key for row in samples for key in row.get("calls", ())], _CALL)
    lines = []
    for sample in samples:
        lines += ["", f"=== {run.task} {run.id}"]
        for name, value in sample.drop(["calls", "reply"], errors="ignore").items():
            shown = ", ".join(value) if isinstance(value, np.ndarray) else value
            lines.append(f"{name}: {shown}")
        if "calls" not in sample:
            lines += _quoted("reply", sample["reply"])
        for number, key in enumerate(sample.get("calls", ()), start=1):
            lines += _call(f"call {number}", calls.get(key))
    return "\n".join(map(printable, lines[1:]))


def _call(name: str, call: Row | None) -> list[str]:
    if call is None:
        return [f"--- {name} is no longer in the store"]
    lines = []
    for turns in call["examples"]:
        labels = ("example", "its answer") if len(turns) == 2 else ("system message",)
        for label, text in zip(labels, turns, strict=True):
            lines += _quoted(f"{name}, {label}", text)
    lines += _quoted(f"{name}, prompt", call["prompt"])
    if call["reasoning"]:
        lines += _quoted(f"{name}, reasoning", call["reasoning"])
    ending = f"{call['finish_reason']}, {call['completion_tokens']} tokens"
    return lines + _quoted(f"{name}, reply ({ending})", call["reply"])


def _quoted(title: str, text: str) -> list[str]:
    """Indented, so that no line of a reply passes for a heading."""
    return [f"--- {title}", *(f"  {line}".rstrip(" ") for line in text.split("\n"))]


def _files() -> list[Path]:
    if files := run_files():
        return files
    raise LscgError(f"there is no run in {paths.RUNS} yet: `dvc repro` makes one")


def _readable_runs() -> list[Run]:
    runs = []
    for file in _files():
        try:
            runs.append(read_run(file))
        except LscgError as error:
            notify(f"warning: {error}")
    if not runs:
        raise LscgError(f"no run in {paths.RUNS} can be read")
    return sorted(runs, key=lambda run: run.started_at)
