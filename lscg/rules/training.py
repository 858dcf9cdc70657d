"""Training a pool's filter and judge on a user's labels, and measuring both on held-out texts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lscg.atomic_write import replacing
from lscg.errors import LscgError
from lscg.rules.labelled_pairs import Examples, Judged, judged, labelled
from lscg.rules.pool import Rules
from lscg.seeding import stable_hash
from lscg.words.normalise import sentence_key

if TYPE_CHECKING:
    from lscg.focus.rules.index import RuleIndex
    from lscg.rules.judge.head import Head

_DEPTHS = (1, 5, 10, 30)
_HELD_OUT_SHARE = 0.2


@dataclass(frozen=True)
class Training:
    trained_texts: int
    held_out_texts: int
    recall_before: dict[int, float]
    """Of the default filter: the share of held-out pairs whose rule is among the best k, by k."""
    recall_after: dict[int, float]
    held_out_verdicts: int = 0
    """The rest is about the judge, and None if that was not trained."""
    accuracy_before: float | None = None
    accuracy_after: float | None = None
    threshold: float | None = None


def train(
    open_index: Callable[[], "RuleIndex"],
    rules: Rules,
    pairs: Iterable[tuple[str, str]],
    verdicts: Iterable[tuple[str, str, str]],
    checkpoint: Path,
    seed: int,
) -> Training:
    examples, rows = labelled(pairs, list(rules)), judged(verdicts, rules)
    if checkpoint.is_dir() or not checkpoint.parent.is_dir():
        raise LscgError(f"cannot write {checkpoint}: it must be a file in a folder that exists")
    index = open_index()
    from lscg.focus.weights import tensors_as_bytes

    held_out, texts = _split(list(examples), seed)
    index.use_default()
    before = _recall(index, held_out, examples)
    adapter = index.fit(texts, [examples[text] for text in texts], seed=seed)
    tensors, metadata = adapter.state_dict(), {"encoder": adapter.encoder}
    head, figures = _trained_judge(rows, seed) if rows else (None, ())
    if head:
        tensors, metadata = tensors | head.tensors(), metadata | head.metadata()
    from lscg.focus.rules.adapter import CHECKPOINT_VERSION

    with replacing(checkpoint) as draft:
        draft.write_bytes(
            tensors_as_bytes(tensors, {"format_version": CHECKPOINT_VERSION} | metadata)
        )
    index.use(adapter)
    return Training(len(texts), len(held_out), before, _recall(index, held_out, examples), *figures)


def _split(texts: list[str], seed: int) -> tuple[list[str], list[str]]:
    """Those held out, and the rest."""
    texts = sorted(texts, key=lambda text: stable_hash(seed, text))
    count = round(_HELD_OUT_SHARE * len(texts))
    return texts[:count], texts[count:]


def _recall(index: "RuleIndex", texts: Sequence[str], examples: Examples) -> dict[int, float]:
    ranks = [
        np.argsort(np.argsort(-scores, kind="stable"))[list(examples[text])]
        for scores, text in zip(index.scores(texts), texts, strict=True)
    ]
    return {depth: float(np.mean(np.concatenate(ranks) < depth)) for depth in _DEPTHS}


def _trained_judge(rows: list[Judged], seed: int) -> tuple["Head", tuple[int, float, float, float]]:
    import torch

    from lscg.rules.judge.adapting import adapted, allowed_by
    from lscg.rules.judge.head import head_in
    from lscg.rules.judge.trained import TrainedJudge

    shipped, states = head_in(None), []
    for (question, _), own in zip(
        rows, TrainedJudge(shipped).states([q for q, _ in rows]), strict=True
    ):
        if own is None:
            raise LscgError(f"the rule {question.rule[:60]!r} is too long for the judge")
        states.append(own)
    keys = [sentence_key(question.text) or question.text for question, _ in rows]
    held_out = set(_split(list(set(keys)), seed)[0])
    is_held_out = torch.tensor([key in held_out for key in keys])
    read, allowed = torch.stack(states), allowed_by([label for _, label in rows])
    numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    texts = torch.tensor([numbers[key] for key in keys])
    head = adapted(shipped, read[~is_held_out], allowed[~is_held_out], texts[~is_held_out])

    def accuracy(own: "Head") -> float:
        flagged = own.chances(read[is_held_out])[:, 0] >= own.threshold
        return float((flagged == allowed[is_held_out, 0]).float().mean())

    return head, (int(is_held_out.sum()), accuracy(shipped), accuracy(head), float(head.threshold))
