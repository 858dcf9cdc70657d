"""`python -m pipeline.stages NAME [ARGUMENT]` runs the module of that name."""

import sys
from importlib import import_module

from pipeline.command import run_command

name, *arguments = sys.argv[1:]
# A stage of a `foreach` passes its own name, such as shortlist@late.
arguments = [argument.rpartition("@")[2] for argument in arguments]
run_command(lambda params: import_module(f"pipeline.stages.{name}").main(params, *arguments))
