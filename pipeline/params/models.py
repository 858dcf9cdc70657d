"""The shape of a language model's entry in params.yaml."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator
from yarl import URL

from lscg.strategies import AnswerMode
from pipeline import paths, plugins
from pipeline.params.reading import Name, Positive, Section

BUILT_IN_ENGINES = ("embedded", "http", "sglang")

_KEYS_GO_ELSEWHERE = "a model's key goes in LSCG_API_KEY, and the judge's in LSCG_JUDGE_API_KEY"
_OUR_FLAGS = ("--host", "--port", "--model-path", "--served-model-name", "--context-length")


def _server_url(value: str) -> str:
    url = URL(value)
    if url.user or url.password or url.query_string:
        raise ValueError(f"no credentials or query here; {_KEYS_GO_ELSEWHERE}")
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


Url = Annotated[str, AfterValidator(_server_url)]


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
    concurrency: PositiveInt = 16
    timeout_s: Positive = 600
    attempts: PositiveInt = 8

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
        return self


class CheckerModel(Model):
    answer_mode: AnswerMode
