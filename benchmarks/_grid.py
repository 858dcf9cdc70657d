"""A scratch workspace with pools of any length, and the Word Checker flow timed inside it."""

import contextlib
import os
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from lscg.seeding import generator_for
from pipeline import paths, schemas
from pipeline.command import load_params
from pipeline.data.sources.own_files import read_sentences
from pipeline.params import CheckerModel, Params, StrategyGrid, WordChecker
from pipeline.tables import write_table
from pipeline.tasks import grid_of
from pipeline.tasks.grid import Grid

ROOT = Path(__file__).parent.parent


@contextlib.contextmanager
def scratch_workspace() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ.update(PREFECT_HOME=f"{folder}/.prefect", TQDM_DISABLE="1")
        os.environ["PYTHONPATH"] = str(ROOT)
        yield


def write_pools(sentences: int, size: int) -> None:
    """The sample's sentences, made distinct by a number, with random words of its vocabulary."""
    corpus = read_sentences(ROOT / "data/sample/sentences.txt").sentences
    texts = list(pd.DataFrame(corpus)["sentence"])
    vocabulary = sorted({word for words in pd.DataFrame(corpus)["concepts"] for word in words})
    chance = generator_for(size)
    rows = [
        {
            "id": number,
            "sentence": f"{number}. {texts[number % len(texts)]}",
            "words": chance.choice(vocabulary, size, replace=False).tolist(),
        }
        for number in range(sentences)
    ]
    pools = pd.DataFrame(rows).assign(invalid=lambda table: table["id"] % 2 == 1)
    pools["binding"] = [row.words[: int(row.invalid)] for row in pools.itertuples()]
    write_table(pools, paths.pool(size), schemas.POOL)


def model_at(url: str, name: str, *, concurrency: int, max_tokens: int) -> CheckerModel:
    return CheckerModel(
        name=name,
        engine="http",
        url=url,
        answer_mode="tagged",
        max_tokens=max_tokens,
        concurrency=concurrency,
    )


def settings_for(strategies: Mapping[str, list[int]], sentences: int) -> WordChecker:
    grids = {
        name: StrategyGrid(sizes=sizes, sentences=sentences, temperature=0)
        for name, sizes in strategies.items()
    }
    prompts = str(ROOT / "lscg/strategies/prompts")
    return WordChecker(strategies=grids, judges=3, prompts=prompts, seed=13)


def word_checker(models: list[CheckerModel], settings: WordChecker) -> Grid:
    """The sample's Word Checker, with these models and settings, and pools to fit them."""
    params = _sample_params()
    sizes = sorted({size for grid in settings.strategies.values() for size in grid.sizes})
    changes = {
        "models": models,
        "word_checker": settings,
        "pools": params.pools.with_({"sizes": sizes}),
        "holdout": params.holdout.with_({"sentences": 10**6}),
    }
    return grid_of("word-checker", params.model_copy(update=changes))


def flow_seconds(grid: Grid) -> float:
    """From the flow's call to its validated table on disk, with Prefect's server already up."""
    # Imported late: Prefect reads its folder's name as it loads.
    from flows.runner import as_flow
    from flows.stage import write_grid

    params = _sample_params()
    started = time.perf_counter()
    as_flow(grid, lambda: write_grid(grid, params))
    return time.perf_counter() - started


def _sample_params() -> Params:
    with contextlib.chdir(ROOT):
        return load_params(Path("data/sample/params.yaml"))
