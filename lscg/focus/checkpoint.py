"""Filters on disk: networks as safetensors and FoCusNet's head as skops. None uses pickle."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import skops.io
from torch import Tensor

from lscg.errors import LscgError, first_line
from lscg.focus.head import Head
from lscg.focus.late_network import LateNetwork
from lscg.focus.network import Network
from lscg.pretrained import best_device

FORMAT_VERSION = 1

# One metadata key, because safetensors writes several in a different order each time.
_METADATA_KEY = "lscg"
_TRUSTED_TYPES = ["sklearn.tree._tree.Tree"]


def save_network(network: Network | LateNetwork, path: Path) -> None:
    metadata = {"format_version": FORMAT_VERSION, "encoder": network.encoder}
    weights = {name: tensor.cpu() for name, tensor in network.state_dict().items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(safetensors.torch.save(weights, {_METADATA_KEY: json.dumps(metadata)}))


def load_network(path: Path) -> Network:
    with _reading(path, "a network") as (encoder, weights):
        embedding_size, input_size = weights["sentence.weight"].shape
        network = Network(encoder=encoder, input_size=input_size, embedding_size=embedding_size)
        network.load_state_dict(weights)
    return network.to(best_device()).eval()


def load_late(path: Path) -> LateNetwork:
    with _reading(path, "a late-interaction filter") as (encoder, weights):
        hidden_size, input_size = weights["hidden.weight"].shape
        network = LateNetwork(
            encoder=encoder,
            input_size=input_size,
            hidden_size=hidden_size,
            embedding_size=len(weights["output.weight"]),
        )
        network.load_state_dict(weights)
    return network.to(best_device()).eval()


@contextmanager
def _reading(path: Path, kind: str) -> Iterator[tuple[str, dict[str, Tensor]]]:
    """The encoder's name and the weights."""
    try:
        with safetensors.safe_open(path, framework="pt") as file:
            metadata = json.loads((file.metadata() or {})[_METADATA_KEY])
        _check_version(metadata, path)
        yield metadata["encoder"], safetensors.torch.load_file(path)
    except (OSError, KeyError, ValueError, RuntimeError, safetensors.SafetensorError) as error:
        raise LscgError(f"cannot read {path} as {kind}: {first_line(error)}") from error


def save_head(head: Head, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    content = {"format_version": FORMAT_VERSION, **vars(head)}
    skops.io.dump(content, path, compression=zipfile.ZIP_DEFLATED)


def load_head(path: Path) -> Head:
    try:
        content = skops.io.load(path, trusted=_TRUSTED_TYPES)
        _check_version(content, path)
        return Head(content["forest"], content["features"], content["threshold"])
    except (OSError, KeyError, ValueError, TypeError, zipfile.BadZipFile) as error:
        raise LscgError(f"cannot read {path} as a head: {first_line(error)}") from error


def _check_version(content: dict[str, Any], path: Path) -> None:
    if content["format_version"] > FORMAT_VERSION:
        raise LscgError(
            f"{path} has checkpoint format {content['format_version']}, and this lscg reads up to "
            f"{FORMAT_VERSION}: upgrade lscg"
        )
