"""What `lscg rewrite` and `lscg check --prose` share: reading an input whole, as a document."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import AnyStr

from lscg.documents.formats import FORMATS
from lscg.errors import LscgError

ALLOW_COMMENT = "lscg-allow"


def add_document_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--input-format", choices=FORMATS, help="default: by the extension, or else text"
    )
    parser.add_argument(
        "--allow-comments",
        action="store_true",
        help=f"pass over each line that holds {ALLOW_COMMENT}; not for text that you don't trust",
    )


def at_most(limit: int, parts: Iterable[AnyStr], name: str) -> Iterator[AnyStr]:
    """Refuses a long input before it is read to its end."""
    from lscg.documents.document import too_long

    for part in parts:
        if (limit := limit - len(part)) < 0:
            raise LscgError(f"{name}: {too_long()}")
        yield part


@contextmanager
def parsing(name: str) -> Iterator[None]:
    try:
        yield
    except LscgError as error:
        from lscg.documents.fields import MalformedError

        hint = "; --input-format text reads it as text" * isinstance(error, MalformedError)
        raise LscgError(f"{name}: {error}{hint}") from None
