"""`lscg train`: fit the rule filter to labelled pairs, and the judge to labelled verdicts."""

import argparse
import os
from pathlib import Path

from lscg.cli._console import CLEAN, notify
from lscg.cli._log import log_shown
from lscg.cli._rules import add_rule_arguments, at_least, pool_from
from lscg.errors import LscgError
from lscg.rules.files import read_labelled


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pairs",
        metavar="PAIRS",
        type=Path,
        help="a table of text and rule, and for the judge a label: violated or satisfied",
    )
    parser.add_argument(
        "--output", metavar="FILE", type=Path, required=True, help="the checkpoint to write"
    )
    parser.add_argument("--seed", metavar="N", type=at_least(0), default=0)
    add_rule_arguments(parser, k=None)


def run(args: argparse.Namespace) -> int:
    if os.path.realpath(args.output) in map(os.path.realpath, [args.pairs, *args.rules]):
        raise LscgError(f"--output would overwrite {args.output}, which is an input")
    pool, (pairs, verdicts) = pool_from(args), read_labelled(args.pairs)
    with log_shown():
        training = pool.train(pairs, args.output, seed=args.seed, verdicts=verdicts)
    before, after = training.recall_before, training.recall_after
    print(f"Trained on {training.trained_texts:,} texts. On {training.held_out_texts:,} held out:")
    for depth in before:
        print(f"recall at {depth:>2}: {before[depth]:.3f} before, {after[depth]:.3f} after")
    if sum(after.values()) <= sum(before.values()):
        notify("warning: training did not help on the held-out texts; more pairs may")
    if training.accuracy_before is not None and training.accuracy_after is not None:
        print(
            f"judge's accuracy on {training.held_out_verdicts:,} verdicts: "
            f"{training.accuracy_before:.3f} before, {training.accuracy_after:.3f} after, "
            f"at the threshold {training.threshold:.2f}"
        )
        if training.accuracy_after <= training.accuracy_before:
            notify("warning: training did not help the judge on the held-out texts; more may")
    return CLEAN
