"""Whether the real SGLang and llama.cpp servers give the embedded engine's verdicts."""

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks._common import print_table, run
from benchmarks._llama_cpp import llama_server
from benchmarks.engine import MODEL
from lscg.llm.answers import parse_verdict
from lscg.llm.embedded.engine import EmbeddedEngine
from lscg.llm.http import HttpEngine
from lscg.llm.protocol import Engine, Request
from lscg.strategies import Prompts, Steering
from pipeline import paths, schemas
from pipeline.servers.processes import free_port, started_server
from pipeline.tables import read_table

PROMPTS = 40
POOL_SIZE = 1000
ROOT = Path(__file__).parent.parent


def shortlisted_prompts() -> list[Request]:
    """The default run's first questions about FoCusNet's shortlists."""
    pools = read_table(paths.pool(POOL_SIZE, shared=True), schemas.POOL)
    kept = read_table(paths.shortlists("focusnet", shared=True), schemas.SHORTLISTS)
    cases = pools.merge(kept[kept["size"] == POOL_SIZE])
    steering = Steering(Prompts(), "constrained", max_tokens=24, pool_first=True)
    return [
        steering.ask_verdict("simple", sentence=case.sentence, words=list(case.kept))
        for case in cases[cases["kept"].map(len) > 0].head(PROMPTS).itertuples()
    ]


@contextmanager
def sglang_server(model: str) -> Iterator[str]:
    url, venv = f"http://127.0.0.1:{(port := free_port())}", ROOT / ".venv-sglang"
    with started_server(
        "SGLang",
        [f"{ROOT}/tools/sglang-cpu/serve", str(venv), str(port), model],
        ready_url=f"{url}/ready",
        timeout_s=1800,
        log=paths.LOGS / "agreement.log",
        env=os.environ | {"OMP_NUM_THREADS": str(os.cpu_count())},
    ):
        yield url


def verdicts(engine: Engine, requests: list[Request]) -> list[bool | None]:
    return [parse_verdict(reply.text) for _, reply in sorted(engine.generate(requests))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=MODEL)
    model, requests = parser.parse_args().model, shortlisted_prompts()
    found = {"Embedded": verdicts(EmbeddedEngine(model), requests)}
    for name, server in (
        ("llama.cpp, Q8_0", llama_server(model, "--parallel", "1")),
        ("SGLang, float32", sglang_server(model)),
    ):
        with server as url:
            found[name] = verdicts(HttpEngine(url, model), requests)
    print_table(
        f"{model}, {len(requests)} prompts",
        ["Engine", "Same verdict as the embedded engine", "Said invalid"],
        [
            [
                name,
                sum(a == b for a, b in zip(own, found["Embedded"], strict=True)),
                own.count(True),
            ]
            for name, own in found.items()
        ],
    )


if __name__ == "__main__":
    run(main)
