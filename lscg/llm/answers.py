"""Reading a verdict or a list of words out of a reply. `None` means that it gave none."""

import re
from collections.abc import Sequence

# A model may echo the prompt's "between <answer> and </answer>".
_TAGGED = re.compile(r"<answer>(?!`? and `?<)((?:(?!<answer>).)*?)</answer>", re.S | re.I)
_JSON_ANSWER = re.compile(r'\{\s*"answer"\s*:([^{}]*)\}')
_LIST_SEPARATOR = re.compile(r"[,;\n]")
# An item's number, the "and" before the last item, and a remark in brackets after one.
_LIST_TRIMMINGS = re.compile(r"""^ *\d+[.)] |(?<=,) and |(?<=[\w"*]) \([^()\n]*\)""", re.M)
_TWO_ITEMS = re.compile(r"(?:^|(?<=[,;])) ?(\S+) and (?=\S+$)", re.M)
# A verdict that is the last sentence or line, or follows "answer is" or "answer:".
_CONCLUSION = re.compile(
    r"""(?:^|[.!\n]|\banswer(?: is:?|:))[ *"']*(true|false|yes|no)[.!*"']*\Z""", re.IGNORECASE
)
# Any other mark may hedge or negate the word.
_PLAIN = r"""[\s"'*`.!]*+"""
_OPENING, _CLOSING = r'(?:<answer>|\{\s*"answer"\s*:|verdict:)?', r"(?:</answer>|\})?"
_PLAIN_CHOICE = re.compile(rf"{_OPENING}{_PLAIN}(\w+){_PLAIN}{_CLOSING}")
_DECORATION = " \t\r\n\"'`*.!-[]"
_VERDICTS = {"true": True, "false": False}


def without_thinking(text: str) -> str:
    """The text after any think tags. The opening tag may be in the prompt, so missing here."""
    return text.rpartition("</think>")[2].partition("<think>")[0].strip()


def parse_verdict(text: str) -> bool | None:
    """Read the last answer tag, or else the whole reply: a verdict, or reasons that end on one."""
    visible = without_thinking(text)
    answer = last_tagged(visible)
    if answer is None:
        as_json = _JSON_ANSWER.fullmatch(visible)
        answer = as_json[1] if as_json else visible
    verdict = _VERDICTS.get(answer.strip(_DECORATION).lower())
    return parse_conclusion(answer) if verdict is None else verdict


def plain_choice(text: str, choices: Sequence[str]) -> str | None:
    """The choice that is the whole reply: alone, in answer tags, or in a server's JSON."""
    found = _PLAIN_CHOICE.fullmatch(without_thinking(text).lower())
    return next((own for own in choices if found and found[1] == own.lower()), None)


def parse_probability(text: str) -> float | None:
    """Read the reply to a weighed request: the probability of True, or a verdict as 1 or 0."""
    if re.fullmatch(r"0\.\d+|1\.0|\d(\.\d+)?e-\d+", text):
        return float(text)
    return None if (verdict := parse_verdict(text)) is None else float(verdict)


def parse_conclusion(text: str) -> bool | None:
    """Read the verdict that reasoning ends on, where it is beyond doubt: not in "it isn't true"."""
    found = _CONCLUSION.search(without_thinking(text))
    return found[1].lower() in ("true", "yes") if found else None


def parse_words(text: str, *, require_tags: bool) -> list[str] | None:
    """Read a list separated by commas or lines. An empty list is an answer; silence is not."""
    visible = without_thinking(text)
    answer = last_tagged(visible)
    if answer is None:
        if require_tags or not visible:
            return None
        answer = visible
    answer = _TWO_ITEMS.sub(r"\1,", _LIST_TRIMMINGS.sub("", answer.strip()))
    items = (item.strip(_DECORATION).lower() for item in _LIST_SEPARATOR.split(answer))
    words = [item for item in items if item]
    return [] if len(words) == 1 and words[0].split()[:1] == ["none"] else words


def last_tagged(text: str) -> str | None:
    answers: list[str] = _TAGGED.findall(text)
    return answers[-1] if answers else None
