"""The paper's stem-or-lemma rule (section 4.1)."""

from collections import defaultdict
from collections.abc import Iterable

from lscg.words.morphology import lemmas, stem
from lscg.words.normalise import fold, words_of


class StemMatcher:
    """Finds the single-word entries that are a lemma of a word in a text, or share its stem."""

    def __init__(self, entries: Iterable[str]) -> None:
        self._by_spelling: dict[str, list[str]] = defaultdict(list)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for entry in entries:
            spelling = fold(entry)
            self._by_spelling[spelling].append(entry)
            self._by_stem[stem(spelling)].append(entry)

    def entries_in(self, text: str) -> set[str]:
        found: set[str] = set()
        for word in words_of(text):
            found.update(self._by_stem.get(stem(word), ()))
            for lemma in lemmas(word):
                found.update(self._by_spelling.get(lemma, ()))
        return found
