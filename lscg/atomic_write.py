"""Writing a file under another name first, so that a failure leaves an earlier one whole."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lscg.errors import LscgError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    draft = path.with_name(f".{path.name}.new")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        raise LscgError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
