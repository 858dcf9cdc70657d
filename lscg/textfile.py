"""Reading text as editors and spreadsheets save it."""

import codecs
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import chardet

from lscg.errors import LscgError

# Offered every encoding that it knows, the library misreads short files.
_CODECS = ["ascii", "utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_SAMPLE_BYTES = 100_000
# It takes a terminal's escapes, field separators and padding for signs of a binary file.
_TEXT_CONTROLS = re.compile(rb"[\x01\a\b\v\f\x1a\x1b\x1e\x1f]|(?<=[\n-~])\0{4,}+\Z|(?<=\n)\0\Z")
_SHORTEST_HEAD = 16
_STRAY_BYTES = "lscg-stray-bytes"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    # Five bytes are not in Windows-1252, and Windows reads them as Latin-1.
    return byte.decode("cp1252", errors="ignore") or byte.decode("latin-1"), error.start + 1


# A stream's first accent may come long after the start that told its encoding.
codecs.register_error(_STRAY_BYTES, _as_windows_1252)


class NotText(LscgError):
    """The input is binary."""


class Encoding(NamedTuple):
    codec: str
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        """Write text back as it was read, byte-order mark included."""
        return self.mark + text.encode(self.codec)

    def decoder(self) -> codecs.IncrementalDecoder:
        errors = _STRAY_BYTES if self.codec in ("utf-8", "cp1252") else "replace"
        return codecs.getincrementaldecoder(self.codec)(errors)


def detect(head: bytes, name: str) -> Encoding:
    sample = _TEXT_CONTROLS.sub(b"\n", head[:_SAMPLE_BYTES])
    found = chardet.detect(sample, include_encodings=_CODECS, compat_names=False)["encoding"]
    if found is None:
        raise NotText(f"{name} is not text in an encoding that lscg reads: save it as UTF-8")
    if found == "ascii" or (found == "cp1252" and _is_mostly_utf8(sample)):
        return Encoding("utf-8")
    # These three come with a byte-order mark, and the codec for what follows it has another name.
    order = "-le" if head.startswith(codecs.BOM_LE) else "-be"
    marked = {"utf-8-sig": "utf-8", "utf-16": f"utf-16{order}", "utf-32": f"utf-32{order}"}.get(
        found
    )
    return Encoding(marked, "\ufeff".encode(marked)) if marked else Encoding(found)


def _is_mostly_utf8(sample: bytes) -> bool:
    """One stray byte, or a sample cut inside a character, makes the library give up on UTF-8."""
    others = re.findall(r"[^\0-\x7f]", codecs.utf_8_decode(sample, "replace")[0])
    return not others or 2 * others.count("\ufffd") < len(others)


def decode_blocks(blocks: Iterable[bytes], name: str) -> Iterator[str]:
    """Decode a stream of any length, in the encoding of its start. Line ends stay as they are."""
    blocks, head = iter(blocks), b""
    while len(head) < _SHORTEST_HEAD and (block := next(blocks, b"")):
        head += block
    # UTF-32 is known only by whole characters.
    encoding = detect(head[: max(_SHORTEST_HEAD, len(head) // 4 * 4)], name)
    decoder = encoding.decoder()
    yield decoder.decode(head.removeprefix(encoding.mark))
    yield from map(decoder.decode, blocks)
    yield decoder.decode(b"", final=True)


def decode(raw: bytes, name: str) -> tuple[str, Encoding]:
    """The text, and its encoding. That gives `raw` back unless the file mixes encodings."""
    encoding = detect(raw, name)
    return encoding.decoder().decode(raw.removeprefix(encoding.mark), final=True), encoding


def read_text(path: Path) -> str:
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise LscgError(f"cannot read {path}: {error.strerror}") from error
    return decode(raw, str(path))[0].replace("\0", "")
