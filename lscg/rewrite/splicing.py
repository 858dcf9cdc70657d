"""Putting new words into a sentence: capitals, the article before them, the gap they leave."""

import re

from lscg.words.wordlist import Match

_ARTICLE = re.compile(r"""(?<![\w'-])(an?)(\s+["'(\u201c\u2018]?)\Z""", re.IGNORECASE)
_ARTICLE_AND_WORD = re.compile(r"\b[Aa]n? (\w+)")
_VOWEL_SOUND = re.compile(
    r"(?!e[uw]|onc?e\b|ub|uk|uni(?![dmn])|unan|u[rst][aeiou])[aeiou]|hour|hono|honest|heir"
    r"|8|1[18]\b"
)
_INITIALISM = re.compile(r"[A-Z]{1,3}\b|[B-DF-HJ-NP-TV-Z]+\b|[A-Z]\d")
_LETTERS_NAMED_WITH_A_VOWEL = "AEFHILMNORSX"
_POSSESSIVE = re.compile(r"(['\u2019])s?(?!\w)")
_OPEN_QUOTE = re.compile(r"(?<!\w)['\u2018]\w")
_SENTENCE_START = re.compile(r"""(?:\A|[.!?]\s)["'(\u201c\u2018\s]*\Z""")
_ASIDES = ((", ", ","), ("(", ")"), (" \u2014 ", " \u2014"), (" \u2013 ", " \u2013"))


def outermost(matches: list[Match]) -> list[Match]:
    """The matches that don't overlap an earlier or a longer one."""
    kept: list[Match] = []
    for match in sorted(matches, key=lambda m: (m.start, -m.end, m.replacement is None)):
        if not kept or match.start >= kept[-1].end:
            kept.append(match)
    return kept


def splits_a_compound(text: str, match: Match) -> bool:
    """Whether a phrase takes only a part of a hyphenated word, as "find out" of "out-of-date"."""
    goes_on = re.match(r"-[^\W_]", text[match.end : match.end + 2])
    began = re.fullmatch(r"[^\W_]-", text[max(0, match.start - 2) : match.start])
    return " " in match.text and bool(goes_on or began)


def splice(sentence: str, match: Match, new: str) -> str:
    """Write `new` in the match's place. An empty one leaves the match out."""
    before, after = sentence[: match.start], sentence[match.end :]
    if not new:
        return _closed_up(before, after, capital=match.text[0].isupper())
    new = _cased(new, match, shouting=sentence.isupper())
    # A symbol needs no space around it, but a word does: "R&D".
    if before[-1:].isalnum() and new[0].isalnum() and not match.text[0].isalnum():
        before += " "
    if after[:1].isalnum() and new[-1].isalnum() and not match.text[-1].isalnum():
        after = " " + after
    # The full stop of "etc." may end the sentence too.
    if match.text.endswith(".") and not new.endswith(".") and _ends_a_sentence(match.text, after):
        after = "." + after
    if new.endswith(".") and not after.startswith(".."):
        after = after.removeprefix(".")
    return _with_article(before, new) + new + _with_possessive(before, match.text, new, after)


def with_fitting_articles(text: str, source: str) -> str:
    """Put "a" and "an" right wherever the text departs from its source."""
    for found in reversed(list(_ARTICLE_AND_WORD.finditer(text))):
        if found[0] not in source:
            before, following = text[: found.start(1)], text[found.start(1) :]
            text = _with_article(before, following) + following
    return text


def article_for(phrase: str) -> str:
    if _INITIALISM.match(phrase) and not phrase.startswith("A "):
        return "an" if phrase[0] in _LETTERS_NAMED_WITH_A_VOWEL else "a"
    return "an" if _VOWEL_SOUND.match(phrase.lower()) else "a"


def capitalised(text: str) -> str:
    """With a capital first letter, unless the first word has its own idea: "iPhone"."""
    return text[:1].upper() + text[1:] if text.split(" ")[0].islower() else text


def _cased(new: str, match: Match, *, shouting: bool) -> str:
    if new.lower() == match.entry.lower() and not new.islower():
        return new
    # Capitals that the entry has too are its spelling, and say nothing of this sentence.
    if match.text.isupper() and len(match.text) > 1 and (shouting or not match.entry.isupper()):
        return new.upper()
    if " " in match.text and match.text.istitle() and match.entry.islower():
        return " ".join(map(capitalised, new.split(" ")))
    if match.text[0].isupper() and (match.start == 0 or not match.entry[0].isupper()):
        return capitalised(new)
    return new


def _ends_a_sentence(abbreviation: str, after: str) -> bool:
    """A capital after any other abbreviation is more likely a name: "e.g. Paris"."""
    return not after or (abbreviation.lower() == "etc." and after[:2].lstrip().isupper())


def _with_article(before: str, following: str) -> str:
    found = _ARTICLE.search(before)
    if not found:
        return before
    head, old = before[: found.start()], found[1]
    shouting = (before + following).isupper()
    # Inside a sentence a capital A is a label: "plan A".
    if old == "A" and not shouting and not _SENTENCE_START.search(head):
        return before
    if re.match(r"(?:an?|the)\s", following, re.IGNORECASE):
        return head
    article = article_for(following.lower() if shouting else following)
    article = article.upper() if shouting else article.title() if old[0] == "A" else article
    return head + article + found[2]


def _with_possessive(before: str, old: str, new: str, after: str) -> str:
    """The kids' toys become the children's toys, and back."""
    found = _POSSESSIVE.match(after)
    in_quotes = _OPEN_QUOTE.search(before)
    if not found or in_quotes or old.endswith("s") == new.endswith("s") or new.endswith("ss"):
        return after
    return found[1] + ("" if new.endswith("s") else "s") + after[found.end() :]


def _closed_up(before: str, after: str, *, capital: bool) -> str:
    if _SENTENCE_START.search(before):
        after = after.lstrip(" ,;:-")
        return before + (capitalised(after) if capital else after)
    for opening, closing in _ASIDES:
        if before.endswith(opening) and after.startswith(closing):
            return before.removesuffix(opening).rstrip() + after.removeprefix(closing)
    if after.startswith((" ", "-")):
        after = after[1:]
        return _with_article(before, after) + after
    return before.rstrip(" ,-") + after
