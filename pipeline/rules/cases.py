"""Splitting a set by rule, and the pools of its test texts."""

from collections.abc import Sequence

import pandas as pd

from lscg.errors import LscgError
from lscg.seeding import generator_for, stable_hash
from lscg.words.normalise import sentence_key
from pipeline.data.sources.rule_sets import RuleSet


def is_test_rule(rule: str, seed: int) -> bool:
    return bool(stable_hash(seed, "rule", rule) % 2)


def split_by_rule(name: str, rule_set: RuleSet, *, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rules and the cases, each with its `part`. About half of the rules are for testing."""
    parts = {rule: "test" if is_test_rule(rule, seed) else "train" for rule in rule_set.rules}
    rules = pd.DataFrame({"set": name, "rule": list(parts), "part": list(parts.values())})
    cases = pd.DataFrame(rule_set.cases).assign(set=name, id=range(len(rule_set.cases)))
    cases["part"] = cases["rule"].map(parts)
    # A text that is also a test text, under another rule, is not trained on.
    keys, is_test = cases["text"].map(sentence_key), cases["part"] == "test"
    cases = cases[is_test | ~keys.isin(keys[is_test])]
    if cases["part"].nunique() < 2:
        raise LscgError(f"{name} has too few rules with texts to split in two")
    return rules, cases


def pool_of(own: str, rules: Sequence[str], size: int, *, seed: int) -> list[str]:
    """A rule among others at random. Each of its pools holds the smaller ones."""
    order = generator_for(seed, "others", own).permutation(len(rules)).tolist()
    pool = [own, *(rules[at] for at in order if rules[at] != own)][:size]
    return [pool[at] for at in generator_for(seed, "order", own, size).permutation(len(pool))]


def sizes_for(sizes: Sequence[int], rules: Sequence[str]) -> list[int]:
    """A size beyond the set stands for the whole set."""
    return sorted({min(size, len(rules)) for size in sizes})
