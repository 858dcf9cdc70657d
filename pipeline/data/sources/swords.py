"""Swords (Lee et al., 2021) as pairs of sentences: people voted on replacing one word."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import lemminflect
from pydantic import BaseModel, ValidationError

from lscg.errors import LscgError, first_line
from pipeline.data.sources.origin import Archive

Label = Literal["same", "different", "disputed"]

_NOT_AFTER_A_TITLE = r"(?<!\b[A-Z])(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bMrs)"
_SENTENCE_END = re.compile(_NOT_AFTER_A_TITLE + r"""[.!?]+["\u201d\u2019)]*\s+""")
_ARTICLE = re.compile(r"\b([Aa])n? \Z")
# A verb's past and its participle are often spelled alike; after these it is the participle.
_AUXILIARY = re.compile(
    r"(?:\b(?:ha(?:s|d|ve|ving)|is|are|was|were|be|been|being)|['\u2019]ve)(?: \w+ly| not)? \Z"
)


class LabelledPair(NamedTuple):
    group: str
    """Pairs of one group stay on one side of a split."""
    source: str
    rewrite: str
    label: Label


class _Context(BaseModel):
    context: str


class _Target(BaseModel):
    context_id: str
    target: str
    offset: int
    pos: Literal["NOUN", "VERB", "ADJ", "ADV"]


class _Substitute(BaseModel):
    target_id: str
    substitute: str


class _Swords(BaseModel):
    contexts: dict[str, _Context]
    targets: dict[str, _Target]
    substitutes: dict[str, _Substitute]
    substitute_labels: dict[str, list[Literal["TRUE", "FALSE", "UNSURE"]]]


def read_swords(archive: Archive) -> list[LabelledPair]:
    try:
        swords = _Swords.model_validate_json(archive.text(archive.path.stem))
        archive.check_rows({"targets": len(swords.targets), "substitutes": len(swords.substitutes)})
        return list(_pairs(swords))
    except (ValidationError, KeyError) as error:
        raise LscgError(f"{archive.path} is not in Swords' format: {first_line(error)}") from None


def label_of(votes: Sequence[str]) -> Label | None:
    """Swords' own classes: most voters would use the substitute, or none would."""
    if not (sure := len(votes) - votes.count("UNSURE")):
        return None
    share = votes.count("TRUE") / sure
    return "same" if share > 0.5 else "disputed" if share else "different"


def _pairs(swords: _Swords) -> Iterator[LabelledPair]:
    for key, substitute in swords.substitutes.items():
        target = swords.targets[substitute.target_id]
        before, after = _sentence_around(swords.contexts[target.context_id].context, target)
        lemma = lemminflect.getLemma(target.target.lower(), target.pos)[0]
        word = _inflected(substitute.substitute, _tag_of(target, lemma, before))
        if target.target[0].isupper():
            word = word[0].upper() + word[1:]
        article = r"\1n " if word[0] in "aeiouAEIOU" else r"\1 "
        source = before + target.target + after
        rewrite = _ARTICLE.sub(article, before) + word + after
        # The "do" of "don't" is a target too, and no substitute fits there.
        fits = rewrite != source and not after[:1].isalpha()
        if fits and (label := label_of(swords.substitute_labels[key])):
            yield LabelledPair(lemma, source, rewrite, label)


def _sentence_around(context: str, target: _Target) -> tuple[str, str]:
    before, after = context[: target.offset], context[target.offset + len(target.target) :]
    before = _SENTENCE_END.split(before)[-1]
    if end := _SENTENCE_END.search(after):
        after = after[: end.end()]
    return re.sub(r"\s+", " ", before).lstrip(), re.sub(r"\s+", " ", after).rstrip()


def _tag_of(target: _Target, lemma: str, before: str) -> str | None:
    """The Penn Treebank tag of an inflected target."""
    word = target.target.lower()
    if word == lemma:
        return None
    forms = lemminflect.getAllInflections(lemma, target.pos)
    forms = forms or lemminflect.getAllInflectionsOOV(lemma, target.pos)
    tags = [tag for tag, spellings in forms.items() if word in spellings]
    if "VBD" in tags and _AUXILIARY.search(before):
        return "VBN"
    return str(tags[0]) if tags else None


def _inflected(substitute: str, tag: str | None) -> str:
    if tag is None:
        return substitute
    words = substitute.split()
    # "gave up", but "living rooms".
    head = 0 if tag.startswith("V") else -1
    words[head] = (*lemminflect.getInflection(words[head], tag), words[head])[0]
    return " ".join(words)
