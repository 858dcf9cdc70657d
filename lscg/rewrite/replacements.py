"""Applying the replacements that the list itself gives. No model is involved."""

import re

from lscg.rewrite.inflection import inflected_like
from lscg.rewrite.splicing import outermost, splice, splits_a_compound
from lscg.words.wordlist import Match, WordList


def with_listed_replacements(sentence: str, words: WordList) -> str:
    """Skips a replacement that is forbidden too, alone or with its new neighbours."""
    remaining = words.find(sentence)
    # From the end, as a splice moves only what follows it and the article before it.
    limit = len(sentence)
    while due := [m for m in outermost(remaining) if m.start < limit and m.replacement is not None]:
        match = due[-1]
        limit = match.start
        changed = _replaced(sentence, match)
        if changed is None:
            continue
        left = words.find(changed)
        elsewhere = [m for m in remaining if m.end <= match.start or m.start >= match.end]
        if len(left) <= len(elsewhere):
            sentence, remaining = changed, left
    return sentence


def _replaced(sentence: str, match: Match) -> str | None:
    new = inflected_like(
        match.replacement or "", entry=match.entry, found=match.text, before=sentence[: match.start]
    )
    if (
        new is None
        or splits_a_compound(sentence, match)
        or (not new and _stands_alone(sentence, match))
    ):
        return None
    if not new and (repeat := _repeated_before(sentence, match)):
        match = match._replace(start=repeat.start(), text=sentence[repeat.start() : match.end])
    return splice(sentence, match, new)


def _stands_alone(sentence: str, match: Match) -> bool:
    """Leaving out a whole sentence or quotation would leave only its punctuation."""
    before, after = sentence[: match.start], sentence[match.end :]
    quoted = before.endswith(('"', "\u201c")) and re.match(r'[.,!?]*["\u201d]', after)
    return bool(quoted) or not any(map(str.isalnum, before + after))


def _repeated_before(sentence: str, match: Match) -> re.Match[str] | None:
    """The comma of "very, very" goes with the words."""
    return re.search(rf"(?i)\b(?:{re.escape(match.text)}, )+\Z", sentence[: match.start])
