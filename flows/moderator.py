"""The Language Moderator flow: every model, strategy and pool size in params.yaml."""

from functools import partial

from prefect import flow

from flows.grid import write_grid
from flows.runner import run_flow
from pipeline import paths
from pipeline.command import run_command
from pipeline.moderator.cells import moderator_grid
from pipeline.params import Moderator, Params


@flow(name="language-moderator")
def moderator(settings: Moderator) -> None:
    write_grid(moderator_grid(settings), paths.REWRITES)


def main(params: Params) -> None:
    run_flow(partial(moderator, params.moderator))


if __name__ == "__main__":
    run_command(main)
