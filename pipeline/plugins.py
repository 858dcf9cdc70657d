"""Loading a researcher's own Python files, and pointing at the line where one fails."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from lscg.errors import LscgError, first_line

_loaded: dict[tuple[str, bytes], ModuleType] = {}


def files_in(folder: Path) -> dict[str, Path]:
    """Each plugin by its name. A file that starts with an underscore is a helper of theirs."""
    return {file.stem: file for file in sorted(folder.glob("[!._]*.py"))}


def load(file: Path, name: str, kind: Any = object) -> Any:
    """What the file defines under that name."""
    found = getattr(module_of(file), name, None)
    if found is None:
        raise LscgError(f"{file} does not define {name}")
    if not isinstance(found, kind):
        raise LscgError(f"{file}: {name} is a {type(found).__name__}, not a {name.capitalize()}")
    return found


def module_of(file: Path) -> ModuleType:
    key = str(file), file.read_bytes()
    if key not in _loaded:
        module = _loaded[key] = ModuleType(f"own_{len(_loaded)}_{file.stem}")
        module.__file__ = str(file)
        # Dataclasses look their module up there.
        sys.modules[module.__name__] = module
        try:
            with blaming_plugins():
                exec(compile(key[1], file, "exec"), vars(module))
        except BaseException as error:
            del _loaded[key]
            if isinstance(error, SyntaxError):
                raise LscgError(f"{file}, line {error.lineno}: {error.msg}") from None
            raise
    return _loaded[key]


@contextmanager
def blaming_plugins() -> Iterator[None]:
    """An error that passed through a plugin becomes one line, with the place in that file."""
    try:
        yield
    except LscgError:
        raise
    except Exception as error:
        files = {file for file, _ in _loaded}
        frames = [own for own in traceback.extract_tb(error.__traceback__) if own.filename in files]
        if not frames:
            raise
        place = f"{frames[-1].filename}, line {frames[-1].lineno}"
        raise LscgError(f"{place}: {type(error).__name__}: {first_line(error)}") from None
