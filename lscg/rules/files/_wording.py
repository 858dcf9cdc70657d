"""Telling a rule from a label or a lead-in by its wording. The word lists are English."""

import re

from lscg.reading.tables import names, plain_name
from lscg.rules.files._names import ends_sentence, is_prose

_POLARITY = re.compile(
    r"(?:you |strictly |(?:things|what) (?:not )?to )?(?:not )?"
    r"(?:do ?s?|do ?n ?t ?s?|no|never|always|(?:must|should)(?:n ?t)?|shall|may|can ?not|avoid"
    r"|forbid(?:den)?|prohibit(?:ed|ions?)?|ban(?:ned|s)?|(?:dis)?allow(?:ed)?|den(?:y|ied)"
    r"|block(?:ed)?|permit(?:ted)?|required|(?:dis|en)couraged)(?: not| never| always)?"
    r"(?: (?:do|say|list|topics?|items?|actions?|things|activities|behaviou?rs?|words|content))?"
)
_COMMANDS = names(
    """never always no do don dont please be keep use wear avoid stay take leave bring carry ask
    give make follow obey respect remove put pay feed speak say tell wait stop"""
)
_DETERMINERS = names("the a an your all any every")
_VERBS = names("must should shall may cannot is are")
_SCOPES = names("at in on inside near during for when while if before after")
_OPEN_ENDS = names(
    "not never always must should shall may to of for from with are is include includes these as"
)
_HAVING = names("has contains includes consists fields attributes properties columns")
_BINDING = names(
    "must should shall may not never no always if when unless forbidden banned prohibited"
)
_EXAMPLES = re.compile(
    r"(?:(?:an?|good|bad|correct|incorrect|wrong|poor|better|counter) ?)*examples?"
    r"(?: \d+| of an? [a-z ]+| (?:repl(?:y|ies)|responses?|conversations?|inputs?|outputs?))?"
)
_ANNOUNCES = re.compile(r"\b(?:the following|as follows|(?:listed|the \w+) below)\b[^.]*\.?$", re.I)


def is_polarity(name: str) -> bool:
    """Recognise "Don't" and "forbidden_topics", without which a rule may say its opposite."""
    return bool(_POLARITY.fullmatch(plain_name(name)))


def is_statement(text: str) -> bool:
    """Stricter than `is_prose`, which "Art. 5" and "Dress code" pass."""
    least = 4 if any(map(str.isdigit, text)) else 1 if ends_sentence(text) else 3
    return is_prose(text) and len(text.split(maxsplit=4)) >= least


def announces(text: str) -> bool:
    """Whether the text is incomplete without a list after it."""
    if text.endswith((":", "\uff1a", ",", "...", "\u2026")) or _ANNOUNCES.search(text[-200:]):
        return True
    last = plain_name(text[-40:]).rpartition(" ")[2]
    return not ends_sentence(text) and (is_polarity(text) or last in _OPEN_ENDS)


def reads_as_rule(text: str) -> bool:
    """Recognise a sentence, also "Never feed monkeys" without its full stop."""
    if ends_sentence(text):
        return True
    words = plain_name(text).split()
    if len(words) < 2 or announces(text) or words[0] in _SCOPES | {"what", "things", "how"}:
        return False
    return words[0] in _COMMANDS or words[1] in _DETERMINERS or not _VERBS.isdisjoint(words)


def is_label(text: str) -> bool:
    """Recognise "Food and drink" and "At the night market"."""
    words = text.split()
    if not words or len(text) > 40 or reads_as_rule(text):
        return False
    return len(words) <= (4 if words[0].lower() in _SCOPES and "," not in text else 3)


def names_examples(text: str) -> bool:
    """Recognise "Examples", "Bad example 2" and "Example of a good reply"."""
    return len(text) < 60 and bool(_EXAMPLES.fullmatch(plain_name(text)))


def describes_parts(lead_in: str) -> bool:
    """Recognise "Each order has these fields:", but not "A reply must have:"."""
    words = set(plain_name(lead_in[-200:]).split())
    return bool(words & _HAVING) and words.isdisjoint(_BINDING)
