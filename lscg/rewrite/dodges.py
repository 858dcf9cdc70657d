"""Spotting a forbidden word in disguise, which the matcher would let through."""

import re
import unicodedata
from collections.abc import Iterator

from lscg.words.lexicon import curated_lemmas
from lscg.words.morphology import forms_of, is_known, lemmas
from lscg.words.normalise import fold, skeleton, words_of
from lscg.words.wordlist import WordList

_PUNCTUATION = set(" .,;:!?'\"()-\u2018\u2019\u201c\u201d\u2013\u2014")
_SHORTEST_PART = 3
_SHORT_WORDS = ("a", "an", "at", "in", "of", "on", "to", "up")
# Among shorter words, honest ones are a letter apart too often: "sit" and "set".
_SHORTEST_MISSPELT = 5
_SHORTEST_HALF = 4
_PLACEHOLDERS = ("redacted", "censored", "bleep", "expletive")


def disguised(source: str, candidate: str, words: WordList) -> str | None:
    """The first new word or symbol of the candidate that is, or may be, a dodge."""
    for char in candidate:
        if char not in source and char not in _PUNCTUATION and not _is_plain(char):
            return char
    old = set(words_of(source))
    avoided = _avoided(source, words)
    for word in words_of(candidate):
        if word not in old and not word.isdecimal() and _is_dodge(word, avoided, words):
            return word
    return next((run for run in _split(candidate, avoided) if run not in fold(source)), None)


def _is_plain(char: str) -> bool:
    """A digit or a Latin letter, with or without an accent; no look-alike from elsewhere."""
    base = unicodedata.normalize("NFD", char)[0]
    return base.isascii() and base.isalnum()


def _avoided(source: str, words: WordList) -> set[str]:
    """Every form of the source's matches, a phrase's words run together."""
    found = (text for match in words.find(source) for text in (match.text, match.entry))
    joined = {skeleton("".join(words_of(text))) for text in found} - {""}
    if words.match == "exact":
        return joined
    return joined.union(*map(forms_of, joined))


def _is_dodge(word: str, avoided: set[str], words: WordList) -> bool:
    bare = skeleton(word)
    if bare in avoided or (bare != word and words.find(bare)):
        return True
    if bare in _PLACEHOLDERS or (bare not in "ai" and bare in {form[0] for form in avoided}):
        return True
    if not is_known(bare):
        return not any(_recompounded(bare, form, words) for form in avoided)
    if words.match == "exact" and lemmas(bare) & {a for form in avoided for a in lemmas(form)}:
        return False
    return any(_glued(bare, form) or _misspelt(bare, form) for form in avoided)


def _recompounded(word: str, form: str, words: WordList) -> bool:
    """A compound with a new first half, such as "allowlist", is often too new for a dictionary."""
    for size in range(_SHORTEST_HALF, min(len(word), len(form)) - _SHORTEST_HALF + 1):
        new, old, last = word[:-size], form[:-size], form[-size:]
        if word.endswith(last) and all(map(curated_lemmas, (new, old, last))):
            return lemmas(new).isdisjoint(lemmas(old)) and not words.find(f"{new} {last}")
    return False


def _glued(word: str, form: str) -> bool:
    rests = {word.removeprefix(form), word.removesuffix(form)} - {word}
    return len(form) >= _SHORTEST_PART and any(
        rest in _SHORT_WORDS or (len(rest) >= _SHORTEST_PART and is_known(rest)) for rest in rests
    )


def _misspelt(word: str, form: str) -> bool:
    """One letter added, dropped or changed."""
    if max(len(word), len(form)) < _SHORTEST_MISSPELT or abs(len(word) - len(form)) > 1:
        return False
    short, long = sorted((word, form), key=len)
    at = next((at for at, letter in enumerate(short) if letter != long[at]), len(short))
    return short[at + (len(short) == len(long)) :] == long[at + 1 :]


def _split(candidate: str, avoided: set[str]) -> Iterator[str]:
    """Runs of words that spell a forbidden one: "water fall", "s-k-i"."""
    text = fold(candidate)
    parts = list(re.finditer(r"[^\W_]+", text))
    for first, opening in enumerate(parts):
        spelt = skeleton(opening[0])
        for part in parts[first + 1 :]:
            spelt += skeleton(part[0])
            if spelt in avoided:
                yield text[opening.start() : part.end()]
            if not any(form.startswith(spelt) for form in avoided):
                break
