"""How every stage starts and how it fails."""

import logging
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

from lscg.errors import LscgError
from pipeline import paths
from pipeline.params import Params
from pipeline.params.reading import read_config
from pipeline.plugins import blaming_plugins
from pipeline.tasks import grid_of
from pipeline.workspace import provide_prompts


def load_params(path: Path = paths.PARAMS) -> Params:
    """Read params.yaml, and check its prompts and the names in it."""
    params = read_config(path, Params)
    provide_prompts(params.word_checker.prompts)
    tasks = {"word_checker": "word-checker", "moderator": "language-moderator"}
    tasks |= {"rules.violations": "rule-violations"} if params.rules else {}
    for key, name in (tasks | {f"tasks.{name}": name for name in params.tasks}).items():
        try:
            grid_of(name, params)
        except LscgError as error:
            raise LscgError(f"in {path}:\n  {key}: {error}") from None
    return params


def run_command(main: Callable[[Params], None]) -> None:
    """Check all of params.yaml, so that a late stage's mistake stops the first, then run."""
    logging.basicConfig(format="%(levelname)s: %(message)s")
    warnings.showwarning = lambda message, *_, **__: logging.warning("%s", message)
    try:
        with blaming_plugins():
            main(load_params())
    except (LscgError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)
