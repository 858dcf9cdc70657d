"""Find each of Word Checker's models, and record its context window."""

from pipeline import paths
from pipeline.engines.check import context_windows
from pipeline.params import Params
from pipeline.tables import write_json


def main(params: Params) -> None:
    write_json(context_windows(params.models), paths.ENGINES)
