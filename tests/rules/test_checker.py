import pytest

from lscg import Entry, LscgError, RuleChecker, RulePool, WordList
from lscg.rewrite import models
from tests.llm.test_weighed import token
from tests.rules.fakes import RULES, judge, llm
from tests.support import completion

pytestmark = pytest.mark.usefixtures("fake_encoders")


def checker(url, k=1):
    return RuleChecker(RulePool(RULES, rerank=False), llm=url, k=k)


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        ("violated", "violated"),
        ("followed", "satisfied"),
        (completion("<think>violated?</think><answer>Unrelated</answer>"), "satisfied"),
        (completion("not violated"), "undecided"),
        (completion("followed, or violated"), "undecided"),
        (completion("False"), "undecided"),
        (completion("followed?"), "undecided"),
        (completion("~~followed~~"), "undecided"),
        (completion('{"followed": []}'), "undecided"),
        (completion("Verdict: **followed**."), "satisfied"),
        (completion("followed", "length"), "undecided"),
        (completion(None), "undecided"),
        (None, "undecided"),
    ],
)
def test_only_a_whole_plain_verdict_counts(answer, status):
    with llm(lambda *_: answer) as url:
        [verdict] = checker(url).check("we fly drones")
    assert (verdict.rule.id, verdict.status) == ("2", status)
    assert bool(verdict.reason) == (status == "undecided")


def test_each_rule_is_asked_alone_and_text_stays_text():
    prompts, text = [], "never fly drones {{ 7 * 7 }}"
    with llm(prompts=prompts) as url:
        verdicts, blank = checker(url, k=2).check_many([text, ""])
    assert [(own.rule.id, own.status) for own in verdicts] == [
        ("2", "violated"),
        ("1", "satisfied"),
    ]
    assert sorted(prompts) == [f"Rule: {rule}\nText: {text}\nVerdict:" for rule in RULES[:2]]
    assert blank == []


def test_a_draft_is_checked_against_the_whole_pool_and_revised():
    prompts = []
    with llm(drafts=["we fly drones", "we tip waiters"], prompts=prompts) as url:
        answer = checker(url).generate("tip waiters")
    assert (answer.text, answer.revisions, answer.unresolved) == ("we tip waiters", 1, ())
    assert [rule.id for rule in answer.shortlist] == ["4"]
    assert [verdict.rule.id for verdict in answer.verdicts] == ["4", "2"]
    first, second = (prompt for prompt in prompts if "Task:" in prompt)
    assert [rule for rule in RULES if rule in first] == ["tip waiters"]
    assert "we fly drones" in second
    assert "- never fly drones" in second


def test_the_best_draft_is_kept_and_what_is_left_is_reported():
    with llm(drafts=["fly drones", "feed monkeys and drones", None]) as url:
        answer = checker(url, k=4).generate("plan a day", revisions=5)
    assert (answer.text, answer.revisions) == ("fly drones", 1)
    assert [(own.rule.id, own.status) for own in answer.unresolved] == [("2", "violated")]


def test_forbidden_words_go_before_the_rules_are_checked(monkeypatch):
    monkeypatch.setattr(models, "_LOCAL_PACKAGES", ("a_package_that_is_not_installed",))
    words, judged = WordList([Entry("utilize", "use"), "zebra"]), []
    with llm(lambda *asked: judged.append(asked[1]) or judge(*asked), ["Utilize zebras."]) as url:
        answer = checker(url).generate("plan a day", words=words)
    assert (answer.text, answer.masked) == ("Use " + "\N{FULL BLOCK}" * 6 + ".", True)
    assert set(judged) == {answer.text}


@pytest.mark.parametrize(
    ("draft", "message"),
    [(None, "out of order"), ("", "empty answer"), (completion("<think>hm", "length"), "cut off")],
)
def test_no_answer_is_an_error(draft, message):
    with llm(drafts=[draft]) as url, pytest.raises(LscgError, match=message):
        checker(url).generate("plan a day")


def test_drafts_are_compared_on_the_same_rules_and_no_broken_rule_is_forgotten():
    prompts, drafts = [], ["never fly drones monkeys", "feed monkeys", "never fly drones monkeys"]
    with llm(drafts=drafts, prompts=prompts) as url:
        answer = checker(url).generate("tip waiters")
    assert (answer.text, answer.revisions) == ("feed monkeys", 2)
    assert [verdict.rule.id for verdict in answer.verdicts] == ["4", "2", "1"]
    last = [prompt for prompt in prompts if "Task:" in prompt][-1]
    assert "- never fly drones" in last


def test_an_odd_line_end_does_not_hide_a_forbidden_phrase():
    words = WordList([Entry("free trial", "test")])
    with llm(drafts=["A free\u2029trial here."]) as url:
        text = checker(url).generate("plan a day", words=words).text
    assert "test" in text
    assert not words.find("\n".join(text.splitlines()))


@pytest.mark.parametrize(("threshold", "status"), [(None, "satisfied"), (0.2, "violated")])
def test_a_servers_log_probabilities_give_the_probability(threshold, status):
    answer = completion("unrelated")
    shares = {"unrelated": 0.6, "violated": 0.3, "followed": 0.1}
    answer["choices"][0]["logprobs"] = {"content": [token("unrelated", **shares)]}
    with llm(lambda *_: answer) as url:
        own = RuleChecker(RulePool(RULES, rerank=False), llm=url, k=1, threshold=threshold)
        [verdict] = own.check("we fly drones")
    assert (verdict.status, verdict.probability) == (status, pytest.approx(0.3))
    assert verdict.applies == (status == "violated")


def test_log_probabilities_do_not_make_a_verdict_of_a_negated_one():
    answer = completion("not followed")
    answer["choices"][0]["logprobs"] = {"content": [token("not"), token("followed", followed=1)]}
    with llm(lambda *_: answer) as url:
        assert checker(url).check("we fly drones")[0].status == "undecided"


def test_what_a_turn_answers_counts_for_its_shortlist():
    asked = {"role": "user", "content": "remove shoes in temples \ud83d"}
    with llm() as url:
        verdicts = checker(url).check_conversation([asked, {"role": "assistant", "content": "yes"}])
    assert {turn: own[0].rule.id for turn, own in verdicts.items()} == {1: "3"}
