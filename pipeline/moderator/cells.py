"""The Language Moderator grid."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast

import pandas as pd
from tqdm import tqdm

from lscg.llm.protocol import Engine, Reply, Request
from lscg.rewrite.verified import rewrite_sentences
from lscg.words.wordlist import WordList
from pipeline import paths, schemas
from pipeline.grid import Cell as Cell
from pipeline.grid import Grid, cells_of
from pipeline.moderator.prompting import ModeratorPrompts, Outcome, read_outcome
from pipeline.moderator.scoring import unjudged_figures
from pipeline.params import Model, Moderator, ModeratorStrategy, StrategyGrid
from pipeline.shown import Shown, words_shown
from pipeline.store import call_key
from pipeline.stored_engine import StoredEngine
from pipeline.tables import read_table

# Enough to fill the engine's batches, and few enough for the progress bar to move.
_SENTENCES_PER_STEP = 50


Asked = list[Request]


def moderator_grid(settings: Moderator, shown: Shown = words_shown) -> Grid[Model]:
    def samples(cell: Cell[Model], engine: StoredEngine) -> pd.DataFrame:
        return run_cell(cell, settings, engine, shown, stored_as=engine.model)

    cells = cells_of(settings.models, settings.strategies.items())
    return Grid("language-moderator", cells, samples, unjudged_figures, schemas.REWRITES)


def run_cell(
    cell: Cell[Model],
    settings: Moderator,
    engine: Engine,
    shown: Shown = words_shown,
    *,
    stored_as: str | None = None,
) -> pd.DataFrame:
    """One row per sentence: its label, and what became of it.

    With the name that the store has for the model, it gets its calls' keys too.
    """
    pools = read_table(paths.pool(cell.size), schemas.POOL).head(_part(cell, settings).sentences)
    if cell.strategy == "verified":
        outcomes = _verified(pools, cell, settings, engine)
    else:
        lists = shown(pools, "focusnet" if cell.strategy == "focusnet" else None)
        outcomes = _prompted(list(pools["sentence"]), lists, cell, settings, engine)
    return pd.DataFrame(
        {
            "model": cell.model.name,
            "strategy": cell.strategy,
            "size": cell.size,
            "id": pool.id,
            "invalid": pool.invalid,
            "source": pool.sentence,
            **outcome._asdict(),
            **({"calls": [call_key(stored_as, one) for one in asked]} if stored_as else {}),
        }
        for pool, (outcome, asked) in zip(pools.itertuples(), outcomes, strict=True)
    )


def _part(cell: Cell[Model], settings: Moderator) -> StrategyGrid:
    return settings.strategies[cast(ModeratorStrategy, cell.strategy)]


def _prompted(
    sentences: list[str],
    lists: list[list[str]],
    cell: Cell[Model],
    settings: Moderator,
    engine: Engine,
) -> list[tuple[Outcome, Asked]]:
    prompts = ModeratorPrompts(Path(settings.prompts))
    requests = {
        row: Request(
            prompts.question(sentences[row], words),
            _part(cell, settings).temperature,
            cell.model.max_tokens,
            seed=settings.seed,
            examples=prompts.examples,
        )
        for row, words in enumerate(lists)
        if words
    }
    rows = list(requests)
    replies = {rows[at]: reply for at, reply in engine.generate(list(requests.values()))}
    # With an empty shortlist there is nothing to ask.
    return [
        (read_outcome(sentence, replies[row]), [requests[row]])
        if row in replies
        else (Outcome("unchanged", sentence), [])
        for row, sentence in enumerate(sentences)
    ]


def _verified(
    pools: pd.DataFrame, cell: Cell[Model], settings: Moderator, engine: Engine
) -> list[tuple[Outcome, Asked]]:
    outcomes = []
    with tqdm(total=len(pools), unit="sentence", leave=False) as progress:
        for start in range(0, len(pools), _SENTENCES_PER_STEP):
            step = pools.iloc[start : start + _SENTENCES_PER_STEP]
            noting = _NotingEngine(engine)
            rewrites = rewrite_sentences(
                [(pool.sentence, WordList(pool.words, match="stem")) for pool in step.itertuples()],
                noting,
                temperature=_part(cell, settings).temperature,
                seed=settings.seed,
            )
            outcomes += [
                (Outcome(rewrite.status, rewrite.text), noting.about(sentence))
                for sentence, rewrite in zip(step["sentence"], rewrites, strict=True)
            ]
            progress.update(len(step))
    return outcomes


class _NotingEngine:
    """Tells which requests were about a sentence: they give it a line, with words in brackets."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._by_line: dict[str, Asked] = defaultdict(list)

    @property
    def context_window(self) -> int | None:
        return self._engine.context_window

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        for request in requests:
            self._by_line[_unmarked(request.prompt.partition("\n")[0])].append(request)
        return self._engine.generate(requests)

    def about(self, sentence: str) -> Asked:
        return list(dict.fromkeys(self._by_line[_unmarked(sentence)]))


def _unmarked(line: str) -> str:
    return line.replace("[", "").replace("]", "").strip()
