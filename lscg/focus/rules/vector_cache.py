"""Vectors kept on disk by content, so that an edited pool encodes only what changed."""

import hashlib
import logging
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import platformdirs

from lscg.focus.protocol import Vectors
from lscg.focus.rules.encoders import PassageEncoder

CACHE_VARIABLE = "LSCG_CACHE"

# In the folder's name: another format starts afresh, and loses only time.
_FORMAT_VERSION = 1
_TEXTS_PER_STEP = 256
_DIGEST_BYTES = hashlib.sha256().digest_size

logger = logging.getLogger(__name__)


def default_folder() -> Path:
    return Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("lscg"))


class DiskCache:
    """An encoder with a file for each text. A missing or damaged file is encoded again."""

    def __init__(self, encoder: PassageEncoder, folder: Path) -> None:
        self.name = encoder.name
        self.fingerprint = encoder.fingerprint
        self.fits = encoder.fits
        self._encoder = encoder
        self._folder = folder / f"vectors-{_FORMAT_VERSION}" / encoder.fingerprint[:16]
        self._writable = True

    def encode(self, texts: Sequence[str]) -> Vectors:
        vectors = {text: own for text in set(texts) if (own := self._read(text)) is not None}
        new = sorted(set(texts) - vectors.keys(), key=lambda text: (len(text), text))
        # In steps, so that an interrupted run keeps its work.
        for start in range(0, len(new), _TEXTS_PER_STEP):
            logger.info("indexing: %d of %d new passages", start, len(new))
            step = new[start : start + _TEXTS_PER_STEP]
            for text, vector in zip(step, self._encoder.encode(step), strict=True):
                vectors[text] = vector
                self._write(text, vector)
        return np.stack([vectors[text] for text in texts])

    def _path(self, text: str) -> Path:
        return self._folder / hashlib.sha256(text.encode()).hexdigest()

    def _read(self, text: str) -> Vectors | None:
        try:
            content = self._path(text).read_bytes()
        except OSError:
            return None
        digest, values = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
        return np.frombuffer(values, "<f4") if hashlib.sha256(values).digest() == digest else None

    def _write(self, text: str, vector: Vectors) -> None:
        if not self._writable:
            return
        values = vector.astype("<f4").tobytes()
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._path(text).write_bytes(hashlib.sha256(values).digest() + values)
        except OSError as error:
            self._writable = False
            logger.warning(
                "cannot cache the index in %s: %s; set %s",
                self._folder,
                error.strerror,
                CACHE_VARIABLE,
            )
