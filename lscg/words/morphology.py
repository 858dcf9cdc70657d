"""English stems, lemmas and inflections of folded words. Nothing here downloads data."""

import re
from collections.abc import Callable, Collection, Iterator, Set
from functools import cache, lru_cache

from lscg.words.lexicon import (
    curated_forms_that_open_otherwise,
    curated_lemmas,
    forms_by_lemma,
    wide_table,
)
from lscg.words.normalise import IRREGULAR_NEGATIONS

_CACHED_WORDS = 200_000
_NEGATION = "n't"
# Closed classes don't inflect: "us" is no form of "we", nor "ins" of "in", nor "its" of "it".
_FUNCTION_WORDS = frozenset(
    """a an the this that these those i me my we us our ours you your yours he him his she her
    hers it its they them their theirs who whom whose and or but nor if as so than at by for from
    in into of on onto to with no not""".split()  # noqa: SIM905
)
# What a lemma may have in place of an ending, by the ending's last letter.
_ENDINGS = {
    "s": [("s", [""]), ("es", ["", "is"]), ("ies", ["y"]), ("ices", ["ex", "ix"])],
    "d": [("ed", ["", "e"]), ("ied", ["y"])],
    "g": [("ing", ["", "e"]), ("ying", ["ie"])],
    "r": [("er", ["", "e"]), ("ier", ["y"])],
    "t": [("est", ["", "e"]), ("iest", ["y"])],
    "i": [("i", ["us", "o"])],
    "a": [("a", ["um", "on"]), ("ata", ["a"])],
    "n": [("en", [""])],
    "e": [("ae", ["a"])],
}
_SWAPS = [(own, ending) for rules in _ENDINGS.values() for ending, owns in rules for own in owns]
_ENDINGS_FOR = {own: [ending for same, ending in _SWAPS if same == own] for own, _ in _SWAPS}
_LONGEST_LAST_PART = 8
_VOWELS = re.compile(r"[aeiouy]+")
_CONSONANT_Y = re.compile(r"[^aeiou]y$")
_SHORT_SYLLABLE = re.compile(r"(?:[^aeiou]|qu)[aeiou][b-df-hj-np-tvxz]$")


@cache
def _stemmer() -> Callable[[str], str]:
    # Imported late: nltk takes longer to import than a whole check takes.
    from nltk.stem.snowball import EnglishStemmer

    stem_of: Callable[[str], str] = EnglishStemmer().stem
    return stem_of


@lru_cache(_CACHED_WORDS)
def stem(word: str) -> str:
    return _stemmer()(word)


@lru_cache(_CACHED_WORDS)
def likeliest_lemma(word: str) -> str:
    import simplemma

    return simplemma.lemmatize(word, lang="en").casefold()


def is_known(word: str) -> bool:
    return word in _FUNCTION_WORDS or bool(curated_lemmas(word) or _wide_lemma(word))


def lemmas(word: str, among: Set[str] | None = None) -> set[str]:
    """The word and its lemmas under any part of speech: "leaves" gives "leaf" and "leave".

    With `among`, only those in it. That spares most work, and most texts the wide table.
    """
    if word.endswith(_NEGATION):
        verb = IRREGULAR_NEGATIONS.get(word, word.removesuffix(_NEGATION))
        found = {word, verb, *curated_lemmas(verb)}
    elif word in _FUNCTION_WORDS:
        found = {word}
    else:
        curated = curated_lemmas(word)
        found = {word, *curated}
        # The table has "weed" as a past tense of "wee", which no reader would think of.
        if word.endswith("eed") and word in curated:
            found = {word}
        elif len(found) == 1:
            found.update(_guessed_lemmas(word, among, known=bool(curated)))
    return found if among is None else found & among


def forms_of(word: str) -> frozenset[str]:
    """The inverse of `lemmas`: every word that has this one among its lemmas."""
    forms = {word, *forms_by_lemma().get(word, ()), *_regular_forms(word)}
    forms.update([form + _NEGATION for form in forms if form == word or curated_lemmas(form)])
    # "wouldn't" and the like are covered above, and "won't" here.
    forms.update(form for form, verb in IRREGULAR_NEGATIONS.items() if verb in forms)
    return frozenset(form for form in forms if lemmas(form, {word}))


def openings_of_forms(word: str) -> list[str]:
    """Each of `forms_of` starts with one of these, which are far quicker to list."""
    regular, listed = word[:-1], forms_by_lemma().get(word, ())
    irregular = [form for form in listed if not form.startswith(regular)]
    negations = [form for form, verb in IRREGULAR_NEGATIONS.items() if verb in (word, *listed)]
    return [regular, *irregular, *negations]


def other_openings(words: Collection[str], length: int) -> Iterator[str]:
    """A form without "n't" shares its first `length` letters with its lemma or with one of these.

    Where that is shorter, it starts with all of it. Unlike `forms_of`, this needs no wide table.
    """
    irregular = curated_forms_that_open_otherwise(length)
    # From the third letter on, a word may end in another that inflects: "oxman", "outgo".
    for cut in (0, *range(2, length)):
        for word in words:
            if word[cut:] in irregular:
                yield from (word[:cut] + form for form in irregular[word[cut:]])
    for word in words:
        for size in range(max(1, len(word) - length + 1), 3):
            yield from (word[:-size] + ending for ending in _ENDINGS_FOR.get(word[-size:], ()))


def _guessed_lemmas(word: str, among: Set[str] | None, *, known: bool) -> Iterator[str]:
    """For a word that the curated table lacks, or has only as a word of its own."""
    guesses = [
        word[: -len(ending)] + replacement
        for ending, replacements in _ENDINGS.get(word[-1:], ())
        if word.endswith(ending)
        for replacement in replacements
    ]
    guesses += [guess[:-1] for guess in guesses if guess[-2:-1] == guess[-1:] or guess[-1:] == "k"]
    if not known:
        # A compound inflects as its last part does: "outsold", "fishwives".
        for cut in range(max(2, len(word) - _LONGEST_LAST_PART), len(word) - 2):
            guesses += [word[:cut] + lemma for lemma in curated_lemmas(word[cut:])]
    for guess in guesses:
        if (among is None or guess in among) and guess != word and _inflects(guess):
            regular = word in _regular_forms(guess)
            # A known word needs both: "congratulations" is a form, and "news" is not.
            if known:
                if regular and _wide_lemma(word) == guess:
                    yield guess
            elif regular or _wide_lemma(word) == guess:
                yield guess


def _inflects(lemma: str) -> bool:
    return len(lemma) > 1 and lemma not in _FUNCTION_WORDS


def _wide_lemma(word: str) -> str | None:
    # A lone surrogate can't be looked up, and is in no table.
    lemma = wide_table().get(word) if word.isprintable() else None
    return None if lemma is None else lemma.lower()


def _regular_forms(base: str) -> set[str]:
    forms = {base + "s"}
    if base.endswith(("s", "x", "z", "ch", "sh", "o")):
        forms.add(base + "es")
    if _CONSONANT_Y.search(base):
        forms.update(base[:-1] + ending for ending in ("ies", "ied", "ier", "iest"))
    if base.endswith("e"):
        return forms | {base + "d", base + "ing", base[:-1] + "ing"}
    roots = [base]
    if _SHORT_SYLLABLE.search(base):
        # One syllable doubles its last consonant. With more, or an x, either is seen.
        always = len(_VOWELS.findall(base)) == 1 and not base.endswith("x")
        roots = [base + base[-1], *(() if always else roots)]
    if base.endswith("c"):
        roots.append(base + "k")
    return forms | {root + ending for root in roots for ending in ("ed", "ing")}
