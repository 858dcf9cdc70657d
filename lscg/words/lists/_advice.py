"""Turning what a list says to write instead into one usable replacement."""

import re

from lscg.words.lexicon import is_verb

_NO_ADVICE = frozenset({"", "-", "--", "\u2013", "\u2014", "n/a", "#n/a", "?", "tbd"})
# Only in brackets, or spelled out: a bare "remove" is a fine replacement for "eliminate".
_OMIT = re.compile(
    r"[(\[<](?:omit|delete|remove|cut|drop|nothing|leave (?:it )?out)\b[^)\]>]*[)\]>]"
    r"|(?:leave it out|(?:omit|delete|remove) it)$",
    re.IGNORECASE,
)
_INSTRUCTION = re.compile(
    r"be (?:more )?(?:specific|precise|clear|concrete|direct|explicit)\b"
    r"|(?:avoid|rephrase|reword|rewrite|specify|omit|delete) (?:it|this|the|if|when|unless|or)\b"
    r"|avoid (?:using|saying)\b|too (?:vague|wordy|(?:in)?formal|generic|casual)\b"
    r"|(?:name|describe) the\b|(?:say|state|explain) (?:what|who|which|how|why)\b"
    r"|use (?:sparingly|only|with care|an? (?:more|less|simpler|specific|plain))\b"
    r"|(?:don't|do not|never) (?:use|say|write)\b|consider \w+ing\b",
    re.IGNORECASE,
)
# Beside a verb these are its replacement, and beside any other word they say what to do with it.
_BARE_INSTRUCTIONS = dict.fromkeys(("omit", "delete", "remove"), "")
_BARE_INSTRUCTIONS |= dict.fromkeys(("avoid", "rephrase", "reword", "rewrite", "specify"), "note")
_OPTIONAL_PLURAL = re.compile(r"(?<=[a-z])\(e?s\)")
_QUOTED = re.compile(r'["\u201c]([^"\u201d]+)["\u201d]')
_END_OF_FIRST_CHOICE = re.compile(r",\s|;|\||\s/\s|\n|(?:^|\s)\(")


def read_advice(advice: str, note: str | None = None) -> tuple[str | None, str | None]:
    """Give the first choice, and a note that keeps the whole advice if there was more to it."""
    advice = advice.strip()
    if advice.lower() in _NO_ADVICE:
        return None, note
    first: str | None
    if omit := _OMIT.match(advice):
        first, whole = "", omit.end() == len(advice)
    elif _INSTRUCTION.match(advice):
        first, whole = None, False
    elif quoted := _QUOTED.match(advice):
        first, whole = quoted[1], quoted.end() == len(advice)
    else:
        first = _END_OF_FIRST_CHOICE.split(advice, maxsplit=1)[0]
        first = _OPTIONAL_PLURAL.sub("", first).strip() or None
        whole = first == advice
    return first, note if whole else join_notes(advice, note)


def as_meant_for(
    word: str, replacement: str | None, note: str | None
) -> tuple[str | None, str | None]:
    """A bare "remove" replaces "eliminate", but says to leave "basically" out."""
    advice = (replacement or "").lower().rstrip(".")
    # "Cut" and "drop" are nouns too, but never adverbs.
    omits_an_adverb = advice in ("cut", "drop") and word.endswith("ly")
    meaning = "" if omits_an_adverb else _BARE_INSTRUCTIONS.get(advice)
    if meaning is None or is_verb(word.lower().split()[0]):
        return replacement, note
    return (None, join_notes(replacement, note)) if meaning else ("", note)


def join_notes(*notes: str | None) -> str | None:
    return "; ".join(filter(None, notes)) or None
