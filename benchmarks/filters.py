"""The late-interaction filter beside FoCusNet: the time to shortlist a pool for one sentence."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch

from benchmarks._common import best_seconds, print_table, run
from lscg.errors import LscgError
from lscg.focus.checkpoint import load_head, load_late, load_network
from lscg.focus.encoder import FrozenEncoder
from lscg.focus.late import Late
from pipeline import paths, schemas
from pipeline.tables import read_table, read_words

_SENTENCES = 500
_SIZES = (1000, 10_000)


def main() -> None:
    if not all(path.exists() for path in (paths.LATE, paths.NETWORK, paths.HEAD)):
        raise LscgError("this benchmark needs the trained filters: run `make run` first")
    # One core each, so that processor time is not spent on threads that wait.
    torch.set_num_threads(1)
    sentences = list(read_table(paths.HOLDOUT, schemas.HOLDOUT)["sentence"][:_SENTENCES])
    words = read_words(paths.VOCABULARY)
    words += read_words(paths.LEMMAS)
    if len(words) < max(_SIZES):
        raise LscgError(f"this benchmark needs {max(_SIZES):,} words: raise sources.lemmas")
    words = np.random.default_rng(0).permutation(words).tolist()
    network = load_late(paths.LATE)
    encoder = FrozenEncoder(network.encoder)

    small, large = (Late(encoder, network, words[:size]) for size in _SIZES)
    focusnet = _indexed_focusnet(encoder, words[: _SIZES[0]])

    def from_scratch(late: Late) -> None:
        late.forget_words()
        again(late)

    def again(late: Late) -> None:
        for sentence in sentences:
            late.shortlist(sentence)

    def forgetfully(late: Late) -> None:
        for sentence in sentences:
            late.forget_words()
            late.shortlist(sentence)

    # In this order, since `again` follows on what `from_scratch` has seen.
    cases = {
        "A new filter, one sentence after another": from_scratch,
        "Best case: every word was seen before": again,
        "Worst case: every word is new": forgetfully,
    }
    tasks = [partial(case, late) for case in cases.values() for late in (small, large)]
    seconds = best_seconds(lambda: list(map(focusnet, sentences)), *tasks, repeats=2)
    peer, *ours = np.array(seconds) * 1000 / len(sentences)
    print_table(
        f"Shortlisting a sentence, encoding included. FoCusNet takes {peer:.1f} ms at 1,000 words.",
        ["late", "ms at 1,000 words", "Times FoCusNet's speed", "10,000 words against 1,000"],
        [
            [name, f"{few:.2f}", f"{peer / few:.1f}", f"{many / few:.2f}"]
            for name, few, many in zip(cases, ours[::2], ours[1::2], strict=True)
        ],
    )


def _indexed_focusnet(encoder: FrozenEncoder, pool: Sequence[str]) -> Callable[[str], list[str]]:
    """FoCusNet at its best: its pool too is encoded and refined only once."""
    network, head = load_network(paths.NETWORK), load_head(paths.HEAD)
    head.forest.set_params(n_jobs=1)
    words = network.embed_words(encoder.encode(pool))

    def shortlist(sentence: str) -> list[str]:
        vector = network.embed_sentences(encoder.encode([sentence]))
        scores = head.scores(vector.repeat(len(pool), axis=0), words)
        return [pool[at] for at in np.flatnonzero(scores >= head.threshold).tolist()]

    return shortlist


if __name__ == "__main__":
    run(main)
