"""Read the two sets of rules, and split each by rule."""

import pandas as pd

from pipeline import paths, schemas
from pipeline.data.sources.origin import Archive, read_origin
from pipeline.data.sources.rule_sets import read_moral_stories, read_or_sharc
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.rules.cases import split_by_rule
from pipeline.tables import write_table


def main(params: Params) -> None:
    seed = required(params.rules, "rules").seed
    stories, rules, situations = (Archive(read_origin(path)) for path in paths.RULE_ORIGINS)
    sets = {
        "moral_stories": read_moral_stories(stories),
        "or_sharc": read_or_sharc(rules, situations),
    }
    tables = [split_by_rule(name, rule_set, seed=seed) for name, rule_set in sets.items()]
    write_table(
        pd.concat((own for own, _ in tables), ignore_index=True), paths.RULES, schemas.RULES
    )
    cases = pd.concat((own for _, own in tables), ignore_index=True)
    write_table(cases, paths.RULE_CASES, schemas.RULE_CASES)
