"""Words from outside the corpus, for pools that are larger than its vocabulary."""

from collections.abc import Iterable

from lscg.seeding import stable_hash

# Shorter lemmas are mostly symbols and abbreviations.
_SHORTEST = 3


def extra_words(lemmas: Iterable[str], vocabulary: Iterable[str], *, count: int) -> list[str]:
    """A fixed sample of up to `count` plain words, so that each is encoded only once."""
    plain = {word for word in lemmas if word.isalpha() and len(word) >= _SHORTEST}
    drawn = sorted(plain.difference(vocabulary), key=lambda word: stable_hash("lemma", word))
    return sorted(drawn[:count])
