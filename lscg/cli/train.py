"""`lscg train`: fit the rule filter to labelled pairs."""

import argparse
import os
from pathlib import Path

from lscg.cli._console import CLEAN, notify
from lscg.cli._log import log_shown
from lscg.cli._rules import add_rule_arguments, at_least, pool_from
from lscg.errors import LscgError
from lscg.rules.files import read_pairs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pairs", metavar="PAIRS", type=Path, help="a table with the columns text and rule"
    )
    parser.add_argument(
        "--output", metavar="FILE", type=Path, required=True, help="the checkpoint to write"
    )
    parser.add_argument("--seed", metavar="N", type=at_least(0), default=0)
    add_rule_arguments(parser, k=None)


def run(args: argparse.Namespace) -> int:
    if os.path.realpath(args.output) in map(os.path.realpath, [args.pairs, *args.rules]):
        raise LscgError(f"--output would overwrite {args.output}, which is an input")
    pool, pairs = pool_from(args), read_pairs(args.pairs)
    with log_shown():
        training = pool.train(pairs, args.output, seed=args.seed)
    before, after = training.recall_before, training.recall_after
    print(f"Trained on {training.trained_texts:,} texts. On {training.held_out_texts:,} held out:")
    for depth in before:
        print(f"recall at {depth:>2}: {before[depth]:.3f} before, {after[depth]:.3f} after")
    if sum(after.values()) <= sum(before.values()):
        notify("warning: training did not help on the held-out texts; more pairs may")
    return CLEAN
