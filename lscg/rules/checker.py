"""The Python face of `lscg check --rules` and `lscg generate`."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from lscg.llm import DEFAULT_TIMEOUT_S
from lscg.rewrite.models import Models
from lscg.rules.cases import Subject, replies_in, shortlisted
from lscg.rules.conversation import turns_of
from lscg.rules.generation import Answer, write_answer
from lscg.rules.judges import judge_for
from lscg.rules.pool import RulePool
from lscg.rules.verdicts import Verdict, ask_verdicts, checked_threshold
from lscg.words.wordlist import WordList

logger = logging.getLogger(__name__)


class RuleChecker:
    """Judges a text by the `k` rules that `pool` shortlists for it, one at a time.

    The trained judge decides, unless you name another: `llm` is the address of an OpenAI-compatible
    server, and without one, `model` runs in this process. A rule is violated from the probability
    `threshold` up, whose default is the judge's own.
    `request` has fields to add to each request, where None removes one. `timeout` is the longest
    wait for one of a server's replies, in seconds.
    This guarantees nothing: the shortlist can miss a rule, and the model can misjudge one.
    """

    def __init__(
        self,
        pool: RulePool,
        *,
        llm: str | None = None,
        model: str | None = None,
        k: int = 5,
        request: Mapping[str, Any] | None = None,
        timeout: float = DEFAULT_TIMEOUT_S,
        threshold: float | None = None,
    ) -> None:
        self._pool = pool
        self._models = Models(llm, model, request, timeout)
        self._k, self._threshold = k, checked_threshold(threshold)

    def check(self, text: str) -> list[Verdict]:
        """A verdict on each shortlisted rule.

        An error of the model or the server is logged, and leaves its rules undecided.
        """
        return self.check_many([text])[0]

    def check_many(self, texts: Iterable[str]) -> list[list[Verdict]]:
        """The same as `check` on each, but faster."""
        if isinstance(texts, str):
            raise TypeError("check_many takes a list of texts; check takes one")
        return self._verdicts(list(map(Subject, texts)))

    def check_conversation(self, messages: Iterable[Mapping[str, Any]]) -> dict[int, list[Verdict]]:
        """The verdicts on each assistant turn, by its index in OpenAI's `messages`."""
        replies = replies_in(turns_of(messages))
        return dict(zip(replies, self._verdicts(list(replies.values())), strict=True))

    def generate(
        self,
        task: str,
        *,
        words: WordList | None = None,
        revisions: int = 2,
        max_tokens: int = 256,
    ) -> Answer:
        """Answer under the task's rules, check the answer against the pool, and revise it.

        The answer holds no entry of `words`. Raises `LscgError` if there is no answer at all.
        """
        self._models.error = None
        answer = write_answer(
            task,
            self._pool,
            self._models,
            k=self._k,
            words=words,
            revisions=revisions,
            max_tokens=max_tokens,
            threshold=self._threshold,
        )
        if self._models.error:
            logger.warning("%s", self._models.error)
        return answer

    def _verdicts(self, subjects: list[Subject]) -> list[list[Verdict]]:
        self._models.error = None
        cases = shortlisted(self._pool, subjects, self._k)
        verdicts = ask_verdicts(judge_for(self._pool, self._models), cases, self._threshold)
        if self._models.error:
            logger.warning("%s", self._models.error)
        return verdicts
