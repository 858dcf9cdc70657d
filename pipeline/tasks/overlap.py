"""Running a model's cells, two at once if a server would otherwise wait between them."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from contextvars import copy_context
from functools import partial
from threading import Condition, Thread
from typing import NamedTuple, TypeVar

import pandas as pd
from greenlet import getcurrent, greenlet

from lscg.errors import LscgError
from lscg.llm.http import HttpEngine
from lscg.llm.protocol import Engine, Reply, Request
from pipeline.engines import identity_of, open_engine
from pipeline.engines.stored import stored_engine
from pipeline.params import Model
from pipeline.store.replies import Store
from pipeline.store.stored_engine import StoredEngine, Usage
from pipeline.tasks.grid import Grid
from pipeline.tasks.task import Cell

_LAST_REPLIES_S = 60

Replies = Iterator[tuple[int, Reply]]
Result = TypeVar("Result")


class PendingCell(NamedTuple):
    cell: Cell
    usage: Usage
    rows: Callable[[], pd.DataFrame]
    """Runs the cell to its end."""


@contextmanager
def pending_cells(
    grid: Grid, model: Model, store: Store, count: Callable[[Usage], None]
) -> Iterator[Iterator[PendingCell]]:
    """The model's cells in order. `count` is given each one's usage as it starts."""
    identity = identity_of(model)

    def one_by_one(engine: StoredEngine) -> Iterator[PendingCell]:
        for cell in grid.cells(model):
            count(usage := Usage())
            engine.usage = usage
            yield PendingCell(cell, usage, partial(grid.run_cell, cell, engine))

    def one_ahead(server: Engine, turns: _Turns) -> Iterator[PendingCell]:
        started = []
        for cell in grid.cells(model):
            engine = _TurnTakingEngine(store, identity, server, turns)
            count(engine.usage)
            rows = turns.add(partial(grid.run_cell, cell, engine))
            started.append(PendingCell(cell, engine.usage, rows))
            if len(started) > 1:
                yield started.pop(0)
        yield from started

    # Other engines, and the models that a judged task loads, need the cores for themselves.
    server = None
    if model.engine == "http" and not grid.judging:
        # Without its key, its stored replies still count. The first new call reports the error.
        with suppress(LscgError):
            server = open_engine(model)
    if not isinstance(server, HttpEngine):
        with stored_engine(store, model) as engine:
            yield one_by_one(engine)
        return
    turns = _Turns(model.concurrency)
    try:
        yield one_ahead(server, turns)
    except BaseException as error:
        server.stop_asking()
        # Replies on their way are paid for. Only Ctrl-C gives them up.
        if isinstance(error, Exception):
            wait(turns.batches, _LAST_REPLIES_S)
        raise


class _Turns:
    """Each cell is a greenlet, which pauses while a thread fetches and stores its replies.

    So strategies, filters and scorers all run on the flow's own thread, one at a time.
    """

    def __init__(self, concurrency: int) -> None:
        self.batches: set[Future[list[tuple[int, Reply]]]] = set()
        self._concurrency = concurrency
        self._changed = Condition()
        self._unanswered: set[Request] = set()
        self._flow = getcurrent()
        self._may_go_on: dict[greenlet, Callable[[], bool]] = {}

    def add(self, run_cell: Callable[[], pd.DataFrame]) -> Callable[[], pd.DataFrame]:
        """Returns a function that runs the cells, the earliest first, until this one has ended."""
        outcome: Future[pd.DataFrame] = Future()
        cell = greenlet(partial(_settle, outcome, run_cell))
        cell.gr_context = copy_context()
        self._may_go_on[cell] = lambda: True

        def rows() -> pd.DataFrame:
            while not cell.dead:
                with self._changed:
                    ready = self._changed.wait_for(self._ready_cells)
                ready[0].switch()
            del self._may_go_on[cell]
            return outcome.result()

        return rows

    def ask(self, requests: Sequence[Request], replies: Replies) -> Replies:
        """Waits until all earlier requests are sent, and any that these repeat are stored."""
        self._pause_until(lambda: self._all_are_sent and self._unanswered.isdisjoint(requests))
        with self._changed:
            self._unanswered.update(requests)
        batch: Future[list[tuple[int, Reply]]] = Future()
        self.batches.add(batch)

        def noted() -> Replies:
            for position, reply in replies:
                self._no_longer_await([requests[position]])
                yield position, reply

        def fetch() -> None:
            _settle(batch, lambda: list(noted()))
            self._no_longer_await(requests if batch.exception() else [], has_ended=True)

        # Not an executor, whose threads would hold up Ctrl-C until a reply comes.
        Thread(target=fetch, daemon=True).start()
        self._pause_until(batch.done)
        self.batches.remove(batch)
        return iter(batch.result())

    @property
    def _all_are_sent(self) -> bool:
        return len(self._unanswered) <= self._concurrency

    def _no_longer_await(self, requests: Sequence[Request], *, has_ended: bool = False) -> None:
        with self._changed:
            self._unanswered.difference_update(requests)
            if has_ended or self._all_are_sent:
                self._changed.notify_all()

    def _ready_cells(self) -> list[greenlet]:
        return [cell for cell, may in self._may_go_on.items() if not cell.dead and may()]

    def _pause_until(self, holds: Callable[[], bool]) -> None:
        if (cell := getcurrent()) in self._may_go_on:
            self._may_go_on[cell] = holds
            self._flow.switch()
        else:
            # A strategy may ask from threads of its own.
            with self._changed:
                self._changed.wait_for(holds)


def _settle(outcome: Future[Result], work: Callable[[], Result]) -> None:
    try:
        outcome.set_result(work())
    except Exception as error:
        outcome.set_exception(error)


class _TurnTakingEngine(StoredEngine):
    def __init__(self, store: Store, model: str, server: Engine, turns: _Turns) -> None:
        super().__init__(store, model, lambda: server)
        self._turns = turns

    def generate(self, requests: Sequence[Request]) -> Replies:
        return self._turns.ask(requests, super().generate(requests))
