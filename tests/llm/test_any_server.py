"""Mocks of the ways in which chat servers differ. Their error texts are model-written."""

import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lscg.errors import LscgError
from lscg.llm.http import HttpEngine
from lscg.llm.protocol import LENGTH, REFUSED, STOP, TOO_LONG, Request
from lscg.llm.refusals import refusal_in
from tests.support import Handler, chat_server, completion, serving


def error(message, **more):
    return {"error": {"message": message, **more}}


def replies(url, *prompts, model="tiny", **options):
    engine = HttpEngine(url, model, first_wait_s=0.001, attempts=3, **options)
    found = dict(engine.generate([Request(prompt, 0.2, 3) for prompt in prompts]))
    return [found[position] for position in range(len(prompts))]


def always(status, content, bodies=None):
    def respond(handler, body):
        if bodies is not None:
            bodies.append(body)
        handler.send(status, content)

    return chat_server(respond)


def reasoning_model(body):
    if "max_tokens" in body:
        return error("'max_tokens' is not supported: use 'max_completion_tokens'")
    if "temperature" in body:
        return error("Unsupported value: only 1 is", param="temperature")
    return None


def strict_fields(body):
    unknown = [name for name in ("seed", "frequency_penalty") if name in body]
    return unknown and [error(" ".join(f'Unknown name "{name}".' for name in unknown))]


def one_sampler(body):
    both = {"temperature", "top_p"} <= body.keys()
    return both and error("`temperature` and `top_p` cannot both be specified")


def echoing_validator(body):
    problem = {"loc": ["body", "seed"], "msg": "Extra inputs are not permitted", "input": body}
    return "seed" in body and {"detail": [problem]}


def other_spellings(body):
    names = {"frequency_penalty": "Penalty", "top_p": "topP"}
    return next((error(f"{names[own]} is unavailable") for own in names if own in body), None)


def picky(objection, accepted):
    def respond(handler, body):
        if problem := objection(body):
            return handler.send(400, problem)
        accepted.append(body)
        return handler.send(200, completion("Fine."))

    return chat_server(respond)


@pytest.mark.parametrize(
    ("objection", "changed"),
    [
        (reasoning_model, {"max_tokens": "max_completion_tokens", "temperature": None}),
        (strict_fields, {"seed": None, "frequency_penalty": None}),
        (one_sampler, {"top_p": None}),
        (echoing_validator, {"seed": None}),
        (other_spellings, {"frequency_penalty": None, "top_p": None}),
    ],
)
def test_a_refused_field_is_renamed_or_dropped_with_one_warning(objection, changed, caplog):
    with picky(objection, accepted := []) as url:
        engine = HttpEngine(url, "tiny")
        assert len(list(engine.generate([Request(str(n), 0.2, 3) for n in range(20)]))) == 20
    assert engine.changed_fields == changed
    assert {body[changed.get("max_tokens", "max_tokens")] for body in accepted} == {3}
    [warning] = caplog.messages
    assert all(field in warning for field in changed)


def test_a_server_that_knows_no_effort_of_none_still_gets_the_other_switch():
    problem = {"detail": [{"type": "literal_error", "loc": ["body", "reasoning_effort"]}]}
    with picky(lambda body: "reasoning_effort" in body and problem, accepted := []) as url:
        replies(url, "Hi", thinking=False)
    assert accepted[0]["chat_template_kwargs"]["enable_thinking"] is False


def test_a_key_in_the_query_is_masked_when_the_server_quotes_it():
    with (
        always(400, error("No route /v1?key=hidden")) as url,
        pytest.raises(LscgError, match=r"key=\*\*\*$"),
    ):
        replies(f"{url}?key=hidden", "Hi")


def test_a_field_that_the_user_set_is_never_dropped():
    with picky(strict_fields, []) as url, pytest.raises(LscgError, match='Unknown name "seed"'):
        replies(url, "Hi", fields={"seed": 1})


def test_a_value_out_of_range_is_an_error_and_no_reason_to_drop_its_field():
    with (
        always(400, error("temperature must be at most 0.1"), bodies := []) as url,
        pytest.raises(LscgError, match=r"at most 0.1"),
    ):
        replies(url, "Hi")
    assert len(bodies) == 1


