import io
import json
from pathlib import Path

import pytest

from lscg.cli import main
from lscg.rules import pool
from tests.rules.fakes import RULES, judge, llm
from tests.rules.test_pool import CODED, PAIRS
from tests.support import ROOT

GUIDE = str(ROOT / "docs/examples/travel-guide.md")


@pytest.fixture
def lscg(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("rules.txt").write_text("\n".join(RULES))
    Path("words.txt").write_text("monkey\n")

    def run(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        status = main(list(arguments))
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def command(lscg, fake_encoders):
    return lambda name, *flags, **stdin: lscg(
        name, "--rules", "rules.txt", "--no-rerank", *flags, **stdin
    )


def objects(output):
    return [json.loads(line) for line in output.splitlines()]


def test_focus_gives_one_object_for_each_line(command):
    stdin = "we fly drones\r\n\ntip waiters"
    status, output, errors = command("focus", "-k", "2", "--format", "jsonl", "-", stdin=stdin)
    first, blank, last = objects(output)
    assert (status, errors, blank) == (0, "", {"text": "", "rules": []})
    assert (first["text"], len(first["rules"])) == ("we fly drones", 2)
    assert {"id": "4", "rule": "tip waiters"}.items() <= last["rules"][0].items()
    assert last["rules"][0]["score"] > last["rules"][1]["score"]


def test_control_characters_never_reach_the_terminal(command):
    Path("rules.txt").write_text("never \x1b[31m fly drones\n")
    with llm(drafts=["a \x1b[2J b\nc"]) as url:
        outputs = [
            command("focus", "-", stdin="\x1b[2J drones")[1],
            command("check", "--llm", url, "-", stdin="drones")[1],
            command("generate", "--llm", url, "task")[1],
        ]
    assert all("\\x1b" in output and "\x1b" not in output for output in outputs)


def test_words_and_rules_combine_on_one_pipe(command):
    with llm() as url:
        flags = ["--words", "words.txt", "--llm", url, "-k", "1", "-"]
        status, output, errors = command("check", *flags, stdin="tip waiters\n\nfeed monkeys\n")
    assert output.splitlines() == [
        '-:3:6: "monkeys" matches "monkey"',
        "-:3: violated: rule 1: never feed monkeys",
    ]
    assert (status, errors.count("1 violated, 0 undecided, 1 satisfied")) == (1, 1)


@pytest.mark.parametrize(
    ("flags", "content", "line"),
    [
        (["--column", "said"], 'who,said\nmonkeys,"fly\ndrones"\n', 2),
        (["--field", "said"], '{"who": "monkeys", "said": "fly\\ndrones"}\n', 1),
    ],
)
def test_a_column_or_a_field_is_one_text(command, flags, content, line):
    with llm() as url:
        _, output, _ = command(
            "check", "--llm", url, "-k1", "--format", "jsonl", *flags, "-", stdin=content
        )
    place = {"file": "-", "line": line, "text": "fly\ndrones"}
    rule = {"id": "2", "rule": "never fly drones", "context": ""}
    verdict = {"status": "violated", "reason": None, "probability": 1, "applies": True}
    assert objects(output) == [place | rule | verdict | {"start": 0, "end": 10}]


@pytest.mark.parametrize(("answer", "status"), [("followed", 0), ("perhaps", 1), (None, 2)])
def test_an_undecided_rule_is_never_a_pass(command, answer, status):
    with llm(lambda *_: answer) as url:
        result, output, errors = command("check", "--llm", url, "-", stdin="a walk")
    assert (result, output.count("undecided")) == (status, 4 if status else 0)
    assert ("error:" in errors) == (status == 2)


def test_generate_reports_what_is_left_and_promises_nothing(command):
    with llm(drafts=["fly drones"] * 2) as url:
        status, output, errors = command("generate", "--llm", url, "--revisions", "1", "plan a day")
    assert (status, output) == (1, "fly drones\n")
    assert "violated: rule 2: never fly drones" in errors
    assert "no guarantee" in errors
    with llm(drafts=["a walk"]) as url:
        status, output, _ = command("generate", "--llm", url, "--format", "jsonl", "plan a day")
    [answer] = objects(output)
    assert (status, answer["text"], len(answer["shortlist"])) == (0, "a walk", 4)
    assert {rule["status"] for rule in answer["rules"]} == {"satisfied"}


def test_train_prints_recall_and_focus_uses_the_checkpoint(command):
    Path("rules.txt").write_text("\n".join(CODED))
    Path("pairs.csv").write_text("text,rule\n" + "".join(f"{t},{r}\n" for t, r in PAIRS))
    status, output, errors = command("train", "pairs.csv", "--output", "filter")
    assert (status, errors) == (0, "")
    assert "On 16 held out" in output
    assert output.splitlines()[1].endswith("before, 1.000 after")
    assert (
        "rule 6: rule5"
        in command("focus", "--checkpoint", "filter", "-k1", "-", stdin="sign5 filler1")[1]
    )


def test_a_followed_rule_is_printed_and_a_long_text_names_its_passage(command):
    long = "We walk on. " * 100 + "We fly drones."
    with llm(lambda rule, text: "followed" if rule == text else judge(rule, text)) as url:
        _, output, _ = command("check", "--llm", url, "-", stdin=f"tip waiters\n{long}")
    assert output.splitlines() == [
        "-:1: satisfied: rule 4: tip waiters",
        f'-:2: violated: rule 2: never fly drones (characters 613 to 1214: "{long[:60]}...")',
    ]


def test_each_assistant_turn_is_judged_after_those_before_it(command):
    call = {"function": {"name": "fly", "arguments": '{"what": "drones"}'}}
    messages = [
        {"role": "user", "content": [{"type": "text", "text": "Plan a day"}]},
        {"role": "assistant", "content": "a walk"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
    ]
    lines, prompts = ['{"messages": [7]}', "", json.dumps({"messages": messages}), "{}", "no"], []
    with llm(prompts=prompts) as url:
        flags = ["--llm", url, "--format", "jsonl", "--conversations", "-"]
        status, output, errors = command("check", *flags, stdin="\n".join(lines))
    verdicts = [(own["line"], own["turn"], own["id"]) for own in objects(output) if own["applies"]]
    assert (status, verdicts, len(objects(output))) == (2, [(3, 2, "2")], 8)
    assert [line.split(":")[3] for line in errors.splitlines() if "not checked" in line] == list(
        "145"
    )
    assert sum("User: Plan a day\nAssistant: a walk\n" in prompt for prompt in prompts) == 4


def test_several_files_make_one_pool(command):
    Path("more.csv").write_text("rule,always\nNever fly drones.,no\nBe brief.,yes\n")
    flags = ["--rules", "more.csv", "-k", "2", "--format", "jsonl", "-"]
    [line] = objects(command("focus", *flags, stdin="never fly drones")[1])
    assert [rule["id"] for rule in line["rules"]] == ["rules.txt:2", "rules.txt:1", "more.csv:2"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["focus", "--rules", "gone.txt", "-"], "cannot read gone.txt"),
        (["focus", "--rules", "rules.txt", "gone.txt"], "cannot read gone.txt"),
        (["check", "--words", "words.txt", "--conversations", "-"], "needs --rules"),
        (["focus", "--rules", "rules.txt", "-"], "pip install '.[local]'"),
        (["check", "--words", "words.txt", "--model", "m", "-"], "--model needs --rules"),
        (["check", "--rules", "rules.txt", "--allow", "words.txt", "-"], "need --words"),
        (["generate", "--rules", "rules.txt", " "], "the task is empty"),
        (["train", "--rules", "rules.txt", "words.txt", "--output", "./rules.txt"], "overwrite"),
    ],
)
def test_mistakes_are_named(lscg, monkeypatch, arguments, message):
    monkeypatch.setattr(pool, "_LOCAL_PACKAGES", ("a_package_that_is_not_installed",))
    status, output, errors = lscg(*arguments, stdin="text")
    assert (status, output) == (2, "")
    assert message in errors


@pytest.mark.slow
def test_real_models_find_the_guides_rules(lscg):
    wanted = {
        "Brian gave a macaque his banana.": "Never feed the monkeys.",
        "We filmed the bay with a quadcopter.": "Never fly a drone anywhere in Velmora.",
        "We slept late. " * 150
        + "I wore my boots inside the temple.": "Take off your shoes before you enter a temple.",
    }
    flags = ["--encoder", "sentence-transformers/all-MiniLM-L6-v2", "--format", "jsonl", "-"]
    scores = []
    for reranking in ([], ["--no-rerank"]):
        status, output, _ = lscg(
            "focus", "--rules", GUIDE, *reranking, *flags, stdin="\n".join(wanted)
        )
        assert status == 0
        for line in objects(output):
            assert wanted[line["text"]] in [rule["rule"] for rule in line["rules"]]
        scores.append(line["rules"][0]["score"])
    assert scores[0] > scores[1]
