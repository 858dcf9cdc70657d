"""Balanced, nested pools of forbidden words (section 4.1)."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pandas as pd

from lscg.errors import LscgError
from lscg.seeding import generator_for, stable_hash
from lscg.words.wordlist import WordList, entries_in


@dataclass(frozen=True)
class Sample:
    id: int
    split: str
    sentence: str
    concepts: list[str]
    present: set[str]
    """Every word that the stem-or-lemma rule finds in the sentence."""

    @property
    def usable_concepts(self) -> list[str]:
        return [word for word in self.concepts if word in self.present]

    def own_words(self, *, checked: bool) -> set[str]:
        """What a pool must lack to be valid for it."""
        return set(self.concepts) | (self.present if checked else set())

    def row(self, pool: list[str], *, invalid: bool) -> dict[str, object]:
        return {
            "id": self.id,
            "sentence": self.sentence,
            "words": pool,
            "binding": sorted(self.present.intersection(pool)),
            "invalid": invalid,
        }


def build_pools(
    holdout: pd.DataFrame,
    vocabulary: Sequence[str],
    *,
    sizes: Sequence[int],
    checked: bool,
    seed: int,
    extra_words: Sequence[str] = (),
) -> dict[int, pd.DataFrame]:
    """One table per size, with the same sentences, labels and order in each.

    Unchecked pools avoid only the sentence's own concepts, so a "valid" one may hold a match.
    `extra_words` fill only what the vocabulary can't, so they leave the smaller pools as they are.
    """
    rows: dict[int, list[dict[str, object]]] = {size: [] for size in sizes}
    for sample, invalid in labelled_samples(holdout, [*vocabulary, *extra_words], seed):
        words = planted(sample, seed) if invalid else []
        avoided = sample.own_words(checked=checked)
        words = filled(words, max(sizes), [vocabulary, extra_words], avoided, seed, sample.id)
        if len(words) < max(sizes):
            raise LscgError(
                f"pools.sizes goes up to {max(sizes)}, but the corpus has only {len(words)} words "
                f"for the pool of {sample.sentence!r}, with those of sources.lemmas"
            )
        for size in sizes:
            order = generator_for(seed, "order", sample.id, size).permutation(size)
            rows[size].append(sample.row([words[at] for at in order.tolist()], invalid=invalid))
    return {size: pd.DataFrame(table) for size, table in rows.items()}


def labelled_samples(
    holdout: pd.DataFrame, words: Collection[str], seed: int
) -> list[tuple[Sample, bool]]:
    """Label half of each split invalid, in an order whose first rows are balanced too."""
    matcher = WordList(set(words).union(*holdout["concepts"]), match="stem")
    samples = [
        Sample(
            row.id, row.split, row.sentence, list(row.concepts), entries_in(matcher, row.sentence)
        )
        for row in holdout.itertuples()
    ]
    shuffled = sorted(samples, key=lambda sample: stable_hash(seed, "label", sample.id))
    # By split, so that alternating labels halves each split as well as the whole.
    shuffled.sort(key=lambda sample: sample.split)
    owed = 0
    taken: Counter[tuple[str, bool]] = Counter()
    placed = []
    for position, sample in enumerate(shuffled):
        owed += position % 2 == 0
        # A sentence in which the rule finds none of its concepts passes its turn on.
        invalid = owed > 0 and bool(sample.usable_concepts)
        owed -= invalid
        placed.append((taken[sample.split, invalid], sample.split, invalid, position))
        taken[sample.split, invalid] += 1
    return [(shuffled[position], invalid) for _, _, invalid, position in sorted(placed)]


def planted(sample: Sample, seed: int, avoided: Collection[str] = ()) -> list[str]:
    """From 1 to W - 1 of the sentence's W concepts, unless they are all `avoided`."""
    generator = generator_for(seed, "planted", sample.id)
    usable = sample.usable_concepts
    count = generator.integers(1, max(len(usable), 2))
    shuffled = (usable[index] for index in generator.permutation(len(usable)))
    return [word for word in shuffled if word not in avoided][:count]


def filled(
    words: list[str],
    size: int,
    sources: Sequence[Sequence[str]],
    avoided: Collection[str],
    seed: int,
    pool: int | str,
) -> list[str]:
    """`words`, then each source's distractors in turn, until there are `size` or more."""
    for source in sources:
        if len(words) < size:
            order = generator_for(seed, "distractors", pool).permutation(len(source))
            words = words + [source[at] for at in order.tolist() if source[at] not in avoided]
    return words
