"""How `lscg check` prints its findings."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass

from lscg.cli._console import printable
from lscg.cli._findings import Finding
from lscg.words.normalise import fold

_HIGHLIGHT, _RESET = "\x1b[1;31m", "\x1b[0m"


@dataclass
class Tally:
    matches: int = 0
    checked: int = 0
    with_matches: int = 0
    skipped: int = 0
    errors: int = 0

    def __str__(self) -> str:
        files = _count(max(self.checked, self.with_matches), "file", "files")
        parts = [
            f"{_count(self.matches, 'match', 'matches')} in {self.with_matches:,} of {files}"
            if self.matches
            else f"no matches in {files}"
        ]
        if self.skipped:
            parts.append(f"{_count(self.skipped, 'binary file', 'binary files')} skipped")
        if self.errors:
            parts.append(_count(self.errors, "error", "errors"))
        return "; ".join(parts)


def formatter(output_format: str, *, terminal: bool) -> Callable[[str, Finding], str]:
    if output_format == "jsonl":
        return _as_json
    if not terminal:
        return _as_text
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    opening, closing = ("[", "]") if plain else (_HIGHLIGHT, _RESET)

    def with_excerpt(file: str, finding: Finding) -> str:
        before, after = printable(finding.before.lstrip()), printable(finding.after)
        shown = printable(" ".join(finding.match.text.split()))
        return f"{_as_text(file, finding)}\n    {before}{opening}{shown}{closing}{after}"

    return with_excerpt


def _as_text(file: str, finding: Finding) -> str:
    match = finding.match
    text = " ".join(match.text.split())
    line = f'{file}:{finding.line}:{finding.column}: "{text}"'
    line += " is banned" if fold(text) == fold(match.entry) else f' matches "{match.entry}"'
    if match.replacement is not None:
        line += f'; use "{match.replacement}"' if match.replacement else "; leave it out"
    if match.note:
        line += f" ({' '.join(match.note.split())})"
    return printable(line)


def _as_json(file: str, finding: Finding) -> str:
    place = {"file": file, "line": finding.line, "column": finding.column}
    return json.dumps(place | finding.match._asdict())


def _count(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"
