"""What the name of a column, key, sheet or section says about its contents."""

import re
from enum import Enum, auto
from functools import lru_cache

from lscg.reading.tables import names


class Role(Enum):
    WORD = auto()
    MAYBE_WORD = auto()
    """A name such as "text", which holds the words only if no column has a clearer one."""
    REPLACEMENT = auto()
    NOTE = auto()
    OTHER = auto()
    UNKNOWN = auto()


_USUAL_NOUNS = names(
    """word term phrase keyword headword wordlist stopword badword wort wörter begriff begriffe mot
    terme palabra término parola woord palavra termo"""
)
_NOUNS = _USUAL_NOUNS | names("expression token lemma buzzword vocabulary terminology ngram")
_BANS = names(
    """banned ban forbidden prohibited blocked block restricted disallowed avoid bad blacklist
    blacklisted blocklist denylist deny denied deprecated flagged offensive profanity incorrect
    wrong jargon dont not never unwanted excluded taboo reject rejected discouraged
    inconsiderate flag"""
)
_FILLERS = names(
    """the of to or and a our my list do use say write this these stop key search target source
    original old complex wordy sensitive swear trigger problem problematic english en name text
    negative spam filter"""
)
_GENERIC = names(
    """text name entry entrie item value string pattern match find search from original old source
    before"""
)
_REPLACEMENTS = names(
    """replacement replace substitute substitution alternative suggestion suggested suggest
    preferred prefer recommended recommendation instead swap better correction correct simpler
    approved inclusive considerate ersatz remplacement reemplazo"""
)
_REPLACEMENT_NAMES = names(
    "use say write try to new after fix good plain do do_say do_use use_this say_this change_to "
    "new_word new_term good_word plain_english plain_language plain_word simple_word synonym"
)
_NOTES = names(
    """note comment reason why explanation rationale description remark message guidance advice
    detail justification hinweis kommentar"""
)
_OTHERS = names(
    """id index idx no nr num number row rank count frequency freq total occurrence hit score weight
    ratio category categorie type kind group class tag label topic severity level priority status
    active enabled language lang locale date added created updated modified owner author by pos
    speech example url link unnamed length case action definition meaning context"""
)
_DETAIL_HEADERS = names(
    "replacement suggestion alternative category severity comment note reason description remark"
)
_DOUBTFUL_HEADERS = names("text name value item pattern banned forbidden prohibited")
_PERMITS = names(
    "allow allowed allowlist whitelist exception permitted approved accept accepted ignore safe"
)
_ABOUT = names(
    """name title description version author owner license licence source url link language lang
    locale date created updated modified comment note meta metadata schema id count total about
    readme instruction changelog info setting config option generated exported maintainer
    cover summary legend log"""
)


_SETTINGS = names("file path glob dir folder plugin extension")
_TITLES = _NOUNS | names(
    "list blocklist blacklist denylist report export exported guide updated version generated"
)
_QUALIFIERS = names("list file this last at by on and page sheet history release change data")
_KEPT_WHOLE = names("this status class pos")


def _tokens(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower()
    bare = re.sub(r"['\u2019]|\(.*?\)", "", spaced)
    words = re.findall(r"[^\W\d_]+", bare)
    return [word if word in _KEPT_WHOLE else word.removesuffix("s") for word in words]


@lru_cache(maxsize=1024)
def role_of(name: str) -> Role:
    tokens = _tokens(name)
    present = set(tokens)
    if not tokens or len(tokens) > 6:
        return Role.OTHER if name.strip() in ("#", "%") else Role.UNKNOWN
    if tokens[:2] == ["instead", "of"] or tokens[-2:] == ["to", "replace"]:
        return Role.WORD
    if "_".join(tokens) in _REPLACEMENT_NAMES:
        return Role.REPLACEMENT
    if present & (_NOUNS | _BANS) and present <= _NOUNS | _BANS | _FILLERS:
        return Role.WORD
    if present & _NOTES:
        return Role.NOTE
    if tokens[-1] in _OTHERS or tokens[0] in ("date", "number", "added", "created", "updated"):
        return Role.OTHER
    if present & _REPLACEMENTS and "non" not in present:
        return Role.REPLACEMENT
    if present <= _GENERIC or present & _NOUNS:
        return Role.MAYBE_WORD
    return Role.UNKNOWN


def is_surely_header(name: str) -> bool:
    """Tell "Banned words" from "blacklist" and "avoid", which lists also ban."""
    tokens = _tokens(name)
    if role_of(name) is Role.WORD:
        return bool(_NOUNS.intersection(tokens)) or (len(tokens) > 1 and "not" not in tokens[:1])
    if name.lower() in ("entry", "entries"):
        return True
    return len(tokens) == 2 and tokens[0] in _PERMITS and tokens[1] in _NOUNS


def is_usual_header(name: str) -> bool:
    """Whether a lone cell is far likelier a header than an entry: "term" is, "token" is not."""
    return is_surely_header(name) and not _USUAL_NOUNS.isdisjoint(_tokens(name))


def is_doubtful_header(name: str) -> bool:
    """Whether a lone first cell, such as "text", is a header more often than an entry."""
    return name.lower() in _DOUBTFUL_HEADERS or is_surely_header(name)


def heads_details(name: str) -> bool:
    """Tell "category" and "replacement" from "use" and "type", which are replacements too."""
    return _DETAIL_HEADERS.issuperset(_tokens(name) or [""])


def names_allowed_words(name: str) -> bool:
    present = set(_tokens(name))
    return bool(present & _PERMITS) and present <= _PERMITS | _NOUNS | {"list"}


def names_settings(name: str) -> bool:
    """Recognise a tool's "ignore_files" and "ignorePaths", whose values are no words."""
    return len(tokens := _tokens(name)) > 1 and tokens[-1] in _SETTINGS


def switch_of(name: str) -> bool | None:
    """For a column of flags, the value that makes its row a banned word."""
    present = set(_tokens(name)) - {"i"}
    if present and present <= (_BANS - {"not"}) | {"active", "enabled", "enable"}:
        return True
    return False if present and present <= _PERMITS | {"disabled", "inactive"} else None


def names_metadata(name: str) -> bool:
    tokens = _tokens(name)
    if not tokens:
        return False
    return name[0] in "_$" or not _ABOUT.isdisjoint((tokens[0], tokens[-1], "".join(tokens)))


def names_only_metadata(name: str) -> bool:
    """For what holds a list: "Change log" describes one, and "Brand names" is one."""
    tokens = _tokens(name)
    if name.lower() == "names" or not names_metadata(name):
        return False
    return name[0] in "_$" or "".join(tokens) in _ABOUT or set(tokens) <= _ABOUT | _QUALIFIERS


def reads_as_title(text: str) -> bool:
    """Recognise "Style guide, 2025" and "Words we avoid" above a list that has no header."""
    return text[:1].isupper() and " " in text and not _TITLES.isdisjoint(_tokens(text))
