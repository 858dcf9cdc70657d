"""How every stage starts and how it fails."""

import logging
import sys
from collections.abc import Callable

from lscg.errors import LscgError
from pipeline.params import Params, load_params


def run_command(main: Callable[[Params], None]) -> None:
    """Check all of params.yaml, so that a late stage's mistake stops the first, then run."""
    logging.basicConfig(format="%(levelname)s: %(message)s")
    try:
        main(load_params())
    except (LscgError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)
