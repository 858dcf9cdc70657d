"""The Word Checker grid."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lscg.llm.protocol import LENGTH
from lscg.strategies import Case, Prompts, Steering, Transcript, load_strategy, run_dialogues
from pipeline import paths, schemas
from pipeline.grid import Cell, Grid, cells_of
from pipeline.params import CheckerModel, WordChecker
from pipeline.scoring import trial_figures, with_verdicts
from pipeline.shown import Shown, words_shown
from pipeline.store import call_key
from pipeline.stored_engine import StoredEngine
from pipeline.tables import read_table


def word_checker_grid(
    models: Sequence[CheckerModel], settings: WordChecker, shown: Shown = words_shown
) -> Grid[CheckerModel]:
    return Grid(
        "word-checker",
        cells_of(models, settings.strategies.items()),
        lambda cell, engine: with_verdicts(run_cell(cell, settings, engine, shown)),
        trial_figures,
        schemas.TRIALS,
    )


def run_cell(
    cell: Cell[CheckerModel],
    settings: WordChecker,
    engine: StoredEngine,
    shown: Shown = words_shown,
) -> pd.DataFrame:
    """One trial per sentence: its label, how the dialogue ended and what it cost."""
    strategy, grid = load_strategy(cell.strategy), settings.strategies[cell.strategy]
    steering = Steering(
        prompts=Prompts(Path(settings.prompts)),
        answer_mode=cell.model.answer_mode,
        temperature=grid.temperature,
        max_tokens=cell.model.max_tokens,
        judges=settings.judges,
        seed=settings.seed,
    )
    pools = read_table(paths.pool(cell.size), schemas.POOL).head(grid.sentences)
    dialogues = [
        strategy.converse(Case(sentence=sentence, words=words), steering)
        for sentence, words in zip(pools["sentence"], shown(pools, strategy.filter), strict=True)
    ]
    transcripts = run_dialogues(engine, dialogues)
    return pd.DataFrame(
        {
            "model": cell.model.name,
            "answer_mode": cell.model.answer_mode,
            "strategy": cell.strategy,
            "size": cell.size,
            "id": pool.id,
            "sentence": pool.sentence,
            "invalid": pool.invalid,
            **outcome_of(transcript, engine.model),
        }
        for pool, transcript in zip(pools.itertuples(), transcripts, strict=True)
    )


def outcome_of(transcript: Transcript, model: str) -> dict[str, object]:
    replies = [reply for _, reply in transcript.exchanges]
    deciding = transcript.deciding_reply
    return {
        "ending": transcript.ending,
        "reply": deciding.text if deciding else "",
        "finish_reason": deciding.finish_reason if deciding else "",
        "truncated": any(reply.finish_reason == LENGTH for reply in replies),
        "prompt_tokens": sum(reply.prompt_tokens for reply in replies),
        "completion_tokens": sum(reply.completion_tokens for reply in replies),
        "calls": [call_key(model, request) for request, _ in transcript.exchanges],
    }
