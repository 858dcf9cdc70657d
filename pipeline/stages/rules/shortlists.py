"""Rank the pool of every test text with every filter."""

from itertools import chain

import pandas as pd
from tqdm import tqdm

from lscg.focus.rules.encoders import DEFAULT_ENCODERS, Ensemble
from lscg.focus.rules.vector_cache import DiskCache
from pipeline import paths, schemas
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.rules.cases import sizes_for
from pipeline.rules.filters import baseline_filters, our_filters
from pipeline.rules.shortlists import shortlist_cases
from pipeline.tables import read_table, write_table


def main(params: Params) -> None:
    settings = required(params.rules, "rules").filters
    seed = required(params.rules, "rules").seed
    all_cases = read_table(paths.RULE_CASES, schemas.RULE_CASES)
    # The texts too: three filters share them, and a stopped stage resumes from them.
    encoder = DiskCache(Ensemble(settings.encoders or DEFAULT_ENCODERS), paths.RULE_VECTORS)
    train = params.train.model_copy(update=settings.focusnet.model_dump())
    tables = []
    for name, rules in read_table(paths.RULES, schemas.RULES).groupby("set"):
        cases, pool = all_cases[all_cases["set"] == name], list(rules["rule"])
        test, sizes = cases[cases["part"] == "test"], sizes_for(settings.sizes, pool)
        filters = chain(
            baseline_filters(rules, cases, params.embed.encoder, train, params.head),
            our_filters(rules, cases, encoder, seed=seed),
        )
        for filter_name, rule_filter in tqdm(filters, desc=name, unit="filter"):
            rows = pd.DataFrame(shortlist_cases(rule_filter, pool, test, sizes, seed))
            tables.append(rows.assign(set=name, filter=filter_name))
    write_table(
        pd.concat(tables, ignore_index=True), paths.RULE_SHORTLISTS, schemas.RULE_SHORTLISTS
    )
