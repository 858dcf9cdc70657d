"""What the benchmarks share: timing, tables and errors."""

import gc
import sys
import time
from collections.abc import Callable, Sequence

from lscg.errors import LscgError


def best_seconds(*tasks: Callable[[], object], repeats: int = 5) -> list[float]:
    """Each task's best processor time. They take turns, so that noise falls on all alike."""
    best = [float("inf")] * len(tasks)
    for _ in range(repeats):
        for number, task in enumerate(tasks):
            gc.collect()
            started = time.process_time()
            task()
            best[number] = min(best[number], time.process_time() - started)
    return best


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)


def run(main: Callable[[], None]) -> None:
    try:
        main()
    except LscgError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
