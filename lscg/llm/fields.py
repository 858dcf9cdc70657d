"""The fields of a chat request: what the user adds or removes, and what a server won't take."""

import json
import logging
from collections.abc import Mapping
from typing import Any

from lscg.errors import LscgError
from lscg.llm.refusals import Refusal

TEMPLATE_VARIABLES = "chat_template_kwargs"

_RENAMED = {"max_tokens": "max_completion_tokens"}
# An error may name several, as in "temperature or top_p". Those that matter least go first.
_EXPENDABLE = (
    *("top_p", "frequency_penalty", "presence_penalty", "top_k", "min_p", "repetition_penalty"),
    *("seed", "reasoning_effort", TEMPLATE_VARIABLES, "logit_bias", "regex", "response_format"),
    *("logprobs", "top_logprobs", "max_tokens", "temperature"),
)
_TOGETHER = ("logprobs", "top_logprobs")

logger = logging.getLogger(__name__)


def checked_fields(fields: object) -> dict[str, Any]:
    """A copy of a user's fields, as JSON would carry them."""
    if not isinstance(fields, Mapping):
        raise LscgError('request fields must be an object, such as {"top_p": 0.9}')
    try:
        copy: dict[str, Any] = json.loads(json.dumps(dict(fields), allow_nan=False))
    except (TypeError, ValueError) as error:
        raise LscgError(f"request fields must be JSON: {error}") from None
    if "messages" in copy or copy.get("model") or copy.get("stream"):
        raise LscgError("request fields can't set `model`, `messages` or `stream`")
    if not isinstance(copy.get(TEMPLATE_VARIABLES) or {}, dict):
        raise LscgError(f"the request field {TEMPLATE_VARIABLES} must be an object")
    return copy


def template_variables(fields: Mapping[str, Any], thinking: bool | None) -> dict[str, Any]:
    """What a chat template is told. Templates differ in what they call thinking."""
    switch = {} if thinking is None else {"enable_thinking": thinking, "thinking": thinking}
    return switch | (fields.get(TEMPLATE_VARIABLES) or {})


def embedded_variables(fields: Mapping[str, Any], thinking: bool | None = None) -> dict[str, Any]:
    """The same for a model in this process, where no other field has a meaning."""
    if others := sorted(fields.keys() - {TEMPLATE_VARIABLES}):
        raise LscgError(f"the request field {others[0]} needs a server, and this model runs here")
    return template_variables(fields, thinking)


def settings_suffix(request: Mapping[str, Any], thinking: bool | None = None) -> str:
    """Ends a model's name in a stored call's key, so it must never change. Empty with neither."""
    fields = f" {json.dumps(request, sort_keys=True)}" if request else ""
    return fields + {None: "", True: " thinking", False: " not thinking"}[thinking]


class Fields:
    def __init__(self, own: Mapping[str, Any], thinking: bool | None) -> None:
        self.changed: dict[str, str | None] = {}
        """Each field that the server refused, with its new name or None."""
        self._own = checked_fields(own)
        self._thinking: dict[str, Any] = {}
        if thinking is not None:
            self._thinking[TEMPLATE_VARIABLES] = variables = template_variables(own, thinking)
            if self._own.get(TEMPLATE_VARIABLES):
                self._own[TEMPLATE_VARIABLES] = variables
        # Ollama and hosted models read only this.
        if thinking is False:
            self._thinking["reasoning_effort"] = "none"
        self._reported = 0

    def applied_to(self, body: Mapping[str, Any]) -> dict[str, Any]:
        ours = {
            name: value
            for field, value in {**body, **self._thinking}.items()
            if (name := self.changed.get(field, field))
        }
        return {name: value for name, value in (ours | self._own).items() if value is not None}

    def give_way(self, refusal: Refusal, sent: Mapping[str, Any]) -> bool:
        """Rename or drop the field that was refused, unless the user set it."""
        for field in _EXPENDABLE:
            if field in sent and field not in self._own and refusal.is_of_field(field):
                for own in _TOGETHER if field in _TOGETHER else (field,):
                    self.changed[own] = _RENAMED.get(own)
                return True
        return False

    def report(self, server: str) -> None:
        """Called once a request is accepted, so that one warning names all that it took."""
        if len(self.changed) > self._reported:
            changes = [
                f"{field} (sent as {name})" if name else f"{field} (left out)"
                for field, name in list(self.changed.items())[self._reported :]
            ]
            self._reported = len(self.changed)
            logger.warning("the server at %s does not take %s", server, ", ".join(changes))
