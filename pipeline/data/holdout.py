"""Choosing the test sentences (section 4.1)."""

from collections.abc import Sequence

from lscg.errors import LscgError
from lscg.seeding import stable_hash
from lscg.words.normalise import sentence_key
from pipeline.data.sources.corpus import Sentence


def draw_sentences(
    sentences: Sequence[Sentence], *, count: int, seed: int, distinct: bool
) -> list[Sentence]:
    """Draw as many sentences from each split as from the other.

    A published sample is drawn with `distinct` off, so that its repeats stay in it.
    """
    splits = sorted({row.split for row in sentences})
    keyed = [(sentence_key(row.sentence), row) for row in sentences]
    keyed.sort(key=lambda pair: (stable_hash(seed, "holdout", pair[0]), pair[1]))
    drawn: list[Sentence] = []
    seen = set()
    for number, split in enumerate(splits, start=1):
        target = count * number // len(splits)
        for key, row in keyed:
            if row.split == split and len(drawn) < target and not (distinct and key in seen):
                drawn.append(row)
                seen.add(key)
        if len(drawn) < target:
            raise LscgError(
                f"holdout.sentences is {count}, but the {split} split runs out "
                f"after {len(drawn)} sentences"
            )
    return drawn
