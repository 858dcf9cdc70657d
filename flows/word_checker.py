"""The Word Checker flow: every model, strategy and pool size in params.yaml."""

from functools import partial

from prefect import flow

from flows.grid import write_grid
from flows.runner import run_flow
from pipeline import paths
from pipeline.command import run_command
from pipeline.params import CheckerModel, Params, WordChecker
from pipeline.word_checker import word_checker_grid


@flow(name="word-checker")
def word_checker(models: list[CheckerModel], settings: WordChecker) -> None:
    write_grid(word_checker_grid(models, settings), paths.TRIALS)


def main(params: Params) -> None:
    run_flow(partial(word_checker, params.models, params.word_checker))


if __name__ == "__main__":
    run_command(main)
