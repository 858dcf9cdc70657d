"""Registering the deployments, and running them one at a time. `flows.serve` starts this."""

import os
import sys
from contextlib import suppress
from functools import partial
from typing import Any

import httpx
from prefect import Flow, get_client, serve
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectAlreadyExists
from prefect.schedules import Schedule
from prefect.types.entrypoint import EntrypointType

from flows import deployed
from flows.schedule import cron_of
from lscg.errors import LscgError, first_line
from pipeline.command import run_command
from pipeline.params import Params
from pipeline.params.reading import required


def main(work_pool: str, params: Params) -> None:
    schedule = cron_of(required(params.schedule, "schedule"))
    deployments = [
        _deployment(deployed.word_checker, None, work_pool),
        _deployment(deployed.language_moderator, None, work_pool),
        _deployment(deployed.dvc_repro, schedule, work_pool),
        *(_deployment(deployed.task_flow(name), None, work_pool) for name in params.tasks),
    ]
    try:
        if work_pool:
            _work_for(work_pool, deployments)
        else:
            serve(*deployments, limit=1, print_starting_message=False)
    except httpx.HTTPError as error:
        raise LscgError(f"the Prefect server failed: {first_line(error)}") from None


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
    os.execv(sys.executable, [sys.executable, "-m", "prefect", *start])


if __name__ == "__main__":
    run_command(partial(main, sys.argv[1]))
