"""Giving a replacement the form of the word that it replaces: "utilised" asks for "used"."""

import re

import lemminflect

from lscg.words.morphology import is_known, lemmas, likeliest_lemma
from lscg.words.normalise import fold

_AUXILIARY = re.compile(
    r"(?:\b(?:ha(?:s|d|ve|ving)|is|are|am|was|were|be|been|being|gets?|got|an?|the)(?:n't)?|'ve)"
    r"(?: (?:not|never|also|already|just|\w+ly))* \Z"
)
_SUBJECT = re.compile(r"\b(?:he|she|it|who|which|that)(?: \w+ly)? \Z")
_CONTRACTION = re.compile(r"n't\b|'(?:ve|re|ll|d|m)\b|\b(?:it|that|there)'s")
_NEGATED = ("does", "did", "has", "had", "is", "are", "was", "were", "could", "would", "should")
_AFTER_THE_HEAD = ("of", "in", "on", "for", "with", "to", "at")
_PARTS_OF_SPEECH = {"N": "NOUN", "V": "VERB", "J": "ADJ", "R": "ADV"}
_ENDINGS = {"s": ("NNS", "VBZ"), "ed": ("VBD", "VBN"), "ing": ("VBG",)}
_DEGREES = {"JJR": "more", "RBR": "more", "JJS": "most", "RBS": "most"}


def fitted_synonym(synonym: str, *, found: str, before: str) -> str:
    """A model mostly inflects its synonyms itself, so only a plain dictionary word is changed."""
    if any(_is_inflected(word) for word in fold(synonym).split()):
        return synonym
    lemma = likeliest_lemma(fold(found))
    return inflected_like(synonym, entry=lemma, found=found, before=before, guess=False) or synonym


def inflected_like(
    replacement: str, *, entry: str, found: str, before: str, guess: bool = True
) -> str | None:
    """None if `found` is no inflection of the entry, as "utilisation" is none of "utilise"."""
    listed, written = (re.findall(r"[^\W_]+", fold(text)) for text in (entry, found))
    if not replacement or "".join(listed) == "".join(written):
        return replacement
    changed = [(a, b) for a, b in zip(listed, written, strict=False) if a != b]
    if len(listed) != len(written) or len(changed) != 1:
        return None
    if _CONTRACTION.search(fold(replacement)):
        # It would keep its own tense, unless it is the verb's negation: "did not" gives "didn't".
        negated = written[0] in _NEGATED and written[1:] == ["not"] and " " not in replacement
        return written[0] + replacement[-3:] if negated else None
    tags = _tags(*changed[0], fold(before))
    words = replacement.split(" ")
    # A tag that the dictionary has for the replacement beats one that needs a guess.
    for guessing in (False, True) if guess else (False,):
        for tag in tags:
            at = _head(words, tag)
            if form := _form(words[at], tag, guess=guessing):
                return " ".join([*words[:at], form, *words[at + 1 :]])
    return None


def _is_inflected(word: str) -> bool:
    return len(lemmas(word)) > 1


def _tags(lemma: str, form: str, before: str) -> list[str]:
    """The Penn tags under which `lemma` becomes `form`, likeliest first."""
    known = lemminflect.getAllInflections(lemma)
    tags = [tag for tag, forms in known.items() if form in forms]
    if not tags:
        tags = [tag for end, own in _ENDINGS.items() if form.endswith(end) for tag in own]
        tags = [tag for tag in tags if _is_regular(lemma, form, tag)]
    # The dictionary lists no participle where it is the same as the past tense.
    if "VBD" in tags and "VBN" not in known:
        tags.append("VBN")
    likeliest = (
        "VBN" if _AUXILIARY.search(before) else "VBD",
        "VBZ" if _SUBJECT.search(before) else "NNS",
    )
    return sorted(tags, key=lambda tag: (tag not in likeliest, tag))


def _is_regular(lemma: str, form: str, tag: str) -> bool:
    guessed = lemminflect.getAllInflectionsOOV(lemma, _PARTS_OF_SPEECH[tag[0]]).get(tag, ())
    return form in guessed or form in (lemma + "s", lemma + "es", lemma + "ed", lemma + "ing")


def _head(words: list[str], tag: str) -> int:
    """The word that takes the ending: "*made* use of", "test *periods*", "*points* of view"."""
    if tag[0] == "V":
        return int(len(words) > 1 and words[0].endswith("ly") and not _form(words[0], "VB"))
    ends = (at for at in range(1, len(words)) if words[at] in _AFTER_THE_HEAD)
    return next(ends, len(words)) - 1


def _form(word: str, tag: str, *, guess: bool = False) -> str | None:
    lower = word.lower()
    known = lemminflect.getAllInflections(lower, _PARTS_OF_SPEECH[tag[0]])
    forms = known.get(tag) or (known.get("VBD") if tag == "VBN" else None)
    if not forms and guess:
        if tag in _DEGREES:
            return f"{_DEGREES[tag]} {word}"
        if _is_inflected(lower) and not lemminflect.getAllInflections(lower):
            return word
        forms = lemminflect.getAllInflectionsOOV(lower, _PARTS_OF_SPEECH[tag[0]]).get(tag)
        # A word that is known but not as a verb has no tenses: "mained". A new one may have.
        if forms and tag[0] == "V" and is_known(lower) and not is_known(forms[0]):
            return None
    if not forms:
        return None
    form = str(forms[0])
    shared = next((at for at, (a, b) in enumerate(zip(lower, form, strict=False)) if a != b), None)
    shared = min(len(lower), len(form)) if shared is None else shared
    return word[:shared] + form[shared:]
