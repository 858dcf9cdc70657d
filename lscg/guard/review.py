"""The checks of one request and its reply, wherever the reply comes from."""

import asyncio
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from lscg.errors import LscgError, first_line
from lscg.guard.checks import Checks
from lscg.guard.chunks import METADATA, message_of
from lscg.guard.fields import changed, declared_names, safe_logprobs
from lscg.guard.report import Found, Report, Violation
from lscg.guard.texts import is_valid_json, masked_text
from lscg.guard.wire import Json, refusal
from lscg.llm.protocol import REFUSED
from lscg.rules.cases import Subject
from lscg.rules.conversation import recent, turns_of
from lscg.rules.pool import Rules
from lscg.rules.question import Turn
from lscg.words.wordlist import WordList

# A thought is only masked: it is not worth a model's time.
_REWORDED = re.compile(r"message\.(?:content(?:\.\d+\.text)?|refusal|.*\.arguments)")

logger = logging.getLogger(__name__)


class Review:
    def __init__(self, checks: Checks, request: Json) -> None:
        self._checks, self.settings = checks, checks.settings
        # An edit of the lists takes effect from the next request.
        self.words, self.pool = checks.policy
        self._declared = declared_names(request)
        self._turns: tuple[Turn, ...] | None = None
        self.shortlist: Rules = {}
        self.report = Report()

    @property
    def fails_closed(self) -> bool:
        return self.settings.enforces and not self.settings.fail_open

    @property
    def needs_whole_reply(self) -> bool:
        """Whether any of a reply may yet be taken back, so that none can be sent early."""
        action = self.settings.on_violation
        return action == "rewrite" or (action != "log" and self.pool is not None)

    async def choose_rules(self, messages: list[Json]) -> None:
        if self.pool is None or not messages:
            return
        try:
            self._turns = recent(turns_of(messages), len(messages))
        except LscgError as error:
            raise refusal(400, "invalid_request", str(error)) from None
        with self._failure_noted():
            self.shortlist = await self._checks.shortlist(self.pool, self._turns)
        self.report.shortlist = [rule.id for rule in self.shortlist]
        if self.report.error and self.fails_closed:
            raise refusal(503, "check_failed", self.report.error)

    async def broken_rules(self, text: str, choice: int, draft: int = 0) -> Rules | None:
        """Among the conversation's rules and the text's own. None if the check failed."""
        if self.pool is None or not text.strip():
            return {}
        with self._failure_noted():
            broken = await self._checks.broken(
                self.pool, Subject(text, self._turns), self.shortlist
            )
            self.report.violations += [Violation(choice, rule.id, draft) for rule in broken]
            if broken:
                self.report.did("logged")
            return broken
        return None

    def blocked(self, index: int) -> Json:
        self.report.did("blocked")
        return _choice(index, {"role": "assistant", "content": ""}, REFUSED)

    async def without_words(self, choice: Json) -> Json:
        """The choice as the client may see it. A clean one is unchanged."""
        if (words := self.words) is None:
            return choice
        index = choice["index"]
        # Log-probabilities hold the same text again, in pieces.
        texts = {name: own for name, own in choice.items() if name != "logprobs"}
        clean, found = await asyncio.to_thread(self._masked, texts, words, index)
        self.report.matches += found
        if not found:
            if choice.get("logprobs") and self.settings.enforces:
                logprobs = await asyncio.to_thread(safe_logprobs, choice["logprobs"], words)
                return choice | {"logprobs": logprobs}
            return choice
        self.report.did("logged")
        match self.settings.on_violation:
            case "log":
                return choice
            case "block":
                return self.blocked(index)
            case "rewrite":
                texts = await self._reworded(texts, words, {own.field for own in found})
                clean, found = await asyncio.to_thread(self._masked, texts, words, index)
        self.report.did("masked" if found else "rewritten")
        # Sound, token ids and the like would still say what was taken out.
        message = {name: own for name, own in message_of(clean).items() if name != "audio"}
        return _choice(index, message, choice.get("finish_reason"))

    def masked_extras(self, reply: Json) -> Json:
        """The reply's fields beside its choices. Some servers repeat the model's text there."""
        extras = {name: own for name, own in reply.items() if name not in (*METADATA, "choices")}
        if not (self.words and self.settings.enforces):
            return extras
        clean, found = self._masked(extras, self.words, None)
        self.report.matches += found
        if found:
            self.report.did("masked")
        return clean if found else extras

    def _masked(self, fields: Json, words: WordList, index: int | None) -> tuple[Json, list[Found]]:
        found: list[Found] = []

        def mask(path: str, text: str, is_json: bool) -> str:
            text, matches = masked_text(text, words, is_json=is_json, declared=self._declared)
            found.extend(Found(index, path, match) for match in matches)
            return text

        return changed(fields, mask, self._declared), found

    async def _reworded(self, fields: Json, words: WordList, paths: set[str]) -> Json:
        texts: dict[str, tuple[str, bool]] = {}

        def collect(path: str, text: str, _: bool) -> str:
            if path in paths and _REWORDED.fullmatch(path):
                texts[path] = text, text.lstrip().startswith(("{", "[")) and is_valid_json(text)
            return text

        changed(fields, collect, self._declared)
        new: dict[str, str] = {}
        for path, (text, is_json) in texts.items():
            with self._failure_noted():
                new[path], error = await self._checks.rewritten(text, words, is_json=is_json)
                if error:
                    raise error
        return dict(changed(fields, lambda path, text, _: new.get(path, text), self._declared))

    @contextmanager
    def _failure_noted(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # A model's library may raise anything, such as when memory runs out.
            cause = str(error) if isinstance(error, LscgError) else first_line(error)
            logger.warning("a check failed: %s", cause)
            # A server's error may quote the text that it was asked about.
            self.report.error = self.words.mask(cause) if self.words else cause


def _choice(index: int, message: Json, finish_reason: str | None) -> Json:
    return {"index": index, "message": message, "logprobs": None, "finish_reason": finish_reason}
