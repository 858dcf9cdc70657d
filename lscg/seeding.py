"""Randomness that is the same in every process, whatever was drawn before."""

import hashlib

import numpy as np


def stable_hash(*parts: object) -> int:
    """Hash the parts' text to 64 bits. The built-in `hash` differs between processes."""
    digest = hashlib.sha256(":".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:8])


def generator_for(*parts: object) -> np.random.Generator:
    return np.random.default_rng(stable_hash(*parts))
