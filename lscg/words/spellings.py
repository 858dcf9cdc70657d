"""Which of a list's words a word in the text stands for, under each matching mode."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Literal

from lscg.words.entry import MAX_ENTRY_LENGTH
from lscg.words.morphology import forms_of, lemmas, stem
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
    """Tells whether an unfinished token could still become one of some listed words."""

    def __init__(self, listed: Iterable[str], mode: MatchMode) -> None:
        forms: set[str] = set()
        self._roots: set[str] = set()
        for word in listed:
            forms.update(map(skeleton, (word,) if mode == "exact" else forms_of(word)))
            if mode == "stem":
                self._roots.add(_REWRITTEN.sub("", skeleton(stem(word))))
        self._forms = sorted(forms | self._roots)
        self._longest_root = max(map(len, self._roots), default=0)

    def admit(self, unfinished: str) -> bool:
        start = skeleton(fold(unfinished))
        at = bisect_left(self._forms, start)
        if at < len(self._forms) and self._forms[at].startswith(start):
            return True
        return any(start[:length] in self._roots for length in range(self._longest_root + 1))
