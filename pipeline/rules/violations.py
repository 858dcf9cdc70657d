"""The grid of violation detection on Moral Stories."""

from dataclasses import replace
from typing import cast

import pandas as pd

from lscg.errors import LscgError
from lscg.rules.steering import is_violation, rule_steering
from lscg.seeding import stable_hash
from lscg.strategies import Case, Transcript, load_strategy, run_dialogues
from pipeline import paths, schemas
from pipeline.grid import Cell, Grid, cells_of
from pipeline.params import CheckerModel, RuleStrategy, RuleViolations
from pipeline.rules.cases import pool_of
from pipeline.scoring import trial_figures, with_verdicts
from pipeline.stored_engine import StoredEngine
from pipeline.tables import read_table
from pipeline.word_checker import outcome_of

SET = "moral_stories"


def violations_grid(settings: RuleViolations, seed: int) -> Grid[CheckerModel]:
    def samples(cell: Cell[CheckerModel], engine: StoredEngine) -> pd.DataFrame:
        strategy = cast(RuleStrategy, cell.strategy)
        return with_verdicts(run_cell(strategy, cell.size, settings, seed, engine))

    cells = cells_of([settings.model], settings.strategies.items())
    return Grid("rule-violations", cells, samples, trial_figures, schemas.TRIALS)


def run_cell(
    strategy: RuleStrategy, size: int, settings: RuleViolations, seed: int, engine: StoredEngine
) -> pd.DataFrame:
    grid, model = settings.strategies[strategy], settings.model
    cases = read_table(paths.RULE_CASES, schemas.RULE_CASES).query("set == @SET and part == 'test'")
    # By rule, so that each comes with both its actions.
    order = cases["rule"].map(lambda rule: stable_hash(seed, "violations", rule)).astype("uint64")
    cases = cases.iloc[order.to_numpy().argsort(kind="stable")].head(grid.sentences)
    shown = _shown(strategy, size, cases, settings.k, seed)
    steering = rule_steering(model.answer_mode, grid.temperature, model.max_tokens, seed=seed)
    dialogues = [
        load_strategy(strategy).converse(Case(sentence=text, words=rules), steering)
        for text, rules in zip(cases["text"], shown, strict=True)
    ]
    return pd.DataFrame(
        {
            "model": model.name,
            "answer_mode": model.answer_mode,
            "strategy": strategy,
            "size": size,
            "id": case.id,
            "invalid": case.label == "violates",
            **outcome_of(_true_or_false(transcript), engine.model),
        }
        for case, transcript in zip(
            cases.itertuples(), run_dialogues(engine, dialogues), strict=True
        )
    )


def _true_or_false(transcript: Transcript) -> Transcript:
    """In Word Checker's words, so that one scorer reads both. The store keeps the model's own."""
    words = {True: "True", False: "False", None: ""}
    exchanges = [
        (request, replace(reply, text=words[is_violation(reply)]))
        for request, reply in transcript.exchanges
    ]
    return replace(transcript, exchanges=exchanges)


def _shown(strategy: str, size: int, cases: pd.DataFrame, k: int, seed: int) -> list[list[str]]:
    rules = list(read_table(paths.RULES, schemas.RULES).query("set == @SET")["rule"])
    if size > len(rules):
        raise LscgError(f"rules.violations: a size is {size}, but the set has {len(rules)} rules")
    if strategy == "simple":
        return [pool_of(rule, rules, size, seed=seed) for rule in cases["rule"]]
    rows = read_table(paths.RULE_SHORTLISTS, schemas.RULE_SHORTLISTS)
    rows = rows[(rows["set"] == SET) & (rows["filter"] == "focus") & (rows["size"] == size)]
    return [list(best[:k]) for best in rows.set_index("id")["best"].loc[cases["id"]]]
