"""`lscg plan`"""

import argparse

from pipeline.commands import become


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(args: argparse.Namespace) -> int:
    become("pipeline.commands.dry_run")
