"""The order of requests in which a server's prefix cache hits."""

from collections.abc import Sequence
from itertools import zip_longest
from os.path import commonprefix

from lscg.llm.protocol import Request


def cache_order(requests: Sequence[Request], concurrency: int) -> list[int]:
    """The requests' positions, with those that start alike about `concurrency` apart.

    Sent together, each would compute the shared start. Sent far apart, they would find it evicted.
    """
    families = _families(requests)
    order: list[int] = []
    for start in range(0, len(families), concurrency):
        for turn in zip_longest(*families[start : start + concurrency]):
            order += [position for position in turn if position is not None]
    return order


def _families(requests: Sequence[Request]) -> list[list[int]]:
    """Groups whose prompts share most of what is not common to all the requests."""
    everyones = len(commonprefix([request.prompt for request in requests]))  # noqa: RUF071
    texts = [((own.system, own.examples), own.prompt[everyones:]) for own in requests]
    families: list[list[int]] = []
    for position in sorted(range(len(texts)), key=texts.__getitem__):
        opening, text = texts[position]
        if families:
            their_opening, their_text = texts[families[-1][0]]
            if opening == their_opening and their_text.startswith(text[: (len(text) + 1) // 2]):
                families[-1].append(position)
                continue
        families.append([position])
    return families
