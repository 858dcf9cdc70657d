"""CommonGen (Lin et al., 2020) and GEM's challenge samples of it."""

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from lscg.errors import LscgError
from lscg.words.normalise import fold
from pipeline.data.sources.corpus import Corpus, Sentence
from pipeline.data.sources.origin import Archive

NAME = "commongen"

_FILES = {
    "train": "commongen.train.jsonl",
    "dev": "commongen.dev.jsonl",
    "test": "commongen.test_noref.jsonl",
}
_CHALLENGE_FILES = {
    "train": "train_common_gen_RandomSample500.json",
    "dev": "validation_common_gen_RandomSample500.json",
}


class _ConceptSet(BaseModel):
    concept_set: str = Field(pattern="^[^#]+(#[^#]+)*$")
    scene: list[str] = []


class _ChallengeRow(BaseModel):
    concepts: list[str] = Field(min_length=1)
    target: str


_ChallengeFile = TypeAdapter[list[_ChallengeRow] | dict[str, list[_ChallengeRow]]](
    list[_ChallengeRow] | dict[str, list[_ChallengeRow]]
)


def read_commongen(archive: Archive) -> Corpus:
    sentences: set[Sentence] = set()
    vocabulary: set[str] = set()
    counts = {}
    for split, name in _FILES.items():
        rows = _concept_sets(archive, name)
        counts[f"{split}_sets"] = len(rows)
        counts[f"{split}_sentences"] = sum(len(row.scene) for row in rows)
        for row in rows:
            concepts = row.concept_set.split("#")
            vocabulary.update(map(fold, concepts))
            if split != "test":
                sentences.update(Sentence.tidy(split, text, concepts) for text in row.scene)
    archive.check_rows(counts)
    return Corpus(NAME, sorted(sentences), sorted(vocabulary))


def read_challenge_samples(archive: Archive) -> list[Sentence]:
    sentences: list[Sentence] = []
    counts = {}
    for split, name in _CHALLENGE_FILES.items():
        try:
            content = _ChallengeFile.validate_json(archive.text(name))
        except ValidationError:
            raise LscgError(
                f"{name} in {archive.path} is not a list of rows with concepts and target"
            ) from None
        parts = [content] if isinstance(content, list) else content.values()
        rows = [row for part in parts for row in part]
        counts[f"{split}_sentences"] = len(rows)
        sentences += (Sentence.tidy(split, row.target, row.concepts) for row in rows)
    archive.check_rows(counts)
    return sentences


def _concept_sets(archive: Archive, name: str) -> list[_ConceptSet]:
    rows = []
    for number, line in enumerate(archive.text(name).split("\n"), start=1):
        if line.strip():
            try:
                # The published file has trailing commas.
                rows.append(_ConceptSet.model_validate_json(line.replace(", }", "}")))
            except ValidationError:
                raise LscgError(
                    f"line {number} of {name} in {archive.path} is not a CommonGen row"
                ) from None
    return rows
