"""What the name of a column or a field says about its contents."""

from enum import Enum, auto
from functools import lru_cache

from lscg.reading.tables import names, plain_name


class Role(Enum):
    TEXT = auto()
    ID = auto()
    CONTEXT = auto()
    DETAIL = auto()
    """Says something about a rule and is no part of it, such as its author."""
    UNKNOWN = auto()


_TEXTS = names(
    """rule rules text norm norms description snippet policy policies statement guideline
    guidelines guidance requirement requirements constraint constraints instruction instructions
    regulation clause provision content body wording"""
)
_IDS = names("id # no nr num number code ref key identifier uid uuid")
_CONTEXTS = names(
    """section subsection category subcategory title heading subheading chapter topic group context
    name theme type kind"""
)
_DETAILS = names(
    """note notes comment comments reason rationale source sources url link author authors owner
    date created updated modified version status severity priority tags keywords example examples
    language lang license licence reference references index unnamed meta metadata schema columns
    changelog count total"""
)


@lru_cache(maxsize=1024)
def role_of(name: str) -> Role:
    words = plain_name(name).split()
    if not words or len(words) > 3:
        return Role.UNKNOWN
    *qualifiers, noun = words
    if _TEXTS.issuperset(qualifiers):
        for role, nouns in (Role.TEXT, _TEXTS), (Role.ID, _IDS), (Role.CONTEXT, _CONTEXTS):
            if noun in nouns:
                return role
    if _CONTEXTS.issuperset(words):
        return Role.CONTEXT
    is_detail = noun in _DETAILS or (words[0] in _DETAILS and len(words) == 2)
    return Role.DETAIL if is_detail else Role.UNKNOWN


def is_prose(text: str) -> bool:
    """Tell a sentence from a code or a label, also in scripts that are written without spaces."""
    if len(text.split(maxsplit=1)) > 1:
        return any(map(str.isalpha, text))
    return len(text) > 3 and any(letter >= "\u0e00" and letter.isalpha() for letter in text)


def is_code(text: str) -> bool:
    """Recognise "7", "R-12" and "4.1(a)"."""
    return len(text) <= 40 and not is_prose(text) and any(map(str.isdigit, text))


def ends_sentence(text: str) -> bool:
    return text.rstrip("\"')\u201d\u2019").endswith(tuple(".!?\u3002"))
