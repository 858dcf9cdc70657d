"""`python -m pipeline.stages NAME [ARGUMENT]` runs the module of that name."""

import sys
from importlib import import_module

from pipeline.command import run_command

name, *arguments = sys.argv[1:]
run_command(lambda params: import_module(f"pipeline.stages.{name}").main(params, *arguments))
