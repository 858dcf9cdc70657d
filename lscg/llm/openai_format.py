"""The requests and responses of OpenAI's chat API, and SGLang's additions to them."""

import json
import math
import re
from collections.abc import Collection, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field

from lscg.llm.protocol import LENGTH, REFUSED, STOP, Reply, Request

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_BAN_BIAS = -100
# The most that every server gives.
_ALTERNATIVES = 5
_PIECE = re.compile(r"\w+|[^\w\s]+")
# No server has a smaller window, so a lower count is one of something else.
_SMALLEST_WINDOW = 128
_USUAL_WINDOWS = [2**power for power in range(11, 21)]

Shape = TypeVar("Shape", bound=BaseModel)
_Count = Annotated[int, Field(ge=0, lt=2**31), BeforeValidator(lambda count: count or 0)]


class TransientError(Exception):
    """A failure on the way to or inside the server, which is never the model's answer."""

    def __init__(self, cause: str, retry_after_s: float = 0) -> None:
        super().__init__(cause)
        self.retry_after_s = retry_after_s


class NullContentError(Exception):
    """The text may be lost, or the model may have written only control tokens."""

    def __init__(self, reply: Reply) -> None:
        super().__init__("the reply has no content")
        self.reply = reply


class ServedModel(BaseModel):
    id: str
    owned_by: str | None = None
    max_model_len: int | None = None
    unlisted_among: str | None = None
    """For a name that the server does not list, the names that it does."""

    @property
    def answers_to_any_name(self) -> bool:
        """A wrong name would then be put on another model's replies."""
        return self.owned_by in ("sglang", "llamacpp")

    @property
    def is_sglang(self) -> bool:
        return self.owned_by == "sglang"

    @property
    def may_be_routed(self) -> bool:
        """sglang-router gives every model this owner."""
        return self.owned_by == "local"


class _Worker(BaseModel):
    model_id: str
    metadata: dict[str, Any] = {}


class _Workers(BaseModel):
    workers: list[_Worker]


class _Tokenised(BaseModel):
    tokens: list[list[int]]


class _Models(BaseModel):
    data: list[ServedModel]


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    reasoning_content: str | None = None
    reasoning: object = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Token(BaseModel):
    token: str
    logprob: float | None = None
    top_logprobs: list["_Token"] = []


class _Logprobs(BaseModel):
    content: list[_Token]


class _PromptDetails(BaseModel):
    cached_tokens: _Count = 0


class _Usage(BaseModel):
    prompt_tokens: _Count = 0
    completion_tokens: _Count = 0
    prompt_tokens_details: _PromptDetails | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def chat_body(
    request: Request, model: ServedModel, suppressed: Collection[int] = ()
) -> dict[str, Any]:
    # Every sampling value is sent: a server fills omitted ones from the model's own settings.
    body: dict[str, Any] = {
        "model": model.id,
        "messages": request.messages,
        "temperature": request.temperature,
        "max_tokens": request.max_tokens,
        "top_p": 1.0,
        "frequency_penalty": 0.0,
        "presence_penalty": 0.0,
        "seed": request.sampling_seed,
    }
    # Other servers may reject fields that OpenAI does not have.
    if model.is_sglang:
        body |= {"top_k": -1, "min_p": 0.0, "repetition_penalty": 1.0}
        if request.choices:
            body["regex"] = f"({'|'.join(map(re.escape, request.choices))})"
    elif request.choices:
        body["response_format"] = _response_format(_one_of(request.choices))
    # A server takes one grammar at a time, and the choices are the stricter.
    if request.json_schema and not request.choices:
        body["response_format"] = _response_format(json.loads(request.json_schema))
    if request.weighed:
        body |= {"logprobs": True, "top_logprobs": _ALTERNATIVES}
    if suppressed:
        body["logit_bias"] = {str(token): _BAN_BIAS for token in sorted(suppressed)}
    return body


def was_cut(request: Request, prompt_tokens: int) -> bool:
    """Whether the server read fewer tokens than the prompt must have, as Ollama does unasked."""
    if prompt_tokens < _SMALLEST_WINDOW:
        return False
    text = " ".join(turn["content"] for turn in request.messages)
    # These bounds are closer but less sure, so they count only if a window was just filled.
    if any(0 <= window - prompt_tokens <= 8 for window in _USUAL_WINDOWS):
        return prompt_tokens < max(
            len(_PIECE.findall(text)), len(text.encode(errors="replace")) / 6
        )
    return prompt_tokens < 0.8 * len(text.split())