def test_fields_are_added_and_removed_and_thinking_is_switched():
    fields = {"top_p": 0.9, "seed": None, "chat_template_kwargs": {"tone": "dry"}}
    with always(200, completion("Fine."), bodies := []) as url:
        replies(url, "Hi", fields=fields, thinking=False)
        replies(url, "Hi", thinking=True)
        replies(url, "Hi")
    off, on, plain = bodies
    assert (off["top_p"], "seed" in off, off["reasoning_effort"]) == (0.9, False, "none")
    assert off["chat_template_kwargs"] == {
        "enable_thinking": False,
        "thinking": False,
        "tone": "dry",
    }
    assert on == plain | {"chat_template_kwargs": {"enable_thinking": True, "thinking": True}}


@pytest.mark.parametrize(
    ("status", "content"),
    [
        (400, error("Filtered.", code="content_filter")),
        (403, error("Your input was flagged for violence", code=403)),
        (200, error("Filtered.", code="content_filter")),
        (400, error("Provider failed", metadata={"raw": '{"code": "content_filter"}'})),
        (200, completion("Half a", "content_filter")),
        (200, completion(None, refusal="I can't help with that.")),
        (200, {"choices": [{"finish_reason": "content_filter"}]}),
    ],
)
def test_a_refusal_fails_only_its_own_prompt(status, content):
    def respond(handler, body):
        is_bad = body["messages"][0]["content"] == "bad"
        handler.send(*((status, content) if is_bad else (200, completion("Fine."))))

    with chat_server(respond) as url:
        found = replies(url, "bad", "good", concurrency=1)
    assert [(own.text, own.finish_reason) for own in found] == [("", REFUSED), ("Fine.", STOP)]


@pytest.mark.parametrize(
    ("status", "content", "cause"),
    [
        (429, error("Top up.", type="insufficient_quota", code="any"), "quota is spent"),
        (200, error("Top up.", code=402), "quota is spent"),
        (200, error("Top up.", code=401), "refused the API key"),
        (400, [error("Top up.")], "refused the request"),
        (200, {"choices": [error("Top up.", code=402)]}, "quota is spent"),
        (200, {"error": "Bad API key. Top up."}, "refused the request"),
        (403, b"<p>Our content filter blocks this site. Top up.", "refused the API key"),
    ],
)
def test_a_spent_quota_or_a_bad_key_stops_at_once(status, content, cause):
    with (
        always(status, content, bodies := []) as url,
        pytest.raises(LscgError, match=f"{cause}.*Top up"),
    ):
        replies(url, "a", "b", concurrency=1)
    assert len(bodies) == 1


def test_another_error_inside_a_200_is_tried_again_and_then_quoted():
    with (
        always(200, error("The provider\x1b is busy")) as url,
        pytest.raises(LscgError, match=r"3 times.*The provider is busy"),
    ):
        replies(url, "Hi")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (completion("Hi", reasoning="Hm"), ("Hi", "Hm", STOP)),
        (completion("Hi", reasoning={"effort": "low"}), ("Hi", "", STOP)),
        (completion("Hi", None), ("Hi", "", LENGTH)),
        ({"choices": [{"message": {"content": "error"}}], "error": None}, ("error", "", STOP)),
        (completion([{"type": "thinking"}, {"type": "text", "text": "Hi"}]), ("Hi", "", STOP)),
    ],
)
def test_replies_of_other_shapes_are_read(content, expected):
    with always(200, content) as url:
        [reply] = replies(url, "Hi")
    assert (reply.text, reply.reasoning, reply.finish_reason) == expected


@pytest.mark.parametrize(
    ("words", "read", "ending"),
    [(3000, 1500, TOO_LONG), (3000, 4096, TOO_LONG), (3000, 6100, STOP), (1000, 2048, STOP)],
)
def test_a_prompt_that_the_server_cut_is_too_long(words, read, ending, caplog):
    with always(200, completion("True") | {"usage": {"prompt_tokens": read}}) as url:
        [reply] = replies(url, ", ".join(["dog"] * words))
    assert (reply.finish_reason, "cut a prompt" in caplog.text) == (ending, ending == TOO_LONG)


def test_a_cut_is_seen_in_a_language_without_spaces():
    with always(200, completion("True") | {"usage": {"prompt_tokens": 4096}}) as url:
        assert replies(url, "\u72d7" * 20_000)[0].finish_reason == TOO_LONG


def listing(status, *models):
    class Server(Handler):
        def do_GET(self):
            self.send(status, {"data": list(models)})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.send(200, completion(f"{body['model']} {self.path} {self.headers['api-key']}"))

    return serving(Server)


