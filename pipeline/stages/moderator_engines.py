"""Find each of Language Moderator's models, and record its context window."""

from pipeline import paths
from pipeline.command import run_command
from pipeline.engine_check import context_windows
from pipeline.params import Params
from pipeline.tables import write_json


def main(params: Params) -> None:
    write_json(context_windows(params.moderator.models), paths.MODERATOR_ENGINES)


if __name__ == "__main__":
    run_command(main)
