"""`lscg serve`"""

import argparse

from pipeline.commands import become


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=int,
        default=4200,
        help="default: 4200. With PREFECT_API_URL set, that server is used and none is started",
    )
    parser.add_argument("--work-pool", metavar="NAME", help="run them as a worker of this pool")


def run(args: argparse.Namespace) -> int:
    become("flows.serve", str(args.port), args.work_pool or "")
