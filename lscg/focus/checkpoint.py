"""FoCusNet on disk: the network as safetensors and the head as skops. Neither uses pickle."""

import json
import zipfile
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import skops.io

from lscg.errors import LscgError, first_line
from lscg.focus.head import Head
from lscg.focus.network import Network
from lscg.pretrained import best_device

FORMAT_VERSION = 1

# One metadata key, because safetensors writes several in a different order each time.
_METADATA_KEY = "lscg"
_TRUSTED_TYPES = ["sklearn.tree._tree.Tree"]


def save_network(network: Network, path: Path) -> None:
    metadata = {"format_version": FORMAT_VERSION, "encoder": network.encoder}
    weights = {name: tensor.cpu() for name, tensor in network.state_dict().items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(safetensors.torch.save(weights, {_METADATA_KEY: json.dumps(metadata)}))


def load_network(path: Path) -> Network:
    try:
        with safetensors.safe_open(path, framework="pt") as file:
            metadata = json.loads((file.metadata() or {})[_METADATA_KEY])
        _check_version(metadata, path)
        weights = safetensors.torch.load_file(path)
        embedding_size, input_size = weights["sentence.weight"].shape
        network = Network(
            encoder=metadata["encoder"], input_size=input_size, embedding_size=embedding_size
        )
        network.load_state_dict(weights)
    except (OSError, KeyError, ValueError, RuntimeError, safetensors.SafetensorError) as error:
        raise LscgError(f"cannot read {path} as a network: {first_line(error)}") from error
    return network.to(best_device()).eval()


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
