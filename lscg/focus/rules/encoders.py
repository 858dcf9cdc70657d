"""The frozen encoders behind a pool of rules."""

import hashlib
import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from huggingface_hub import try_to_load_from_cache
from sentence_transformers import SentenceTransformer

from lscg.errors import LscgError
from lscg.focus.protocol import Encoder, Vectors
from lscg.pretrained import best_device, loading, use_onednn

# Two of different lineage: their errors differ, so together they beat either.
DEFAULT_ENCODERS = (
    "sentence-transformers/all-mpnet-base-v2",
    "sentence-transformers/all-distilroberta-v1",
)
_LAST_FILE = "1_Pooling/config.json"
"""Of those that a first use downloads, after the weights."""
_SPECIAL_TOKENS = 2
# No tokenizer here packs more into a token, except WordPiece into one that it does not know.
_CHARACTERS_PER_TOKEN = 20


class PassageEncoder(Encoder, Protocol):
    @property
    def fingerprint(self) -> str:
        """Changes with the weights, which a name does not."""
        ...

    def fits(self, text: str, tokens: int) -> bool:
        """Whether the text has at most that many tokens, and is read whole."""
        ...


def load_encoder(name: str) -> Any:
    with loading(name):
        # Asking the hub about each file takes ten times as long as loading them.
        is_here = os.path.isdir(name) or isinstance(try_to_load_from_cache(name, _LAST_FILE), str)
        model = SentenceTransformer(name, device=str(best_device()), local_files_only=is_here)
    use_onednn(model)
    return model


class Ensemble:
    """Several encoders as one, whose cosine is the mean of theirs."""

    def __init__(self, names: Sequence[str] = DEFAULT_ENCODERS) -> None:
        if not names:
            raise LscgError("a pool of rules needs at least one encoder")
        self.name = " + ".join(names)
        self._models = [load_encoder(name) for name in names]

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.name.encode(errors="replace"))
        for model in self._models:
            # Any training moves the start of every tensor that it trains.
            for weights in model.parameters():
                digest.update(weights.detach().flatten()[:256].float().cpu().numpy().tobytes())
        return digest.hexdigest()

    def encode(self, texts: Sequence[str]) -> Vectors:
        parts = [
            model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
            for model in self._models
        ]
        return np.asarray(np.hstack(parts) / len(parts) ** 0.5, dtype=np.float32)

    def fits(self, text: str, tokens: int) -> bool:
        return all(_fits(model, text, min(tokens, model.max_seq_length)) for model in self._models)


def _fits(model: Any, text: str, tokens: int) -> bool:
    if len(text.encode()) + _SPECIAL_TOKENS <= tokens:
        return True
    if len(text) > _CHARACTERS_PER_TOKEN * tokens:
        return False
    return len(model.tokenizer(text, verbose=False)["input_ids"]) <= tokens
