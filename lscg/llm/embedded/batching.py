"""Continuous batching: a waiting request takes the place of each one that finishes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise

from lscg.llm.embedded.partial_reply import PartialReply
from lscg.llm.embedded.prefix_cache import PrefixCache
from lscg.llm.protocol import Request


@dataclass(frozen=True, eq=False)
class Job:
    position: int
    request: Request
    tokens: list[int]


def decode_all(
    cache: PrefixCache,
    jobs: Iterable[Job],
    start: Callable[[Request], PartialReply],
    *,
    batch_size: int,
    batch_tokens: int,
) -> Iterator[tuple[Job, PartialReply]]:
    """`batch_tokens` bounds the cache: when replies outgrow it, the last ones wait their turn."""
    # Sorted, so that prompts that start alike run together.
    waiting = deque(sorted(jobs, key=lambda job: job.tokens))
    replies: dict[Job, PartialReply] = {}
    while waiting:
        batch = list(islice(waiting, batch_size))
        sequences = [job.tokens + (replies[job].tokens if job in replies else []) for job in batch]
        del batch[_how_many_fit(sequences, batch_tokens) :]
        replies |= {job: start(job.request) for job in batch if job not in replies}
        for job, scores in zip(batch, cache.next_scores(sequences[: len(batch)]), strict=True):
            replies[job].extend(scores)
            if replies[job].finished:
                waiting.remove(job)
                yield job, replies.pop(job)


def _how_many_fit(sequences: list[list[int]], tokens: int) -> int:
    """The first always does, and the others count for what they add to the one before."""
    added = (len(one) - _shared_length(before, one) for before, one in pairwise(sequences))
    return 1 + sum(total <= tokens for total in accumulate(added))


def _shared_length(one: list[int], other: list[int]) -> int:
    length = min(len(one), len(other))
    return next((at for at in range(length) if one[at] != other[at]), length)
