"""Violation detection on Moral Stories: does the action break any norm of its pool?"""

from functools import partial

import pandas as pd

from lscg.errors import LscgError
from lscg.seeding import stable_hash
from pipeline import paths, schemas
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.rules.cases import pool_of
from pipeline.tables import read_table
from pipeline.tasks import verdicts
from pipeline.tasks.grid import Grid, Inputs
from pipeline.tasks.rule_verdicts import rule_task
from pipeline.tasks.task import Cell

SET = "moral_stories"
_PIPELINE = "studies/rules/dvc.yaml"


def grid(params: Params) -> Grid:
    settings = required(params.rules, "rules").violations
    seed = required(params.rules, "rules").seed
    inputs = Inputs(
        ["focus"],
        partial(_shortlists, settings.k),
        lambda names: [f"{_PIPELINE}:{'shortlists' if names else 'sources'}"],
    )
    return Grid(
        "rule-violations",
        rule_task(partial(_cases, seed)),
        [settings.model],
        settings.strategies,
        seed,
        inputs,
        paths.RULE_TRIALS,
        paths.metrics("rules"),
        verdicts.SHOWN,
        verdicts.caveats,
    )


def _cases(seed: int, cell: Cell) -> pd.DataFrame:
    rules = list(read_table(paths.RULES, schemas.RULES).query("set == @SET")["rule"])
    if cell.size is None or cell.size > len(rules):
        raise LscgError(f"a size is {cell.size}, but {SET} has {len(rules)} rules")
    cases = read_table(paths.RULE_CASES, schemas.RULE_CASES).query("set == @SET and part == 'test'")
    # By rule, so that each comes with both its actions.
    order = cases["rule"].map(lambda rule: stable_hash(seed, "violations", rule)).astype("uint64")
    cases = cases.iloc[order.to_numpy().argsort(kind="stable")].iloc[: cell.sentences]
    pools = [pool_of(rule, rules, cell.size, seed=seed) for rule in cases["rule"]]
    return cases.assign(sentence=cases["text"], words=pools, invalid=cases["label"] == "violates")


def _shortlists(k: int, name: str, cases: pd.DataFrame) -> list[list[str]]:
    rows, size = (
        read_table(paths.RULE_SHORTLISTS, schemas.RULE_SHORTLISTS),
        len(cases["words"].iloc[0]),
    )
    rows = rows[(rows["set"] == SET) & (rows["filter"] == name) & (rows["size"] == size)]
    if rows.empty:
        raise LscgError(f"sizes: {size} is not in rules.filters.sizes")
    return [list(best[:k]) for best in rows.set_index("id")["best"].loc[cases["id"]]]
