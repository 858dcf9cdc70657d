"""The matches that an entry itself rules out: another case, or its own replacement."""

import re
from collections.abc import Iterable, Iterator

from lscg.words.entry import Entry, Match
from lscg.words.normalise import INVISIBLE, fold, words_of

_WORD = re.compile(r"[^\W_]+")


class Exemptions:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = {own.text: own for own in entries if own.case_sensitive or own.replacement}

    def __bool__(self) -> bool:
        return bool(self._entries)

    def covers(self, match: Match) -> bool:
        if (entry := self._entries.get(match.entry)) is None:
            return False
        text = " ".join(INVISIBLE.sub("", match.text).split())
        return (entry.case_sensitive and not _has_case_of(entry.text, text)) or _is_replaced(
            entry, text
        )

    def longer_replacements(self) -> Iterator[Entry]:
        """Those that hold their entry, as "smoke alarm" holds "alarm", which is their `note`."""
        for entry in self._entries.values():
            # The first test is only quicker.
            if (new := entry.replacement or "") and entry.text[:2].lower() in new.lower():
                old_words, new_words = words_of(entry.text), words_of(new)
                if len(new) > len(entry.text) and old_words and set(old_words) <= set(new_words):
                    yield Entry(new, note=entry.text)


def _has_case_of(entry: str, text: str) -> bool:
    """An inflection may change a word's end, but not the case of the letters that they share."""
    return all(
        a.isupper() == b.isupper()
        for listed, written in zip(_WORD.findall(entry), _WORD.findall(text), strict=False)
        for a, b in zip(listed, written, strict=False)
    )


def _is_replaced(entry: Entry, text: str) -> bool:
    if not (new := entry.replacement) or new == entry.text:
        return False
    if fold(new) == fold(entry.text):
        return _has_case_of(new, text) or (new.islower() and text.istitle() and text != entry.text)
    new, old, text = fold(new), fold(entry.text), fold(text)
    # With an ending too, unless the entry itself starts that way.
    return text == new or (
        text.startswith(new) and words_of(new) == words_of(old) and not old.startswith(new)
    )
