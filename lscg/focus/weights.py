"""A network's weights as safetensors, with the checkpoint format and the encoder's name."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import safetensors
import safetensors.torch
from torch import Tensor, nn

from lscg.errors import LscgError, check_format, first_line

FORMAT_VERSION = 1

# One metadata key, because safetensors writes several in a different order each time.
_METADATA_KEY = "lscg"
_UNREADABLE = (
    OSError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
    safetensors.SafetensorError,
)


def weights_as_bytes(network: nn.Module, encoder: str, version: int = FORMAT_VERSION) -> bytes:
    metadata = {"format_version": version, "encoder": encoder}
    weights = {name: tensor.cpu() for name, tensor in network.state_dict().items()}
    return safetensors.torch.save(weights, {_METADATA_KEY: json.dumps(metadata)})


@contextmanager
def reading_weights(path: Path, kind: str) -> Iterator[tuple[str, dict[str, Tensor]]]:
    """The encoder's name and the weights. Weights that don't fit are reported as not of `kind`."""
    try:
        with safetensors.safe_open(path, framework="pt") as file:
            metadata = json.loads((file.metadata() or {})[_METADATA_KEY])
        check_format(path, "checkpoint", metadata["format_version"], FORMAT_VERSION)
        yield metadata["encoder"], safetensors.torch.load_file(path)
    except _UNREADABLE as error:
        raise LscgError(f"cannot read {path} as {kind}: {first_line(error)}") from error
