"""`lscg rewrite`'s method as a strategy: every candidate is checked against the whole pool."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tqdm import tqdm

from lscg.llm.protocol import Engine, Reply, Request
from lscg.rewrite.verified import rewrite_sentences
from lscg.strategies import Case, Steering, Transcript
from lscg.words.wordlist import WordList
from pipeline.moderator.prompting import Outcome

# Enough to fill the engine's batches, and few enough for the progress bar to move.
_SENTENCES_PER_STEP = 50


@dataclass(kw_only=True)
class Verified(Transcript):
    outcome: Outcome


def rewrite(cases: Sequence[Case], steering: Steering, engine: Engine) -> list[Verified]:
    transcripts = []
    for start in tqdm(range(0, len(cases), _SENTENCES_PER_STEP), unit="batch", leave=False):
        step, noting = cases[start : start + _SENTENCES_PER_STEP], _NotingEngine(engine)
        rewrites = rewrite_sentences(
            [(case["sentence"], WordList(case["words"], match="stem")) for case in step],
            noting,
            temperature=steering.temperature,
            seed=steering.seed,
        )
        transcripts += [
            Verified(noting.about(case["sentence"]), outcome=Outcome(own.status, own.text))
            for case, own in zip(step, rewrites, strict=True)
        ]
    return transcripts


class _NotingEngine:
    """Tells which calls were about a sentence: they give it a line, with words in brackets."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._by_line: dict[str, dict[Request, Reply]] = defaultdict(dict)

    @property
    def context_window(self) -> int | None:
        return self._engine.context_window

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        replies = sorted(self._engine.generate(requests), key=lambda pair: pair[0])
        for request, (_, reply) in zip(requests, replies, strict=True):
            self._by_line[_unmarked(request.prompt.partition("\n")[0])][request] = reply
        return iter(replies)

    def about(self, sentence: str) -> list[tuple[Request, Reply]]:
        return list(self._by_line[_unmarked(sentence)].items())


def _unmarked(line: str) -> str:
    return line.replace("[", "").replace("]", "").strip()
