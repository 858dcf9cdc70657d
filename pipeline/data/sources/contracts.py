"""Unfair ToS and ContractNLI: clauses of contracts, labelled by people."""

from typing import Literal, NamedTuple

from pydantic import BaseModel

from lscg.errors import LscgError
from pipeline.data.sources.origin import Archive
from pipeline.data.sources.rule_sets import rows_checked

_UNFAIR_GRADES = ("2", "3")


class Term(NamedTuple):
    document: str
    text: str
    unfair_kinds: frozenset[str]
    fair_kinds: frozenset[str]


class Evidence(NamedTuple):
    document: str
    text: str
    hypothesis: str
    contradicts: bool


class _Annotation(BaseModel):
    choice: Literal["Entailment", "Contradiction", "NotMentioned"]
    spans: list[int]


class _Annotations(BaseModel):
    annotations: dict[str, _Annotation]


class _Agreement(BaseModel):
    id: int
    text: str
    spans: list[tuple[int, int]]
    annotation_sets: list[_Annotations]


class _Label(BaseModel):
    hypothesis: str


class _ContractNli(BaseModel):
    documents: list[_Agreement]
    labels: dict[str, _Label]


def read_unfair_tos(archive: Archive) -> list[Term]:
    terms = []
    for name in (name for name in archive.members if name.startswith("sentences/")):
        sentences, tags = (
            archive.text(own).removesuffix("\n").split("\n")
            for own in (name, name.replace("sentences/", "tags/", 1))
        )
        if len(sentences) != len(tags):
            raise LscgError(f"{name} in {archive.path} does not have a line of tags for each line")
        for sentence, line in zip(sentences, tags, strict=True):
            kinds = frozenset(tag[:-1] for tag in line.split() if tag.endswith(_UNFAIR_GRADES))
            fair = frozenset(tag[:-1] for tag in line.split() if tag.endswith("1"))
            terms.append(Term(name, sentence.strip(), kinds, fair))
    archive.check_rows({"sentences": len(terms)})
    return terms


def read_contract_nli(archive: Archive) -> list[Evidence]:
    """The spans that decide each hypothesis that an agreement mentions."""
    with rows_checked(archive):
        data = _ContractNli.model_validate_json(archive.text(archive.path.name))
    archive.check_rows({"agreements": len(data.documents)})
    return [
        Evidence(
            str(agreement.id),
            " ".join(
                " ".join(agreement.text[slice(*agreement.spans[n])] for n in own.spans).split()
            ),
            data.labels[name].hypothesis,
            own.choice == "Contradiction",
        )
        for agreement in data.documents
        for name, own in agreement.annotation_sets[0].annotations.items()
        if own.spans
    ]
