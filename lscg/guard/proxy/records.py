"""The audit log, and the metrics for Prometheus."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest, multiprocess

from lscg.errors import LscgError
from lscg.guard.report import Report
from lscg.guard.wire import GuardError, Json, encoded

AUDIT_FORMAT = 1
SHARED_METRICS_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
CLIENT_LEFT = 499
_SECONDS = (0.01, 0.05, 0.25, 1, 2.5, 5, 15, 60, 300)
_LONGEST_NAME = 200

logger = logging.getLogger(__name__)


@dataclass
class Record:
    """What a route fills in. One that is cancelled never sets its status."""

    request: Json = field(default_factory=dict)
    reply: Json | None = None
    report: Report = field(default_factory=Report)
    status: int = CLIENT_LEFT


class Records:
    def __init__(self, audit_log: Path | None, *, with_text: bool) -> None:
        self._audit_log, self._with_text = audit_log, with_text
        self._registry = registry = CollectorRegistry()

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"lscg_guard_{name}", meaning, labels, registry=registry)

        self._requests = counter("requests", "Requests that ended", "route", "status", "action")
        self._matches = counter("matches", "Banned words found")
        self._violations = counter("violations", "Broken rules found, in any draft")
        self._revisions = counter("revisions", "Revisions asked for")
        self._failures = counter("failed_checks", "Requests in which a check failed")
        self.reloads = counter("reloads", "Edits of the lists and rules", "result")
        self._seconds = Histogram(
            "lscg_guard_request_seconds",
            "A request's whole time",
            buckets=_SECONDS,
            registry=registry,
        )
        try:
            self._append(b"")
        except OSError as error:
            raise LscgError(f"cannot write the audit log {audit_log}: {error.strerror}") from None

    @contextmanager
    def recording(self, route: str) -> Iterator[Record]:
        record, started = Record(), time.perf_counter()
        try:
            yield record
        finally:
            self._write(route, record, time.perf_counter() - started)

    def refused(self, error: GuardError) -> None:
        self._write("refused", Record(status=error.status), 0)

    def metrics(self) -> bytes:
        if SHARED_METRICS_VARIABLE not in os.environ:
            return generate_latest(self._registry)
        of_all_workers = CollectorRegistry()
        multiprocess.MultiProcessCollector(of_all_workers)  # type: ignore[no-untyped-call]
        return generate_latest(of_all_workers)

    def _write(self, route: str, record: Record, seconds: float) -> None:
        report = record.report
        self._requests.labels(route, record.status, report.action).inc()
        self._matches.inc(len(report.matches))
        self._violations.inc(len(report.violations))
        self._revisions.inc(report.revisions)
        self._failures.inc(report.error is not None)
        self._seconds.observe(seconds)
        if not self._audit_log:
            return
        model = record.request.get("model")
        line = {
            "format": AUDIT_FORMAT,
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "route": route,
            "status": record.status,
            "seconds": round(seconds, 3),
            "model": model[:_LONGEST_NAME] if isinstance(model, str) else None,
            "id": (record.reply or {}).get("id"),
            **report.as_json(with_entries=True),
        }
        if self._with_text:
            line["messages"] = record.request.get("messages")
            line["choices"] = (record.reply or {}).get("choices")
        elif report.error:
            # The checking server's own words may quote the text. They are on standard error.
            line["error"] = "a check failed"
        try:
            self._append(encoded(line) + b"\n")
        except OSError as error:
            logger.warning("cannot write the audit log %s: %s", self._audit_log, error.strerror)

    def _append(self, line: bytes) -> None:
        """One write to a file opened afresh, so that workers can share it and a tool rotate it."""
        if self._audit_log:
            with open(self._audit_log, "ab", 0, opener=_for_its_owner) as file:
                file.write(line)


def _for_its_owner(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
