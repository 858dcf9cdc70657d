"""From a user's labelled rows to the examples that the filter and the judge train on."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from lscg.errors import LscgError
from lscg.rules.question import LABELS, LONGEST_PASSAGE, Question
from lscg.rules.rule import Rule, under_context
from lscg.rules.wording import encodable
from lscg.words.normalise import sentence_key

Examples = Mapping[str, Sequence[int]]
"""Texts, each with the positions of the rules that bind it."""

_FEWEST_TEXTS = 10
_FEWEST_OF_A_KIND = 5

logger = logging.getLogger(__name__)


class Judged(NamedTuple):
    question: Question
    label: str


def labelled(pairs: Iterable[tuple[str, str]], rules: Sequence[Rule]) -> Examples:
    """Texts that differ only in case or punctuation are one, so that none is on both sides."""
    read = _row_reader(rules)
    spellings: dict[str, str] = {}
    examples: dict[str, set[int]] = {}
    for number, (text, rule) in enumerate(pairs, start=1):
        text, position = read(f"pair {number}", text, rule)
        text = spellings.setdefault(sentence_key(text) or text, text)
        examples.setdefault(text, set()).add(position)
    if len(examples) < _FEWEST_TEXTS:
        raise LscgError(f"training needs {_FEWEST_TEXTS} different texts, and has {len(examples)}")
    return {text: sorted(positions) for text, positions in examples.items()}


def judged(verdicts: Iterable[tuple[str, str, str]], rules: Mapping[Rule, str]) -> list[Judged]:
    """None of them, with a warning, if they are too few or too alike to teach a judge."""
    read, wordings, rows = _row_reader(list(rules)), list(rules.values()), []
    for number, (text, rule, label) in enumerate(verdicts, start=1):
        if label not in LABELS:
            raise LscgError(f"verdict {number}: {label!r} is none of {', '.join(LABELS)}")
        text, position = read(f"verdict {number}", text, rule)
        if len(text) > LONGEST_PASSAGE:
            logger.warning("verdict %d is left out: its text is longer than a passage", number)
        else:
            rows.append(Judged(Question(text, wordings[position]), label))
    violating, others = (
        {q.text for q, label in rows if (label == "violated") == own} for own in (True, False)
    )
    if rows and min(len(violating), len(others)) < _FEWEST_OF_A_KIND:
        logger.warning(
            "the judge is not trained: it needs %d texts labelled violated, and as many others",
            _FEWEST_OF_A_KIND,
        )
        return []
    # Those of one text side by side, so that it is read once.
    return sorted(rows)


def _row_reader(rules: Sequence[Rule]) -> Callable[[str, str, str], tuple[str, int]]:
    by_id = {rule.id: position for position, rule in enumerate(rules)}
    by_text = {
        " ".join(name.split()): at
        for at, rule in reversed(list(enumerate(rules)))
        for name in (rule.text, under_context(rule.context, rule.text))
    }

    def read(row: str, text: str, rule: str) -> tuple[str, int]:
        name = " ".join(str(rule).split())
        if (position := by_id.get(name, by_text.get(name))) is None:
            raise LscgError(f"{row}: {name[:60]!r} is neither a rule's id nor its text")
        if not (text := encodable(text).strip()):
            raise LscgError(f"{row} has no text")
        return text, position

    return read
