"""Slips of grammar that need no model to see."""

import re

from lscg.words.lexicon import curated_lemmas
from lscg.words.normalise import fold

_LINKS = """a an the and or but of to on at by for from in into onto with as than that is are was
    were his her its their my your our"""
_NO_NOUN = rf"(?:\s+(?:{'|'.join(_LINKS.split())})(?![\w-])|\s*(?:[,.;:!?](?!\w)|\Z))"
# "on the to the rear"
_LOST_NOUN = re.compile(rf"(?<![\w'-])(?:an?|the|its|their|my|your|our){_NO_NOUN}")
# "a melons, and", but not "a sports car"
_ONE_OF_MANY = re.compile(rf"(?<![\w'-])an? (\w+s)(?={_NO_NOUN})")


def new_slips(source: str, candidate: str) -> int:
    """How many more of them the candidate has than its source."""
    return max(0, _slips(fold(candidate)) - _slips(fold(source)))


def _slips(text: str) -> int:
    nouns = ((noun, curated_lemmas(noun)) for noun in _ONE_OF_MANY.findall(text))
    plurals = sum(bool(lemmas) and noun not in lemmas for noun, lemmas in nouns)
    return len(_LOST_NOUN.findall(text)) + plurals
