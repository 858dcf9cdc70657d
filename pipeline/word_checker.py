"""One cell of the Word Checker grid: a model, a strategy and a pool size."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from lscg.llm.protocol import LENGTH
from lscg.strategies import Case, Prompts, Steering, Transcript, load_strategy, run_dialogues
from pipeline import paths, schemas
from pipeline.params import CheckerModel, WordChecker
from pipeline.store import call_key
from pipeline.stored_engine import StoredEngine
from pipeline.tables import read_table


@dataclass(frozen=True)
class Cell:
    model: CheckerModel
    strategy: str
    size: int


def cells_of(model: CheckerModel, settings: WordChecker) -> Iterator[Cell]:
    for strategy, grid in settings.strategies.items():
        for size in grid.sizes:
            yield Cell(model, strategy, size)


def run_cell(cell: Cell, settings: WordChecker, engine: StoredEngine) -> pd.DataFrame:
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
    shown = words_shown(pools, strategy.filter)
    dialogues = [
        strategy.converse(Case(sentence=sentence, words=words), steering)
        for sentence, words in zip(pools["sentence"], shown, strict=True)
    ]
    transcripts = run_dialogues(engine, dialogues)
    return pd.DataFrame(
        {
            "model": cell.model.name,
            "answer_mode": cell.model.answer_mode,
            "strategy": cell.strategy,
            "size": cell.size,
            "id": pool.id,
            "invalid": pool.invalid,
            **outcome_of(transcript, engine.model),
        }
        for pool, transcript in zip(pools.itertuples(), transcripts, strict=True)
    )


def words_shown(pools: pd.DataFrame, filter_name: str | None) -> list[list[str]]:
    """For each pool, what a filter keeps of it."""
    if filter_name is None:
        return [list(words) for words in pools["words"]]
    if filter_name == "oracle":
        return [sorted(row.binding, key=list(row.words).index) for row in pools.itertuples()]
    shortlists = read_table(paths.shortlists(filter_name), schemas.SHORTLISTS)
    kept = dict(shortlists.set_index(["size", "id"])["kept"].items())
    return [list(kept[len(row.words), row.id]) for row in pools.itertuples()]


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
