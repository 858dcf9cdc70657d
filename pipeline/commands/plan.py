"""`lscg plan`"""

import argparse

from pipeline.commands import become

SUMMARY = "print the calls and tokens that the experiments still need, and make none"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none."""


def run(args: argparse.Namespace) -> int:
    become("pipeline.commands.dry_run")
