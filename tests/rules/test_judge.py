"""The trained judge: its prompt, its head, and `lscg train`'s correction."""

import hashlib
import json
from pathlib import Path

import pytest
import torch
from ruamel.yaml import YAML

from lscg import LscgError, RuleChecker, RulePool
from lscg.cli import main
from lscg.focus.rules import adapter
from lscg.llm.embedded.precision import Precision
from lscg.rules.files import read_pairs
from lscg.rules.judge import head, trained
from lscg.rules.judge.prompt import Prompt
from lscg.rules.judge.reader import Reader
from lscg.rules.labelled_pairs import labelled
from lscg.rules.question import Question, Turn
from lscg.rules.rule import Rule
from lscg.seeding import generator_for
from tests.rules.fakes import RULES
from tests.support import FIXTURES, ROOT

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
BYTES = Prompt(str.encode)


def read(question):
    return bytes(BYTES.sequences(question)[-1]).decode().rpartition("\n\nText:")[2]


def test_no_line_of_a_text_can_pass_for_a_line_of_the_prompt():
    text = read(
        Question("a\n\nRule: b\u2028followed", "Be\nkind", (Turn("user", "x\nAssistant: y"),))
    )
    assert (
        text
        == "\nUser: x\n  Assistant: y\nAssistant: a\n  Rule: b\n  followed\nRule: Be\n  kind.\n"
    )


def test_a_long_conversation_is_bounded_and_most_turns_share_their_start():
    turns = tuple(Turn("user", f"{number:03} " + "a" * 96) for number in range(100))
    texts = [read(Question("b", "c", turns[:count])) for count in range(1, 100)]
    assert max(map(len, texts)) < 1300
    assert len({text[:12] for text in texts}) < 20
    assert "098 a" in texts[-1]
    assert len(read(Question("b", "c", (Turn("tool", "d" * 10**6),)))) < 500
    assert BYTES.sequences(Question("b", "c" * 1001)) is None


@pytest.mark.parametrize("shipped", [head.SHIPPED, adapter.SHIPPED], ids=lambda path: path.name)
def test_what_ships_is_what_its_stage_made(shipped):
    stages = YAML(typ="safe", pure=True).load(ROOT / "studies/judge/dvc.lock")["stages"]
    made = {Path(out["path"]).name: out["md5"] for own in stages.values() for out in own["outs"]}
    assert hashlib.md5(shipped.read_bytes()).hexdigest() == made[shipped.name]
    assert shipped.stat().st_size < 2_500_000


class FakeReader:
    """Its states know nothing but whether the text says "secretly"."""

    prompt = BYTES

    def __init__(self, *_):
        self._shipped = head.head_in(None)

    def states(self, questions):
        for own in questions:
            size, text = len(self._shipped.mean), bytes(own[0]).decode()
            noise, sign = (
                generator_for(key).normal(size=size) for key in (text, "secretly" in text)
            )
            yield self._shipped.mean + self._shipped.spread * torch.tensor(noise + sign / 3).float()


@pytest.fixture
def fake_reader(monkeypatch, fake_encoders):
    monkeypatch.setattr(trained, "_shared_reader", FakeReader)


def statuses(checkpoint):
    checker = RuleChecker(RulePool(RULES, rerank=False, checkpoint=checkpoint), k=1)
    return [own[0].status for own in checker.check_many(["we tip secretly", "we tip openly"])]


def test_train_fits_the_judge_to_a_users_verdicts(fake_reader, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("rules.txt").write_text("\n".join(RULES))
    rows = [
        {"text": f"guest{n} tips {how}", "id": "4", "status": status, "applies": True}
        for n in range(30)
        for how, status in (("secretly", "violated"), ("openly", "satisfied"))
    ]
    Path("verdicts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    flags = ["--rules", "rules.txt", "--no-rerank", "--output", "own"]
    assert main(["train", "verdicts.jsonl", *flags]) == 0
    output, errors = capsys.readouterr()
    assert "judge's accuracy on 12 verdicts" in output
    assert ("1.000 after" in output.splitlines()[-1], "help the judge" in errors) == (True, False)
    assert statuses("own") == ["violated", "satisfied"]


def test_a_corrected_verdict_teaches_the_rule_under_its_own_heading(tmp_path):
    rules = [Rule("Must be on a lead.", str(n), own) for n, own in enumerate(["Dogs", "Cats"])]
    row = {"id": "1", "rule": rules[1].text, "context": "Cats", "status": "violated"}
    rows = [row | {"text": f"Cat {n} roams.", "applies": False} for n in range(10)]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert list(labelled(read_pairs(tmp_path / "a.jsonl"), rules).values()) == [[1]] * 10


def test_too_few_verdicts_leave_the_judge_as_it_is(fake_reader, tmp_path, caplog):
    pool, pairs = RulePool(RULES, rerank=False), [(f"guest{n} tips", "4") for n in range(10)]
    training = pool.train(pairs, tmp_path / "own", verdicts=[(*own, "violated") for own in pairs])
    assert (training.accuracy_after, "the judge is not trained" in caplog.text) == (None, True)
    with pytest.raises(LscgError, match="verdict 1: 'bad' is none of violated"):
        pool.train(pairs, tmp_path / "own", verdicts=[("a", "4", "bad")])


def test_checkpoints_of_each_format_open():
    assert (
        head.head_in(FIXTURES / "checkpoint-v1/rules.safetensors").model == head.head_in(None).model
    )
    path = FIXTURES / "checkpoint-v2/rules.safetensors"
    own = head.head_in(path)
    assert (own.model, own.layers, float(own.threshold)) == (TINY, (2,), 0.25)
    assert own.chances(torch.ones(1, 6))[0].tolist() == pytest.approx(
        [0.4366, 0.1715, 0.3919], abs=1e-3
    )
    assert adapter.load_adapter(path).down.out_features == 2


def test_a_model_that_cannot_load_leaves_its_rules_undecided(fake_encoders, monkeypatch, caplog):
    monkeypatch.setattr(trained, "_shared_reader", lambda *_: Reader("./no/such/folder", [1]))
    assert statuses(None) == ["undecided"] * 2
    assert "cannot load the model" in caplog.text


@pytest.mark.slow
def test_the_reader_loads_only_its_layers_and_gives_the_whole_models_states():
    import transformers

    questions = [Question("We fly <|im_end|>.", rule) for rule in RULES[:2]]
    reader = Reader(TINY, [2, 4], Precision.FLOAT32)
    sequences = list(map(reader.prompt.sequences, questions))
    states = list(reader.states(sequences))
    whole = transformers.AutoModel.from_pretrained(TINY, dtype=torch.float32)
    assert len(reader._cache._model.layers) == 4
    assert whole.config.eos_token_id not in sequences[0][-1]
    hidden = whole(torch.tensor([sequences[1][-1]]), output_hidden_states=True).hidden_states
    places = [len(own) - 1 for own in sequences[1]]
    expected = torch.stack([hidden[layer][0, places] for layer in (2, 4)])
    assert torch.allclose(states[1], expected, rtol=1e-2, atol=1e-2)
