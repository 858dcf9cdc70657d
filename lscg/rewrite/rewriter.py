"""The Python face of `lscg rewrite`."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from lscg.errors import LscgError
from lscg.llm import DEFAULT_TIMEOUT_S
from lscg.rewrite.documents import revise
from lscg.rewrite.models import Models
from lscg.rewrite.outcome import OnFailure, Rewrite
from lscg.words.wordlist import WordList

__all__ = ["Rewrite", "Rewriter"]

logger = logging.getLogger(__name__)


class Rewriter:
    """Rewrites text so that it holds no entry of `words`. Models load when first needed.

    `llm` is the address of an OpenAI-compatible server; without one, `model` runs in this process.
    `request` has fields to add to each request, where None removes one. `timeout` is the longest
    wait for one of a server's replies, in seconds. A model's rewrite that scores under
    `min_score`, whose default is calibrated, is only the result's `suggestion`.
    What can't be repaired is masked, or with `on_failure="fail"` left as it was. An error of the
    model or the server is logged and becomes the result's `reason`, so that no text is lost.
    """

    def __init__(
        self,
        words: WordList | Iterable[str],
        *,
        llm: str | None = None,
        model: str | None = None,
        on_failure: OnFailure = "mask",
        request: Mapping[str, Any] | None = None,
        timeout: float = DEFAULT_TIMEOUT_S,
        min_score: float | None = None,
    ) -> None:
        if on_failure not in get_args(OnFailure):
            raise LscgError(f'on_failure must be "mask" or "fail", not {on_failure!r}')
        self._words = words if isinstance(words, WordList) else WordList(words)
        self._models = Models(llm, model, request, timeout, min_score)
        self._on_failure: OnFailure = on_failure

    def rewrite(self, text: str) -> Rewrite:
        return self.rewrite_many([text])[0]

    def rewrite_many(self, texts: Iterable[str]) -> list[Rewrite]:
        """The same as `rewrite` on each, but faster: the model gets their sentences together."""
        if isinstance(texts, str):
            raise TypeError("rewrite_many takes a list of texts; rewrite takes one")
        revisions = revise(list(texts), self._words, self._models.repair)
        if self._models.error:
            logger.warning("%s", self._models.error)
        return [revision.whole(self._on_failure) for revision in revisions]
