"""Which of a list's words a word in the text stands for, under each matching mode."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, takewhile
from typing import Literal

from lscg.words.entry import MAX_ENTRY_LENGTH
from lscg.words.memo import Memo
from lscg.words.morphology import forms_of, lemmas, openings_of_forms, stem
from lscg.words.normalise import fold, skeleton

MatchMode = Literal["exact", "inflection", "stem"]

# No normal form of an entry is this long, so such a token is not worth folding or waiting for.
MAX_TOKEN_LENGTH = 5 * MAX_ENTRY_LENGTH
# A stem begins its words, but for the ending that Snowball may rewrite: "dying" becomes "die".
_REWRITTEN = re.compile(r"(?<=.)(?:ie|[eily])$")


class Spellings:
    def __init__(self, listed: set[str], mode: MatchMode) -> None:
        self._listed = listed
        self._inflected = mode != "exact"
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for word in listed if mode == "stem" else ():
            self._by_stem[stem(word)].append(word)

    def of(self, token: str) -> Collection[str]:
        if len(token) > MAX_TOKEN_LENGTH:
            return ()
        word = fold(token)
        found = lemmas(word, self._listed) if self._inflected else self._listed & {word}
        if self._by_stem:
            found.update(self._by_stem.get(stem(word), ()))
        return tuple(found)


class Beginnings:
    """Tells whether an unfinished token could still become one of some listed words.

    Listing a word's forms is slow, so that waits until a token starts as one of them may.
    """

    def __init__(self, listed: Iterable[str], mode: MatchMode) -> None:
        self._forms = Memo(
            lambda word: [skeleton(own) for own in ((word,) if mode == "exact" else forms_of(word))]
        )
        self._words: dict[str, list[str]] = defaultdict(list)
        self._stems: set[str] = set()
        for word in listed:
            for opening in (word,) if mode == "exact" else openings_of_forms(word):
                self._words[skeleton(opening)].append(word)
            if mode == "stem":
                self._stems.add(_REWRITTEN.sub("", skeleton(stem(word))))
        self._openings = sorted(self._words.keys() | self._stems)
        self._longest = max(map(len, self._openings), default=0)

    def admit(self, unfinished: str) -> bool:
        start = skeleton(fold(unfinished))
        shorter = [start[:length] for length in range(min(len(start), self._longest + 1))]
        later = map(
            self._openings.__getitem__,
            range(bisect_left(self._openings, start), len(self._openings)),
        )
        return any(
            opening in self._stems
            or any(
                form.startswith(start)
                for word in self._words.get(opening, ())
                for form in self._forms[word]
            )
            for opening in chain(takewhile(lambda own: own.startswith(start), later), shorter)
        )
