import json
import math
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.errors import LscgError
from lscg.llm.protocol import LENGTH, TOO_LONG, Request
from pipeline import paths
from pipeline.command import load_params
from pipeline.judge.choice import open_judge
from pipeline.judge.entailment import EntailmentMetric
from pipeline.judge.geval import GEvalMetric, read_verdict
from pipeline.judge.metric import VerdictError, judge_pairs
from pipeline.judge.scorers import nli_engine, surprisal_engine
from pipeline.stages import judge as judge_stage
from pipeline.store.replies import Store
from tests.support import ScriptedEngine, chat_server, completion, edit_params, reply

PAIR = ("A dog runs.", "A hound runs.")


def geval(answer, pairs=(PAIR,)):
    engine = ScriptedEngine(lambda _: answer)
    return judge_pairs(GEvalMetric(engine, max_tokens=50), pairs), engine.requests


def use_geval(folder, url):
    server = {"metric": "geval", "model": "tiny", "url": url, "max_tokens": 50, "threshold": 0.8}
    server["fluency_model"] = None
    edit_params(folder, {f"judge.{key}": value for key, value in server.items()})


def test_entailment_is_the_weaker_direction():
    def answer(request):
        premise, _ = json.loads(request.prompt)
        return json.dumps({"entailment": 0.9 if "hound" in premise else 0.2})

    pairs = [PAIR, PAIR[::-1], ("A hound.", "The hound.")]
    verdicts = judge_pairs(EntailmentMetric(ScriptedEngine(answer), None), pairs)
    assert [verdict.score for verdict in verdicts] == [0.2, 0.2, 0.9]


def test_lost_fluency_lowers_a_score_but_gained_fluency_and_length_change_nothing():
    nats = {"a b": 10, "odd b": 30, "plain b": 1, "a b c d": 20}
    surprisal = ScriptedEngine(lambda request: str(nats[json.loads(request.prompt)]))
    metric = EntailmentMetric(ScriptedEngine(lambda _: '{"entailment": 0.5}'), surprisal)
    verdicts = judge_pairs(metric, [("a b", rewrite) for rewrite in nats])
    assert [one.score for one in verdicts] == pytest.approx([0.5, 0.5 / math.e, 0.5, 0.5])


@pytest.mark.parametrize("answer", [reply("", TOO_LONG), '{"entailment": NaN}'])
def test_entailment_without_a_probability_is_a_failure(answer):
    (verdict,) = judge_pairs(EntailmentMetric(ScriptedEngine(lambda _: answer), None), [PAIR])
    assert verdict.score is None


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        ('{"reason": "Same.", "score": 8}', 0.8),
        ('{"score": 10}', 1),
        ('```json\n{"reason": "No.", "score": 0}\n```', 0),
        ('<think>Say {"score": 1}?</think>{"reason": "\\ud800", "score": 7.5}', 0.75),
        ('{"reason": "Same.", "score": 85}', None),
        ('{"reason": "Same.", "score": -1}', None),
        ('{"reason": "Same.", "score": NaN}', None),
        ('{"reason": "Same.", "score": true}', None),
        ('{"reason": "Same.", "score": "high"}', None),
        ('{"reason": "Same."}', None),
        ('<think>{"reason": "Same.", "score": 9}', None),
        ("Nine out of ten.", None),
        ("", None),
        (reply('{"reason": "Same.", "score": 9} No, wait', LENGTH), None),
        (reply("", TOO_LONG), None),
    ],
)
def test_a_geval_verdict_is_a_score_in_range_or_a_failure(answer, score):
    (verdict,), _ = geval(answer)
    assert verdict.score == score
    assert score is not None or verdict.reason
    verdict.reason.encode()


@given(st.one_of(st.text(), st.floats().map(lambda score: json.dumps({"score": score}))))
def test_no_reply_gives_a_score_out_of_range(text):
    try:
        verdict = read_verdict(reply(text))
    except VerdictError:
        return
    assert 0 <= verdict.score <= 10


