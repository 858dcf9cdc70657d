"""The marks that put a rule, or a section's rules, on every shortlist."""

import re

MARK = "[always]"

_NAME = r"always(?:[ _-]?on)?"
_YES, _NO = "true|yes|y|x|1|[\u2713\u2714\u2705]", "false|no|n|0"
# Only at either end: "need not (always) sign" is no mark. A Markdown cell comes in brackets.
_MARK = re.compile(
    rf"\A(?:[\[(]{_NAME}[\])]|always on:)"
    rf"|[\[(]{_NAME}(?:: (?:{_YES}|(?P<no>{_NO})))?[\])](?=[.:]?\Z)",
    re.IGNORECASE,
)
# A bare "Always" is no mark: it starts the rules below it, as "Never" does.
_HEADING = re.compile(r"always[ _-]on(?: rules)?:?", re.IGNORECASE)
_CELL = re.compile(rf"{_NAME}: (?:({_YES})|{_NO})", re.IGNORECASE)


def is_always_column(name: str) -> bool:
    return bool(re.fullmatch(_NAME, name.strip(), re.IGNORECASE))


def unmarked(text: str) -> tuple[str, bool]:
    """A rule without its mark, and whether it had one."""
    if not (mark := _MARK.search(text := text.strip())):
        return text, False
    return (text[: mark.start()].rstrip() + text[mark.end() :]).strip(), not mark["no"]


def unmarked_heading(heading: str) -> tuple[str, bool]:
    """A table's cell comes under its column's name, as in "always: yes"."""
    if cell := _CELL.fullmatch(heading.strip()):
        return "", bool(cell[1])
    return ("", True) if _HEADING.fullmatch(heading.strip()) else unmarked(heading)
