"""Reading text as editors and spreadsheets save it."""

import codecs
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lscg.errors import LscgError

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_SAMPLE_BYTES = 8_000
_CONTROL = re.compile("[\0-\x08\x0e-\x19]")
_STRAY_BYTES = "lscg-stray-bytes"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    # Five bytes are not in Windows-1252, and Windows reads them as Latin-1.
    return byte.decode("cp1252", errors="ignore") or byte.decode("latin-1"), error.start + 1


# A UTF-8 file with a line pasted in from elsewhere is still read whole.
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
    """Tell a file's encoding from its first bytes."""
    for mark, codec in _BYTE_ORDER_MARKS.items():
        if head.startswith(mark):
            return Encoding(codec, mark)
    sample = head[:_SAMPLE_BYTES]
    if sample.startswith((b"\0", b"%PDF-")) or _has_nuls(sample):
        return Encoding(_unmarked_utf16(sample, name))
    if head.isascii():
        return Encoding("utf-8")
    decoded = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(head)
    valid = len(decoded.encode("utf-16-le", errors="ignore").decode("utf-16-le"))
    stray, multibyte = len(decoded) - valid, valid - len(decoded.encode("ascii", errors="ignore"))
    return Encoding("cp1252" if stray and stray >= multibyte else "utf-8")


def _has_nuls(sample: bytes) -> bool:
    """Exports pad a file's end with them, or leave a few in lines that are otherwise plain."""
    nuls = sample.rstrip(b"\0").count(0)
    if not nuls or nuls > max(1, len(sample) / 40) or b"\n" not in sample:
        return nuls > 0
    return _CONTROL.search(sample.replace(b"\0", b"").decode("latin-1")) is not None


def _unmarked_utf16(sample: bytes, name: str) -> str:
    first, second = sample[0::2].count(0), sample[1::2].count(0)
    codec = "utf-16-be" if first > second else "utf-16-le"
    # Latin text leaves every other byte zero, and other scripts do so at least for spaces.
    if max(first, second) > max(1, len(sample) / 40, 10 * min(first, second)):
        text = codecs.getincrementaldecoder(codec)("replace").decode(sample)
        if "\ufffd" not in text and not _CONTROL.search(text):
            return codec
    raise NotText(f"{name} is not text in an encoding that lscg reads: save it as UTF-8")


def decode_blocks(blocks: Iterable[bytes], name: str) -> Iterator[str]:
    """Decode a stream of any length. Line ends stay as they are."""
    blocks = iter(blocks)
    head = b""
    while len(head) < len(codecs.BOM_UTF32) and (block := next(blocks, b"")):
        head += block
    encoding = detect(head, name)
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
