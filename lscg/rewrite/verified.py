"""The `verified` strategy: a model proposes, and the matcher decides."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from lscg.llm.protocol import Engine
from lscg.rewrite.candidates import Task
from lscg.rewrite.meaning import Meaning
from lscg.rewrite.outcome import OnFailure, Rewrite, settle
from lscg.rewrite.search import Settings, repair
from lscg.words.wordlist import WordList


def rewrite_sentences(
    jobs: Sequence[tuple[str, WordList]],
    engine: Engine,
    *,
    candidates: int = Settings.candidates,
    rounds: int = Settings.rounds,
    temperature: float = Settings.temperature,
    seed: int = Settings.seed,
    on_failure: OnFailure = "mask",
    meaning: Meaning | None = None,
    min_score: float | None = None,
) -> list[Rewrite]:
    """Rewrite each plain sentence against its own list. The engine's errors are raised.

    `meaning` chooses among candidates. The default needs the `local` extra.
    """
    repairs = repair(
        [Task(sentence, words) for sentence, words in jobs],
        engine,
        lambda: meaning or _default_meaning(),
        Settings(candidates, rounds, temperature, seed, min_score),
    )
    return [
        replace(
            settle(sentence, repaired.text, words, repaired.reason, on_failure),
            score=repaired.score,
            suggestion=repaired.suggestion,
        )
        for (sentence, words), repaired in zip(jobs, repairs, strict=True)
    ]


@cache
def _default_meaning() -> Meaning:
    from lscg.rewrite.chooser import Chooser

    return Chooser()
