"""Taking up edits of the word lists and the rules, without a restart."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from lscg.errors import LscgError, first_line
from lscg.guard.checks import Checks, prepare
from lscg.guard.proxy.records import Records

POLL_S = 0.25

logger = logging.getLogger(__name__)


@dataclass
class Source:
    """The files behind one half of the policy."""

    name: Literal["words", "rules"]
    files: list[Path]
    load: Callable[[], Any]
    error: str | None = None
    """Why the last edit was not taken up."""
    _loaded: list[object] = field(default_factory=list)

    def read(self) -> Any:
        # Noted first, so that an edit during the reading is seen later.
        self._loaded = self._versions()
        return self.load()

    async def watch(self, checks: Checks, records: Records) -> None:
        seen = self._loaded
        while True:
            await asyncio.sleep(POLL_S)
            before, seen = seen, self._versions()
            # A file that is still changing may be half written.
            if seen == before and seen != self._loaded:
                await self._reload(checks)
                records.reloads.labels("failed" if self.error else "loaded").inc()

    async def _reload(self, checks: Checks) -> None:
        try:
            new = await asyncio.to_thread(self.read)
            await asyncio.to_thread(prepare, new)
        except Exception as error:
            self.error = str(error) if isinstance(error, LscgError) else first_line(error)
            logger.warning("keeping the old %s: %s", self.name, self.error)
        else:
            checks.policy, self.error = checks.policy._replace(**{self.name: new}), None
            logger.info("loaded %s %s", f"{len(new):,}", self.name)

    def _versions(self) -> list[object]:
        return list(map(_version, self.files))


def _version(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