def read_models(body: bytes) -> list[ServedModel]:
    return _read(_Models, body, "a list of models").data


def behind_router(model: ServedModel, workers: bytes) -> ServedModel:
    """The router lists settings such as `tp_size` for those of its workers that are SGLang."""
    try:
        own = [w for w in _read(_Workers, workers, "a list").workers if w.model_id == model.id]
    except TransientError:
        return model
    is_sglang = own and all("tp_size" in worker.metadata for worker in own)
    return model.model_copy(update={"owned_by": "sglang"}) if is_sglang else model


def read_tokens(body: bytes, texts: int) -> list[list[int]]:
    tokens = _read(_Tokenised, body, "a list of tokens").tokens
    if len(tokens) != texts:
        raise TransientError(f"the response has tokens for {len(tokens)} texts, not {texts}")
    return tokens


def read_reply(body: bytes, latency_s: float, max_tokens: object = None) -> Reply:
    """`max_tokens` tells a reply that was cut off, where the server gives no reason for its end."""
    completion = _read(_Completion, body, "a chat completion")
    choice, usage = completion.choices[0], completion.usage or _Usage()
    message, ending = choice.message, choice.finish_reason
    if ending in ("abort", "error"):
        raise TransientError(f"the reply ended in {ending!r}")
    if message.refusal or (ending or "").startswith(REFUSED):
        return Reply("", REFUSED, usage.prompt_tokens, usage.completion_tokens, latency_s)
    if "message" not in choice.model_fields_set:
        raise TransientError("the response is not a chat completion")
    text = message.content
    cached = (usage.prompt_tokens_details or _PromptDetails()).cached_tokens
    thoughts = message.reasoning if isinstance(message.reasoning, str) else None
    reply = Reply(
        text=_storable("".join(part.text for part in text) if isinstance(text, list) else text),
        reasoning=_storable(message.reasoning_content or thoughts),
        finish_reason=_storable(ending)
        or (LENGTH if usage.completion_tokens == max_tokens else STOP),
        # Some gateways leave the cached tokens out of the prompt's.
        prompt_tokens=usage.prompt_tokens + (cached if cached > usage.prompt_tokens else 0),
        completion_tokens=usage.completion_tokens,
        latency_s=latency_s,
        cached_tokens=cached,
    )
    # A model that says nothing spends one token, on ending.
    if text is None and not reply.reasoning and reply.completion_tokens != 1:
        raise NullContentError(reply)
    return reply


def shares_of_choices(body: bytes, choices: Sequence[str]) -> tuple[float, ...]:
    """Read at the token that opens the answer, in a reply that `read_reply` took."""

    def opened_by(token: _Token) -> str | None:
        text = token.token.strip(' \n":')
        opened = [choice for choice in choices if text and choice.startswith(text)]
        return opened[0] if len(opened) == 1 else None

    try:
        tokens = _Logprobs.model_validate(json.loads(body)["choices"][0].get("logprobs")).content
    except ValueError:
        return ()
    # The last, since thinking may come before the answer.
    answer = next(filter(opened_by, reversed(tokens)), None)
    shares = dict.fromkeys(choices, 0.0)
    for token in answer.top_logprobs if answer else ():
        if (choice := opened_by(token)) and token.logprob is not None and token.logprob <= 1:
            shares[choice] += math.exp(token.logprob)
    total = sum(shares.values())
    return tuple(share / total for share in shares.values()) if total else ()


def _one_of(choices: tuple[str, ...]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {"answer": {"type": "string", "enum": list(choices)}},
        "required": ["answer"],
        "additionalProperties": False,
    }


def _response_format(schema: dict[str, Any]) -> dict[str, Any]:
    # OpenAI refuses to be strict with a schema that allows unknown keys.
    strict = schema.get("additionalProperties") is False
    return {
        "type": "json_schema",
        "json_schema": {"name": "answer", "strict": strict, "schema": schema},
    }


def _read(shape: type[Shape], body: bytes, expected: str) -> Shape:
    try:
        # Not pydantic's own JSON parser, which rejects a reply cut inside a surrogate pair.
        return shape.model_validate(json.loads(body))
    except (ValueError, RecursionError):
        raise TransientError(f"the response is not {expected}") from None


def _storable(text: str | None) -> str:
    return _LONE_SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text or "")
