"""Reading the files in which DVC carries a stage's calls: the journal's rows, as Parquet.

The store can't be an output: several stages write to it, and `dvc checkout` would roll it back.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from lscg.errors import LscgError, check_format, first_line
from pipeline.store.journal import Row

FORMAT_VERSION = 1

_ROWS_PER_STEP = 1000


def calls_in(folder: Path, is_known: Callable[[str], bool]) -> Iterator[Row]:
    """The calls of the folder's files that are not known."""
    for path in sorted(folder.glob("*.parquet")):
        with _opened(path) as file:
            if all(map(is_known, file.read(["key"])["key"].to_pylist())):
                continue
            for batch in file.iter_batches(_ROWS_PER_STEP):
                for row in batch.drop_columns("format").to_pylist():
                    if not is_known(row["key"]):
                        yield row


def exchanges_in(path: Path, keys: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The prompt and the reply of each of these calls that the file has."""
    wanted = set(keys)
    with _opened(path) as file:
        batches = file.iter_batches(_ROWS_PER_STEP, columns=["key", "prompt", "reply"])
        rows = (row for batch in batches for row in batch.to_pylist())
        return {row["key"]: (row["prompt"], row["reply"]) for row in rows if row["key"] in wanted}


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        with pq.ParquetFile(path) as file:
            for version in file.read(["format"])["format"].unique().to_pylist():
                check_format(path, "export", version, FORMAT_VERSION)
            yield file
    except (pa.ArrowException, KeyError, FileNotFoundError) as error:
        raise LscgError(
            f"cannot read the replies in {path}: {first_line(error)}. "
            "Delete it, and `dvc checkout` or `dvc repro` makes it again"
        ) from None
