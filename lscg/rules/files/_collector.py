"""Where every format puts its rules, and where they get their ids."""

from lscg.reading.rows import loss_in
from lscg.reading.source import MAX_FILE_BYTES, Source
from lscg.rules.files._always import MARK, unmarked, unmarked_heading
from lscg.rules.rule import Rule

# A model reads each rule under its context, so a long one would cost its length for each.
_MAX_CONTEXT_LENGTH = 1_000

Headings = tuple[str, ...]


class Collector(Source):
    def __init__(self, name: str, column: str | None) -> None:
        super().__init__(name, "rule file", "--rules-column (column= in Python)")
        self.column = column
        self.column_found = False
        self._found: list[tuple[int, str, Rule]] = []
        self._places: dict[str, str] = {}
        self._context: tuple[Headings, str, bool] = (), "", False
        self._length = 0
        self._reported: set[str] = set()

    def add(self, line: int, text: str, own_id: str = "", headings: Headings = ()) -> None:
        if loss := loss_in(text):
            self.report(line, f"skipped {loss}")
            return
        # Files joined with `cat` keep their byte-order marks, and exports pad with NULs.
        text = text.replace("\ufeff", "").replace("\0", "")
        text, is_marked = unmarked(text)
        if not any(map(str.isalpha, text)):
            if text or own_id:
                self.report(line, f"skipped {(text or own_id)[:40]!r}: it has no rule's text")
            return
        if loss := loss_in(own_id):
            raise self.error(line, f"the id is {loss}")
        if own_id := own_id.strip():
            self._claim(line, own_id)
        self.check_count(line, len(self._found) + 1)
        # The rules under a heading share one string.
        if headings != self._context[0]:
            plain = list(map(unmarked_heading, headings))
            context = _context([name for name, _ in plain if name])
            self._context = headings, context, any(is_marked for _, is_marked in plain)
        self._length += len(text)
        if self._length > MAX_FILE_BYTES:
            raise self.error(
                line,
                f"rules with their lead-ins may have {MAX_FILE_BYTES:,} characters in all",
            )
        rule = Rule(text, own_id, self._context[1], is_marked or self._context[2])
        self._found.append((line, self.sheet, rule))

    def has_id(self, own_id: str) -> bool:
        return own_id.strip() in self._places

    def report_once(self, line: int, message: str) -> None:
        if message not in self._reported:
            self._reported.add(message)
            self.report(line, message)

    def numbered_rules(self) -> list[Rule]:
        """Give each rule without an id its position. An own id never yields to a position."""
        rules = []
        for position, (line, sheet, rule) in enumerate(self._found, 1):
            name = rule.id or str(position)
            if not rule.id and name in self._places:
                while name in self._places:
                    name = f"#{name}"
                self.sheet, owner = sheet, self._places[str(position)]
                self.report(line, f"gave this rule the id {name!r}: {owner} has '{position}'")
            rules.append(Rule(rule.text, name, rule.context, rule.always))
        return rules

    def _claim(self, line: int, own_id: str) -> None:
        if own_id in self._places:
            raise self.error(line, f"the id {own_id!r} is also that of {self._places[own_id]}")
        sheet = f" of sheet {self.sheet!r}" if self.sheet else ""
        self._places[own_id] = f"the rule on line {line}{sheet}"


def _context(headings: list[str]) -> str:
    if sum(map(len, headings)) > _MAX_CONTEXT_LENGTH:
        headings = [name[: _MAX_CONTEXT_LENGTH // len(headings)] for name in headings]
    return " > ".join(filter(None, (" ".join(name.split()) for name in headings)))


def after_lead_in(lead_in: str, item: str) -> str:
    """Make an item stand alone: "You must not: feed the monkeys". A mark moves to the front."""
    if not lead_in:
        return item
    (lead_in, marks_all), (item, is_marked) = unmarked(lead_in), unmarked(item)
    colon = "" if lead_in[-1:] in ":.,!?\uff1a" else ":"
    return f"{MARK if marks_all or is_marked else ''} {lead_in}{colon} {item}".lstrip()
