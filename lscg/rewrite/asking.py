"""The two questions put to the model: a sentence reworded, and the synonyms of one word."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import jinja2

from lscg.llm.protocol import Request
from lscg.rewrite.examples import REWRITES, SYNONYMS
from lscg.words.morphology import forms_of
from lscg.words.normalise import fold
from lscg.words.wordlist import Match

_SYNONYM_TOKENS = 24
_SPARE_TOKENS = 16


def rewrite_request(
    sentence: str, matches: Sequence[Match], refused: Sequence[str], banned: Iterable[str]
) -> Request:
    """`refused` are forbidden words that earlier replies used: the model is told of them."""
    marked = sentence
    for match in reversed(matches):
        marked = f"{marked[: match.start]}[{match.text}]{marked[match.end :]}"
    examples = tuple(
        (_render("rewrite", first=not number, marked=question, refused=()), answer)
        for number, (question, answer) in enumerate(REWRITES)
    )
    prompt = _render("rewrite", first=False, marked=marked, refused=refused)
    max_tokens = len(sentence.encode()) // 2 + _SPARE_TOKENS
    return Request(prompt, 0.0, max_tokens, examples=examples, banned=_all_forms(banned))


def synonyms_request(sentence: str, match: Match, banned: Iterable[str]) -> Request:
    examples = tuple(
        (_render("synonyms", first=not number, sentence=text, word=word), answer)
        for number, (text, word, answer) in enumerate(SYNONYMS)
    )
    prompt = _render("synonyms", first=False, sentence=sentence, word=match.text)
    return Request(prompt, 0.0, _SYNONYM_TOKENS, examples=examples, banned=_all_forms(banned))


def _all_forms(words: Iterable[str]) -> tuple[str, ...]:
    folded = {" ".join(fold(word).split()) for word in words}
    forms = (forms_of(word) for word in folded if word.isalpha())
    return tuple(sorted(folded.union(*forms)))


def _render(name: str, **values: object) -> str:
    return _templates().get_template(f"{name}.j2").render(values).strip()


@cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "prompts"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
