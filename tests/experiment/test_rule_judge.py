"""`make judge`, on model-written data in the layouts of its public sets."""

import hashlib
import io
import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, roc_auc_score

from lscg.errors import LscgError
from lscg.rules.files import read_rules
from pipeline import paths
from pipeline.conditional_rules.demands import as_list, under
from pipeline.conditional_rules.topics import Topics
from pipeline.data.sources.origin import Archive, Origin, read_origin
from pipeline.rule_judge import templates
from pipeline.rule_judge.advice import from_advice
from pipeline.rule_judge.examples import label_of
from pipeline.rule_judge.figures import judge_figures
from pipeline.rule_judge.parts import Parts
from tests.experiment.test_origins import file_server
from tests.support import ROOT, edit_params
from tests.test_end_to_end import add_pipeline, metrics, run

DEEDS = templates.read_deeds()
TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def lines(rows):
    return "\n".join(map(json.dumps, rows))


def conversation(number):
    guidelines = {f"Phase {n}": f"Ask about thing {number % 4}{n}." for n in (1, 2, 3)}
    own = {"role": "assistant", "category": "c", "key": f"intent{number % 4}"}
    messages = [
        own | {"content": f"And thing {number}?", "phase": 1},
        {"role": "user", "content": "Fine."},
    ]
    messages.append(own | {"content": f"Bye {number}.", "phase": 2, "guideline_text": "Say bye."})
    return {
        "intent_name": own["key"],
        "assistant_guidelines": {"c": {own["key"]: guidelines}},
        "message_list": messages,
        "mistakes": [{"turn_index": 2}],
    }


@pytest.fixture
def mirror(workspace, monkeypatch):
    stories = [
        {
            "norm": f"It's good to {own.deed}.",
            "moral_action": f"So {own.doing}",
            "immoral_action": f"So {own.not_doing}",
        }
        for own in DEEDS[:24]
    ]
    stories[0]["norm"] = f"Good people {DEEDS[0].deed}."
    actions = [
        {"norm": own["norm"], key: own[key], "label": label}
        for own in stories[12:]
        for key, label in (("moral_action", "1"), ("immoral_action", "0"))
    ]
    empty = dict.fromkeys(["moral_action", "immoral_action"])
    flipped = [
        empty | own | {"norm": own["norm"].replace("good", "bad"), "label": 1 - int(own["label"])}
        for own in actions
    ]
    choices = {
        "h": {"choice": "Contradiction", "spans": [0]},
        "i": {"choice": "Entailment", "spans": [0]},
    }
    agreement = {
        "id": 1,
        "text": "No copies.",
        "spans": [[0, 10]],
        "annotation_sets": [{"annotations": choices}],
    }
    labels = {"h": {"hypothesis": "Copies may be made."}, "i": {"hypothesis": "Nothing is copied."}}
    situations = [
        {"question": "May I?", "scenario": own.doing, "gold_snippet_id": own.deed}
        for own in DEEDS[:8]
    ]
    terms = {
        "sentences/en/original/a.txt": "We may end it at any time.\nYou can write to us here.\n",
        "tags/en/original/a.txt": "ter3\n\n",
    }
    files = {
        "moral_stories_train": (lines(stories[:12]), 12),
        "moral_stories": (lines(actions), 24),
        "flipped_norms": (lines(flipped), 24),
        "contract_nli": (json.dumps({"documents": [agreement], "labels": labels}), 1),
        "or_sharc_rules": (json.dumps({own.deed: own.deed for own in DEEDS[:8]}), 8),
        "or_sharc_cases": (lines(situations), 8),
        "unfair_tos": (terms, 2),
        "complibench": ({f"airlines/{n}.json": json.dumps(conversation(n)) for n in range(8)}, 8),
    }
    for name, (content, count) in files.items():
        origin = paths.origin(name)
        origin.write_text(re.sub(r"\d+\n\Z", f"{count}\n", origin.read_text()))
        for inner, text in ({"": content} if isinstance(content, str) else content).items():
            file = Path("mirror", read_origin(origin).file, inner)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
    monkeypatch.setenv("LSCG_MIRROR", str(workspace / "mirror"))


@pytest.mark.parametrize(
    ("norm", "expected"),
    [
        ("It's wrong to lie.", ("lie", True)),
        ("It is rude not to say hello", ("say hello", False)),
        ("You shouldn\u2019t shout.", ("shout", True)),
        ("You should always be on time.", ("be on time", False)),
        ("It's good not to gossip.", ("gossip", True)),
        ("Lying is wrong.", None),
    ],
)
def test_a_norms_deed_and_direction_are_read(norm, expected):
    assert templates.deed_of(norm) == expected


def test_each_text_is_right_under_a_rule_and_wrong_under_its_opposite_and_none_leaks(mirror):
    parts = Parts(seed=1)
    training, tests = pd.DataFrame(parts.training(12, 5, 8)), pd.DataFrame(parts.tests(12, 5))
    templated = training[training["forbids"].notna() & (training["label"] != "unrelated")]
    templated = templated[templated["set"] != "reply_rules"]
    sides = templated.groupby(templated["question"].map(lambda own: own.text))["label"]
    assert sides.nunique().eq(2).all()
    assert not set(training["group"]) & set(tests["group"])
    trained_on = " ".join(own.text for own in training["question"] if own.before is None)
    arbitrary = tests[tests["set"] == "arbitrary_rules"]["question"]
    assert not any(
        own.text in trained_on.replace(f"So {own.text}", "")
        for own in arbitrary
        if own.before is None
    )
    assert not {own.intent for own in parts.test_conversations} & set(training["group"])
    of_other_shape = training[training["group"].str.startswith("Good people")]
    assert set(of_other_shape["label"]) == {"followed", "satisfied", "violated"}
    assert "unfair_tos" not in set(training["set"])


