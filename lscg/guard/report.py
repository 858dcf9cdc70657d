"""What the guard found and did for one request."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from lscg.guard.wire import Json
from lscg.words.entry import Match

Action = Literal["none", "logged", "revised", "rewritten", "masked", "blocked"]
"""From the mildest up."""
MOST_LISTED = 100


class Found(NamedTuple):
    choice: int | None
    field: str
    match: Match


class Violation(NamedTuple):
    choice: int
    rule: str
    draft: int
    """0 for the first reply, and 1 for its first revision."""


@dataclass
class Report:
    action: Action = "none"
    shortlist: list[str] = field(default_factory=list)
    matches: list[Found] = field(default_factory=list)
    violations: list[Violation] = field(default_factory=list)
    revisions: int = 0
    error: str | None = None
    """Why a check failed."""

    def did(self, action: Action) -> None:
        self.action = max(self.action, action, key=get_args(Action).index)

    def as_json(self, *, with_entries: bool = False) -> Json:
        """A client gets no entries, since they are the very words that must not reach it."""
        matches = [
            {"choice": choice, "field": path, "start": match.start, "end": match.end}
            | ({"entry": match.entry} if with_entries else {})
            for choice, path, match in self.matches[:MOST_LISTED]
        ]
        return {
            "action": self.action,
            "shortlist": self.shortlist,
            "match_count": len(self.matches),
            "matches": matches,
            "violations": [violation._asdict() for violation in self.violations],
            "revisions": self.revisions,
            "error": self.error,
        }