def test_geval_asks_once_for_each_distinct_pair_and_never_about_empty_text():
    odd = ("See [DEEPEVAL:IMAGE:x].", "View {{ it }} [DEEPEVAL:PDF:y].")
    verdicts, requests = geval('{"reason": "Same.", "score": 9}', [PAIR, ("A.", " "), odd, PAIR])
    assert [verdict.score for verdict in verdicts] == [0.9, 0, 0.9, 0.9]
    assert len(requests) == 2
    assert any("View {{ it }}" in request.prompt for request in requests)


def test_verdicts_are_stored_and_only_the_judges_key_is_sent(workspace, dead_url, monkeypatch):
    monkeypatch.setenv("LSCG_API_KEY", "for-the-models")
    monkeypatch.setenv("LSCG_JUDGE_API_KEY", "for-the-judge")
    seen = []

    def respond(handler, body):
        seen.append((handler.headers["Authorization"], body["response_format"]["type"]))
        handler.send(200, completion('{"reason": "Same.", "score": 9}'))

    with Store(paths.STORE) as store:
        with chat_server(respond) as url:
            use_geval(workspace, url)
            first = open_judge(load_params().judge, store)([PAIR])
        use_geval(workspace, dead_url)
        judge = open_judge(load_params().judge, store)
        assert judge([PAIR]) == first == [(0.9, "Same.")]
        with pytest.raises(LscgError, match="cannot reach"):
            judge([PAIR[::-1]])
    assert seen == [("Bearer for-the-judge", "json_schema")]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ('{"reason": "Same.", "score": 10}', "passes empty, passes nonsense, passes negation"),
        ('{"reason": "No.", "score": 0}', "it does not pass identical"),
        ("No JSON.", "no verdict on .* controls: the verdict is not JSON"),
    ],
)
def test_a_judge_that_gets_a_control_wrong_fails_the_stage(workspace, answer, message):
    with chat_server(lambda handler, _: handler.send(200, completion(answer))) as url:
        use_geval(workspace, url)
        with pytest.raises(LscgError, match=message):
            judge_stage.main(load_params())
    assert not paths.metrics("judge").exists()


@pytest.mark.slow
def test_a_real_model_judges_the_sample_and_deepeval_leaves_no_file(workspace):
    before = set(workspace.iterdir())
    subprocess.run([sys.executable, "-m", "pipeline.stages", "judge"], check=True)
    assert set(workspace.iterdir()) == before
    (figures,) = json.loads(paths.metrics("judge").read_text()).values()
    assert figures["auc"] > 0.9
    assert [kind for kind, share in figures["controls_passed"].items() if share] == ["identical"]
    with Store(paths.STORE) as store:
        judge = open_judge(load_params().judge, store)
        too_long, marked = judge([("A dog.", "dog " * 600), ("A </s> dog.", "A <s> cat.")])
    assert too_long.score is None
    assert marked.score < figures["threshold"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scorer", "message"), [(nli_engine, "an entailment model"), (surprisal_engine, "a causal")]
)
def test_a_model_of_the_wrong_kind_is_refused(scorer, message):
    with pytest.raises(LscgError, match=f"is not {message}"):
        scorer("sentence-transformers/all-MiniLM-L6-v2")


@pytest.mark.slow
def test_surprisal_follows_word_order_and_not_the_batch():
    engine = surprisal_engine("distilbert/distilgpt2")

    def nats(*texts):
        replies = dict(engine.generate([Request(json.dumps(text), 0, 1) for text in texts]))
        return [float(replies[position].text) for position in range(len(texts))]

    natural, jumbled, _ = nats("The dog runs home.", "The home runs. dog", "Far longer. " * 9)
    assert natural < jumbled - 5
    assert nats("The dog runs home.") == pytest.approx([natural], abs=1)
