"""`--exclude` and `--gitignore`, which both take git's patterns."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from lscg.errors import LscgError
from lscg.textfile import read_text

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def exclusion(patterns: Sequence[str], *, gitignore: bool) -> Callable[[str], bool]:
    if not (patterns or gitignore):
        return lambda _: False
    given = _spec([pattern.removeprefix("./") for pattern in patterns], "--exclude")

    def is_excluded(name: str) -> bool:
        slash = "/" if os.path.isdir(name) else ""
        if given.match_file(os.path.relpath(name) + slash):
            return True
        path = Path(os.path.abspath(name))
        # The nearest file that has a say decides.
        for folder in path.parents if gitignore else ():
            said = _gitignore_in(folder).check_file(f"{path.relative_to(folder)}{slash}").include
            if said is not None or (folder / ".git").exists():
                return bool(said)
        return False

    return is_excluded


@cache
def _gitignore_in(folder: Path) -> "GitIgnoreSpec":
    file = folder / ".gitignore"
    return _spec(read_text(file).splitlines() if file.is_file() else [], str(file))


def _spec(patterns: Iterable[str], origin: str) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise LscgError(f"{origin}: {error}") from None
