"""Figure 5's task: the model names the shortlisted words that are in an invalid sentence."""

from pathlib import Path
from typing import Any, get_args

import pandas as pd
from pandera.pandas import Column, DataFrameSchema

from lscg.strategies import AnswerMode, Prompts, Steering, Transcript, asking
from pipeline import paths, schemas
from pipeline.params import Params, StrategyGrid
from pipeline.params.reading import required
from pipeline.studies.parsing import score_extractions
from pipeline.tasks import word_pools
from pipeline.tasks.grid import Grid
from pipeline.tasks.task import Cell, Task

_SCHEMA = DataFrameSchema(
    {
        "answer_mode": schemas.one_of(*get_args(AnswerMode)),
        "binding": schemas.words(minimum=1),
        "shortlist": schemas.words(minimum=0),
        "reply": Column(str),
        "finish_reason": Column(str),
    },
    name="extractions",
)


def grid(params: Params) -> Grid:
    """A cell's strategy is its filter."""
    settings = required(params.studies, "studies").extraction
    task = Task(
        _invalid_sentences,
        {"extract": asking("extract")},
        _read,
        _SCHEMA,
        lambda rows, _: score_extractions(rows),
        rates=("precision", "recall"),
        steering=Steering(Prompts(Path(params.word_checker.prompts))),
        on_shortlist="extract",
    )
    cells = StrategyGrid(**settings.model_dump(exclude={"filters", "seed"}))
    return Grid(
        "word-extraction",
        task,
        required(params.studies, "studies").models or params.models,
        dict.fromkeys(settings.filters, cells),
        settings.seed,
        word_pools.inputs(params, *params.filter_names),
        paths.EXTRACTIONS,
        paths.metrics("extraction"),
        ("n", *task.rates),
    )


def _invalid_sentences(cell: Cell) -> pd.DataFrame:
    return word_pools.cases(cell).query("invalid")


def _read(case: Any, transcript: Transcript) -> dict[str, object]:
    reply = transcript.deciding_reply
    return {
        "binding": case.binding,
        "shortlist": case.words,
        "reply": reply.text if reply else "",
        "finish_reason": reply.finish_reason if reply else "",
    }
