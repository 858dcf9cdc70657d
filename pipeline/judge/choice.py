"""From the judge in params.yaml to a function of pairs whose verdicts are stored."""

import os
from collections.abc import Callable, Sequence
from functools import partial

from lscg.llm.http import HttpEngine
from lscg.llm.protocol import Engine
from pipeline.judge.entailment import EntailmentMetric
from pipeline.judge.geval import GEvalMetric
from pipeline.judge.metric import MeaningMetric, Pair, Verdict, judge_pairs
from pipeline.params import Judge
from pipeline.store import Store
from pipeline.stored_engine import StoredEngine

# Not LSCG_API_KEY: the judge is often a paid service, whose key no other server should see.
API_KEY_VARIABLE = "LSCG_JUDGE_API_KEY"


def open_judge(settings: Judge, store: Store) -> Callable[[Sequence[Pair]], list[Verdict]]:
    kind = "http" if settings.url else "nli"
    identity = f"{kind}:{settings.model}" + (f"@{settings.revision}" if settings.revision else "")
    engine = StoredEngine(store, identity, partial(_open_engine, settings))
    metric: MeaningMetric = (
        GEvalMetric(engine, max_tokens=settings.max_tokens)
        if settings.max_tokens
        else EntailmentMetric(engine)
    )
    return partial(judge_pairs, metric)


def _open_engine(settings: Judge) -> Engine:
    if settings.url:
        return HttpEngine(
            settings.url,
            settings.model,
            api_key=os.environ.get(API_KEY_VARIABLE),
            concurrency=settings.concurrency,
            timeout_s=settings.timeout_s,
        )
    # Imported late: torch takes seconds to load, and stored verdicts do not need it.
    from pipeline.judge.nli import NliEngine

    return NliEngine(settings.model, revision=settings.revision)
