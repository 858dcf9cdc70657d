"""A network's weights as safetensors, with the checkpoint format and the encoder's name."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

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


Tensors = dict[str, Tensor]


def weights_as_bytes(network: nn.Module, encoder: str, version: int = FORMAT_VERSION) -> bytes:
    return tensors_as_bytes(network.state_dict(), {"format_version": version, "encoder": encoder})


def tensors_as_bytes(tensors: Mapping[str, Tensor], metadata: Mapping[str, Any]) -> bytes:
    weights = {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}
    return safetensors.torch.save(weights, {_METADATA_KEY: json.dumps(metadata)})


@contextmanager
def reading_weights(path: Path, kind: str) -> Iterator[tuple[str, Tensors]]:
    """The encoder's name and the weights."""
    with reading_tensors(path, kind, FORMAT_VERSION) as (metadata, weights):
        yield metadata["encoder"], weights


@contextmanager
def reading_tensors(path: Path, kind: str, newest: int) -> Iterator[tuple[dict[str, Any], Tensors]]:
    """The metadata and the weights. Weights that don't fit are reported as not of `kind`."""
    try:
        with safetensors.safe_open(path, framework="pt") as file:
            metadata = json.loads((file.metadata() or {})[_METADATA_KEY])
        check_format(path, "checkpoint", metadata["format_version"], newest)
        yield metadata, safetensors.torch.load_file(path)
    except _UNREADABLE as error:
        raise LscgError(f"cannot read {path} as {kind}: {first_line(error)}") from error
