"""From a user's pairs of text and rule to the examples that the filter trains on."""

from collections.abc import Iterable, Sequence

from lscg.errors import LscgError
from lscg.focus.rules.training import Examples
from lscg.rules.rule import Rule
from lscg.rules.wording import encodable
from lscg.words.normalise import sentence_key

_FEWEST_TEXTS = 10


def labelled(pairs: Iterable[tuple[str, str]], rules: Sequence[Rule]) -> Examples:
    """Texts that differ only in case or punctuation are one, so that none is on both sides."""
    by_id = {rule.id: position for position, rule in enumerate(rules)}
    by_text = {" ".join(rule.text.split()): at for at, rule in reversed(list(enumerate(rules)))}
    spellings: dict[str, str] = {}
    examples: dict[str, set[int]] = {}
    for number, (text, rule) in enumerate(pairs, start=1):
        name = " ".join(str(rule).split())
        if (position := by_id.get(name, by_text.get(name))) is None:
            raise LscgError(f"pair {number}: {name[:60]!r} is neither a rule's id nor its text")
        if not (text := encodable(text).strip()):
            raise LscgError(f"pair {number} has no text")
        text = spellings.setdefault(sentence_key(text) or text, text)
        examples.setdefault(text, set()).add(position)
    if len(examples) < _FEWEST_TEXTS:
        raise LscgError(f"training needs {_FEWEST_TEXTS} different texts, and has {len(examples)}")
    return {text: sorted(positions) for text, positions in examples.items()}
