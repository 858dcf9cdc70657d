"""Find each language model before anything slow runs, and record its context window."""

from pipeline import paths
from pipeline.command import run_command
from pipeline.engines import identity_of, open_engine
from pipeline.params import Params
from pipeline.tables import write_json


def main(params: Params) -> None:
    found = {
        identity_of(model): {"context_window": open_engine(model).context_window}
        for model in params.models
    }
    write_json(found, paths.ENGINES)


if __name__ == "__main__":
    run_command(main)
