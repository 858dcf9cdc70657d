import gzip
import random
import shutil
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lscg.errors import LscgError
from lscg.llm.protocol import TOO_LONG, Reply, Request
from pipeline.store.replies import Store, call_key
from pipeline.store.stored_engine import StoredEngine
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


def journal_of(path, requests):
    """Leave the store as a kill would."""
    journal = path.with_suffix(".journal")
    with Store(path):
        empty = path.read_bytes()
    with Store(path) as store:
        for request in requests:
            store.add("m", request, REPLY, 512)
        lines = journal.read_bytes()
    path.write_bytes(empty)
    journal.write_bytes(lines)
    return journal


@given(st.lists(st.text(), min_size=1, max_size=4, unique=True), st.data())
@settings(max_examples=8)
def test_a_journal_cut_anywhere_keeps_its_whole_lines(tmp_path_factory, prompts, data):
    path = tmp_path_factory.mktemp("cut") / "replies.duckdb"
    requests = [replace(REQUEST, prompt=prompt) for prompt in prompts]
    journal = journal_of(path, requests)
    left = journal.read_bytes()[: data.draw(st.integers(0, journal.stat().st_size))]
    journal.write_bytes(left)
    engine = ScriptedEngine(lambda _: REPLY)
    ask(path, engine, requests)
    assert set(engine.requests) == set(requests[left.count(b"\n") :])
    with duckdb.connect(path) as db:
        assert sorted(db.sql("SELECT prompt FROM calls").fetchall()) == sorted(zip(prompts))


def test_a_journal_of_format_1_opens_whole_and_a_newer_one_is_refused(path):
    journal, lines = journal_of(path, []), (FIXTURES / "journal-v1.jsonl").read_bytes()
    journal.write_bytes(lines.replace(b'"format": 1', b'"format": 2'))
    with pytest.raises(LscgError, match="journal format 2"):
        Store(path)
    journal.write_bytes(b"\0\0garbled\n" + lines)
    assert ask(path, None, [REQUEST]) == {0: REPLY}
    old = path.with_name("old.duckdb")
    old.write_bytes(gzip.decompress((FIXTURES / "store-v1.duckdb.gz").read_bytes()))
    query = "SELECT * EXCLUDE (finished_at) FROM calls"
    with duckdb.connect(path) as merged, duckdb.connect(old) as direct:
        assert merged.sql(query).fetchall() == direct.sql(query).fetchall()


def test_a_long_run_moves_its_journal_in_as_it_goes(path, monkeypatch):
    monkeypatch.setattr("pipeline.store.replies._LARGEST_JOURNAL_BYTES", 1000)
    requests = [replace(REQUEST, repeat=repeat) for repeat in range(10)]
    with Store(path) as store:
        for request in requests:
            store.add("m", request, reply(str(request.repeat)), None)
            found = store.find([call_key("m", request) for request in requests])
            assert path.with_suffix(".journal").stat().st_size <= 1000
    assert sorted(stored.reply.text for stored in found.values()) == list("0123456789")


def test_a_reader_creates_nothing_and_sees_the_journal(path):
    with Store(path, read_only=True) as store:
        assert (store.last_call("m"), list(path.parent.iterdir())) == (None, [])
    journal = journal_of(path, [REQUEST])
    with Store(path, read_only=True) as store:
        assert store.last_call("m") == (REPLY, 512)
    assert journal.stat().st_size > 0


def test_a_program_that_holds_the_file_is_waited_for_and_then_named(path, monkeypatch):
    ask(path, ScriptedEngine(lambda _: REPLY), [REQUEST])
    code = "import duckdb, sys; db = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, path], **pipes) as holder:
        holder.stdout.readline()
        with monkeypatch.context() as patch:
            patch.setattr("pipeline.store.replies._PATIENCE_S", 0)
            with pytest.raises(LscgError, match=f"has it open .*PID {holder.pid}"):
                Store(path)
        threading.Timer(0.5, holder.communicate, [b"\n"]).start()
        assert ask(path, None, [REQUEST]) == {0: REPLY}