@pytest.mark.parametrize(
    ("listed", "sent"), [("m:latest", "m:latest"), ("models/m", "models/m"), ("other", "m")]
)
def test_a_name_that_the_list_tags_or_lacks_is_asked_for(listed, sent, caplog):
    with listing(200, {"id": listed}) as url:
        assert replies(url, "Hi", model="m")[0].text.split()[0] == sent
    assert ("lists only other" in caplog.text) == (listed == "other")


@pytest.mark.parametrize("owner", ["sglang", "llamacpp"])
def test_a_server_that_answers_to_any_name_must_list_it(owner):
    with (
        listing(200, {"id": "other", "owned_by": owner}) as url,
        pytest.raises(LscgError, match="does not serve 'tiny'; it has other"),
    ):
        replies(url, "Hi")


def test_an_unlisted_model_whose_server_refuses_everything_is_an_error():
    class Gateway(Handler):
        def do_GET(self):
            self.rfile.read(int(self.headers["Content-Length"] or 0))
            self.send(403, error("Against our content policy"))

        def do_POST(self):
            self.do_GET()

    with serving(Gateway) as url, pytest.raises(LscgError, match="refuses even a harmless prompt"):
        _ = HttpEngine(url, "m").context_window


def test_a_list_of_another_shape_is_no_list():
    with listing(200, "m") as url:
        assert replies(url, "Hi", model="m")[0].text.startswith("m ")


def test_an_azure_deployment_has_a_query_a_header_of_its_own_and_no_list():
    route = "/openai/deployments/d/chat/completions?api-version=2024-10-21"
    with listing(404) as url:
        assert replies(url + route, "Hi", api_key="key")[0].text == f"tiny {route} key"


def test_a_reply_that_trickles_is_given_up_after_the_longest_wait():
    def respond(handler, _):
        handler.send_response(200)
        handler.end_headers()
        for _ in range(100):
            handler.wfile.write(b" ")
            time.sleep(0.05)

    with chat_server(respond) as url, pytest.raises(LscgError, match="no reply within 1 s"):
        replies(url, "Hi", longest_wait_s=1)


def test_a_pause_longer_than_the_longest_wait_is_not_begun():
    busy = chat_server(lambda handler, _: handler.send(429, error("Busy"), **{"Retry-After": 50}))
    with busy as url, pytest.raises(LscgError, match=r"failed: .*Busy"):
        replies(url, "Hi", longest_wait_s=30)


def test_a_reply_has_a_size_limit():
    with (
        always(200, completion("a" * 2**24)) as url,
        pytest.raises(LscgError, match="larger than 16 MB"),
    ):
        replies(url, "Hi")


_KEYS = st.sampled_from(["error", "message", "code", "detail", "other"])
_JSON = st.recursive(
    st.none() | st.integers() | st.text(), lambda own: st.lists(own) | st.dictionaries(_KEYS, own)
)


@given(st.sampled_from([200, 400, 500]), st.binary() | _JSON.map(lambda v: json.dumps(v).encode()))
def test_any_body_is_read_and_only_a_success_can_be_no_refusal(status, content):
    refusal = refusal_in(status, content)
    assert 400 <= refusal.status < 600 if refusal else status == 200


def test_a_model_that_spends_its_tokens_on_thinking_fails_that_prompt_only():
    with always(400, error("No message: the output limit was reached")) as url:
        assert [reply.finish_reason for reply in replies(url, "a", "b")] == [LENGTH] * 2


def test_after_a_spent_quota_no_other_request_is_tried_again():
    prompts = []

    def respond(handler, body):
        prompts.append(prompt := body["messages"][-1]["content"])
        handler.send(429, error("No", code="insufficient_quota" if prompt == "0" else "busy"))

    with chat_server(respond) as url, pytest.raises(LscgError, match="quota is spent"):
        list(HttpEngine(url, "tiny", first_wait_s=5).generate([Request(n, 0, 3) for n in "012"]))
    assert len(prompts) == len(set(prompts))


@pytest.mark.parametrize(
    ("usage", "counts"),
    [
        ({"prompt_tokens": 2000, "completion_tokens": None}, (2000, 0)),
        ({"prompt_tokens": 140, "prompt_tokens_details": {"cached_tokens": 1900}}, (2040, 0)),
    ],
)
def test_an_unusual_count_of_tokens_loses_no_reply(usage, counts):
    with always(200, completion("Fine.") | {"usage": usage}) as url:
        [reply] = replies(url, "word " * 2000)
    assert (reply.text, reply.prompt_tokens, reply.completion_tokens) == ("Fine.", *counts)
