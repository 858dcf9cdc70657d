"""Splitting text into comparable words."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")
# The ending of a contraction or a possessive is no word of its own: "dog's" holds only "dog".
_CLITIC = re.compile(r"(?<=[^\W_])(?:n't|'(?:s|d|m|re|ve|ll))(?![^\W_])")
# Without these, "won't" would leave "wo".
_IRREGULAR_NEGATIONS = {"won't": "will", "can't": "can", "shan't": "shall"}
_IRREGULAR_NEGATION = re.compile(rf"\b(?:{'|'.join(_IRREGULAR_NEGATIONS)})\b")


def fold(text: str) -> str:
    """Remove differences of case, Unicode form, apostrophe and invisible characters."""
    if text.isascii():
        return text.lower()
    visible = "".join(char for char in text if unicodedata.category(char) != "Cf")
    folded = unicodedata.normalize("NFKC", visible).casefold()
    return unicodedata.normalize("NFKC", folded).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def words_of(text: str) -> list[str]:
    regular = _IRREGULAR_NEGATION.sub(lambda found: _IRREGULAR_NEGATIONS[found[0]], fold(text))
    return _WORD.findall(_CLITIC.sub("", regular))


def sentence_key(text: str) -> str:
    """The same key for sentences that differ only in case, spacing or punctuation."""
    return "".join(_WORD.findall(fold(text)))
