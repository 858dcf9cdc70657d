"""The shortlist before the call, and the judge after it."""

import asyncio
import threading

import pytest

from lscg import Rule, RulePool
from lscg.guard import workers
from lscg.guard.call import Call
from lscg.guard.checks import Checks, Policy, Settings
from lscg.guard.proxy import litellm
from lscg.guard.review import Review
from lscg.guard.upstream import Envelope
from lscg.guard.wire import GuardError
from lscg.rewrite.models import Models
from tests.guard.fakes import Scripted, call, streamed, whole
from tests.guard.test_words import finishes, joined
from tests.rules.fakes import RULES, FakeEnsemble, judge, llm

USER = {"role": "user", "content": "tip waiters"}


@pytest.fixture(autouse=True)
def _fake_encoders(monkeypatch):
    monkeypatch.setattr("lscg.focus.rules.encoders.Ensemble", FakeEnsemble)


def checks_of(url, rules=RULES, **settings):
    pool = RulePool(rules, rerank=False)
    pool.focus("a")
    return Checks(
        Policy(None, pool), Settings(**{"k": 1} | settings), Models(url, None, is_shared=True)
    )


def call_of(checks, server, *messages, **request):
    return Call(checks, server, {"messages": list(messages or [USER]), **request}, Envelope())


def completed(server, *messages, verdict=judge, **settings):
    with llm(verdict) as url:
        return asyncio.run(call_of(checks_of(url, **settings), server, *messages).complete())


ADDED = "Keep to each of these rules that applies:\n- tip waiters"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([], {"role": "system", "content": ADDED}),
        (
            [{"role": "developer", "content": "Hi."}],
            {"role": "developer", "content": f"Hi.\n\n{ADDED}"},
        ),
        (
            [{"role": "system", "content": []}],
            {"role": "system", "content": [{"type": "text", "text": ADDED}]},
        ),
    ],
)
def test_only_the_shortlist_is_added_to_the_system_message(before, after):
    server = Scripted(whole("Fine."))
    assert completed(server, *before, USER)["lscg"]["shortlist"] == ["4"]
    assert server.requests == [{"messages": [after, USER]}]


def test_a_rule_that_is_always_on_binds_even_an_image():
    image = {"role": "user", "content": [{"type": "image_url", "image_url": {"url": "data:,"}}]}
    reply = completed(
        Scripted(whole("Fine.")), image, rules=[*RULES, Rule("be brief", always=True)]
    )
    assert "5" in reply["lscg"]["shortlist"]


def test_a_broken_rule_is_revised_and_the_tokens_add_up():
    usage = {"usage": {"total_tokens": 5, "details": {"cached": 1}}}
    server = Scripted(whole("we fly drones", **usage), whole("we walk", **usage))
    reply = completed(server)
    assert reply["choices"][0]["message"]["content"] == "we walk"
    assert reply["usage"] == {"total_tokens": 10, "details": {"cached": 2}}
    assert reply["lscg"]["violations"] == [{"choice": 0, "rule": "2", "draft": 0}]
    assert (reply["lscg"]["action"], reply["lscg"]["revisions"]) == ("revised", 1)
    system, _, draft, correction = (own["content"] for own in server.requests[1]["messages"])
    assert (draft, "- never fly drones" in system, "- never fly drones" in correction) == (
        "we fly drones",
        True,
        True,
    )


@pytest.mark.parametrize(
    "message", ["we fly drones", {"tool_calls": [call('"never fly drones"', "never")]}]
)
def test_revisions_are_bounded_and_end_in_a_block(message):
    server = Scripted(*[whole(message)] * 9)
    [choice] = completed(server, revisions=2)["choices"]
    assert (choice["finish_reason"], choice["message"]) == (
        "content_filter",
        {"role": "assistant", "content": ""},
    )
    assert len(server.requests) == 3


@pytest.mark.parametrize(("action", "text"), [("mask", "we walk"), ("log", "we fly drones")])
def test_a_stream_waits_for_its_verdict_unless_it_is_only_logged(action, text):
    async def read(url):
        server = Scripted(streamed("we fly", " drones"), streamed("we", " walk"))
        return [
            own
            async for own in call_of(
                checks_of(url, on_violation=action), server, stream=True
            ).stream()
        ]

    with llm() as url:
        chunks = asyncio.run(read(url))
    assert (joined(chunks), finishes(chunks)) == (text, ["stop"])
    assert chunks[-1]["lscg"]["violations"][0]["rule"] == "2"


@pytest.mark.parametrize("verdict", [None, "perhaps"], ids=["error", "undecided"])
@pytest.mark.parametrize(
    ("settings", "finish"),
    [({}, "content_filter"), ({"fail_open": True}, "stop"), ({"on_violation": "log"}, "stop")],
)
def test_a_failed_check_blocks_unless_told_otherwise(verdict, settings, finish):
    reply = completed(Scripted(whole("Fine.")), verdict=lambda *_: verdict, **settings)
    assert (reply["choices"][0]["finish_reason"], bool(reply["lscg"]["error"])) == (finish, True)


def test_a_failed_shortlist_sends_nothing_upstream(monkeypatch):
    checks, server = checks_of("http://127.0.0.1:9"), Scripted()
    monkeypatch.setattr(FakeEnsemble, "encode", lambda *_: 1 / 0)
    with pytest.raises(GuardError, match="division") as error:
        asyncio.run(call_of(checks, server).complete())
    assert (error.value.status, server.requests) == (503, [])


def test_a_slow_judge_holds_up_no_other_request_and_its_timeout_blocks():
    is_asked, may_answer = threading.Event(), threading.Event()

    def verdict(rule, text):
        if "slow" in text:
            is_asked.set()
            may_answer.wait(30)
        return "followed"

    async def run(checks):
        slow = asyncio.create_task(call_of(checks, Scripted(whole("slow"))).complete())
        await asyncio.to_thread(is_asked.wait, 30)
        quick = await call_of(checks, Scripted(whole("quick"))).complete()
        return quick["lscg"], (await slow)["lscg"]

    with llm(verdict) as url:
        quick, slow = asyncio.run(run(checks_of(url, timeout_s=3)))
        may_answer.set()
    assert (quick["action"], slow["action"]) == ("none", "blocked")
    assert "timed out" in slow["error"]


def test_a_full_queue_is_refused_and_work_that_is_given_up_leaves_it(monkeypatch):
    monkeypatch.setattr(workers, "LONGEST_QUEUE", 1)
    may_end, done = threading.Event(), []

    async def run():
        own = workers.Workers("the judge", 1, 30)
        first = asyncio.create_task(own.run(may_end.wait))
        second = asyncio.create_task(own.run(lambda: done.append(2)))
        await asyncio.sleep(0)
        with pytest.raises(workers.LscgError, match="already waiting for the judge"):
            await own.run(list)
        second.cancel()
        await asyncio.wait([second])
        may_end.set()
        await asyncio.gather(first, own.run(lambda: done.append(3)))

    asyncio.run(run())
    assert done == [3]


def test_litellm_gets_the_shortlist_and_a_block():
    def ask(**asked):
        return asyncio.run(litellm.answer(asked, Review(checks, asked)))

    with llm() as url:
        checks = checks_of(url)
        steered = ask(input_type="request", structured_messages=[USER])
        assert steered["structured_messages"] == [{"role": "system", "content": ADDED}, USER]
        assert ask(input_type="response", texts=["we walk"])["action"] == "NONE"
        assert "rule 2" in ask(input_type="response", texts=["we fly drones"])["blocked_reason"]
