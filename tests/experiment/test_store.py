import gzip
import subprocess
import sys
from dataclasses import replace

import duckdb
import pytest

from lscg.errors import LscgError
from lscg.llm.protocol import TOO_LONG, Reply, Request
from pipeline.store import Store, call_key
from pipeline.stored_engine import StoredEngine
from tests.support import FIXTURES, ROOT, ScriptedEngine, reply

REQUEST = Request(
    "Is it?",
    0.4,
    20,
    ("True", "False"),
    seed=13,
    repeat=1,
    examples=(("Is 1 odd?", "True"),),
    banned=("ski", "free trial"),
    json_schema='{"type": "object"}',
)
REPLY = Reply("'); DROP TABLE calls; --\0é", "stop", 11, 3, 0.25, reasoning="Hm.")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "replies.duckdb"


def ask(path, engine, requests, model="m"):
    with Store(path) as store:
        return dict(StoredEngine(store, model, lambda: engine).generate(requests))


def test_a_stored_call_needs_no_engine(path):
    engine = ScriptedEngine(lambda _: REPLY)
    assert ask(path, engine, [REQUEST, REQUEST]) == {0: REPLY, 1: REPLY}
    assert engine.requests == [REQUEST]
    assert ask(path, None, [REQUEST]) == {0: REPLY}


@pytest.mark.parametrize(
    "change",
    [
        {"prompt": "Is it not?"},
        {"temperature": 0.2},
        {"max_tokens": 21},
        {"choices": ()},
        {"seed": 14},
        {"repeat": 2},
        {"examples": ()},
        {"examples": (("Is 1 odd?", "False"),)},
        {"banned": ()},
        {"json_schema": ""},
        {"model": "other"},
    ],
)
def test_every_part_of_the_key_makes_a_new_call(path, change):
    ask(path, ScriptedEngine(lambda _: "old"), [REQUEST])
    model = change.pop("model", "m")
    replies = ask(path, ScriptedEngine(lambda _: "new"), [replace(REQUEST, **change)], model)
    assert replies[0].text == "new"


def test_calls_before_a_failure_are_kept(path):
    def fail_on_first(request):
        if request.repeat == 0:
            raise LscgError("down")
        return "fine"

    requests = [replace(REQUEST, repeat=repeat) for repeat in range(3)]
    with pytest.raises(LscgError):
        ask(path, ScriptedEngine(fail_on_first), requests)
    engine = ScriptedEngine(lambda _: "fine")
    ask(path, engine, requests)
    assert engine.requests == requests[:1]


def test_too_long_holds_while_the_engine_is_away(path):
    def away():
        raise LscgError("cannot reach")

    ask(path, ScriptedEngine(lambda _: reply("", TOO_LONG), 512), [REQUEST])
    with Store(path) as store:
        assert dict(StoredEngine(store, "m", away).generate([REQUEST]))[0].finish_reason == TOO_LONG


def test_too_long_holds_until_the_context_window_changes(path):
    ask(path, ScriptedEngine(lambda _: reply("", TOO_LONG), 512), [REQUEST])
    assert ask(path, ScriptedEngine(lambda _: "fits", 512), [REQUEST])[0].finish_reason == TOO_LONG
    assert ask(path, ScriptedEngine(lambda _: "fits", 4096), [REQUEST])[0].text == "fits"
    assert ask(path, None, [REQUEST])[0].text == "fits"


def test_a_store_of_format_1_opens(path):
    path.write_bytes(gzip.decompress((FIXTURES / "store-v1.duckdb.gz").read_bytes()))
    with Store(path) as store:
        assert list(store.find([call_key("m", REQUEST)]).values()) == [(REPLY, 512)]


def test_a_killed_runs_log_does_not_outlive_its_deleted_store(path):
    log = path.with_suffix(".duckdb.wal")
    journal = path.with_suffix(".journal")
    with Store(path) as store:
        store.add("m", REQUEST, REPLY, 512)
        left_by_a_kill = {journal: journal.read_bytes()}
    with duckdb.connect(path) as merging:
        merging.execute("UPDATE calls SET reply = 'old'")
        left_by_a_kill[log] = log.read_bytes()
    path.unlink()
    for file, content in left_by_a_kill.items():
        file.write_bytes(content)
    assert ask(path, ScriptedEngine(lambda _: "new"), [REQUEST])[0].text == "new"


def test_a_newer_store_is_refused(path):
    with Store(path), duckdb.connect(path, config={"autoinstall_known_extensions": False}) as db:
        db.execute("UPDATE format SET version = 2")
    with pytest.raises(LscgError, match="store format 2"):
        Store(path)


def test_another_kind_of_file_is_refused_and_left_alone(path):
    path.write_text("my notes")
    with pytest.raises(LscgError, match="cannot open the reply store"):
        Store(path)
    assert path.read_text() == "my notes"


def test_a_store_in_use_says_so(path):
    code = "import sys, pathlib, pipeline.store as s; s.Store(pathlib.Path(sys.argv[1]))"
    with Store(path):
        other = subprocess.run([sys.executable, "-c", code, path], cwd=ROOT, capture_output=True)
    assert b"another run or program has it open" in other.stderr
