"""From the model's states to the chances of violated, followed and unrelated."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from lscg.errors import LscgError, check_format
from lscg.focus.rules.adapter import CHECKPOINT_VERSION
from lscg.focus.weights import reading_tensors, tensors_as_bytes
from lscg.rules.question import Chances

FORMAT_VERSION = 1
SHIPPED = Path(__file__).with_name("head.safetensors")

_PREFIX = "judge."
_CLASSES = len(Chances._fields)
# A state far outside those of the training texts must not decide alone.
_FARTHEST = 5


class Head(nn.Module):
    """Linear probes each answer one plain question, and a small network weighs their answers.

    "Does the text do the deed?" and "Does the rule forbid it?" are both linear in the states.
    Whether the rule is violated is not, since the second answer turns the first around.
    """

    mean: Tensor
    spread: Tensor
    threshold: Tensor

    def __init__(
        self, model: str, layers: Sequence[int], size: int, probes: int, hidden: int
    ) -> None:
        """`size` counts the numbers in all of one question's states."""
        super().__init__()
        self.model, self.layers = model, tuple(layers)
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("spread", torch.ones(size))
        self.register_buffer("threshold", torch.tensor(0.5))
        self.probes = nn.Linear(size, probes)
        self.weighing = nn.Sequential(
            nn.Linear(probes, hidden), nn.GELU(), nn.Linear(hidden, _CLASSES)
        )
        self.correction = nn.Linear(size, _CLASSES)
        """Nothing as shipped. `lscg train` fits it to a user's verdicts."""
        for weights in self.correction.parameters():
            nn.init.zeros_(weights)

    def standardised(self, states: Tensor) -> Tensor:
        return ((states.flatten(1) - self.mean) / self.spread).clamp(-_FARTHEST, _FARTHEST)

    @torch.no_grad()
    def chances(self, states: Tensor) -> Tensor:
        inputs = self.standardised(states)
        return torch.softmax(self.weighing(self.probes(inputs)) + self.correction(inputs), dim=1)

    def tensors(self) -> dict[str, Tensor]:
        return {_PREFIX + name: tensor for name, tensor in self.state_dict().items()}

    def metadata(self) -> dict[str, Any]:
        return {
            "judge": {"format_version": FORMAT_VERSION, "model": self.model, "layers": self.layers}
        }

    def as_bytes(self) -> bytes:
        return tensors_as_bytes(
            self.tensors(), {"format_version": CHECKPOINT_VERSION, **self.metadata()}
        )


def head_in(checkpoint: Path | None) -> Head:
    """A checkpoint's own, or the shipped one if it has none."""
    for path in filter(None, (checkpoint, SHIPPED)):
        with reading_tensors(path, "a rule judge", CHECKPOINT_VERSION) as (metadata, weights):
            if own := metadata.get("judge"):
                check_format(path, "judge", own["format_version"], FORMAT_VERSION)
                hidden, probes = weights[f"{_PREFIX}weighing.0.weight"].shape
                size = len(weights[f"{_PREFIX}mean"])
                head = Head(own["model"], own["layers"], size, probes, hidden)
                head.load_state_dict({name: weights[_PREFIX + name] for name in head.state_dict()})
                return head
    raise LscgError(f"{SHIPPED} holds no judge: install lscg again")