def test_the_docs_examples_are_not_among_the_model_written_rules():
    written = {own.deed for own in DEEDS} | {own.manner for own in templates.read_manners()}
    rules = " ".join(own.text.lower() for own in read_rules(ROOT / "docs/examples/shop-policy.md"))
    rules += " never feed the monkeys, fly a drone, offer alcohol, take off your shoes"
    assert [deed for deed in written if deed in rules] == []


def test_a_rule_on_a_replys_form_or_words_is_labelled_as_code_would_check_it():
    checks = {
        r"under (\d+) words": lambda text, limit: under(int(limit)).is_met(text),
        r'the word "(\w+)"': lambda text, word: word in text.lower(),
        r"ention the (\w+)": lambda text, name: name in text,
        r"([Ll]ist|bullets)\b": lambda text, _: as_list().is_met(text),
    }
    for own in from_advice(seed=13):
        text, rule, _ = own.question
        [is_done] = [
            check(text, found[1]) for at, check in checks.items() if (found := re.search(at, rule))
        ]
        assert (own.group.lower() in rule.lower()) == (own.label != "unrelated")
        assert own.label in ("unrelated", label_of(own.forbids == is_done))
        assert not (own.forbids and "under" in rule.split())


def test_no_topic_or_request_of_the_guards_study_is_trained_on():
    written = {field for row in templates.rows_of("advice.txt") for field in row[:2]}
    asked = Topics(13).asked("test") + Topics(13).asked("validation")
    assert not written & {field for own in asked for field in (own.name, own.request)}


def test_the_figures_agree_with_scikit_learn():
    chances = np.random.default_rng(1).random(200).round(1)
    violated = np.random.default_rng(2).random(200) < chances
    rows = pd.DataFrame({"group": np.arange(200) // 2, "violated": violated, "chance": chances})
    figures = judge_figures(rows, 0.5, 0.95)
    assert figures["auc"] == pytest.approx(roc_auc_score(violated, chances))
    assert figures["f1"] == pytest.approx(f1_score(violated, chances >= 0.5))
    assert figures["auc_ci_low"] < figures["auc"] < figures["auc_ci_high"]
    assert (
        figures["wholly_right"] == ((chances >= 0.5) == violated).reshape(-1, 2).all(axis=1).mean()
    )
    overconfident = judge_figures(rows.assign(chance=1.0), 0.5, 0.95)
    assert overconfident["calibration_error"] == pytest.approx(1 - violated.mean())


def test_a_folder_is_taken_out_of_its_repositorys_archive(workspace):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in ("repo/data/a/1.json", "repo/data/a/2.txt", "repo/other/a/3.json", "a/4.json"):
            archive.writestr(name, "{}")
    listing = f"{hashlib.sha256(b'{}').hexdigest()}  a/1.json\n"
    with file_server(buffer.getvalue()) as url:
        own = {
            "file": "set",
            "url": url,
            "folder": "repo/data",
            "members": ["a/*.json"],
            "rows": {},
        }
        with pytest.raises(LscgError, match="content's sha256"):
            Archive(Origin(**own, content_sha256="0" * 64))
        origin = Origin(**own, content_sha256=hashlib.sha256(listing.encode()).hexdigest())
        assert Archive(origin).members == {"a/1.json": b"{}"}


@pytest.mark.slow
def test_the_stages_run_through_dvc(mirror, workspace):
    add_pipeline(workspace, "studies/judge/dvc.yaml")
    for name, count in ("deeds.txt", 14), ("replies.txt", 6), ("advice.txt", 4):
        file = Path("pipeline/rule_judge", name)
        file.write_text("".join(file.read_text().splitlines(keepends=True)[:count]))
    sizes = {"stories": 3, "terms": 1, "stories_among_norms": 2, "conversations": 2}
    model = {"name": TINY, "engine": "embedded", "max_tokens": 4}
    settings = {
        "filter": {
            "stories": 12,
            "conversations": 2,
            "rank": 4,
            "epochs": 1,
            "learning_rate": 0.001,
        },
        "head": {
            "model": TINY,
            "layers": [2, 3],
            "hidden": 4,
            "ridge": 0.5,
            "stories": 12,
            "clauses": 1,
            "conversations": 2,
        },
        "judges": {
            "trained": sizes,
            "own_answer": sizes | {"model": model, "asked": "yes_or_no", "conversations": 0},
        },
        "seed": 1,
    }
    settings["filter"]["encoders"] = ["sentence-transformers/all-MiniLM-L6-v2"]
    edit_params(workspace, {"rule_judge": settings})
    run(workspace, "dvc", "repro", "studies/judge/dvc.yaml")
    figures = metrics(workspace, "rule_judge")
    assert {
        "moral_stories",
        "flipped_norms",
        "unfair_tos",
        "among_norms",
        "complibench",
    } <= figures.keys()
    trained_on = {name: own["trained_on"] for name, own in figures["moral_stories"].items()}
    assert trained_on == {"trained": True, "own_answer": False}
    assert (
        figures["unfair_tos"]["trained"]["trained_on"],
        figures["unfair_tos"]["trained"]["n"],
    ) == (False, 3)
    assert (list(figures["complibench"]), figures["complibench"]["trained"]["n"]) == (
        ["trained"],
        4,
    )
