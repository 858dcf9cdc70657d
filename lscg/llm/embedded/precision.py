"""The arithmetic that the embedded engine uses for a model on this machine."""

from enum import StrEnum
from functools import cache
from typing import Any

from lscg.llm.embedded.int8 import sums_are_exact
from lscg.llm.embedded.prefix_cache import can_share_prefixes
from lscg.pretrained import best_device, has_onednn


class Precision(StrEnum):
    """Each gives slightly different replies. The values are part of the reply store's keys."""

    FLOAT32 = "float32"
    INT8 = "int8"
    INT7 = "int7"
    """Weights of 7 bits, for CPUs without VNNI, whose 16-bit partial sums would overflow."""
    CHECKPOINT = "gpu"
    """The type that the weights were published in."""


WEIGHT_BITS = {Precision.INT8: 8, Precision.INT7: 7}


def fastest_precision(config: Any) -> Precision:
    if best_device().type != "cpu":
        return Precision.CHECKPOINT
    # Unusual architectures may reach into their linear layers, so those stay as they are.
    return _fastest_on_cpu() if can_share_prefixes(config) else Precision.FLOAT32


@cache
def _fastest_on_cpu() -> Precision:
    if has_onednn():
        for precision, bits in WEIGHT_BITS.items():
            if sums_are_exact(bits):
                return precision
    return Precision.FLOAT32
