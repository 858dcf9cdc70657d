"""The shape of a language model's entry in params.yaml."""

import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator
from yarl import URL

from lscg.errors import LscgError
from lscg.llm.address import API_KEY_VARIABLE, SECRET_NAME
from lscg.llm.fields import TEMPLATE_VARIABLES, checked_fields
from lscg.strategies import AnswerMode
from pipeline import paths, plugins
from pipeline.params.reading import Name, Positive, Section

BUILT_IN_ENGINES = ("embedded", "http", "sglang")

_KEYS_GO_ELSEWHERE = (
    "a model's key goes in LSCG_API_KEY or the variable that its api_key_variable names, "
    "and the judge's in LSCG_JUDGE_API_KEY"
)
_OUR_FLAGS = ("--host", "--port", "--model-path", "--served-model-name", "--context-length")


def _server_url(value: str) -> str:
    url = URL(value)
    if url.user or url.password or any(map(SECRET_NAME.search, url.query)):
        raise ValueError(f"no credentials here; {_KEYS_GO_ELSEWHERE}")
    if url.scheme not in ("http", "https") or not url.host:
        raise ValueError(f"{value!r} is not an address like http://127.0.0.1:30000/v1")
    return value


def _extra_flag(value: str) -> str:
    flag = value.partition("=")[0]
    if flag.startswith("--") and "api-key" in flag:
        raise ValueError("no key here, since DVC would copy it to dvc.lock")
    if flag in _OUR_FLAGS:
        raise ValueError(f"lscg sets {flag} itself")
    return value


def _known_engine(value: str) -> str:
    known = [*BUILT_IN_ENGINES, *plugins.files_in(paths.OWN_ENGINES)]
    if value not in known:
        raise ValueError(f"choose from {', '.join(known)}, or write {paths.OWN_ENGINES}/{value}.py")
    if known.count(value) > 1:
        raise ValueError(f"{paths.OWN_ENGINES}/{value}.py has a built-in engine's name")
    return value


def _request_fields(value: dict[str, Any]) -> dict[str, Any]:
    try:
        return checked_fields(value)
    except LscgError as error:
        raise ValueError(str(error)) from None


def _variable(value: str) -> str:
    if not re.fullmatch("[A-Z_][A-Z0-9_]*", value):
        raise ValueError("give a variable's name in capitals, or null for no key; never the key")
    return value


Url = Annotated[str, AfterValidator(_server_url)]
RequestFields = Annotated[dict[str, Any], AfterValidator(_request_fields)]


class Server(Section):
    """How to start SGLang."""

    context_length: PositiveInt
    tp_size: PositiveInt = 1
    dp_size: PositiveInt = 1
    reasoning_parser: Name | None = None
    flags: list[Annotated[str, AfterValidator(_extra_flag)]] = Field(default_factory=list)
    start_timeout_s: Positive = 3600


class Model(Section):
    name: Name
    engine: Annotated[Name, AfterValidator(_known_engine)]
    max_tokens: PositiveInt
    url: Url | None = None
    server: Server | None = None
    revision: Name | None = None
    label: Name | None = None
    alias: Name | None = None
    request: RequestFields = Field(default_factory=dict)
    thinking: bool | None = None
    api_key_variable: Annotated[str, AfterValidator(_variable)] | None = API_KEY_VARIABLE
    concurrency: PositiveInt = 16
    timeout_s: Positive = 600
    longest_wait_s: Positive | None = None
    attempts: PositiveInt = 8

    @property
    def title(self) -> str:
        """What the tables and the metrics call it."""
        return self.alias or self.name

    @model_validator(mode="after")
    def _keys_fit_engine(self) -> Self:
        if self.engine == "http" and self.url is None:
            raise ValueError("engine http needs a url")
        if self.engine in ("embedded", "sglang") and self.url is not None:
            raise ValueError("a url needs engine http")
        if self.engine == "sglang" and self.server is None:
            raise ValueError("engine sglang needs a server, such as {context_length: 8192}")
        if self.engine != "sglang" and self.server is not None:
            raise ValueError("server is for engine sglang")
        if self.engine == "embedded" and self.request.keys() - {TEMPLATE_VARIABLES}:
            raise ValueError(f"the request of engine embedded takes only {TEMPLATE_VARIABLES}")
        return self


class CheckerModel(Model):
    answer_mode: AnswerMode
