"""Phase 2's contrastive training."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor
from tqdm import trange

from lscg.focus.network import PADDING, Network, info_nce
from lscg.focus.protocol import Encoder
from lscg.pretrained import best_device

Example = tuple[str, Sequence[str]]
"""A text and some of the words in it."""

Item = TypeVar("Item", bound=Hashable)


@dataclass(frozen=True)
class Losses:
    train_loss: float
    validation_loss: float
    validation_accuracy: float
    """How often a text's nearest word set in its batch is its own. Unlike the loss, it compares
    across temperatures."""


def train_network(
    encoder: Encoder,
    train: Sequence[Example],
    validation: Sequence[Example],
    *,
    embedding_size: int,
    learning_rate: float,
    temperature: float,
    epochs: int,
    batch_size: int,
    seed: int,
) -> tuple[Network, list[Losses]]:
    """Return the network after its last epoch, and each epoch's losses."""
    device = best_device()
    train_set, validation_set = (_Encoded(encoder, rows, device) for rows in (train, validation))
    torch.manual_seed(seed)
    network = Network(
        encoder=encoder.name, input_size=train_set.input_size, embedding_size=embedding_size
    ).to(device)
    optimiser = torch.optim.AdamW(network.parameters(), lr=learning_rate, fused=True)
    # Shuffled, since neighbouring rows share a sentence and would be each other's negatives.
    validation_batches = torch.randperm(len(validation)).to(device).split(batch_size)

    history = []
    for _ in (progress := trange(epochs, desc="train", unit="epoch")):
        train_losses = []
        for batch in torch.randperm(len(train)).to(device).split(batch_size):
            loss = info_nce(*train_set.embedded(network, batch), temperature)
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            train_losses.append(loss.detach())
        with torch.no_grad():
            held_out = [validation_set.embedded(network, batch) for batch in validation_batches]
        losses = [info_nce(*batch, temperature) for batch in held_out]
        hits = [ids[(texts @ sets.T).argmax(dim=1)] == ids for texts, sets, ids in held_out]
        accuracy = torch.cat(hits).float().mean().item()
        history.append(Losses(_mean(train_losses), _mean(losses), accuracy))
        progress.set_postfix(vars(history[-1]))
    return network.eval(), history


class _Encoded:
    """Examples as row numbers into their distinct texts' and words' embeddings."""

    def __init__(self, encoder: Encoder, examples: Sequence[Example], device: torch.device) -> None:
        sets = [tuple(sorted(words)) for _, words in examples]
        text_rows = _numbered(text for text, _ in examples)
        word_rows = _numbered(word for words in sets for word in words)
        set_ids = _numbered(sets)
        width = max(map(len, sets))
        padded = [
            [word_rows[w] for w in words] + [PADDING] * (width - len(words)) for words in sets
        ]

        self._texts = torch.from_numpy(encoder.encode(list(text_rows))).to(device)
        self._words = torch.from_numpy(encoder.encode(list(word_rows))).to(device)
        self._text_rows = torch.tensor([text_rows[text] for text, _ in examples], device=device)
        self._sets = torch.tensor(padded, device=device)
        self._set_ids = torch.tensor([set_ids[words] for words in sets], device=device)
        self.input_size = self._texts.shape[1]

    def embedded(self, network: Network, batch: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        sentences = network.refine_sentences(self._texts[self._text_rows[batch]])
        word_sets = network.pool_words(self._words, self._sets[batch])
        return sentences, word_sets, self._set_ids[batch]


def _numbered(items: Iterable[Item]) -> dict[Item, int]:
    return {item: number for number, item in enumerate(dict.fromkeys(items))}


def _mean(losses: list[Tensor]) -> float:
    return torch.stack(losses).mean().item()
