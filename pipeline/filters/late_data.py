"""What the late-interaction filter learns from, and the words that it never sees."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import pandas as pd

from lscg.errors import LscgError
from lscg.seeding import stable_hash
from lscg.words.normalise import words_of
from lscg.words.wordlist import WordList, entries_in
from pipeline.data.pools import build_pools

# A pool leaves out its sentence's own words, so it needs this many more than it holds.
SPARE_WORDS = 50


def choose_unseen(pool_words: Collection[str], *, share: float, seed: int) -> list[str]:
    drawn = sorted(pool_words, key=lambda word: stable_hash(seed, "unseen", word))
    return sorted(drawn[: round(share * len(drawn))])


def count_words(commonnet: pd.DataFrame) -> Counter[str]:
    texts = commonnet[commonnet["part"] == "train"]["text"].unique()
    return Counter(word for text in texts for word in words_of(text))


def training_matches(texts: Iterable[str], unseen: Iterable[str]) -> dict[str, set[str]]:
    """The texts' words, each with those that the stem-or-lemma rule finds in it.

    An unseen word is left out with all its forms and its lemmas.
    """
    hidden = {word for text in unseen for word in words_of(text)}
    words = hidden.union(*map(words_of, texts))
    matcher = WordList(words, match="stem")
    found = {word: entries_in(matcher, word) | {word} for word in sorted(words)}
    kept = {word for word in words if hidden.isdisjoint(found[word])}
    kept.difference_update(*(found[word] for word in hidden))
    if not kept:
        raise LscgError("late.unseen_share leaves no word to train on")
    return {word: matches & kept for word, matches in found.items() if word in kept}


def validation_sentences(commonnet: pd.DataFrame, unseen: Iterable[str]) -> pd.DataFrame:
    """Sentences that nothing is trained or tested on, shaped as the test set is."""
    hidden, rows = set(unseen), commonnet[commonnet["part"] == "validation"]
    concepts = rows.groupby("text")["words"].agg(lambda sets: sorted(set().union(*sets) - hidden))
    sentences = pd.DataFrame({"sentence": concepts.index, "concepts": list(concepts)})
    return sentences.assign(id=range(len(sentences)), split="validation")


def validation_pools(
    commonnet: pd.DataFrame,
    vocabulary: Sequence[str],
    lemmas: Sequence[str],
    *,
    unseen: Iterable[str],
    size: int,
    seed: int,
    sentences: int | None = None,
) -> pd.DataFrame:
    """Pools built as the test sets are, for the validation sentences or so many of them."""
    hidden = set(unseen)
    vocabulary, lemmas = ([w for w in words if w not in hidden] for words in (vocabulary, lemmas))
    if size + SPARE_WORDS > (available := len(vocabulary) + len(lemmas)):
        size = max(1, available - SPARE_WORDS)
    chosen = validation_sentences(commonnet, hidden)
    if sentences is not None and sentences < len(chosen):
        chosen = chosen.sample(sentences, random_state=seed)
    return build_pools(
        chosen, vocabulary, sizes=[size], checked=True, seed=seed, extra_words=lemmas
    )[size]


def unseen_pools(
    holdout: pd.DataFrame, unseen: Sequence[str], *, sizes: Sequence[int], seed: int
) -> dict[int, pd.DataFrame]:
    """Pools of unseen words alone, for the test sentences that hold one, at the sizes that fit."""
    if not unseen:
        return {}
    matcher = WordList(unseen, match="stem")
    present = holdout["sentence"].map(lambda text: sorted(entries_in(matcher, text)))
    sentences = holdout.assign(concepts=present)[present.map(bool)]
    fitting = [size for size in sizes if size <= len(unseen) - present.map(len).max()]
    if sentences.empty or not fitting:
        return {}
    return build_pools(sentences, unseen, sizes=fitting, checked=True, seed=seed)
