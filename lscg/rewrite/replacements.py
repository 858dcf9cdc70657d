"""Applying the replacements that the list itself gives. No model is involved."""

from lscg.rewrite.inflection import inflected_like
from lscg.rewrite.splicing import outermost, splice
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
    return None if new is None else splice(sentence, match, new)
