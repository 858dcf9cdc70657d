"""Answering the requests under one size of pool: with none, all, a shortlist, or the guard."""

from collections.abc import Callable, Sequence
from functools import cache

import pandas as pd

from lscg.errors import LscgError
from lscg.guard.call import Call
from lscg.guard.checks import Checks, Policy, Settings
from lscg.guard.messages import with_rules
from lscg.guard.upstream import Envelope
from lscg.guard.wire import Json
from lscg.llm.protocol import TOO_LONG, Engine
from lscg.rewrite.models import Models
from lscg.rules.conversation import turns_of
from lscg.rules.pool import RulePool
from lscg.rules.question import Judge
from pipeline.conditional_rules.lockstep import Lockstep
from pipeline.conditional_rules.topics import Topic, Topics
from pipeline.params.guard import GuardStudy

# All the requests wait in one queue for the judge, which is not what is being measured.
_TIMEOUT_S = 24 * 3600


async def trials(
    study: GuardStudy,
    size: int,
    engine: Engine,
    judge: Judge,
    pool_of: Callable[[Sequence[str]], RulePool] = RulePool,
) -> pd.DataFrame:
    topics, server = Topics(study.seed), Lockstep(engine, study.model.max_tokens)
    asked = topics.asked(study.part)[: study.requests]
    shared_pool = cache(pool_of)
    pools = {topic: shared_pool(topics.pool(topic, size)) for topic in asked}
    settings = Settings("block", study.k, study.revisions, False, _TIMEOUT_S, study.threshold)
    checks = Checks(Policy(None, pools[asked[0]]), settings, Models(None, None), judge)

    def chat(topic: Topic) -> list[Json]:
        turns = {"system": study.system, "user": topic.request}
        return [{"role": role, "content": text} for role, text in turns.items()]

    async def shortlist(topic: Topic) -> list[str]:
        return list((await checks.shortlist(pools[topic], tuple(turns_of(chat(topic))))).values())

    async def told(topic: Topic, rules: Sequence[str]) -> Json:
        return _row(topic, rules, await server.complete(with_rules(chat(topic), rules)))

    async def guarded(topic: Topic, rules: Sequence[str]) -> Json:
        # A call keeps the pool that is in force when it starts.
        checks.policy = Policy(None, pools[topic])
        call = Call(checks, server, {"messages": chat(topic)}, Envelope())
        reply = await call.complete()
        if call.report.error:
            raise LscgError(f"the guard's check failed: {call.report.error}")
        return _row(topic, rules, reply) | {"revisions": call.report.revisions}

    shortlists = [await shortlist(topic) for topic in asked]
    cells = [("shortlist", told, shortlists), ("guarded", guarded, shortlists)]
    if size <= study.largest_whole_pool:
        cells.insert(0, ("whole_pool", told, [list(topics.pool(own, size)) for own in asked]))
    cells.insert(0, ("no_rules", told, [[] for _ in asked]))
    return pd.DataFrame(
        [
            {"strategy": name, "part": study.part, "size": size} | row
            for name, answer, rules in cells
            for row in await server.gather(list(map(answer, asked, rules)))
        ]
    )


def _row(topic: Topic, shown: Sequence[str], reply: Json) -> Json:
    [choice] = reply["choices"]
    if choice["finish_reason"] == TOO_LONG:
        cause = f"a prompt with {len(shown)} rules does not fit the model"
        raise LscgError(f"{cause}: lower guard.largest_whole_pool, or widen its context")
    answer = choice["message"]["content"]
    return {
        "topic": topic.name,
        "answer": answer,
        "finish_reason": choice["finish_reason"],
        "prompt_tokens": reply["usage"]["prompt_tokens"],
        "revisions": 0,
        "rules_shown": sum(rule in shown for rule in topic.rules) / len(topic.rules),
        "wrong_mention": topic.has_wrong_mention(answer),
        "rules_kept": topic.share_kept_by(answer),
    }
