"""From the paths on a command line to files and their bytes."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from itertools import filterfalse
from pathlib import Path

from lscg.cli._console import notify
from lscg.errors import LscgError

STDIN = "-"

_BLOCK_BYTES = 1 << 20
_TOOL_FOLDERS = {".git", ".hg", ".svn", "__pycache__", "node_modules"}


def files_under(
    paths: Sequence[str],
    *,
    ignore: Sequence[Path],
    is_excluded: Callable[[str], bool],
    on_error: Callable[[LscgError], None],
) -> Iterator[str]:
    """Inside a folder, the files in `ignore` are passed over too."""
    ignored = set(map(os.path.realpath, ignore))
    for path in dict.fromkeys(paths):
        if path != STDIN and is_excluded(path):
            continue
        if path == STDIN or not os.path.isdir(path):
            yield path
            continue
        for folder, folders, files in os.walk(path, onerror=lambda e: on_error(_unreadable(e))):
            folders[:] = [
                name
                for name in sorted(folders)
                if not is_excluded(os.path.join(folder, name)) and _is_worth_entering(folder, name)
            ]
            inside = (os.path.join(folder, name) for name in sorted(files))
            for file in filterfalse(is_excluded, inside):
                if not os.path.isfile(file):
                    notify(f"skipped {file}: not a regular file")
                elif os.path.realpath(file) not in ignored and not _is_output(file):
                    yield file


def read_blocks(name: str) -> Iterator[bytes]:
    if name == STDIN and sys.stdin is None:
        raise LscgError("standard input is closed")
    try:
        source = nullcontext(sys.stdin.buffer) if name == STDIN else open(name, "rb")  # noqa: SIM115
    except OSError as error:
        raise _unreadable(error) from error
    with source as file:
        while True:
            # A pipe may now keep us waiting, and what was found so far should not wait with us.
            sys.stdout.flush()
            try:
                block = file.read1(_BLOCK_BYTES)  # type: ignore[union-attr]
            except OSError as error:
                raise LscgError(f"cannot read {name}: {error.strerror}") from error
            if not block:
                return
            yield block


def _unreadable(error: OSError) -> LscgError:
    return LscgError(f"cannot read {error.filename}: {error.strerror}")


def _is_worth_entering(parent: str, name: str) -> bool:
    folder = os.path.join(parent, name)
    if name in _TOOL_FOLDERS or os.path.exists(os.path.join(folder, "pyvenv.cfg")):
        return False
    if os.path.islink(folder):
        notify(f"skipped {folder}: a link to a folder")
    return True


def _is_output(file: str) -> bool:
    """`lscg check . > report.txt` would otherwise read its own findings without end."""
    try:
        return os.path.samestat(os.stat(file), os.fstat(sys.stdout.fileno()))
    except OSError:
        return False
