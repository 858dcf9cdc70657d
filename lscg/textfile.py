"""Reading text files as editors and spreadsheets save them."""

import codecs
from pathlib import Path

from lscg.errors import LscgError

# UTF-32 comes first because its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def read_text(path: Path) -> str:
    """Decode a file by its byte-order mark, else as UTF-8, else as Windows-1252."""
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise LscgError(f"cannot read {path}: {error.strerror}") from error
    marked = [encoding for mark, encoding in _BYTE_ORDER_MARKS if raw.startswith(mark)]
    for encoding in marked[:1] or ["utf-8", "cp1252"]:
        try:
            text = raw.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise LscgError(f"{path} is not text in an encoding that lscg reads: save it as UTF-8")
