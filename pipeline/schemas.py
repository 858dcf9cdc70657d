"""The pandera schema of every table that one stage hands to another."""

from typing import Any, get_args

import numpy as np
import pandas as pd
from pandera.pandas import Check, Column, DataFrameSchema

from lscg.strategies import AnswerMode, Ending
from pipeline.moderator.prompting import Status


def _table(
    name: str, columns: dict[str, Column], *checks: Check, key: list[str] | None = None
) -> DataFrameSchema:
    return DataFrameSchema(columns, checks=list(checks), unique=key, strict=True, name=name)


def _text() -> Column:
    return Column(str, Check.str_length(min_value=1))


def _one_of(*values: str) -> Column:
    return Column(str, Check.isin(values))


def _count(minimum: int = 0) -> Column:
    return Column(int, Check.ge(minimum))


def _words(*, minimum: int) -> Column:
    def distinct_words(words: Any) -> bool:
        distinct = set(words)
        return (
            not isinstance(words, str)
            and len(distinct) == len(words) >= minimum
            and set(map(type, words)) <= {str, np.str_}
            and "" not in distinct
        )

    return Column(object, Check(distinct_words, element_wise=True))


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


_SENTENCE = {"split": _one_of("train", "dev"), "sentence": _text(), "concepts": _words(minimum=1)}

SENTENCES = _table("sentences", {"corpus": _text(), **_SENTENCE}, Check(_has_rows))
VOCABULARY = _table("vocabulary", {"word": _text()}, Check(_has_rows), key=["word"])
LEMMAS = _table("lemmas", {"word": _text()}, key=["word"])
DEFINITIONS = _table(
    "definitions", {"word": _text(), "text": _text(), "rank": _count()}, key=["word", "text"]
)
PROBES = _table(
    "probes",
    {"kind": _one_of("generic", "specific"), "word": _text(), "text": _text()},
    Check(_has_rows),
    key=["kind", "word"],
)
HOLDOUT = _table("holdout", {"id": _count(), **_SENTENCE}, Check(_has_rows), key=["id"])
POOL = _table(
    "pool",
    {
        "id": _count(),
        "sentence": _text(),
        "words": _words(minimum=1),
        "binding": _words(minimum=0),
        "invalid": Column(bool),
    },
    Check(_pools_have_one_size),
    Check(_binding_words_are_in_pool),
    Check(_invalid_pools_have_binding_words),
    key=["id"],
)
COMMONNET = _table(
    "commonnet",
    {
        "text": _text(),
        "words": _words(minimum=1),
        "source": _one_of("corpus", "definition"),
        "part": _one_of("train", "validation"),
    },
    Check(_has_both_parts),
)
EMBEDDINGS = _table(
    "embeddings",
    {"encoder": _text(), "text": _text(), "vector": Column(object)},
    Check(_vectors_have_length_one),
    key=["text"],
)
SHORTLISTS = _table(
    "shortlists",
    {"size": _count(1), "id": _count(), "best": _words(minimum=1), "kept": _words(minimum=0)},
    key=["size", "id"],
)
TRIALS = _table(
    "trials",
    {
        "model": _text(),
        "answer_mode": _one_of(*get_args(AnswerMode)),
        "strategy": _text(),
        "size": _count(1),
        "id": _count(),
        "invalid": Column(bool),
        "ending": _one_of(*get_args(Ending)),
        "reply": Column(str),
        "finish_reason": Column(str),
        "truncated": Column(bool),
        "prompt_tokens": _count(),
        "completion_tokens": _count(),
        "calls": _words(minimum=0),
    },
    Check(_has_rows),
    key=["model", "strategy", "size", "id"],
)
BASELINES = _table(
    "baselines",
    {
        "strategy": _text(),
        "size": _count(1),
        "id": _count(),
        "invalid": Column(bool),
        "verdict": Column(bool),
    },
    key=["strategy", "size", "id"],
)
EXTRACTIONS = _table(
    "extractions",
    {
        "model": _text(),
        "answer_mode": _one_of(*get_args(AnswerMode)),
        "filter": _text(),
        "size": _count(1),
        "id": _count(),
        "binding": _words(minimum=1),
        "shortlist": _words(minimum=0),
        "reply": Column(str),
        "finish_reason": Column(str),
    },
    Check(_has_rows),
    key=["model", "filter", "size", "id"],
)

_RULE = {"set": _text(), "rule": _text(), "part": _one_of("train", "test")}

RULES = _table("rules", _RULE, Check(_has_rows), key=["set", "rule"])
RULE_CASES = _table(
    "rule cases",
    {**_RULE, "id": _count(), "text": _text(), "label": _one_of("violates", "follows", "asks")},
    Check(_has_rows),
    key=["set", "id"],
)
RULE_SHORTLISTS = _table(
    "rule shortlists",
    {
        "set": _text(),
        "filter": _text(),
        "size": _count(1),
        "id": _count(),
        "rank": _count(1),
        "best": _words(minimum=1),
    },
    key=["set", "filter", "size", "id"],
)

_REWRITE = {
    "model": _text(),
    "strategy": _text(),
    "size": _count(1),
    "id": _count(),
    "invalid": Column(bool),
    "source": _text(),
    "status": _one_of(*get_args(Status)),
    "text": Column(str),
}
_REWRITE_KEY = ["model", "strategy", "size", "id"]

REWRITES = _table("rewrites", _REWRITE, Check(_has_rows), key=_REWRITE_KEY)
JUDGED = _table(
    "judged rewrites",
    {
        **_REWRITE,
        "infractions": _words(minimum=0),
        # Missing where the judge was not asked, or failed.
        "score": Column(float, Check.in_range(0, 1), nullable=True),
        "reason": Column(str),
    },
    Check(_has_rows),
    key=_REWRITE_KEY,
)
