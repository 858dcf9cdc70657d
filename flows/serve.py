"""`lscg serve`: a Prefect server and the runner of its deployments, which both end with it."""

import os
import signal
import sys
from contextlib import ExitStack
from functools import partial

from flows.prefect_server import configured_url, served
from flows.schedule import cron_of
from lscg.errors import LscgError
from pipeline.command import run_command
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.servers.processes import tethered

# For the runs, whose logs the UI shows.
_RUNS_ENVIRONMENT = {"PREFECT_LOGGING_EXTRA_LOGGERS": "flows,pipeline", "TQDM_DISABLE": "1"}


def main(port: int, work_pool: str, params: Params) -> None:
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    schedule = required(params.schedule, "schedule")
    cron_of(schedule)
    with ExitStack() as stack:
        url = configured_url() or stack.enter_context(served(port))
        when = f"at {schedule.cron} ({schedule.timezone})" if schedule.cron else "only on request"
        print(f"Prefect is at {url.removesuffix('/api')}. `dvc repro` runs {when}.", flush=True)
        env = os.environ | _RUNS_ENVIRONMENT | {"PREFECT_API_URL": url}
        with tethered([sys.executable, "-m", "flows.deployments", work_pool], None, env) as runner:
            if status := runner.wait():
                raise LscgError(f"the runner of the deployments ended with status {status}")


if __name__ == "__main__":
    run_command(partial(main, int(sys.argv[1]), sys.argv[2]))
