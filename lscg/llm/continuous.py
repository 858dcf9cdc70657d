"""Continuous batching: a waiting request takes the place of each one that finishes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from lscg.llm.draft import Draft
from lscg.llm.prefix_cache import PrefixCache
from lscg.llm.protocol import Request

# Bounds the memory of the running requests, apart from the first one's prompt.
_CACHED_TOKENS = 3072


@dataclass(frozen=True, eq=False)
class Job:
    position: int
    request: Request
    tokens: list[int]


def decode_all(
    cache: PrefixCache, jobs: Iterable[Job], start: Callable[[Request], Draft], batch_size: int
) -> Iterator[tuple[Job, Draft]]:
    # Sorted, so that prompts that start alike run together.
    waiting = deque(sorted(jobs, key=lambda job: job.tokens))
    running: dict[Job, Draft] = {}
    while waiting or running:
        while waiting and len(running) < batch_size and _has_room(running, waiting[0]):
            job = waiting.popleft()
            running[job] = start(job.request)
        scores = cache.next_scores([job.tokens + draft.tokens for job, draft in running.items()])
        for (job, draft), row in zip(list(running.items()), scores, strict=True):
            draft.extend(row)
            if draft.finished:
                yield job, running.pop(job)


def _has_room(running: dict[Job, Draft], new: Job) -> bool:

    prompts = [job.tokens for job in (*running, new)]
    own = sum(len(prompt) - _shared_length(before, prompt) for before, prompt in pairwise(prompts))
    written = sum(len(draft.tokens) for draft in running.values())
    return own + written <= _CACHED_TOKENS


def _shared_length(one: list[int], other: list[int]) -> int:
    length = min(len(one), len(other))
    return next((at for at in range(length) if one[at] != other[at]), length)
