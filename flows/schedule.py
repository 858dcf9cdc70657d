"""The schedule of `dvc repro`: its cron line, its runs' names, and the nights that it missed."""

import asyncio
from datetime import UTC, datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from prefect import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import State
from prefect.runtime import deployment, flow_run
from prefect.schedules import Cron, Schedule
from prefect.states import Cancelled

from lscg.errors import LscgError
from pipeline import params
from pipeline.command import load_params


def cron_of(settings: params.Schedule) -> Schedule | None:
    """Checked by the parser that Prefect will run it with, since parsers disagree."""
    if settings.cron is None:
        return None
    # Imported late: it loads Prefect's whole server.
    from prefect.server.schemas.schedules import CronSchedule

    try:
        # The parser alone also takes dates that never come, such as 30 February.
        dates = CronSchedule(cron=settings.cron, timezone=settings.timezone).get_dates(n=1)
        if asyncio.run(dates) and len(settings.cron.split()) == 5:
            return Cron(settings.cron, timezone=settings.timezone)
    except (ValueError, KeyError):
        pass
    raise LscgError(
        f"in params.yaml:\n  schedule.cron: {settings.cron!r} is not minute, hour, day, month and "
        "weekday that Prefect can run, as in '0 2 * * *'"
    )


def run_name() -> str:
    try:
        zone = ZoneInfo(settings.timezone) if (settings := load_params().schedule) else UTC
    except LscgError:
        # The run itself reports it.
        zone = UTC
    return f"dvc repro {flow_run.scheduled_start_time.astimezone(zone):%Y-%m-%d %H:%M}"


def skip_overdue_runs() -> None:
    """One `dvc repro` does the work of every night that a crash or a long run has held up."""
    if not deployment.id:
        return
    overdue = FlowRunFilter.model_validate(
        {
            "deployment_id": {"any_": [UUID(deployment.id)]},
            "state": {"type": {"any_": ["SCHEDULED"]}},
            "expected_start_time": {"before_": datetime.now(UTC)},
            "tags": {"all_": ["auto-scheduled"]},
        }
    )
    skipped: State[None] = Cancelled(name="Skipped", message=f"{flow_run.name} does its work")
    with get_client(sync_client=True) as client:
        for run in client.read_flow_runs(flow_run_filter=overdue):
            client.set_flow_run_state(run.id, skipped)
