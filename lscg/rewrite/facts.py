"""What a rewrite must carry over: numbers, names, negation, and most of the other words."""

import re
from collections import Counter

from lscg.words.lexicon import curated_lemmas
from lscg.words.morphology import lemmas
from lscg.words.normalise import fold, words_of
from lscg.words.wordlist import WordList

_COUNTING = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty"""
_TENS = "thirty forty fifty sixty seventy eighty ninety hundred"
_NUMBER_WORDS = {
    **{word: str(value) for value, word in enumerate(_COUNTING.split())},
    **{word: str(10 * value) for value, word in enumerate(_TENS.split(), 3)},
    **{word: word for word in ("thousand", "million", "billion", "half", "twice", "dozen")},
    **{word: word for word in ("second", "third", "fourth", "fifth", "first")},
}
_IMPLIED_NUMBERS = {"2": "pair|couple|both|fortnight", "10": "decade", "100": "centur[yi]"}
_NUMBER = re.compile(r"(?:(?<!\w)-)?[$\u00a3\u20ac]?\d+(?:[.,:/]\d+)*%?|[^\W\d_]+")
_NEGATION = re.compile(
    r"n't\b|\b(?:not|no|never|none|nobody|nothing|nowhere|neither|nor|cannot|without)\b"
)
_NEGATIVE_WORD = re.compile(r"(?:un|non|dis|i[lmnr])(\w{3,})|(\w{3,})less")
_NO_NAMES = frozenset({"id", "internet", "ok", "pc", "tv"})
_NAME = re.compile(r"[^\W_]+")
_OPENS_A_SENTENCE = re.compile(r"(?:\A|[.!?:]\s|[\"\u201c])[\W_]*\Z")
_GRAMMAR = """a an the this that these those i me my we us our you your he him his she her it its
    they them their there here who whom whose which what when where why how and or but if as so
    than at by for from in into of on onto to with is are was were be been while because although
    some any each every all both another after before during since until unless"""
GRAMMAR_WORDS = frozenset(_GRAMMAR.split())

_MOST_LOST = 0.5
_SPARE_WORDS = 3


def changed_fact(source: str, candidate: str, words: WordList) -> str | None:
    """What the candidate changes, in words that fit "it changes ..."."""
    rest = words.mask(source, mask=" ")
    if not _numbers(rest) <= _numbers(candidate) or _new_numbers(source, candidate):
        return "a number"
    added = len(_NEGATION.findall(fold(candidate))) - len(_NEGATION.findall(fold(source)))
    if not 0 <= added <= _unpacked_negations(source, candidate):
        return "a negation"
    if _changes_a_name(source, rest, candidate):
        return "a name"
    drifts = lost_words(rest, candidate) > _MOST_LOST * len(_content(rest))
    if drifts or not _is_of_like_length(source, rest, candidate, words):
        return "too much"
    return None


def lost_words(source: str, candidate: str) -> int:
    """How many of the source's content words the candidate has in no form."""
    present = {lemma for word in words_of(candidate) for lemma in lemmas(word)}
    return sum(present.isdisjoint(lemmas(word)) for word in _content(source))


def _content(text: str) -> list[str]:
    return [word for word in words_of(text) if word not in GRAMMAR_WORDS]


def _numbers(text: str) -> Counter[str]:
    found = (_NUMBER_WORDS.get(part, part) for part in _NUMBER.findall(fold(text)))
    return Counter(part for part in found if part in _NUMBER_WORDS or not part.isalpha())


def _new_numbers(source: str, candidate: str) -> bool:
    added = _numbers(candidate) - _numbers(source)
    # "One" is as often a pronoun, and a forbidden "pair" may well become "two".
    if not re.search(r"\b1\b", candidate):
        del added["1"]
    for number, pattern in _IMPLIED_NUMBERS.items():
        if re.search(rf"\b(?:{pattern})", fold(source)):
            del added[number]
    # "The first step" for "the initial step", "a second" for "a moment"; but not for "third".
    if _numbers(source) <= _numbers(candidate):
        del added["first"], added["second"]
    return bool(added)


def _unpacked_negations(source: str, candidate: str) -> int:
    """How many words lose a negative affix, which a "not" may replace: "impossible", "useless"."""
    old, new = set(words_of(source)), set(words_of(candidate))
    negatives = filter(None, map(_NEGATIVE_WORD.fullmatch, old - new))
    return sum((found[1] or found[2]) in new - old for found in negatives)


def is_headline(text: str) -> bool:
    """Whether capitals mark its style, and so no name."""
    content = [word for word in _NAME.findall(text) if word.lower() not in GRAMMAR_WORDS]
    return len(content) > 1 and not any(word[0].islower() for word in content)


def _changes_a_name(source: str, rest: str, candidate: str) -> bool:
    headline = is_headline(source)
    old, new = (set(_NAME.findall(fold(text))) for text in (source, candidate))
    names = _names(source, headline)
    lost = names.intersection(_NAME.findall(fold(rest))) - new
    # A forbidden name may give way to another.
    invented = _names(candidate, headline) - old - _NO_NAMES if names <= new else set()
    return bool(lost or invented)


def _names(text: str, headline: bool) -> set[str]:
    """Capitalised words. Where any word would be, only those that are no common word."""
    names = set()
    for found in _NAME.finditer(text):
        word = fold(found[0])
        if found[0].islower() or word in GRAMMAR_WORDS or word.isdecimal():
            continue
        anyway = headline or _OPENS_A_SENTENCE.search(text[: found.start()])
        if not (anyway and (curated_lemmas(word) or word in _NUMBER_WORDS)):
            names.add(word)
    return names


def _is_of_like_length(source: str, rest: str, candidate: str, words: WordList) -> bool:
    """Each forbidden word may grow into three, which leaves no room for a preamble or a remark."""
    size, forbidden = len(words_of(source)), len(words_of(source)) - len(words_of(rest))
    # A whole phrase may shrink to one word.
    least = (size - forbidden + min(forbidden, len(words.find(source)))) / 2
    return least <= len(words_of(candidate)) <= size * 1.25 + 2 * forbidden + _SPARE_WORDS
