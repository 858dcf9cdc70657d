"""What a server's error says, in the words and shapes that different servers use."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum (allowed|model) length|prompt is too long"
    r"|input token count",
    re.I,
)
_FILTERED = re.compile(
    r"content[ _](filter|policy|management)|invalid_prompt|prohibited_content|was flagged", re.I
)
_UNSUPPORTED = re.compile(
    r"unsupported|n[o']t (support|permit|allow|accept|enable|recogni)|unknown|unrecogni|unexpected"
    r"|extra[ _]|deprecated|cannot both|invalid (parameter|field|argument)|literal_error"
    r"|unavailable|must be one of",
    re.I,
)
# The other keys of an error may quote the whole request.
_TELLING_KEYS = (
    "error",
    "detail",
    "message",
    "msg",
    "type",
    "code",
    "param",
    "loc",
    "metadata",
    "raw",
)
_INVALID = (400, 413, 422)
_BAD_GATEWAY = 502


@dataclass(frozen=True)
class Refusal:
    status: int
    said: str
    is_json: bool = True

    @property
    def is_overflow(self) -> bool:
        return self.status in _INVALID and bool(_TOO_LONG.search(self.said))

    @property
    def is_of_the_prompt(self) -> bool:
        return self.is_json and self._is_of_the_body and bool(_FILTERED.search(self.said))

    @property
    def is_of_the_length(self) -> bool:
        """A model that thinks may use up its tokens before it has written anything."""
        return self.status in _INVALID and "output limit was reached" in self.said

    @property
    def is_of_the_quota(self) -> bool:
        return self.status == 402 or "insufficient_quota" in self.said

    @property
    def is_of_the_model(self) -> bool:
        return self.status == 404 and bool(re.search("model|deployment", self.said, re.I))

    @property
    def is_transient(self) -> bool:
        return (self.status >= 500 or self.status in (408, 429)) and not self.is_of_the_quota

    def is_of_field(self, field: str) -> bool:
        # As in "presence_penalty", "presencePenalty" or just "Penalty".
        name = re.sub(r"^(\w+_)(?=penalty)", r"(?:\1)?", field).replace("_", "_?")
        is_named = re.search(rf"\b{name}\b", self.said, re.I)
        return self._is_of_the_body and bool(is_named and _UNSUPPORTED.search(self.said))

    @property
    def _is_of_the_body(self) -> bool:
        # An office's gateway may block the whole server with a page that uses the same words.
        return self.status in _INVALID or (self.is_json and self.status == 403)


def refusal_in(status: int, content: bytes) -> Refusal | None:
    """The response's error, which some servers send with the status 200."""
    is_success = 200 <= status < 300
    if is_success and b'"error"' not in content:
        return None
    body: Any = None
    said = ""
    with suppress(ValueError, RecursionError):
        body = json.loads(content)
        said = " ".join(dict.fromkeys(_texts(body)))
    if not is_success:
        return Refusal(status, said or content.decode(errors="replace"), is_json=bool(said))
    first = body[0] if isinstance(body, list) and body else body
    with suppress(LookupError, TypeError):
        first = first if "error" in first else first["choices"][0]
    if not (isinstance(first, dict) and (error := first.get("error"))):
        return None
    said = said or " ".join(_texts(error))
    code = str(error.get("code")) if isinstance(error, dict) else ""
    if re.fullmatch("[45][0-9][0-9]", code):
        return Refusal(int(code), said)
    is_final = re.search("invalid_|authentication|api key", said, re.I) or _FILTERED.search(said)
    return Refusal(400 if is_final or _TOO_LONG.search(said) else _BAD_GATEWAY, said)


def _texts(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = [value.get(key) for key in _TELLING_KEYS]
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    return [value] if isinstance(value, str) else []
