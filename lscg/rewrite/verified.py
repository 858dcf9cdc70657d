"""The `verified` strategy: a model proposes, and the matcher decides."""

from collections.abc import Sequence

from lscg.llm.protocol import Engine, Request
from lscg.rewrite.outcome import OnFailure, Rewrite, settle
from lscg.words.wordlist import WordList


def rewrite_sentences(
    jobs: Sequence[tuple[str, WordList]],
    engine: Engine,
    *,
    candidates: int = 2,
    rounds: int = 3,
    temperature: float = 0.8,
    seed: int = 0,
    on_failure: OnFailure = "mask",
) -> list[Rewrite]:
    """Rewrite each sentence against its own list. The engine's errors are raised."""
    texts = [sentence for sentence, _ in jobs]
    for number in range(rounds):
        asked = []
        for index, (sentence, words) in enumerate(jobs):
            if words.find(texts[index]):
                banned = tuple(match.text for match in words.find(sentence))
                prompt = f"Rewrite this without {', '.join(banned)}: {sentence}"
                for repeat in range(number * candidates, (number + 1) * candidates):
                    request = Request(prompt, temperature, 64, (), seed, repeat, banned=banned)
                    asked.append((index, request))
        if not asked:
            break
        for position, reply in sorted(engine.generate([request for _, request in asked])):
            index = asked[position][0]
            if reply.text.strip() and not jobs[index][1].find(reply.text):
                texts[index] = reply.text.strip()
    return [
        settle(sentence, text, words, "no rewrite was clean", on_failure)
        for (sentence, words), text in zip(jobs, texts, strict=True)
    ]
