"""Figure 5's task: the model names the shortlisted words that are in an invalid sentence."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lscg.llm.protocol import Engine
from lscg.strategies import Prompts, Steering
from pipeline import paths, schemas
from pipeline.grid import Cell, Grid, cells_of
from pipeline.params import CheckerModel
from pipeline.shown import words_shown
from pipeline.studies.params import Extraction
from pipeline.tables import read_table


def extraction_grid(
    models: Sequence[CheckerModel], settings: Extraction, prompts: str
) -> Grid[CheckerModel]:
    """A cell's strategy is its filter."""

    def samples(cell: Cell[CheckerModel], engine: Engine) -> pd.DataFrame:
        return extract_words(cell.model, cell.strategy, cell.size, settings, prompts, engine)

    cells = cells_of(models, ((name, settings) for name in settings.filters))
    return Grid(
        "word-extraction", cells, samples, lambda rows: {"n": len(rows)}, schemas.EXTRACTIONS
    )


def extract_words(
    model: CheckerModel,
    filter_name: str,
    size: int,
    settings: Extraction,
    prompts: str,
    engine: Engine,
) -> pd.DataFrame:
    steering = Steering(
        prompts=Prompts(Path(prompts)),
        answer_mode=model.answer_mode,
        temperature=settings.temperature,
        max_tokens=model.max_tokens,
        seed=settings.seed,
    )
    pools = read_table(paths.pool(size), schemas.POOL).head(settings.sentences)
    pools = pools[pools["invalid"]].reset_index(drop=True)
    shown = words_shown(pools, filter_name)
    rows = pools[["id", "binding"]].assign(
        model=model.name,
        answer_mode=model.answer_mode,
        filter=filter_name,
        size=size,
        shortlist=shown,
        reply="",
        finish_reason="",
    )
    asked = [row for row, words in enumerate(shown) if words]
    requests = [
        steering.ask_freely("extract", sentence=pools["sentence"][row], words=shown[row])
        for row in asked
    ]
    for position, reply in engine.generate(requests):
        rows.loc[asked[position], ["reply", "finish_reason"]] = reply.text, reply.finish_reason
    return rows
