"""Running a model's cells, two at once if a server would otherwise wait between them."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager
from functools import partial
from threading import Condition, Lock, Thread
from typing import NamedTuple

import pandas as pd

from lscg.errors import LscgError
from lscg.llm.protocol import Engine, Reply, Request
from pipeline.engines import identity_of, open_engine
from pipeline.params import Model
from pipeline.store.replies import Store
from pipeline.store.stored_engine import StoredEngine, Usage
from pipeline.tasks.grid import Grid
from pipeline.tasks.task import Cell


class PendingCell(NamedTuple):
    cell: Cell
    usage: Usage
    rows: Callable[[], pd.DataFrame]
    """Runs the cell, or waits for it."""


def pending_cells(
    grid: Grid, model: Model, store: Store, count: Callable[[Usage], None]
) -> Generator[PendingCell, None, None]:
    """The model's cells in order. `count` is given each one's usage as it starts."""
    identity = identity_of(model)
    # Other engines, and the models that a judged task loads, need the cores for themselves.
    if model.engine != "http" or grid.judging:
        with closing(StoredEngine(store, identity, partial(open_engine, model))) as engine:
            for cell in grid.cells(model):
                count(usage := Usage())
                engine.usage = usage
                yield PendingCell(cell, usage, partial(grid.run_cell, cell, engine))
        return
    server, started = open_engine(model), []
    with closing(_Turns(model.concurrency)) as turns:
        for cell in grid.cells(model):
            engine = _TurnTakingEngine(store, identity, server, turns)
            count(engine.usage)
            rows = turns.start(partial(grid.run_cell, cell, engine))
            started.append(PendingCell(cell, engine.usage, rows))
            if len(started) > 1:
                yield started.pop(0)
        yield from started


class _Turns:
    """Each cell has a thread, but runs only while the others wait for replies.

    So a strategy or a filter need not be safe for threads.
    """

    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._running = Lock()
        self._changed = Condition()
        self._unanswered: set[Request] = set()
        self._failure: BaseException | None = None
        self._closed = False

    def start(self, cell: Callable[[], pd.DataFrame]) -> Callable[[], pd.DataFrame]:
        """Start the cell, and return a function that waits for its rows."""
        outcome: Future[pd.DataFrame] = Future()

        def work() -> None:
            try:
                outcome.set_result(cell())
            except BaseException as error:
                outcome.set_exception(error)
            finally:
                self._running.release()

        # Taken here, so that cells start in order.
        self._running.acquire()
        # Not an executor, whose threads would hold up Ctrl-C until a reply comes.
        Thread(target=work, daemon=True).start()
        return outcome.result

    @contextmanager
    def turn(self, requests: set[Request]) -> Iterator[None]:
        """Wait until all earlier requests are sent, and any that these repeat are stored."""

        def has_come() -> bool:
            return self._all_are_sent and self._unanswered.isdisjoint(requests)

        self._running.release()
        try:
            with self._changed:
                self._changed.wait_for(lambda: self._failure or has_come())
                if self._failure:
                    raise self._failure
                self._unanswered |= requests
            yield
        except BaseException as error:
            self._fail(error)
            raise
        finally:
            self._running.acquire()

    def answered(self, request: Request) -> None:
        with self._changed:
            if self._closed and self._failure:
                raise self._failure
            self._unanswered.discard(request)
            if self._all_are_sent:
                self._changed.notify_all()

    def close(self) -> None:
        """A cell that is still asking stops at its next reply."""
        self._closed = True
        self._fail(LscgError("the run has ended"))

    @property
    def _all_are_sent(self) -> bool:
        return len(self._unanswered) <= self._concurrency

    def _fail(self, error: BaseException) -> None:
        with self._changed:
            self._failure = self._failure or error
            self._changed.notify_all()


class _TurnTakingEngine(StoredEngine):
    def __init__(self, store: Store, model: str, server: Engine, turns: _Turns) -> None:
        super().__init__(store, model, lambda: server)
        self._turns = turns

    def generate(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        replies = []
        with self._turns.turn(set(requests)):
            for position, reply in super().generate(requests):
                replies.append((position, reply))
                self._turns.answered(requests[position])
        return iter(replies)
