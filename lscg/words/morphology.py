"""English stems, lemmas and inflections of folded words. Nothing here downloads data."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from lscg.words.lexicon import curated_lemmas, forms_by_lemma, wide_table
from lscg.words.normalise import IRREGULAR_NEGATIONS

_CACHED_WORDS = 200_000
_NEGATION = "n't"
# Closed classes don't inflect: "us" is no form of "we", nor "ins" of "in", nor "its" of "it".
_FUNCTION_WORDS = frozenset(
    """a an the this that these those i me my we us our ours you your yours he him his she her
    hers it its they them their theirs who whom whose and or but nor if as so than at by for from
    in into of on onto to with no not""".split()  # noqa: SIM905
)
_REGULAR_ENDINGS = ("s", "ed", "ing", "ier", "iest")
_CONSONANT_Y = re.compile(r"[^aeiou]y$")
_SHORT_SYLLABLE = re.compile(r"(?:[^aeiou]|qu)[aeiou][b-df-hj-np-tvz]$")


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


def lemmas(word: str) -> frozenset[str]:
    """The word and its lemmas under any part of speech: "leaves" gives "leaf" and "leave"."""
    if word.endswith(_NEGATION):
        verb = IRREGULAR_NEGATIONS.get(word, word.removesuffix(_NEGATION))
        return frozenset((word, verb, *curated_lemmas(verb)))
    if word in _FUNCTION_WORDS:
        return frozenset((word,))
    found = curated_lemmas(word)
    # The wide table speaks only where the curated one knows the word as nothing but itself.
    if found.count(word) == len(found):
        if (lemma := _wide_lemma(word)) is not None:
            found.append(lemma)
        found = [lemma for lemma in found or _regular_bases(word) if _inflects(lemma)]
    return frozenset((word, *found))


def forms_of(word: str) -> frozenset[str]:
    """The inverse of `lemmas`: every word that has this one among its lemmas."""
    forms = {word, *forms_by_lemma().get(word, ()), *_regular_forms(word)}
    forms.update([form + _NEGATION for form in forms if form == word or curated_lemmas(form)])
    # "wouldn't" and the like are covered above, and "won't" here.
    forms.update(form for form, verb in IRREGULAR_NEGATIONS.items() if verb in forms)
    return frozenset(form for form in forms if word in lemmas(form))


def _inflects(lemma: str) -> bool:
    return len(lemma) > 1 and lemma not in _FUNCTION_WORDS


def _wide_lemma(word: str) -> str | None:
    # A lone surrogate can't be looked up, and is in no table.
    lemma = wide_table().get(word) if word.isprintable() else None
    return None if lemma is None else lemma.lower()


def _regular_forms(base: str) -> set[str]:
    """Stress decides whether a last consonant doubles, so both spellings count."""
    forms = {base + "s"}
    if base.endswith(("s", "x", "z", "ch", "sh", "o")):
        forms.add(base + "es")
    if len(base) < 3:
        return forms
    if _CONSONANT_Y.search(base):
        forms.update(base[:-1] + ending for ending in ("ies", "ied", "ier", "iest"))
    if base.endswith("e"):
        return forms | {base + "d", base + "ing", base[:-1] + "ing"}
    roots = [base, base + base[-1]] if _SHORT_SYLLABLE.search(base) else [base]
    if base.endswith("c"):
        roots.append(base + "k")
    return forms | {root + ending for root in roots for ending in ("ed", "ing")}


def _regular_bases(word: str) -> list[str]:
    if not word.endswith(_REGULAR_ENDINGS):
        return []
    roots = [word[:-cut] for cut in range(1, min(5, len(word)))]
    guesses = {root + letter for root in roots for letter in ("", "e", "y")}
    return [base for base in guesses if word in _regular_forms(base)]
