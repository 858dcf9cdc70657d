"""`lscg serve`: a Prefect server, and a process that runs its deployments one at a time."""

import os
import signal
import sys
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

import httpx
from prefect import Flow, get_client, serve
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectAlreadyExists
from prefect.schedules import Cron, Schedule
from prefect.settings import PREFECT_API_URL, temporary_settings
from prefect.types.entrypoint import EntrypointType

from flows import deployed
from flows.prefect_server import configured_url, served
from flows.processes import tethered
from lscg.errors import LscgError, first_line
from pipeline.command import run_command
from pipeline.config import required
from pipeline.params import Params

# For the runs, whose logs the UI shows.
_RUNS_ENVIRONMENT = {"PREFECT_LOGGING_EXTRA_LOGGERS": "flows,pipeline", "TQDM_DISABLE": "1"}


def main(port: int, work_pool: str, params: Params) -> None:
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    schedule = _schedule(params)
    with ExitStack() as stack:
        url = configured_url() or stack.enter_context(served(port))
        os.environ.update(_RUNS_ENVIRONMENT, PREFECT_API_URL=url)
        stack.enter_context(temporary_settings({PREFECT_API_URL: url}))
        deployments = [
            _deployment(deployed.word_checker, None, work_pool),
            _deployment(deployed.language_moderator, None, work_pool),
            _deployment(deployed.dvc_repro, schedule, work_pool),
        ]
        when = f"at {schedule.cron} ({schedule.timezone})" if schedule else "only on request"
        print(f"Prefect is at {url.removesuffix('/api')}. `dvc repro` runs {when}.", flush=True)
        try:
            if work_pool:
                _work_for(work_pool, deployments)
            else:
                serve(*deployments, limit=1, print_starting_message=False)
        except httpx.HTTPError as error:
            raise LscgError(f"the Prefect server failed: {first_line(error)}") from None


def _schedule(params: Params) -> Schedule | None:
    settings = required(params.schedule, "schedule")
    return Cron(settings.cron, timezone=settings.timezone) if settings.cron else None


def _deployment(flow: Flow[..., Any], schedule: Schedule | None, pool: str) -> RunnerDeployment:
    return RunnerDeployment.from_flow(
        flow,
        name=pool or "local",
        schedules=[schedule] if schedule else [],
        entrypoint_type=EntrypointType.MODULE_PATH,
        work_pool_name=pool or None,
        job_variables={"working_dir": os.getcwd()} if pool else None,
    )


def _work_for(pool: str, deployments: list[RunnerDeployment]) -> None:
    from prefect.workers.process import ProcessWorker

    template = ProcessWorker.get_default_base_job_template()
    try:
        new = WorkPoolCreate(name=pool, type="process", base_job_template=template)
    except ValueError:
        raise LscgError(f"Prefect allows no work pool named {pool!r}") from None
    with get_client(sync_client=True) as client, suppress(ObjectAlreadyExists):
        client.create_work_pool(new)
    for deployment in deployments:
        deployment.apply()
    start = ["--no-prompt", "worker", "start", f"--pool={pool}", "--limit=1"]
    with tethered([sys.executable, "-m", "prefect", *start], None) as worker:
        if status := worker.wait():
            raise LscgError(f"Prefect's worker ended with status {status}")


if __name__ == "__main__":
    run_command(partial(main, int(sys.argv[1]), sys.argv[2]))
