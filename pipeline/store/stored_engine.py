"""An engine that never makes a finished call twice."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from tqdm import tqdm

from lscg.errors import LscgError
from lscg.llm.protocol import TOO_LONG, Engine, Reply, Request
from pipeline.store.replies import Store, StoredReply, call_key


@dataclass
class Usage:
    """Tokens are those of the new calls."""

    new_calls: int = 0
    stored_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    changed_fields: dict[str, dict[str, str | None]] = field(default_factory=dict)
    """By model, the request fields that its server refused."""

    @property
    def cache_hit_rate(self) -> float | None:
        """None where the engine reports nothing. A chat template alone gives some hits."""
        known = self.cached_tokens and self.prompt_tokens
        return self.cached_tokens / self.prompt_tokens if known else None


class StoredEngine:
    """Answers from the store, and opens the real engine only for what the store lacks."""

    def __init__(self, store: Store, model: str, open_engine: Callable[[], Engine]) -> None:
        self.model = model
        self.usage = Usage()
        self.store = store
        self._open_engine = open_engine

    @cached_property
    def _engine(self) -> Engine:
        return self._open_engine()

    @property
    def context_window(self) -> int | None:
        return self._engine.context_window

    def key_of(self, request: Request) -> str:
        return call_key(self.model, request)

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        keys = [call_key(self.model, request) for request in requests]
        stored = self.store.find(keys)
        missing: dict[Request, list[int]] = defaultdict(list)
        for position, (request, key) in enumerate(zip(requests, keys, strict=True)):
            if key in stored and self._still_holds(stored[key]):
                self.usage.stored_calls += 1
                yield position, stored[key].reply
            else:
                missing[request].append(position)
        if not missing:
            return
        new = list(missing)
        replies = self._engine.generate(new)
        for number, reply in tqdm(replies, "calls", len(new), leave=False, disable=None):
            self._keep(new[number], reply)
            for position in missing.pop(new[number]):
                yield position, reply
        if missing:
            raise LscgError(f"{self.model} gave no reply to {len(missing)} of {len(new)} requests")

    def close(self) -> None:
        """Stop what the engine has started, such as a server."""
        if close := getattr(vars(self).pop("_engine", None), "close", None):
            close()

    def _keep(self, request: Request, reply: Reply) -> None:
        self.store.add(self.model, request, reply, self.context_window)
        self.usage.new_calls += 1
        self.usage.prompt_tokens += reply.prompt_tokens
        self.usage.completion_tokens += reply.completion_tokens
        self.usage.cached_tokens += reply.cached_tokens
        if changed := getattr(self._engine, "changed_fields", None):
            self.usage.changed_fields[self.model] = changed

    def _still_holds(self, stored: StoredReply) -> bool:
        """A prompt that was too long may fit now that the server has another context length."""
        if stored.reply.finish_reason != TOO_LONG:
            return True
        if self._is_away:
            return True
        return stored.context_window is not None and stored.context_window == self.context_window

    @cached_property
    def _is_away(self) -> bool:
        """Its stored replies can still be scored. The first new call reports the error."""
        try:
            _ = self.context_window
        except LscgError:
            return True
        return False
