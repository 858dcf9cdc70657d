"""Resuming and scoring a grid whose calls are all stored, as the store grows tenfold."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from ruamel.yaml import YAML

from benchmarks._common import print_table, run
from benchmarks._grid import (
    model_at,
    scratch_workspace,
    settings_for,
    word_checker,
    write_pools,
)
from lscg.errors import LscgError
from lscg.llm.protocol import STOP, Reply, Request
from lscg.seeding import generator_for
from pipeline import paths
from pipeline.engines import identity_of
from pipeline.params import CheckerModel
from pipeline.store.replies import Store
from pipeline.store.runs import read_run, run_files
from pipeline.store.stored_engine import StoredEngine
from pipeline.workspace import create_workspace

SENTENCES = 1000
SIZES = [5, 10, 20, 50, 100]
GRID = {"simple": SIZES, "cot": SIZES}
MODELS = (5, 50)
REPLY_WORDS = 80
STAGES = (["flows.stage"], ["pipeline.stages", "score"])


class _Babbler:
    """Replies of random words from the prompt, which compress no better than real ones."""

    context_window = None

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        chance = generator_for(requests[0].prompt)
        for position, request in enumerate(requests):
            words = request.prompt.split()
            text = " ".join(words[at] for at in chance.integers(len(words), size=REPLY_WORDS))
            yield position, Reply(f"{text} <answer>{position % 2 == 0}</answer>", STOP, 99, 99, 1)


def fill(models: list[CheckerModel]) -> None:
    grid = word_checker(models, settings_for(GRID, SENTENCES))
    with Store(paths.STORE) as store:
        for cell in (cell for model in models for cell in grid.cells(model)):
            grid.run_cell(cell, StoredEngine(store, identity_of(cell.model), _Babbler))


def write_params(models: list[CheckerModel]) -> None:
    yaml = YAML(typ="safe", pure=True)
    params = yaml.load(paths.PARAMS)
    params["models"] = [model.model_dump() for model in models]
    params["word_checker"] = settings_for(GRID, SENTENCES).model_dump()
    params["holdout"]["sentences"] = SENTENCES
    params["pools"]["sizes"] = sorted({*SIZES, *params["pools"]["sizes"]})
    yaml.dump(params, paths.PARAMS)


def measure(*module: str) -> tuple[float, float]:
    """A stage's seconds and peak gigabytes, from the start of its process."""
    # Through a small process, since a child inherits its parent's peak.
    parent = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=2); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    started = time.perf_counter()
    command = [sys.executable, "-c", parent, sys.executable, "-m", *module]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise LscgError(f"{' '.join(module)} failed: {done.stderr[-2000:]}")
    return time.perf_counter() - started, int(done.stdout) * 1024 / 1e9


def main() -> None:
    rows, filled = [], 0
    with scratch_workspace():
        from flows.prefect_server import started_prefect
        from pipeline.servers.processes import free_port

        create_workspace(Path())
        for size in SIZES:
            write_pools(SENTENCES, size)
        # No call is made, so nothing has to answer there.
        url = f"http://127.0.0.1:{free_port()}"
        with started_prefect(free_port(), bare=True) as os.environ["PREFECT_API_URL"]:
            for count in MODELS:
                models = [
                    model_at(url, f"m{n}", concurrency=1, max_tokens=99) for n in range(count)
                ]
                fill(models[filled:])
                write_params(models)
                filled = count
                figures = [measure(*stage, "word-checker") for stage in STAGES]
                rows.append((read_run(run_files()[-1]).stored_calls, *figures[0], *figures[1]))
    header = ["Stored calls", "Resume, s", "Peak GB", "Score, s", "Peak GB"]
    shown = [[f"{calls:,}", *(f"{value:.2f}" for value in rest)] for calls, *rest in rows]
    shown.append(
        ["Ratio", *(f"{b / a:.1f}" for a, b in zip(rows[0][1:], rows[1][1:], strict=True))]
    )
    print_table(f"Where {MODELS[1] // MODELS[0]} is linear", header, shown)


if __name__ == "__main__":
    run(main)
