"""Phase 2's network: a sentence projection and attention pooling over words (section 4.3)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from lscg.focus.protocol import Vectors

PADDING = -1


class Network(nn.Module):
    def __init__(self, *, encoder: str, input_size: int, embedding_size: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.sentence = nn.Linear(input_size, embedding_size)
        self.word = nn.Linear(input_size, embedding_size)
        self.attention = nn.Sequential(
            nn.Linear(input_size, embedding_size), nn.Tanh(), nn.Linear(embedding_size, 1)
        )

    def refine_sentences(self, sentences: Tensor) -> Tensor:
        return functional.normalize(self.sentence(sentences), dim=-1)

    def pool_words(self, words: Tensor, sets: Tensor) -> Tensor:
        """The sum of attention(w) * word(w) over each set.

        A row of `sets` holds row numbers of `words`, filled up with PADDING.
        """
        used, positions = sets.clamp(min=0).unique(return_inverse=True)
        # A lookup by `embedding` has a deterministic gradient; plain indexing does not.
        values = functional.embedding(positions, self.word(words[used]))
        logits = functional.embedding(positions, self.attention(words[used]))
        weights = logits.masked_fill((sets == PADDING).unsqueeze(-1), -torch.inf).softmax(dim=1)
        return functional.normalize((weights * values).sum(dim=1), dim=-1)

    @torch.inference_mode()
    def embed_sentences(self, vectors: Vectors) -> Vectors:
        return self.refine_sentences(self._tensor(vectors)).cpu().numpy()

    @torch.inference_mode()
    def embed_words(self, vectors: Vectors) -> Vectors:
        """Embed each word as a set of one."""
        words = self._tensor(vectors)
        singletons = torch.arange(len(words), device=words.device).unsqueeze(1)
        return self.pool_words(words, singletons).cpu().numpy()

    def _tensor(self, vectors: Vectors) -> Tensor:
        return torch.tensor(vectors, device=self.word.weight.device)


def info_nce(sentences: Tensor, word_sets: Tensor, set_ids: Tensor, temperature: float) -> Tensor:
    """InfoNCE in both directions. Rows of a batch with the same word set are all positives."""
    logits = sentences @ word_sets.T / temperature
    positives = (set_ids.unsqueeze(0) == set_ids.unsqueeze(1)).float()
    targets = positives / positives.sum(dim=1, keepdim=True)
    to_words = functional.cross_entropy(logits, targets)
    to_sentences = functional.cross_entropy(logits.T, targets)
    return (to_words + to_sentences) / 2
