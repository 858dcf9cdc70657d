"""The model's states, kept on disk by content, so that nothing is read twice."""

import hashlib
from collections.abc import Iterator, Sequence

import diskcache
import torch
from torch import Tensor
from tqdm import tqdm

from lscg.rules.judge.head import Head
from lscg.rules.judge.reader import Reader, Sequences
from lscg.rules.judge.trained import TrainedJudge
from pipeline import paths

_NO_LIMIT = 2**40


def stored_judge(head: Head) -> TrainedJudge:
    return TrainedJudge(head, StoredReader(head.model, head.layers))


class StoredReader(Reader):
    def states(self, questions: Sequence[Sequences]) -> Iterator[Tensor]:
        keys = [self._keys(question) for question in questions]
        with diskcache.Cache(paths.JUDGE_STATES, size_limit=_NO_LIMIT) as stored:
            asked = dict(zip(keys, questions, strict=True))
            missing = [own for own in asked if not all(key in stored for key in own)]
            # In order of their tokens, so that those which share a text are neighbours.
            missing.sort(key=lambda own: asked[own][-1])
            read = super().states([asked[own] for own in missing])
            progress = tqdm(missing, "reading", unit="pair", mininterval=30, delay=30)
            for own, states in zip(progress, read, strict=True):
                for key, state in zip(own, states, strict=True):
                    stored[key] = state.half().numpy().tobytes()
            for own in keys:
                content = bytearray(b"".join(stored[key] for key in own))
                states = torch.frombuffer(content, dtype=torch.float16)
                yield states.view(len(own), len(asked[own]), -1).float()

    def _keys(self, question: Sequences) -> tuple[str, ...]:
        digest = hashlib.sha256(repr((self.model_name, self.precision.value, question)).encode())
        return tuple(f"{digest.hexdigest()} {layer}" for layer in self.layers)
