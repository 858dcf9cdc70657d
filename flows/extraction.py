"""The word-extraction flow: every model, with each filter and pool size of the study."""

from functools import partial

from prefect import flow

from flows.grid import write_grid
from flows.runner import run_flow
from lscg.errors import LscgError
from pipeline import paths
from pipeline.command import run_command
from pipeline.config import required
from pipeline.params import CheckerModel, Params
from pipeline.studies.extraction import extraction_grid
from pipeline.studies.params import Extraction


@flow(name="word-extraction")
def extraction(models: list[CheckerModel], settings: Extraction, prompts: str) -> None:
    write_grid(extraction_grid(models, settings, prompts), paths.EXTRACTIONS)


def main(params: Params) -> None:
    settings = required(params.studies, "studies").extraction
    # Checked only here, so that a smaller pools.sizes does not stop the default pipeline.
    if missing := sorted(set(settings.sizes) - set(params.pools.sizes)):
        raise LscgError(f"studies.extraction.sizes: {missing} not in pools.sizes")
    run_flow(partial(extraction, params.models, settings, params.word_checker.prompts))


if __name__ == "__main__":
    run_command(main)
