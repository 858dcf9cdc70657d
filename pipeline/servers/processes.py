"""Child processes that never outlive this one."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import httpx

from lscg.errors import LscgError
from pipeline.servers import tether

_LOG_LINES = 30
_LOG_BYTES = 16_000


@contextmanager
def tethered(
    command: Sequence[str], output: IO[bytes] | int | None, env: Mapping[str, str] | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """In a session of its own, so that Ctrl-C reaches us first and we choose when it stops."""
    with subprocess.Popen(
        [sys.executable, "-I", "-S", tether.__file__, *command],
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=subprocess.STDOUT,
        env=env,
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            for pipe in (process.stdin, process.stdout):
                if pipe:
                    pipe.close()
            process.wait()


@dataclass(frozen=True)
class Server:
    name: str
    process: subprocess.Popen[bytes]
    log: Path

    def ends_within(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)
        return self.process.returncode is not None

    def error(self, problem: str) -> LscgError:
        with self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - _LOG_BYTES))
            lines = log.read().decode(errors="replace").splitlines()[-_LOG_LINES:]
        tail = "".join(f"\n  | {line}" for line in lines)
        return LscgError(f"{self.name} {problem}. The end of its log, {self.log}:{tail}")


@contextmanager
def started_server(
    name: str,
    command: Sequence[str],
    *,
    ready_url: str,
    timeout_s: float,
    log: Path,
    env: Mapping[str, str] | None = None,
) -> Iterator[Server]:
    log.parent.mkdir(parents=True, exist_ok=True)
    deadline = time.monotonic() + timeout_s
    with log.open("wb") as output, tethered(command, output, env) as process:
        server = Server(name, process, log)
        with httpx.Client() as client:
            while not _answers(ready_url, client):
                if server.ends_within(0.25):
                    raise server.error(f"ended as it started, with status {process.returncode}")
                if time.monotonic() > deadline:
                    raise server.error(f"was not ready after {timeout_s:g} seconds")
        yield server


def _answers(url: str, client: httpx.Client) -> bool:
    try:
        return client.get(url).is_success
    except httpx.RequestError:
        return False


def free_port(port: int = 0) -> int:
    """That port of the loopback address if it is free, or for 0 any."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind(("127.0.0.1", port))
        except (OSError, OverflowError) as error:
            raise LscgError(f"cannot use port {port}: {error}") from None
        return int(probe.getsockname()[1])
