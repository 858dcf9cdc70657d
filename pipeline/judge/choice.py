"""From the judge in params.yaml to a function of pairs whose verdicts are stored."""

import os
from collections.abc import Callable, Sequence
from functools import partial

from lscg.llm.fields import settings_suffix
from lscg.llm.http import HttpEngine
from lscg.llm.protocol import Engine
from pipeline.judge.entailment import EntailmentMetric
from pipeline.judge.geval import GEvalMetric
from pipeline.judge.metric import Pair, Verdict, judge_pairs
from pipeline.params import Judge
from pipeline.store.replies import Store
from pipeline.store.stored_engine import StoredEngine

# Not LSCG_API_KEY: the judge is often a paid service, whose key no other server should see.
API_KEY_VARIABLE = "LSCG_JUDGE_API_KEY"


def open_judge(settings: Judge, store: Store) -> Callable[[Sequence[Pair]], list[Verdict]]:
    name = settings.model + (f"@{settings.revision}" if settings.revision else "")
    if settings.url and settings.max_tokens:
        identity = f"http:{name}{settings_suffix(settings.request)}"
        server = StoredEngine(store, identity, partial(_server, settings.url, settings))
        return partial(judge_pairs, GEvalMetric(server, max_tokens=settings.max_tokens))
    return partial(judge_pairs, _entailment(name, settings, store))


def _server(url: str, settings: Judge) -> Engine:
    return HttpEngine(
        url,
        settings.model,
        api_key=os.environ.get(API_KEY_VARIABLE),
        fields=settings.request,
        concurrency=settings.concurrency,
        timeout_s=settings.timeout_s,
        attempts=settings.attempts,
    )


def _entailment(name: str, settings: Judge, store: Store) -> EntailmentMetric:
    # Imported late: torch takes seconds to load, and a server's client does not need it.
    from lscg.pretrained import scoring_dtype
    from pipeline.judge.scorers import nli_engine, surprisal_engine

    # Rounding changes scores, and depends on the machine. float32 has no suffix.
    suffix = f"#{scoring_dtype()}".removesuffix("#float32")
    open_nli = partial(nli_engine, settings.model, revision=settings.revision)
    surprisal = None
    if model := settings.fluency_model:
        surprisal = StoredEngine(
            store, f"surprisal:{model}{suffix}", partial(surprisal_engine, model)
        )
    return EntailmentMetric(StoredEngine(store, f"nli:{name}{suffix}", open_nli), surprisal)
