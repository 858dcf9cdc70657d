"""The Python face of `lscg check --rules` and `lscg generate`."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from lscg.llm import DEFAULT_TIMEOUT_S
from lscg.rewrite.models import Models
from lscg.rules.generation import Answer, write_answer
from lscg.rules.pool import RulePool, shortlists
from lscg.rules.verdicts import Verdict, ask_verdicts
from lscg.words.wordlist import WordList

logger = logging.getLogger(__name__)


class RuleChecker:
    """Has a language model judge the `k` rules that `pool` shortlists for a text, one at a time.

    `llm` is the address of an OpenAI-compatible server; without one, `model` runs in this process.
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
    ) -> None:
        self._pool = pool
        self._models = Models(llm, model, request, timeout)
        self._k = k

    def check(self, text: str) -> list[Verdict]:
        """An error of the model or the server is logged, and leaves its rules undecided."""
        return self.check_many([text])[0]

    def check_many(self, texts: Iterable[str]) -> list[list[Verdict]]:
        """The same as `check` on each, but faster."""
        if isinstance(texts, str):
            raise TypeError("check_many takes a list of texts; check takes one")
        texts, self._models.error = list(texts), None
        verdicts = ask_verdicts(self._models, texts, shortlists(self._pool, texts, self._k))
        if self._models.error:
            logger.warning("%s", self._models.error)
        return verdicts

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
        )
        if self._models.error:
            logger.warning("%s", self._models.error)
        return answer
