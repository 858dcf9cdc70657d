"""Threads for the work of models, so that no request waits for another's check on the loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import BoundedSemaphore
from typing import TypeVar

from lscg.errors import LscgError

LONGEST_QUEUE = 256

Result = TypeVar("Result")


class Workers:
    def __init__(self, job: str, threads: int, timeout_s: float) -> None:
        self._job, self._timeout_s = job, timeout_s
        self._threads = ThreadPoolExecutor(threads)
        self._places = BoundedSemaphore(threads + LONGEST_QUEUE)

    async def run(self, work: Callable[[], Result]) -> Result:
        """Work that is given up leaves the queue. Once it has started, it runs to its end."""
        if not self._places.acquire(blocking=False):
            raise LscgError(f"{LONGEST_QUEUE} requests are already waiting for {self._job}")
        future = self._threads.submit(work)
        future.add_done_callback(lambda _: self._places.release())
        try:
            return await asyncio.wait_for(asyncio.wrap_future(future), self._timeout_s)
        except TimeoutError:
            raise LscgError(f"{self._job} timed out after {self._timeout_s:g} s") from None
