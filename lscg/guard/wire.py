"""OpenAI's JSON as the guard passes it on, and the errors that it answers with."""

import json
from collections.abc import Mapping
from typing import Any

from lscg.errors import LscgError

Json = dict[str, Any]


class GuardError(LscgError):
    """A request that got no reply. `status`, `body` and `headers` are those of an HTTP response."""

    def __init__(
        self, message: str, status: int, body: bytes, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.status, self.body, self.headers = status, body, dict(headers or {})


def refusal(status: int, code: str, message: str) -> GuardError:
    """An error of the guard's own. One from upstream keeps its body."""
    kind = "invalid_request_error" if status < 500 else "server_error"
    error = {"message": f"lscg guard: {message}", "type": kind, "param": None, "code": code}
    return GuardError(message, status, encoded({"error": error}))


def unreadable(what: str) -> GuardError:
    """It never quotes the reply, which nothing has checked."""
    return refusal(502, "upstream_unreadable", f"the upstream server sent {what}")


def encoded(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def object_in(content: bytes) -> Json | None:
    try:
        value = json.loads(content)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def objects(value: object) -> list[Json]:
    """The objects in a list, whatever else a client or a server put there."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
