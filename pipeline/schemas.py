"""The pandera schema of every table that stages hand on. A task has that of its own."""

from typing import Any

import numpy as np
import pandas as pd
from pandera.pandas import Check, Column, DataFrameSchema


def _table(
    name: str, columns: dict[str, Column], *checks: Check, key: list[str] | None = None
) -> DataFrameSchema:
    return DataFrameSchema(columns, checks=list(checks), unique=key, strict=True, name=name)


def text() -> Column:
    return Column(str, Check.str_length(min_value=1))


def one_of(*values: str) -> Column:
    return Column(str, Check.isin(values))


def count(minimum: int = 0) -> Column:
    return Column(int, Check.ge(minimum))


def pool_id() -> Column:
    """Only where sentences share pools."""
    return Column(int, required=False)


def words(*, minimum: int) -> Column:
    def distinct_words(items: Any) -> bool:
        distinct = set(items)
        return (
            not isinstance(items, str)
            and len(distinct) == len(items) >= minimum
            and set(map(type, items)) <= {str, np.str_}
            and "" not in distinct
        )

    return Column(object, Check(distinct_words, element_wise=True))


def with_keys(schema: DataFrameSchema) -> DataFrameSchema:
    """A task's own columns, after those that say whose row it is."""
    keys = {"model": text(), "strategy": text()}
    keys |= {"size": count(1), "id": count()}
    # Only where some cell has several seeds.
    keys["seed"] = Column(int, required=False)
    checks = [*schema.checks, Check(_has_rows)]
    columns = keys | schema.columns
    return DataFrameSchema(columns, checks, unique=list(keys), strict=True, name=schema.name)


def _has_rows(table: pd.DataFrame) -> bool:
    return len(table) > 0


def _binding_words_are_in_pool(table: pd.DataFrame) -> bool:
    return all(set(b) <= set(w) for b, w in zip(table["binding"], table["words"], strict=True))


def _pools_have_one_size(table: pd.DataFrame) -> bool:
    return bool(table["words"].map(len).nunique() == 1)


def _invalid_pools_have_binding_words(table: pd.DataFrame) -> bool:
    return bool((table["binding"].map(len) > 0)[table["invalid"]].all())


def _has_both_parts(table: pd.DataFrame) -> bool:
    return set(table["part"]) == {"train", "validation"}


def _vectors_have_length_one(table: pd.DataFrame) -> bool:
    return bool(np.allclose(np.linalg.norm(np.stack(list(table["vector"])), axis=1), 1, atol=1e-2))


_SENTENCE = {"split": one_of("train", "dev"), "sentence": text(), "concepts": words(minimum=1)}

SENTENCES = _table("sentences", {"corpus": text(), **_SENTENCE}, Check(_has_rows))
VOCABULARY = _table("vocabulary", {"word": text()}, Check(_has_rows), key=["word"])
WORDS = _table("words", {"word": text()}, key=["word"])
DEFINITIONS = _table(
    "definitions", {"word": text(), "text": text(), "rank": count()}, key=["word", "text"]
)
PROBES = _table(
    "probes",
    {"kind": one_of("generic", "specific"), "word": text(), "text": text()},
    Check(_has_rows),
    key=["kind", "word"],
)
HOLDOUT = _table("holdout", {"id": count(), **_SENTENCE}, Check(_has_rows), key=["id"])
POOL = _table(
    "pool",
    {
        "id": count(),
        "sentence": text(),
        "words": words(minimum=1),
        "binding": words(minimum=0),
        "invalid": Column(bool),
        "pool_id": pool_id(),
    },
    Check(_pools_have_one_size),
    Check(_binding_words_are_in_pool),
    Check(_invalid_pools_have_binding_words),
    key=["id"],
)
COMMONNET = _table(
    "commonnet",
    {
        "text": text(),
        "words": words(minimum=1),
        "source": one_of("corpus", "definition"),
        "part": one_of("train", "validation"),
    },
    Check(_has_both_parts),
)
EMBEDDINGS = _table(
    "embeddings",
    {"encoder": text(), "text": text(), "vector": Column(object)},
    Check(_vectors_have_length_one),
    key=["text"],
)
SHORTLISTS = _table(
    "shortlists",
    {"size": count(1), "id": count(), "best": words(minimum=1), "kept": words(minimum=0)},
    key=["size", "id"],
)
DOUBTS = _table(
    "doubts",
    {"untrained": Column(bool), "size": count(1), "id": count(), "invalid": Column(bool)}
    | {"word": text(), "match": text(), "score": Column(float)},
    key=["untrained", "size", "id", "word"],
)
CASES = DataFrameSchema(
    {"id": count(), "sentence": text(), "words": words(minimum=1)},
    Check(_has_rows),
    unique=["id"],
    name="cases",
)
LABELLED_CASES = CASES.add_columns({"invalid": Column(bool)})
BASELINES = _table(
    "baselines",
    {
        "strategy": text(),
        "size": count(1),
        "id": count(),
        "invalid": Column(bool),
        "verdict": Column(bool),
    },
    key=["strategy", "size", "id"],
)
_RULE = {"set": text(), "rule": text(), "part": one_of("train", "test")}

RULES = _table("rules", _RULE, Check(_has_rows), key=["set", "rule"])
RULE_CASES = _table(
    "rule cases",
    {**_RULE, "id": count(), "text": text(), "label": one_of("violates", "follows", "asks")},
    Check(_has_rows),
    key=["set", "id"],
)
RULE_SHORTLISTS = _table(
    "rule shortlists",
    {
        "set": text(),
        "filter": text(),
        "size": count(1),
        "id": count(),
        "rank": count(1),
        "best": words(minimum=1),
    },
    key=["set", "filter", "size", "id"],
)


# What a paired test needs, and no text.
OUTCOMES = with_keys(
    _table(
        "outcomes",
        {
            "pools": text(),
            "pool_id": pool_id(),
            "invalid": Column(bool),
            "verdict": Column(checks=Check.isin([True, False]), nullable=True),
            "finish_reason": Column(str),
        },
    )
)

GUARD_TRIALS = _table(
    "guard trials",
    {
        "strategy": one_of("no_rules", "whole_pool", "shortlist", "guarded"),
        "part": one_of("validation", "test"),
        "size": count(1),
        "topic": text(),
        "answer": Column(str),
        "finish_reason": text(),
        "prompt_tokens": count(),
        "revisions": count(),
        "rules_shown": Column(float, Check.between(0, 1)),
        "wrong_mention": Column(bool),
        "rules_kept": Column(float, Check.between(0, 1)),
    },
    key=["strategy", "size", "topic"],
)
