"""A dry run: the calls and tokens ahead, less what is stored."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import pandas as pd
from tqdm import tqdm

from lscg.errors import LscgError
from lscg.llm.protocol import STOP, TOO_LONG, Reply, Request
from pipeline import paths
from pipeline.command import run_command
from pipeline.commands.table_output import as_text
from pipeline.dvc_tool import ask_dvc
from pipeline.engines import identity_of
from pipeline.params import Model, Params
from pipeline.store.replies import Store, call_key
from pipeline.store.stored_engine import StoredEngine
from pipeline.tasks import grid_of
from pipeline.tasks.grid import Grid, Inputs
from pipeline.tasks.word_pools import ORACLE

_CHARACTERS_PER_TOKEN = 3.5
_TOKENISED_PER_STEP = 30
_WORDS_OF_A_STAND_IN = 100

logger = logging.getLogger(__name__)


class CountingEngine(StoredEngine):
    """Answers from the store. Any other call is counted, and gets a stand-in for its reply."""

    def __init__(self, store: Store, model: Model, counted: set[str]) -> None:
        """`counted` has the keys of the calls that an earlier cell will have made."""
        super().__init__(store, identity_of(model), lambda: self)
        self._settings, self._counted = model, counted

    @property
    def context_window(self) -> int | None:
        return self._settings.server.context_length if self._settings.server else None

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        keys = [call_key(self.model, request) for request in requests]
        stored = {
            key: reply
            for key, (reply, window) in self.store.find(keys).items()
            if reply.finish_reason != TOO_LONG or self.context_window in (None, window)
        }
        ahead = {
            key: request
            for key, request in zip(keys, requests, strict=True)
            if key not in stored and key not in self._counted
        }
        self.usage.stored_calls += len(stored.keys() - self._counted)
        self._counted.update(keys)
        self.usage.new_calls += len(ahead)
        self.usage.prompt_tokens += _prompt_tokens(list(ahead.values()), self._settings)
        self.usage.completion_tokens += sum(request.max_tokens for request in ahead.values())
        for position, (key, request) in enumerate(zip(keys, requests, strict=True)):
            yield position, stored.get(key) or _stand_in(request, key)


def _stand_in(request: Request, key: str) -> Reply:
    """It names words of the prompt and settles nothing, so that every later step is taken.

    The key makes the next prompt one of its own, as a real reply would.
    """
    if request.banned:
        return Reply("", STOP, 0, 0, 0)
    words = request.prompt.split()
    words = re.findall(r"\w+", " ".join(words[:: 1 + len(words) // _WORDS_OF_A_STAND_IN]))
    return Reply(f"<answer>{', '.join([*words, key[:8]])}</answer>", STOP, 0, 0, 0)


def _prompt_tokens(requests: list[Request], model: Model) -> int:
    """Scaled up from a sample, since the paper's grid has a gigabyte of prompts."""
    if not requests:
        return 0
    texts = ["\n".join(turn["content"] for turn in request.messages) for request in requests]
    sample = texts[:: 1 + len(texts) // _TOKENISED_PER_STEP]
    count = _token_counter(model.name, model.revision)
    return round(sum(map(count, sample)) * sum(map(len, texts)) / sum(map(len, sample)))


@cache
def _token_counter(name: str, revision: str | None) -> Callable[[str], float]:
    from transformers import AutoTokenizer

    from lscg.pretrained import load

    try:
        tokeniser = load(AutoTokenizer, name, revision=revision)
    except LscgError:
        rate = _CHARACTERS_PER_TOKEN
        logger.warning("no tokeniser for %s: taking %s characters for a token", name, rate)
        return lambda text: len(text) / rate
    return lambda text: len(tokeniser.encode(text))


def plan(params: Params, is_built: Callable[[str], bool]) -> pd.DataFrame:
    """One row per task and model. `is_built` tells whether a DVC stage is up to date."""
    if not is_built("pools"):
        raise LscgError("the pools are not up to date: `dvc repro pools` makes them, with no model")

    @cache
    def has_shortlists(name: str) -> bool:
        if not (built := is_built(f"shortlist@{name}")):
            k = params.rag.top_k
            logger.warning("the shortlists of %s are not up to date: taking %d words each", name, k)
        return built

    def shortlists(real: Inputs, name: str, pools: pd.DataFrame) -> list[list[str]]:
        if name == ORACLE or has_shortlists(name):
            return real.shortlists(name, pools)
        # With the filter's name, or they would pass for another strategy's calls.
        return [[*words[: params.rag.top_k - 1], name] for words in pools["words"]]

    def can_count(grid: Grid, strategy: str) -> bool:
        if unbuilt := [stage for stage in grid.needs_of(strategy) if not is_built(stage)]:
            logger.warning("%s is left out until `dvc repro %s` has run", strategy, unbuilt[0])
        return not unbuilt

    counted: set[str] = set()
    rows: list[dict[str, object]] = []
    with Store(paths.STORE, read_only=True) as store:
        for grid in (grid_of(name, params) for name in ("word-checker", "language-moderator")):
            inputs = replace(grid.inputs, shortlists=partial(shortlists, grid.inputs))
            ready = {name: own for name, own in grid.strategies.items() if can_count(grid, name)}
            rows += _rows(replace(grid, inputs=inputs, strategies=ready), store, counted)
    return pd.DataFrame(rows)


def _rows(grid: Grid, store: Store, counted: set[str]) -> Iterator[dict[str, object]]:
    for model in grid.models:
        engine = CountingEngine(store, model, counted)
        for cell in tqdm(grid.cells(model), model.title, unit="cell", leave=False, disable=None):
            grid.run_cell(cell, engine)
        yield {
            "task": grid.name,
            "model": model.title,
            "stored_calls": engine.usage.stored_calls,
            "calls_ahead": engine.usage.new_calls,
            "prompt_tokens": engine.usage.prompt_tokens,
            "most_reply_tokens": engine.usage.completion_tokens,
        }


def main(params: Params) -> None:
    table = plan(params, lambda stage: not ask_dvc("status", "--with-deps", stage))
    counts = table.select_dtypes("number")
    total = pd.DataFrame([{"task": "total", "model": "", **counts.sum()}])
    table = pd.concat([table, total], ignore_index=True)
    print(as_text(table.assign(**{name: table[name].map("{:,}".format) for name in counts})))
    print("\nA call that depends on an unknown reply is counted. The judge's calls are not.")


if __name__ == "__main__":
    run_command(main)
