"""A trained filter with its list of words, for use outside the pipeline."""

import os
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from lscg.errors import LscgError
from lscg.rules.wording import encodable

_LOCAL_PACKAGES = ("torch", "sentence_transformers", "skops")
_NETWORK = "network.safetensors"
_HEAD = "head.skops"

_Shortlist = Callable[[str], list[str]]


class WordFilter:
    """Shortlists the words that a text is likely to hold, with no language model.

    `checkpoint` is a folder that the pipeline trained: `models/late` or `models/focusnet`.
    """

    def __init__(self, words: Iterable[str], *, checkpoint: str | os.PathLike[str]) -> None:
        if isinstance(words, str | bytes | os.PathLike):
            raise TypeError("words takes a list of words; WordList.from_file reads a file")
        pool = [word for word in dict.fromkeys(encodable(own).strip() for own in words) if word]
        if not pool:
            raise LscgError("the word list is empty")
        folder = Path(checkpoint)
        if not (folder / _NETWORK).is_file():
            raise LscgError(f"{folder} is not a folder with a {_NETWORK}, such as models/late")
        if not all(map(find_spec, _LOCAL_PACKAGES)):
            raise LscgError("filters need torch: in lscg's folder, run `pip install '.[local]'`")
        self._shortlist = (_focusnet if (folder / _HEAD).exists() else _late)(folder, pool)

    def shortlist(self, text: str) -> list[str]:
        """The words that reach the checkpoint's threshold, best first. A blank text has none."""
        return self._shortlist(encodable(text)) if text.strip() else []


def _late(folder: Path, pool: list[str]) -> _Shortlist:
    from lscg.focus.checkpoint import load_late
    from lscg.focus.encoder import FrozenEncoder
    from lscg.focus.late import Late

    network = load_late(folder / _NETWORK)
    return Late(FrozenEncoder(network.encoder), network, pool).shortlist


def _focusnet(folder: Path, pool: list[str]) -> _Shortlist:
    from lscg.focus.checkpoint import load_head, load_network
    from lscg.focus.embeddings import CachedEncoder
    from lscg.focus.encoder import FrozenEncoder
    from lscg.focus.focusnet import FoCusNet

    network, head = load_network(folder / _NETWORK), load_head(folder / _HEAD)
    encoder = FrozenEncoder(network.encoder)
    pool_vectors = encoder.encode(pool)

    def shortlist(text: str) -> list[str]:
        vectors = np.vstack([pool_vectors, encoder.encode([text])])
        known = CachedEncoder(encoder.name, [*pool, text], vectors)
        [ranking] = FoCusNet(known, network, head).rank([text], [pool])
        return ranking.constraints[: ranking.kept]

    return shortlist
