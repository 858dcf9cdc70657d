"""The word-extraction flow: every model, with each filter and pool size of the study."""

from functools import partial
from itertools import product

import pandas as pd
from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from tqdm import tqdm

from flows.runner import run_flow
from lscg.errors import LscgError
from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.config import required
from pipeline.engines import identity_of, open_engine
from pipeline.params import CheckerModel, Params
from pipeline.store import Store
from pipeline.stored_engine import StoredEngine
from pipeline.studies.extraction import extract_words
from pipeline.studies.params import Extraction
from pipeline.tables import write_table

_cell_task = task(cache_policy=NO_CACHE, task_run_name="{model.name} {filter_name} f{size}")(
    extract_words
)


@flow(name="word-extraction")
def extraction(models: list[CheckerModel], settings: Extraction, prompts: str) -> None:
    cells = []
    with Store(paths.STORE) as store:
        for model in models:
            engine = StoredEngine(store, identity_of(model), partial(open_engine, model))
            for name, size in tqdm(list(product(settings.filters, settings.sizes)), unit="cell"):
                cells.append(_cell_task(model, name, size, settings, prompts, engine))
    write_table(pd.concat(cells, ignore_index=True), paths.EXTRACTIONS, schemas.EXTRACTIONS)


def main(params: Params) -> None:
    settings = required(params.studies, "studies").extraction
    # Checked only here, so that a smaller pools.sizes does not stop the default pipeline.
    if missing := sorted(set(settings.sizes) - set(params.pools.sizes)):
        raise LscgError(f"studies.extraction.sizes: {missing} not in pools.sizes")
    run_flow(partial(extraction, params.models, settings, params.word_checker.prompts))


if __name__ == "__main__":
    run_command(main)
