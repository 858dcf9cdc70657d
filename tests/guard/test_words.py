"""No banned word leaves, by any path."""

import asyncio
import json
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lscg import Entry, GuardError, WordList
from lscg.guard.call import Call
from lscg.guard.checks import Checks, Policy, Settings
from lscg.guard.events import EventReader
from lscg.guard.upstream import Envelope
from lscg.rewrite import models
from tests.guard.fakes import ASK, BLOT, Scripted, call, chunk, streamed, whole

WORDS = WordList(["swim", "free trial", Entry("utilize", "use"), "1488", "\N{PILE OF POO}"])
SWIM = BLOT * 4
PIECES = ["swim", "swam", "swimsuit", "free", "trial", "we", "é", "\N{PILE OF POO}", "1488"]
PIECES += [" ", " ", "\n", ".", "-", "\\", '"', "\u200b"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


def call_of(server, action="mask", **request):
    checks = Checks(Policy(WORDS, None), Settings(action), models.Models(None, None))
    return Call(checks, server, ASK | request, Envelope())


def completed(reply, action="mask", **request):
    return asyncio.run(call_of(Scripted(reply), action, **request).complete())


def chunks_of(reply, action="mask", **request):
    server = reply if isinstance(reply, Scripted) else Scripted(reply)

    async def read():
        return [own async for own in call_of(server, action, stream=True, **request).stream()]

    return asyncio.run(read())


def deltas(chunks, index=0):
    return [own["delta"] for c in chunks for own in c["choices"] if own["index"] == index]


def joined(chunks, field="content", index=0):
    return "".join(delta.get(field) or "" for delta in deltas(chunks, index))


def finishes(chunks):
    return [own["finish_reason"] for c in chunks for own in c["choices"] if own["finish_reason"]]


def cut(text, data):
    cuts = sorted(data.draw(st.sets(st.integers(0, len(text)))) | {0, len(text)})
    return [text[start:end] for start, end in pairwise(cuts)]


@given(TEXTS, st.sampled_from(["content", "reasoning", "refusal", "new_field"]), st.data())
def test_wherever_a_stream_is_cut_it_is_masked_as_the_whole_text_is(text, field, data):
    text = f"So {text}"
    chunks = chunks_of(streamed(*cut(text, data), field=field))
    assert joined(chunks, field) == WORDS.mask(text)
    assert finishes(chunks) == ["stop"]
    assert chunks[-1]["lscg"]["match_count"] == len(WORDS.find(text))


@given(TEXTS, st.data())
def test_wherever_a_stream_is_cut_a_block_comes_before_the_word(text, data):
    text = f"So {text}"
    chunks, found = chunks_of(streamed(*cut(text, data)), "block"), WORDS.find(text)
    assert finishes(chunks) == ["content_filter" if found else "stop"]
    assert text[: found[0].start].startswith(joined(chunks)) if found else joined(chunks) == text


@settings(max_examples=60)
@given(st.lists(TEXTS, min_size=1, max_size=2), st.booleans(), st.booleans(), st.data())
def test_wherever_json_is_cut_it_stays_json_and_no_escape_hides_a_word(
    texts, escaped, is_call, data
):
    source = json.dumps({"notes": texts}, ensure_ascii=escaped)
    source = source.replace("swi", "\\u0073wi") if escaped else source
    if is_call:
        pieces = [{"index": 0, "function": {"arguments": own}} for own in cut(source, data)]
        sent = [chunk({"tool_calls": [own]}) for own in [call("") | {"index": 0}, *pieces]]
        chunks = chunks_of([*sent, chunk(finish="tool_calls")])
        [received] = [
            own["function"]["arguments"] for d in deltas(chunks) for own in d.get("tool_calls", ())
        ]
    else:
        received = joined(chunks_of(streamed(*cut(source, data))))
    assert not any(map(WORDS.find, json.loads(received)["notes"]))
    assert received == source or any(map(WORDS.find, texts))


@given(st.sampled_from([b"\n", b"\r\n", b"\r"]), st.data())
def test_events_are_the_same_wherever_the_bytes_are_cut(end, data):
    source = "\ufeff: ping\n\nevent: x\ndata: é\n\ndata:\n\ndata:a\ndata:b\n\ndata: z"
    reader = EventReader()
    pieces = cut(source.encode().replace(b"\n", end), data)
    found = [event for piece in pieces for event in reader.feed(piece)] + reader.close()
    assert found == ["é".encode(), b"a\nb", b"z"]


@pytest.mark.parametrize(
    "pieces",
    [
        ["We walked, ", "then sw", "ept"],
        ['{"a": "b\\n', "then sw", 'ept"}'],
        ['Put d["k"] in C:\\users\\me, ', "then sw", "ept"],
    ],
)
def test_a_stream_holds_back_only_what_could_become_a_match(pieces):
    sent = [delta.get("content") for delta in deltas(chunks_of(streamed(*pieces)))]
    assert sent[1:4] == [pieces[0], "then ", "sw" + pieces[2]]


@given(st.data())
def test_masked_json_keeps_its_numbers_valid_and_its_keys_apart(data):
    text = 'So [1488, {"swim": 1, "swam": 2}, {"swim": 3}]'
    received = joined(chunks_of(streamed(*cut(text, data))))
    assert json.loads(received[3:]) == [SWIM, {SWIM: 1, f"{SWIM}_": 2}, {SWIM: 3}]


LEAKS = {
    "content": {"content": "We swim."},
    "parts": {"content": [{"type": "text", "text": "We sw"}, {"type": "text", "text": "im."}]},
    "thinking": {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": "swim"}]}]},
    "thoughts": {"content": "Yes.", "reasoning_content": "I swim"},
    "details": {"reasoning_details": [{"type": "reasoning.text", "index": 0, "text": "swim"}]},
    "refusal": {"content": None, "refusal": "I won't swim"},
    "fenced JSON": {"content": 'Here:\n```\n{"a": "Go.\\nswim"}\n```'},
    "JSON after a number": {"content": '[1, "Go.\\nswim"]'},
    "JSON after null": {"content": '[null, "Go.\\nswim"]'},
    "fenced JSON after a number": {"content": 'Here:\n```\n[[1, "Go.\\nswim"]]\n```'},
    "details in pieces": {
        "content": [{"type": "x", "text": "We sw"}, {"type": "x", "text": "im."}]
    },
    "a tool's input": {"content": [{"type": "tool_use", "input": {"type": "swim"}}]},
    "colour": {"content": "\x1b[31mswim"},
    "arguments": {"tool_calls": [call('{"a": ["x\\nswim"]}')]},
    "key": {"tool_calls": [call('{"swim": 1}')]},
    "repeated key": {"tool_calls": [call('{"a": "swim", "a": "b"}')]},
    "cut arguments": {"tool_calls": [call('{"a": "x\\nswim')]},
    "parsed arguments": {"tool_calls": [call({"id": "swim"})]},
    "made-up tool": {"tool_calls": [call("{}", name="swim")]},
    "function_call": {"function_call": {"name": "note", "arguments": '{"a": "swim"}'}},
    "custom tool": {"tool_calls": [{"type": "custom", "custom": {"name": "sh", "input": "swim"}}]},
    "annotation": {"content": "Yes.", "annotations": [{"url_citation": {"title": "Swim"}}]},
    "audio": {"audio": {"id": "a", "transcript": "swim", "data": "swim" * 20}},
    "unknown": {"content": "Yes.", "extra": {"data": "swim"}},
}


@pytest.mark.parametrize("action", ["mask", "block"])
@pytest.mark.parametrize("message", LEAKS.values(), ids=LEAKS)
def test_no_field_carries_a_word_out(message, action):
    reply = completed(whole("Fine.", message), action)
    chunks = chunks_of([chunk(message), chunk(finish="stop")], action)
    for own in (reply, chunks):
        assert "wim" not in json.dumps(own).lower()
        assert "im." not in json.dumps(own)
    done = {"mask": "masked", "block": "blocked"}[action]
    assert reply["lscg"]["action"] == chunks[-1]["lscg"]["action"] == done
    assert reply["choices"][0] == whole("Fine.")["choices"][0]
    assert (reply["choices"][1]["finish_reason"] == "content_filter") == (action == "block")


def test_a_clean_reply_is_unchanged_and_the_report_names_no_word():
    clean = whole(
        {"content": "A swimsuit.", "x": [1]}, usage={"total_tokens": 3}, timings={"ms": 1.5}
    )
    assert completed(clean) == clean | {"lscg": completed(clean)["lscg"]}
    report = completed(whole("We swam.", __verbose={"content": "We swam."}))
    assert "swam" not in json.dumps(report)
    assert report["lscg"]["matches"][0] == {
        "choice": 0,
        "field": "message.content",
        "start": 3,
        "end": 7,
    }


def test_the_applications_own_names_and_a_sealed_thought_stay():
    tools = [{"function": {"name": "log_swim", "parameters": {"properties": {"swim_time": {}}}}}]
    sealed = {"thought_signature": "a" * 30 + "/swim+" + "b" * 30}
    sent = call('{"swim_time": "a swim", "n": 1488}', "log_swim") | {"extra_content": sealed}
    [received] = completed(whole({"tool_calls": [sent]}), tools=tools)["choices"][0]["message"][
        "tool_calls"
    ]
    assert json.loads(received["function"]["arguments"]) == {"swim_time": f"a {SWIM}", "n": SWIM}
    assert (received["function"]["name"], received["extra_content"]) == ("log_swim", sealed)


def test_choices_that_take_turns_keep_their_own_state():
    sent = [chunk({"content": "sw"}), chunk({"content": "sw"}, index=1), chunk({"content": "im"})]
    sent += [chunk({"content": "ap"}, "length", index=1), chunk(finish="stop")]
    masked, blocked = chunks_of(sent, n=2), chunks_of(sent, "block", n=2)
    assert [joined(masked, index=index) for index in (0, 1)] == [SWIM, "swap"]
    assert (finishes(blocked), joined(blocked, index=1)) == (["content_filter", "length"], "swap")
    assert [delta.get("role") for delta in deltas(masked)].count("assistant") == 1


def test_a_word_is_not_let_through_by_a_change_of_form_or_an_early_finish():
    as_part = chunk({"content": [{"type": "text", "text": "im"}]})
    assert "im" not in json.dumps(deltas(chunks_of([chunk({"content": "We sw"}), as_part])))
    assert joined(chunks_of([chunk({"content": "sw"}, "stop"), chunk({"content": "im"})])) == SWIM


def test_calls_without_an_index_stay_apart():
    calls = [call('{"a": "sw'), {"function": {"arguments": 'im"}'}}, call("{}") | {"id": "t2"}]
    [sent] = [
        d["tool_calls"]
        for d in deltas(chunks_of([chunk({"tool_calls": [c]}) for c in calls]))
        if "tool_calls" in d
    ]
    assert [(own["index"], own["function"]["arguments"]) for own in sent] == [
        (0, f'{{"a": "{SWIM}"}}'),
        (1, "{}"),
    ]


def token(text, *others):
    top = [{"token": own, "logprob": -1} for own in (text, *others)]
    return {"token": text, "logprob": -1, "bytes": list(text.encode()), "top_logprobs": top}


def test_log_probabilities_spell_no_word():
    def kept(*tokens):
        sent = [chunk({"content": own["token"]}, logprobs={"content": [own]}) for own in tokens]
        [*early, last] = [own.get("logprobs") for c in chunks_of(sent) for own in c["choices"]]
        assert not any(early)
        return last and [[top["token"] for top in own["top_logprobs"]] for own in last["content"]]

    assert kept(token("sw"), token("im")) is None
    assert kept(token("sw", " swam", "a"), token("ap", "im")) == [["sw", "a"], ["ap"]]


def test_usage_ends_a_stream_only_if_it_was_asked_for():
    sent = [
        chunk() | {"choices": []},
        *streamed("Hi"),
        {"choices": [], "usage": {"total_tokens": 3}},
    ]
    asked, unasked = chunks_of(sent, stream_options={"include_usage": True}), chunks_of(sent)
    assert (asked[-1]["choices"], asked[-1]["usage"]) == ([], {"total_tokens": 3})
    assert all(own["choices"] for own in unasked)
    assert unasked[-1]["usage"] == {"total_tokens": 3}


def test_a_block_stops_reading_the_stream():
    server = Scripted(streamed("We ", "swim ", *["on "] * 50))
    assert joined(chunks_of(server, "block")) == "We "
    assert server.sent == 3


def test_log_changes_nothing():
    chunks = chunks_of(streamed("We sw", "im"), "log")
    assert [delta.get("content") for delta in deltas(chunks)][1:3] == ["We sw", "im"]
    assert (chunks[-1]["lscg"]["action"], chunks[-1]["lscg"]["match_count"]) == ("logged", 1)


def test_rewrite_rewords_prose_and_arguments_and_masks_the_rest(monkeypatch):
    monkeypatch.setattr(models, "_LOCAL_PACKAGES", ("a_package_that_is_not_installed",))
    reply = completed(
        whole({"content": "We utilized it.", "tool_calls": [call('{"a": "Utilize it."}')]}),
        "rewrite",
    )
    message = reply["choices"][0]["message"]
    assert (message["content"], reply["lscg"]["action"]) == ("We used it.", "rewritten")
    assert message["tool_calls"] == [call('{"a": "Use it."}')]
    chunks = chunks_of(streamed("We util", "ized it. We swim."), "rewrite")
    assert joined(chunks) == f"We used it. We {SWIM}."
    assert chunks[-1]["lscg"]["action"] == "masked"
    assert "lscg[local]" in chunks[-1]["lscg"]["error"]


@pytest.mark.parametrize(
    "asked", [{"return_token_ids": True}, {"audio": {"voice": "a"}}, {"messages": "Hi"}]
)
def test_a_request_that_could_not_be_guarded_is_refused(asked):
    with pytest.raises(GuardError, match=next(iter(asked))) as error:
        completed(whole("Hi"), **asked)
    assert error.value.status == 400


@given(
    st.lists(st.sampled_from([*PIECES, '{"a": ', "[", "]", "}", "\\n", "0", "u0073wim"])), st.data()
)
def test_a_stream_of_prose_and_json_mixed_gives_what_its_whole_reply_gives(pieces, data):
    text = "".join(pieces)
    chunks = chunks_of(streamed(*cut(text, data)))
    assert joined(chunks) == completed(whole(text))["choices"][0]["message"]["content"]
    assert finishes(chunks) == ["stop"]


def test_fenced_json_stays_json_with_its_numbers():
    text = '```json\n{"n": -0.1488, "b": "x\\free trial"}\n```'
    assert joined(chunks_of(streamed(*text))) == text.replace("-0.1488", f'"-0.{SWIM}"')


def test_a_servers_own_fields_are_neither_joined_nor_checked():
    own = {"content_filter_results": {"severity": "swim"}, "stop_reason": "end"}
    [choice] = chunks_of([chunk({"content": "a"}, **own)] * 3, "block")[-1]["choices"]
    assert own.items() <= choice.items()


def test_a_whole_reply_is_read_by_its_message():
    reply = whole("We swim.")
    reply["choices"][0]["delta"] = {"content": ""}
    assert joined(chunks_of(reply)) == f"We {SWIM}."


@pytest.mark.parametrize("names", [("get_", "time"), ("get_time", "get_time")])
def test_a_tools_name_may_come_in_pieces_or_again(names):
    sent = [chunk({"tool_calls": [{"index": 0, "function": {"name": own}}]}) for own in names]
    assert deltas(chunks_of(sent))[1]["tool_calls"][0]["function"]["name"] == "get_time"
