"""Turning what a list says to write instead into one usable replacement."""

import re

_NO_ADVICE = frozenset({"", "-", "--", "\u2013", "\u2014", "n/a", "#n/a", "?", "tbd"})
# Only in brackets, or spelled out: a bare "remove" is a fine replacement for "eliminate".
_OMIT = re.compile(
    r"[(\[<](?:omit|delete|remove|cut|drop|nothing|leave (?:it )?out)\b[^)\]>]*[)\]>]"
    r"|(?:leave it out|(?:omit|delete|remove) it)$",
    re.IGNORECASE,
)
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
    elif quoted := _QUOTED.match(advice):
        first, whole = quoted[1], quoted.end() == len(advice)
    else:
        first = _END_OF_FIRST_CHOICE.split(advice, maxsplit=1)[0].strip() or None
        whole = first == advice
    return first, note if whole else join_notes(advice, note)


def join_notes(*notes: str | None) -> str | None:
    return "; ".join(filter(None, notes)) or None
