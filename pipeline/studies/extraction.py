"""Figure 5's task: the model names the shortlisted words that are in an invalid sentence."""

from pathlib import Path

import pandas as pd

from lscg.llm.protocol import Engine
from lscg.strategies import Prompts, Steering
from pipeline import paths, schemas
from pipeline.params import CheckerModel
from pipeline.studies.params import Extraction
from pipeline.tables import read_table
from pipeline.word_checker import words_shown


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
