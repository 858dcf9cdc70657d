"""`lscg focus`: shortlist the rules for each line."""

import argparse
import json
import sys
from typing import TYPE_CHECKING

from lscg.cli._console import CLEAN, printable
from lscg.cli._inputs import STDIN, read_blocks
from lscg.cli._log import log_shown
from lscg.cli._records import lines_of
from lscg.cli._rules import add_rule_arguments, batches, pool_from, rule_as_json, rule_as_text
from lscg.textfile import decode_blocks

if TYPE_CHECKING:
    from lscg.rules.rule import ScoredRule

_LINES_PER_STEP = 128


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        metavar="PATH",
        help=f"a file of one text a line, or {STDIN} for standard input",
    )
    add_rule_arguments(parser, k=10)
    parser.add_argument("--format", choices=["text", "jsonl"], default="text")


def run(args: argparse.Namespace) -> int:
    pool, show = pool_from(args), _as_json if args.format == "jsonl" else _as_text
    lines = lines_of(decode_blocks(read_blocks(args.path), args.path), args.path)
    # Someone who is typing wants each answer at once.
    step = 1 if args.path == STDIN and sys.stdin and sys.stdin.isatty() else _LINES_PER_STEP
    with log_shown():
        for texts in batches((line.raw.rstrip("\r\n") for line in lines), step):
            sys.stdout.writelines(map(show, texts, pool.focus_many(texts, k=args.k)))
    return CLEAN


def _as_json(text: str, shortlist: "list[ScoredRule]") -> str:
    rules = [rule_as_json(own.rule) | {"score": round(own.score, 4)} for own in shortlist]
    return json.dumps({"text": text, "rules": rules}) + "\n"


def _as_text(text: str, shortlist: "list[ScoredRule]") -> str:
    rules = "".join(f"  {own.score:.2f}  {rule_as_text(own.rule)}\n" for own in shortlist)
    return f"{printable(text)}\n{rules}" if shortlist else ""
