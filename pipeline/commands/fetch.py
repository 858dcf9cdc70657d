"""Get the public data ahead of a first run, so that `make run` can tell if it is out of reach."""

import sys
from pathlib import Path

from pipeline import paths
from pipeline.command import run_command
from pipeline.data.sources.origin import Archive, UnreachableError, is_origin, read_origin
from pipeline.params import Params

# The Makefile reads this.
_UNREACHABLE_STATUS = 3


def main(params: Params) -> None:
    # After a first run, only DVC knows whether the sources are needed again.
    if paths.SENTENCES.exists():
        return
    needed = (params.sources.corpus, params.sources.definitions, params.judge.pairs)
    try:
        for path in map(Path, needed):
            if is_origin(path):
                Archive(read_origin(path))
    except UnreachableError as error:
        print(error, file=sys.stderr)
        sys.exit(_UNREACHABLE_STATUS)


if __name__ == "__main__":
    run_command(main)