def test_a_writer_can_queue_behind_another(path, caplog):
    def second():
        with Store(path) as store:
            seen.append(store.last_call("m"))

    seen, queued = [], threading.Thread(target=second)
    with Store(path) as store:
        queued.start()
        queued.join(0.3)
        store.add("m", REQUEST, REPLY, 512)
    queued.join()
    assert seen == [(REPLY, 512)]
    assert "waiting for the run that is writing" in caplog.text


def test_an_engine_that_skips_a_request_is_an_error(path):
    engine = ScriptedEngine(None)
    engine.generate = lambda _: iter([(0, REPLY)])
    with pytest.raises(LscgError, match="no reply to 1 of 2"):
        ask(path, engine, [REQUEST, replace(REQUEST, seed=1)])


WRITER = """
import itertools, pathlib, sys
from lscg.llm.protocol import Reply, Request
from pipeline.store.replies import Store
print(flush=True)
for number in itertools.count(int(sys.argv[2])):
    with Store(pathlib.Path(sys.argv[1])) as store:
        store.add("m", Request(str(number), 0, 1), Reply(str(number), "stop", 1, 1, 1), None)
        print(number, flush=True)
"""


def test_a_kill_while_the_store_is_made_or_merged_loses_nothing(path):
    chance, kept = random.Random(13), []
    for longest_s in (0.02, 0.05, 0.3, 0.3, 0.5, 0.5):
        command = [sys.executable, "-c", WRITER, path, str(len(kept))]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as writer:
            writer.stdout.readline()
            if longest_s > 0.1:
                kept.append(writer.stdout.readline().strip())
            time.sleep(chance.uniform(0, longest_s))
            writer.kill()
            kept += writer.stdout.read().split()
        assert writer.returncode == -9
    replies = ask(path, None, [Request(number, 0, 1) for number in kept])
    assert [replies[at].text for at in range(len(kept))] == kept


def test_an_export_has_the_calls_that_were_used_and_fills_another_store(path, tmp_path):
    unused, new = (replace(REQUEST, seed=seed) for seed in (1, 2))
    ask(path, ScriptedEngine(lambda _: REPLY), [REQUEST, unused])
    theirs, export = tmp_path / "theirs/replies.duckdb", tmp_path / "theirs/replies/stage.parquet"
    code = "import duckdb, sys; db = duckdb.connect(sys.argv[1], read_only=True)"
    code += "; print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code, path], stdin=-1, stdout=-1) as reader:
        # It keeps the new call in the journal.
        reader.stdout.readline()
        with Store(path, export=export) as store:
            engine = StoredEngine(store, "m", lambda: ScriptedEngine(lambda _: "new"))
            list(engine.generate([REQUEST, new]))
        reader.communicate(b"\n")
    with Store(theirs, read_only=True) as store:
        found = store.find([call_key("m", request) for request in (REQUEST, unused, new)])
    assert sorted(own.reply.text for own in found.values()) == [REPLY.text, "new"]
    assert found[call_key("m", REQUEST)] == (REPLY, 512)


def test_an_export_of_format_1_opens_and_replaces_no_call(path):
    path.with_suffix("").mkdir()
    export = shutil.copy(FIXTURES / "export-v1.parquet", path.with_suffix(""))
    assert ask(path, None, [REQUEST]) == {0: REPLY}
    pd.read_parquet(export).assign(reply="theirs").to_parquet(export)
    assert ask(path, None, [REQUEST]) == {0: REPLY}
    pd.read_parquet(export).assign(format=2).to_parquet(export)
    with pytest.raises(LscgError, match="export format 2"):
        Store(path)
    Path(export).write_text("cut")
    with pytest.raises(LscgError, match=r"cannot read the replies in .*export-v1"):
        Store(path)
