"""A task under `tasks` in params.yaml: a labelled set, or a Python file that defines `TASK`."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pandas as pd

from lscg.errors import LscgError
from lscg.strategies import Prompts, Steering
from pipeline import paths, plugins, schemas
from pipeline.filters import TRAINED_BY, open_filter
from pipeline.filters.shortlists import shortlist_pools
from pipeline.params import Cells, OwnTask, Params
from pipeline.tables import validated
from pipeline.tasks import verdicts, word_pools
from pipeline.tasks.grid import Grid, Inputs
from pipeline.tasks.labelled_set import read_labelled_set
from pipeline.tasks.rule_verdicts import rule_task
from pipeline.tasks.task import Cell, Task


def grid(name: str, settings: OwnTask, params: Params) -> Grid:
    file = Path(settings.file)
    if file.suffix == ".py":
        task: Task = plugins.load(file, "TASK", Task)
        task = replace(task, cases=partial(_checked_cases, file, task))
    else:
        task = _labelled(file, settings.constraints, params)

    def stages(filters: Collection[str]) -> list[str]:
        return [*task.needs, *(stage for own in filters for stage in TRAINED_BY.get(own, ()))]

    is_verdict = task.scorer is verdicts.score_trials
    filters = [*params.filter_names, "focus", word_pools.ORACLE]
    return Grid(
        name,
        task,
        settings.models or params.models,
        settings.strategies
        or {"simple" if "simple" in task.strategies else next(iter(task.strategies), ""): Cells()},
        settings.seed,
        Inputs(filters, partial(_shortlists, params), stages),
        paths.OWN_TABLES / f"{name}.parquet",
        paths.OWN_METRICS / f"{name}.json",
        verdicts.SHOWN if is_verdict else (),
        verdicts.caveats if is_verdict else lambda _: [],
    )


def _labelled(file: Path, kind: str, params: Params) -> Task:
    read = cache(partial(read_labelled_set, file, kind))

    def cases(cell: Cell) -> pd.DataFrame:
        sizes = read()["words"].map(len)
        if cell.size and cell.size not in set(sizes):
            found = ", ".join(map(str, sorted(set(sizes))[:20]))
            raise LscgError(f"no case of {file} has {cell.size} constraints; they have {found}")
        return read()[sizes == cell.size] if cell.size else read()

    if kind == "rules":
        return rule_task(cases)
    prompts, judges = Prompts(Path(params.word_checker.prompts)), params.word_checker.judges
    return Task(cases, steering=Steering(prompts, judges=judges))


def _checked_cases(file: Path, task: Task, cell: Cell) -> pd.DataFrame:
    cases = pd.DataFrame(task.cases(cell))
    if "id" not in cases:
        cases = cases.assign(id=range(len(cases)))
    schema = schemas.LABELLED_CASES if task.read is verdicts.read_trial else schemas.CASES
    return validated(cases, schema, f"what `cases` of {file} gave")


def _shortlists(params: Params, name: str, cases: pd.DataFrame) -> list[list[str]]:
    if name == word_pools.ORACLE:
        return word_pools.binding_words(cases)
    opened = open_filter(name, sorted(set().union(*cases["words"])), params.filters)
    return list(shortlist_pools(opened, cases)["kept"])
