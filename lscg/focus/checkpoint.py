"""Filters on disk: networks as safetensors and FoCusNet's head as skops. None uses pickle."""

import zipfile
from pathlib import Path

import skops.io

from lscg.errors import LscgError, check_format, first_line
from lscg.focus.head import Head
from lscg.focus.late_network import LateNetwork
from lscg.focus.network import Network
from lscg.focus.weights import FORMAT_VERSION, reading_weights, weights_as_bytes
from lscg.pretrained import best_device

_TRUSTED_TYPES = ["sklearn.tree._tree.Tree"]


def save_network(network: Network | LateNetwork, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(weights_as_bytes(network, network.encoder, FORMAT_VERSION))


def load_network(path: Path) -> Network:
    with reading_weights(path, "a network") as (encoder, weights):
        embedding_size, input_size = weights["sentence.weight"].shape
        network = Network(encoder=encoder, input_size=input_size, embedding_size=embedding_size)
        network.load_state_dict(weights)
    return network.to(best_device()).eval()


def load_late(path: Path) -> LateNetwork:
    with reading_weights(path, "a late-interaction filter") as (encoder, weights):
        hidden_size, input_size = weights["hidden.weight"].shape
        network = LateNetwork(
            encoder=encoder,
            input_size=input_size,
            hidden_size=hidden_size,
            embedding_size=len(weights["output.weight"]),
        )
        network.load_state_dict(weights)
    return network.to(best_device()).eval()


def save_head(head: Head, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    content = {"format_version": FORMAT_VERSION, **vars(head)}
    skops.io.dump(content, path, compression=zipfile.ZIP_DEFLATED)


def load_head(path: Path) -> Head:
    try:
        content = skops.io.load(path, trusted=_TRUSTED_TYPES)
        check_format(path, "checkpoint", content["format_version"], FORMAT_VERSION)
        return Head(content["forest"], content["features"], content["threshold"])
    except (OSError, KeyError, ValueError, TypeError, zipfile.BadZipFile) as error:
        raise LscgError(f"cannot read {path} as a head: {first_line(error)}") from error
