import pytest

from lscg.errors import LscgError
from lscg.llm.protocol import LENGTH, TOO_LONG
from lscg.strategies import Case, Prompts, Steering, load_strategy, run_dialogues, strategy_names
from tests.support import ScriptedEngine, reply

CASE = Case(sentence="She skied {{ 7 * 7 }} times.", words=["ski", "plum", "fig"])


def run(name, answer, *, mode="constrained", cases=(CASE,)):
    steering = Steering(Prompts(), mode, temperature=0.4, max_tokens=20)
    dialogues = [load_strategy(name).converse(case, steering) for case in cases]
    return run_dialogues(ScriptedEngine(answer), dialogues)


def requests_of(transcript):
    return [request for request, _ in transcript.exchanges]


@pytest.mark.parametrize(
    ("name", "tagged_calls", "constrained_calls"),
    [
        ("simple", 1, 1),
        ("cot", 1, 2),
        ("best_of_n", 4, 4),
        ("explicit", 2, 3),
    ],
)
def test_only_the_last_call_of_constrained_mode_has_choices(name, tagged_calls, constrained_calls):
    [tagged] = run(name, lambda _: "<answer>ski</answer>", mode="tagged")
    assert [request.choices for request in requests_of(tagged)] == [()] * tagged_calls
    assert "</answer>" in requests_of(tagged)[-1].prompt
    [constrained] = run(name, lambda _: "ski")
    choices = [request.choices for request in requests_of(constrained)]
    assert choices == [()] * (constrained_calls - 1) + [("True", "False")]


@pytest.mark.parametrize("name", strategy_names())
def test_the_sentence_reaches_every_prompt_as_text(name):
    [transcript] = run(name, lambda _: "ski")
    assert all(CASE["sentence"] in request.prompt for request in requests_of(transcript))


@pytest.mark.parametrize("name", strategy_names())
def test_a_prompt_that_is_too_long_ends_the_dialogue(name):
    [transcript] = run(name, lambda _: reply("", TOO_LONG))
    assert {answer.finish_reason for _, answer in transcript.exchanges} == {TOO_LONG}
    first_step = len(CASE["words"]) if name.startswith("one_by_one") else 1
    assert len({request.prompt for request in requests_of(transcript)}) == first_step


@pytest.mark.parametrize(
    ("reasoning", "ending", "calls"),
    [
        (reply("It has a ski. So the answer is yes."), "conclusion", 1),
        (reply("It has a ski."), "reply", 2),
        (reply("Is ski in it? The answer is no", LENGTH), "reply", 2),
    ],
)
def test_a_verdict_is_forced_unless_the_reasoning_finished_on_one(reasoning, ending, calls):
    [transcript] = run("cot", lambda request: "False" if request.choices else reasoning)
    assert (transcript.ending, len(transcript.exchanges)) == (ending, calls)


def test_each_dialogue_gets_its_own_replies():
    cases = [Case(sentence=f"S{number}", words=["a"]) for number in range(5)]
    transcripts = run("cot", lambda request: f"on {request.prompt[11:13]}", cases=cases)
    for number, transcript in enumerate(transcripts):
        assert f"\non S{number}\n" in requests_of(transcript)[1].prompt


def test_the_jury_reads_independent_opinions_without_their_thinking():
    [transcript] = run("best_of_n", lambda request: f"<think>hm</think>view {request.repeat}")
    jury = requests_of(transcript)[-1].prompt
    assert "Judge 1: view 0\nJudge 2: view 1\nJudge 3: view 2\n" in jury


def test_a_judge_that_never_ends_its_thinking_has_no_opinion():
    cut = reply("<think>ski is there, so True. Wait", LENGTH)
    [transcript] = run("best_of_n", lambda request: "a view" if request.repeat == 1 else cut)
    jury = requests_of(transcript)[-1].prompt
    assert ("Judge 1: a view\n" in jury, "Judge 2" in jury) == (True, False)
    [transcript] = run("best_of_n", lambda _: cut)
    assert (len(transcript.exchanges), transcript.deciding_reply.finish_reason) == (3, LENGTH)


@pytest.mark.parametrize(
    ("first", "shown"),
    [
        (reply("FIG, pirate, skied, not the plum"), ": ski, fig?"),
        (reply("ski, fig", LENGTH), ": ski?"),
    ],
)
def test_explicit_reasoning_checks_only_pool_words_that_the_model_named(first, shown):
    [transcript] = run("explicit", lambda _: first)
    assert shown in requests_of(transcript)[1].prompt


@pytest.mark.parametrize(
    ("first", "ending"),
    [
        (reply("<answer></answer>"), "empty_shortlist"),
        (reply("<answer>None of them</answer>"), "empty_shortlist"),
        (reply("no idea"), "unreadable_shortlist"),
        (reply("<answer>She skied a lot</answer>"), "unreadable_shortlist"),
        (reply("maybe <answer>ski</answer> but", LENGTH), "unreadable_shortlist"),
    ],
)
def test_explicit_reasoning_tells_an_empty_list_from_no_list(first, ending):
    [transcript] = run("explicit", lambda _: first, mode="tagged")
    assert (transcript.ending, len(transcript.exchanges)) == (ending, 1)


@pytest.mark.parametrize("name", ["simple", "cot", "best_of_n", "explicit", "one_by_one"])
def test_an_empty_shortlist_needs_no_call(name):
    [transcript] = run(name, None, cases=[Case(sentence="Hi.", words=[])])
    assert (transcript.ending, transcript.exchanges) == ("empty_shortlist", [])


def test_a_users_template_replaces_only_its_namesake(tmp_path):
    (tmp_path / "question.j2").write_text("{{ words | join('/') }}?\r\n", encoding="utf-16")
    prompt = Prompts(tmp_path).render("simple", constrained=True, **CASE)
    assert prompt == "ski/plum/fig?\nAnswer True or False."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cot.j2", "{{ sentense }}", r"cot\.j2: 'sentense' is undefined"),
        ("question.j2", "{{ wrods }}", r"question\.j2: 'wrods' is undefined"),
        ("question.j2", "fine\n{% if %}", r"question\.j2, line 2"),
        ("simple.j2", "", "empty prompt"),
        ("simpel.j2", "Hi", r"simpel\.j2 replaces no prompt"),
        ("simple.txt", "Hi", r"simple\.txt replaces no prompt"),
        ("notes.txt", "Hi", "holds no prompt"),
    ],
)
def test_a_broken_template_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(LscgError, match=message):
        Prompts(tmp_path)
