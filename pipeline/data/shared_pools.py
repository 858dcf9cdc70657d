"""Pools that many sentences share, as texts share a policy. A prefix cache reads each once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil

import pandas as pd

from lscg.errors import LscgError
from lscg.seeding import generator_for
from pipeline.data.pools import Sample, filled, labelled_samples, planted

# The room that a pool keeps for an invalid sentence: CommonGen's plant up to 4 of their 5 concepts.
_WORDS_PER_SENTENCE = 4


@dataclass
class _Group:
    """The sentences of one pool."""

    valid: list[Sample]
    avoided: set[str]
    """What the valid sentences hold, which no other sentence may plant."""
    invalid: list[Sample] = field(default_factory=list)


def build_shared_pools(
    holdout: pd.DataFrame,
    vocabulary: Sequence[str],
    *,
    sizes: Sequence[int],
    sentences: int,
    count: int,
    checked: bool,
    seed: int,
    extra_words: Sequence[str] = (),
) -> dict[int, pd.DataFrame]:
    """The first `sentences` rows of `build_pools`, with `count` pools among them and a `pool_id`.

    A size with no room for the words of so many invalid sentences gets more pools.
    """
    labelled = labelled_samples(holdout, [*vocabulary, *extra_words], seed)[:sentences]
    tables = {}
    for size in sizes:
        rows = {}
        for number, group in enumerate(_groups(labelled, size, count, checked)):
            pool = _pool(group, f"shared {number}", size, [vocabulary, extra_words], checked, seed)
            for samples, invalid in ((group.valid, False), (group.invalid, True)):
                for sample in samples:
                    rows[sample.id] = sample.row(pool, invalid=invalid) | {"pool_id": number}
        tables[size] = pd.DataFrame(rows[sample.id] for sample, _ in labelled)
    return tables


def _groups(
    labelled: list[tuple[Sample, bool]], size: int, count: int, checked: bool
) -> list[_Group]:
    """Deal the sentences out in turn, so that each pool is balanced, also in the first rows."""
    valid = [sample for sample, invalid in labelled if not invalid]
    invalid = [sample for sample, invalid in labelled if invalid]
    count = max(count, ceil(len(invalid) / max(1, size // _WORDS_PER_SENTENCE)))
    groups = [
        _Group(own, set().union(*(sample.own_words(checked=checked) for sample in own)))
        for own in (valid[number::count] for number in range(count))
    ]
    for sample in invalid:
        fitting = [
            group
            for group in groups
            if len(group.invalid) < len(invalid) / count
            and not group.avoided.issuperset(sample.usable_concepts)
        ]
        if fitting:
            min(fitting, key=lambda group: len(group.invalid)).invalid.append(sample)
        else:
            groups.append(_Group([], set(), [sample]))
    return [group for group in groups if group.valid or group.invalid]


def _pool(
    group: _Group, name: str, size: int, fillers: list[Sequence[str]], checked: bool, seed: int
) -> list[str]:
    words = list(
        dict.fromkeys(
            word
            for sample in group.invalid
            for word in planted(sample, seed, group.avoided)[: size // len(group.invalid)]
        )
    )
    avoided = group.avoided.union(*(own.own_words(checked=checked) for own in group.invalid))
    words = filled(words, size, fillers, avoided, seed, name)
    if len(words) < size:
        raise LscgError(
            f"pools.shared.sizes has {size}, but the corpus has only {len(words)} words for a pool "
            f"of {len(group.valid + group.invalid)} sentences, with those of sources.lemmas"
        )
    return [words[at] for at in generator_for(seed, "order", name, size).permutation(size).tolist()]
