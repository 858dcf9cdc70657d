"""Continuous batching: a waiting request takes the place of each one that finishes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise

from lscg.llm.embedded.partial_reply import PartialReply
from lscg.llm.embedded.prefix_cache import PrefixCache
from lscg.llm.protocol import Request

_REPLY_TOKENS = 16384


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
    reply_tokens: int = _REPLY_TOKENS,
) -> Iterator[tuple[Job, PartialReply]]:
    """The last jobs wait while the prompts exceed `batch_tokens` or the replies `reply_tokens`.

    Under one bound for both, growing replies would push a long prompt out of the cache, and it
    would be read again each time that one of them ended.
    """
    # Sorted, so that prompts that start alike run together.
    waiting = deque(sorted(jobs, key=lambda job: job.tokens))
    replies: dict[Job, PartialReply] = {}
    while waiting:
        batch = list(islice(waiting, batch_size))
        added = (len(one.tokens) - _shared_length(before, one) for before, one in pairwise(batch))
        del batch[_how_many_fit(added, batch_tokens) :]
        written = (len(replies[job].tokens) if job in replies else 0 for job in batch[1:])
        del batch[_how_many_fit(written, reply_tokens) :]
        replies |= {job: start(job.request) for job in batch if job not in replies}
        sequences = [job.tokens + replies[job].tokens for job in batch]
        for job, scores in zip(batch, cache.next_scores(sequences), strict=True):
            replies[job].extend(scores)
            if replies[job].finished:
                waiting.remove(job)
                yield job, replies.pop(job)


def _how_many_fit(later: Iterable[int], tokens: int) -> int:
    """The first job always does. `later` has the tokens that each of the others adds."""
    return 1 + sum(total <= tokens for total in accumulate(later))


def _shared_length(one: Job, other: Job) -> int:
    length = min(len(one.tokens), len(other.tokens))
    return next((at for at in range(length) if one.tokens[at] != other.tokens[at]), length)
