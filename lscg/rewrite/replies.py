"""Reading a sentence or a list of synonyms out of whatever a model says."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from lscg.llm.answers import without_thinking
from lscg.llm.protocol import LENGTH, Reply
from lscg.rewrite.facts import GRAMMAR_WORDS, is_headline
from lscg.rewrite.splicing import capitalised, with_fitting_articles
from lscg.words.normalise import words_of
from lscg.words.wordlist import Match

_TAG = re.compile(r"</?\w+>|```\w*")
_PREAMBLE = re.compile(r"[^:]{1,80}:\s+")
_DECORATION = "[]*_`"
_QUOTES = "\"'\u201c\u201d\u2018\u2019"
_TOKEN = re.compile(r"[^\W_]+|\S")
_ENDING = re.compile(r"[\s.!?,;:]*\Z")
_BULLET = re.compile(r"^\s*(?:[-*]|\d+[.)])\s+", re.MULTILINE)
_PHRASE = re.compile(r"[^\W_]+(?:[ '-][^\W_]+){0,3}")
_ARTICLES = ("a", "an")
_ENDS_IN_ARTICLE = re.compile(r"\ban? \Z", re.IGNORECASE)
_REFUSAL = re.compile(
    r"\bI(?: can ?not| can't| won't| will not| refuse| apologi[sz]e|(?:'m| am) (?:sorry|unable))\b"
    r"|^(?:Sorry|Unfortunately|As an AI),? ",
    re.MULTILINE,
)


def read_sentence(reply: Reply, source: str) -> str | None:
    """The reply's line that is most like the source, in the source's style."""
    lines = _TAG.sub("\n", without_thinking(reply.text)).splitlines()
    whole = lines[:-1] if reply.finish_reason == LENGTH else lines
    readings = [text for line in whole if (text := _bare(line, source))]
    readings = [text for text in readings if not _declines(text, source)]
    if not readings:
        return None
    return _styled(max(readings, key=lambda text: _likeness(source, text)), source)


def read_synonyms(reply: Reply) -> list[str]:
    text = _BULLET.sub("", without_thinking(reply.text).rpartition(":")[2])
    if _sounds_like_a_refusal(text):
        return []
    items = re.split(r"[,;\n]", text)
    # One item is no list, but a remark or a refusal.
    if len(items) < 2:
        return []
    whole = items[:-1] if reply.finish_reason == LENGTH else items
    bare = (item.strip(f" .{_DECORATION}{_QUOTES}").removeprefix("or ") for item in whole)
    return [item for item in bare if _PHRASE.fullmatch(item)]


def substitutes(source: str, matches: Sequence[Match], rewrite: str) -> dict[Match, str]:
    """What the rewrite has in each match's place, where that is plain to see."""
    old, new = (
        [token for token in _TOKEN.finditer(text) if token[0].lower() not in _ARTICLES]
        for text in (source, rewrite)
    )
    spelt = [[token[0].lower() for token in tokens] for tokens in (old, new)]
    places = {}
    for kind, i1, i2, j1, j2 in SequenceMatcher(None, spelt[0], spelt[1], False).get_opcodes():
        if kind == "replace" and _stands_in(source, old[i1], rewrite, new[j1:j2]):
            places[old[i1].start(), old[i2 - 1].end()] = rewrite[
                new[j1].start() : new[j2 - 1].end()
            ]
            # Where the grammar changes too, words don't pair off: "failed to", "did not".
            if i2 - i1 == j2 - j1 and GRAMMAR_WORDS.isdisjoint(spelt[0][i1:i2]):
                places |= {a.span(): b[0] for a, b in zip(old[i1:i2], new[j1:j2], strict=True)}
    found = {match: places.get((match.start, match.end), "") for match in matches}
    return {match: text for match, text in found.items() if _PHRASE.fullmatch(text)}


def _stands_in(source: str, old: re.Match[str], rewrite: str, new: list[re.Match[str]]) -> bool:
    """Not if the article changed with the words: "a decade", "ten years"."""
    had = _ENDS_IN_ARTICLE.search(source, 0, old.start()) is not None
    has = _ENDS_IN_ARTICLE.search(rewrite, 0, new[0].start()) is not None
    # Models add the articles that captions leave out, which says nothing of one word.
    return had == has or (has and len(new) == 1) or new[0][0].lower() == "the"


def _declines(text: str, source: str) -> bool:
    """A refusal shares no content with the source, unlike "I am sorry for the delay"."""
    shared = set(words_of(text)).intersection(words_of(source)) - GRAMMAR_WORDS
    return not shared and _sounds_like_a_refusal(text)


def _sounds_like_a_refusal(text: str) -> bool:
    return _REFUSAL.search(text.replace("\u2019", "'")) is not None


def _bare(line: str, source: str) -> str:
    text = " ".join((line if _BULLET.match(source) else _BULLET.sub("", line)).split())
    text = text.translate({ord(char): None for char in _DECORATION if char not in source})
    if text.count(": ") > source.count(": ") and (preamble := _PREAMBLE.match(text)):
        text = text[preamble.end() :]
    quoted = len(text) > 1 and text[0] in _QUOTES and text.rstrip(".")[-1] in _QUOTES
    if quoted and (source[0] not in _QUOTES or text[1] in _QUOTES):
        text = text.rstrip(".")[1:-1]
    return text.strip()


def _likeness(source: str, text: str) -> float:
    return SequenceMatcher(None, source.lower(), text[: 2 * len(source)].lower(), False).ratio()


def _styled(text: str, source: str) -> str:
    """Models tidy capitals, full stops and apostrophes, which is no part of the job."""
    ending = _ENDING.findall(source)[0]
    text = _ENDING.sub("", text) + ending
    if "\u2019" in source and "'" not in source:
        text = text.replace("'", "\u2019")
    text = with_fitting_articles(text, source)
    if source.isupper():
        return text.upper()
    if is_headline(source):
        small = [word for word in source.split() if word.islower()] + ["a", "an", "of", "the"]
        text = " ".join(word if word in small else capitalised(word) for word in text.split(" "))
    if source[0].islower() and text[1:2].islower() and text.split()[0] not in source.split():
        return text[0].lower() + text[1:]
    return capitalised(text) if source[0].isupper() else text
