"""Making spellings comparable."""

import re
import unicodedata

import regex

APOSTROPHES = "'\u2018\u2019\u02bc\uff07"
HYPHENS = "-\u2010\u2011\u2013\uff0d"
INVISIBLE = regex.compile(r"[\p{Cf}\p{Default_Ignorable_Code_Point}]+")

# Turkish pairs a dotless i with I, so no case-blind comparison can keep it apart from i.
_PLAIN = str.maketrans(
    dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(HYPHENS, "-") | {"\u0131": "i"}
)
_WORD = re.compile(r"[^\W_]+")
# The ending of a contraction or a possessive is no word of its own: "dog's" holds only "dog".
_CLITIC = re.compile(r"(?<=[^\W_])(?:n't|'(?:s|d|m|re|ve|ll))(?![^\W_])")
# Without these, "won't" would leave "wo".
IRREGULAR_NEGATIONS = {"won't": "will", "can't": "can", "shan't": "shall"}
_IRREGULAR_NEGATION = re.compile(rf"\b(?:{'|'.join(IRREGULAR_NEGATIONS)})\b")


def fold(text: str) -> str:
    """Remove differences of case, Unicode form, apostrophe and invisible characters."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", INVISIBLE.sub("", text))
    # Lower-casing a dotted capital I leaves its dot behind as a combining mark.
    folded = decomposed.casefold().translate(_PLAIN).replace("i\u0307", "i")
    return unicodedata.normalize("NFKC", folded)


def skeleton(folded: str) -> str:
    """Drop the combining marks, so that a word's beginning is a prefix of the whole word."""
    if folded.isascii():
        return folded
    decomposed = unicodedata.normalize("NFD", folded)
    return "".join(char for char in decomposed if unicodedata.category(char)[0] != "M")


def words_of(text: str) -> list[str]:
    regular = _IRREGULAR_NEGATION.sub(lambda found: IRREGULAR_NEGATIONS[found[0]], fold(text))
    return _WORD.findall(_CLITIC.sub("", regular))


def sentence_key(text: str) -> str:
    """The same key for sentences that differ only in case, spacing or punctuation."""
    return "".join(_WORD.findall(fold(text)))
