"""One cell of the Language Moderator grid: a model, a strategy and a pool size."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from lscg.llm.protocol import Engine, Request
from lscg.rewrite.verified import rewrite_sentences
from lscg.words.wordlist import WordList
from pipeline import paths, schemas
from pipeline.moderator.prompting import ModeratorPrompts, Outcome, read_outcome
from pipeline.params import Model, Moderator, ModeratorStrategy
from pipeline.tables import read_table

# Enough to fill the engine's batches, and few enough for the progress bar to move.
_SENTENCES_PER_STEP = 50


@dataclass(frozen=True)
class Cell:
    model: Model
    strategy: ModeratorStrategy
    size: int


def cells_of(model: Model, settings: Moderator) -> Iterator[Cell]:
    for strategy, grid in settings.strategies.items():
        for size in grid.sizes:
            yield Cell(model, strategy, size)


def run_cell(cell: Cell, settings: Moderator, engine: Engine) -> pd.DataFrame:
    """One row per sentence: its label, and what became of it."""
    pools = read_table(paths.pool(cell.size), schemas.POOL)
    pools = pools.head(settings.strategies[cell.strategy].sentences)
    moderate = _verified if cell.strategy == "verified" else _prompted
    outcomes = moderate(pools, cell, settings, engine)
    return pd.DataFrame(
        {
            "model": cell.model.name,
            "strategy": cell.strategy,
            "size": cell.size,
            "id": pool.id,
            "invalid": pool.invalid,
            "source": pool.sentence,
            **outcome._asdict(),
        }
        for pool, outcome in zip(pools.itertuples(), outcomes, strict=True)
    )


def _prompted(
    pools: pd.DataFrame, cell: Cell, settings: Moderator, engine: Engine
) -> list[Outcome]:
    shown = pools["words"]
    if cell.strategy == "focusnet":
        shortlists = read_table(paths.shortlists("focusnet"), schemas.SHORTLISTS)
        shown = shortlists.set_index(["size", "id"])["kept"].loc[cell.size].loc[pools["id"]]
    prompts, sentences = ModeratorPrompts(Path(settings.prompts)), list(pools["sentence"])
    requests = {
        row: Request(
            prompts.question(sentences[row], list(words)),
            settings.strategies[cell.strategy].temperature,
            cell.model.max_tokens,
            seed=settings.seed,
            examples=prompts.examples,
        )
        for row, words in enumerate(shown)
        if len(words)
    }
    rows = list(requests)
    replies = {rows[at]: reply for at, reply in engine.generate(list(requests.values()))}
    # With an empty shortlist there is nothing to ask.
    return [
        read_outcome(sentence, replies[row]) if row in replies else Outcome("unchanged", sentence)
        for row, sentence in enumerate(sentences)
    ]


def _verified(
    pools: pd.DataFrame, cell: Cell, settings: Moderator, engine: Engine
) -> list[Outcome]:
    outcomes = []
    with tqdm(total=len(pools), unit="sentence", leave=False) as progress:
        for start in range(0, len(pools), _SENTENCES_PER_STEP):
            step = pools.iloc[start : start + _SENTENCES_PER_STEP]
            rewrites = rewrite_sentences(
                [(pool.sentence, WordList(pool.words, match="stem")) for pool in step.itertuples()],
                engine,
                temperature=settings.strategies[cell.strategy].temperature,
                seed=settings.seed,
            )
            outcomes += [Outcome(rewrite.status, rewrite.text) for rewrite in rewrites]
            progress.update(len(step))
    return outcomes
