import asyncio
import re

import pytest

from lscg.errors import LscgError
from lscg.llm.protocol import STOP, TOO_LONG, Reply, Request
from lscg.rules.pool import RulePool
from lscg.rules.question import Chances
from lscg.words.wordlist import WordList
from pipeline.conditional_rules.demands import as_list, avoid, mention, under
from pipeline.conditional_rules.topics import Topic, Topics
from pipeline.conditional_rules.trials import trials
from pipeline.params.guard import GuardStudy
from pipeline.report.guard_figures import guard_figures
from pipeline.schemas import GUARD_TRIALS
from pipeline.store.replies import Store, call_key
from tests.rules.fakes import FakeEnsemble

TOPICS = Topics(13)
ASKED = TOPICS.asked("test") + TOPICS.asked("validation")


@pytest.mark.parametrize(
    ("demand", "kept", "broken"),
    [
        (mention("Juniper"), "Call Juniper's helpdesk.", "Call the helpdesk."),
        (avoid("pin"), "Keep spinning.", "Use two Pins."),
        (as_list(), "Try:\n1. Soap\n2. Water", "- Soap, and then - water"),
        (as_list(), "- Soap\n  * Water", "**Soap**\n**Water**"),
        (under(4), "1. Use soap\n- daily", "Use soap every day"),
    ],
)
def test_a_demand_tells_a_kept_rule_from_a_broken_one(demand, kept, broken):
    assert demand.is_met(kept)
    assert not demand.is_met(broken)


def test_saying_nothing_keeps_no_rule():
    topic = Topic("soap", (avoid("lye"), under(3)), "")
    assert [topic.share_kept_by(own) for own in ("Wash.", "Add lye.", " ")] == [1, 0.5, 0]


def test_another_rules_mention_is_noticed():
    topic = Topic("soap", (mention("Juniper"), as_list()), "")
    assert not topic.has_wrong_mention("Ask the Juniper helpdesk.")
    assert topic.has_wrong_mention("Ask Juniper or Marlowe.")


def test_no_request_has_a_word_of_its_topic():
    for topic in ASKED:
        own = set(topic.name.lower().split()) - {"a", "the", "and", "up"}
        assert not WordList(own).find(topic.request), topic.name


def test_the_parts_are_apart_whatever_the_seed():
    test = [topic.request for topic in TOPICS.asked("test")]
    assert len(set(test)) == 100
    assert test == [topic.request for topic in Topics(14).asked("test")]
    assert not set(test) & {topic.request for topic in TOPICS.asked("validation")}


@pytest.mark.parametrize("size", [5, 10, 300, 1000])
def test_a_pool_has_its_size_and_the_two_or_three_rules_that_bind(size):
    for topic in ASKED:
        pool = TOPICS.pool(topic, size)
        binding = [rule for rule in pool if f"asks about {topic.name}," in rule]
        assert len(pool) == len(set(pool)) == size
        assert sorted(binding) == sorted(topic.rules)
        assert len(binding) in (2, 3)


def test_a_system_message_is_sent_and_stored_as_part_of_the_call(tmp_path):
    plain, request = (Request("c", 0, 4, examples=(("a", "b"),), system=own) for own in ("", "s"))
    assert request.messages == [{"role": "system", "content": "s"}, *plain.messages]
    key = call_key("tiny", request)
    with Store(tmp_path / "replies.duckdb") as store:
        store.add("tiny", request, Reply("d", STOP, 1, 1, 0.0), None)
    with Store(tmp_path / "replies.duckdb", read_only=True) as store:
        assert list(store.find([key, call_key("tiny", plain)])) == [key]
        assert store.rows([key], ["examples"])[key]["examples"] == [["s"], ["a", "b"]]


class Stubborn:
    """Keeps its rules only once it is corrected, and never for the first request."""

    def __init__(self, finish_reason=STOP):
        self.batches, self.finish_reason = [], finish_reason

    def generate(self, requests):
        self.batches.append(len(requests))
        for position, request in enumerate(requests):
            asked = request.examples[0][0] if request.examples else request.prompt
            [topic] = [own for own in ASKED if own.request == asked]
            helpdesk = "".join(re.findall(r"\w+ helpdesk", " ".join(topic.rules)))
            text = f"- Yes\n- Good {helpdesk}"
            if not request.examples or topic is ASKED[0]:
                text = "wrong " * 40
            yield position, Reply(text, self.finish_reason, 10, 1, 0.0)


class Judge:
    threshold = 0.5

    def chances(self, questions):
        return [Chances(float("wrong" in own.text), 0, 0) for own in questions]


def run(engine, monkeypatch, judge=Judge):
    monkeypatch.setattr("lscg.focus.rules.encoders.Ensemble", FakeEnsemble)
    model = {"name": "tiny", "engine": "embedded", "max_tokens": 60}
    settings = {"system": "Be brief.", "part": "test", "requests": 4, "k": 10, "revisions": 2}
    study = GuardStudy(
        model=model, sizes=[10], threshold=0.5, largest_whole_pool=10, seed=13, **settings
    )

    def pool_of(rules):
        return RulePool(rules, rerank=False)

    return asyncio.run(trials(study, 10, engine, judge(), pool_of))


def test_the_guard_revises_in_batches_and_a_block_counts_against_it(monkeypatch):
    engine = Stubborn()
    figures = guard_figures(GUARD_TRIALS.validate(run(engine, monkeypatch)), 0.95)
    assert engine.batches == [4, 4, 4, 4, 4, 1]
    assert figures["whole_pool"]["f10"]["compliant"] == 0
    expected = {"n": 4, "compliant": 0.75, "blocked": 0.25, "revisions": 1.25, "rules_shown": 1}
    assert expected.items() <= figures["guarded"]["f10"].items()
    assert figures["guarded"]["f10"]["prompt_tokens"] == 22.5
    test = figures["paired"]["f10"]["guarded, whole_pool"]
    assert (test["only_first"], test["only_second"], test["p"]) == (3, 0, 0.25)


def test_a_failed_judge_or_an_unread_prompt_is_an_error_and_no_figure(monkeypatch):
    class Broken(Judge):
        def chances(self, questions):
            raise MemoryError("out of memory")

    with pytest.raises(LscgError, match=r"check failed: .*out of memory"):
        run(Stubborn(), monkeypatch, Broken)
    with pytest.raises(LscgError, match="rules does not fit the model"):
        run(Stubborn(TOO_LONG), monkeypatch)
