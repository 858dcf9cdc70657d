"""`lscg check`: report every banned word."""

import argparse
import sys
from collections.abc import Iterator

from lscg.cli._console import CLEAN, ERROR, VIOLATIONS, notify
from lscg.cli._csv_input import findings_in_column
from lscg.cli._findings import Finding, findings_in_text
from lscg.cli._inputs import STDIN, files_under, read_blocks
from lscg.cli._jsonl_input import findings_in_field
from lscg.cli._report import Tally, formatter
from lscg.cli._words import add_word_list_arguments, word_list_from
from lscg.errors import LscgError
from lscg.textfile import NotText, decode_blocks
from lscg.words.wordlist import WordList


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", help=f"a file, a folder, or {STDIN} for standard input"
    )
    add_word_list_arguments(parser)
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--column", help="check only this column of CSV input, by name or number")
    part.add_argument(
        "--field", help="check only this field of JSON Lines input; a.b for a nested one"
    )
    parser.add_argument("--format", choices=["text", "jsonl"], default="text")


def run(args: argparse.Namespace) -> int:
    words = word_list_from(args)
    as_line, tally = formatter(args.format, terminal=sys.stdout.isatty()), Tally()

    def fail(error: LscgError) -> None:
        tally.errors += 1
        notify(f"error: {error}")

    for name in files_under(args.paths, ignore=[*args.words, *args.allow], on_error=fail):
        before = tally.matches
        try:
            for finding in _findings(words, name, args):
                if isinstance(finding, LscgError):
                    fail(finding)
                else:
                    tally.matches += 1
                    sys.stdout.write(as_line(name, finding) + "\n")
            tally.checked += 1
        except NotText:
            tally.skipped += 1
            notify(f"skipped {name}: binary file")
        except LscgError as error:
            fail(error)
        tally.with_matches += tally.matches > before
    sys.stdout.flush()
    notify(str(tally))
    return ERROR if tally.errors else VIOLATIONS if tally.matches else CLEAN


def _findings(
    words: WordList, name: str, args: argparse.Namespace
) -> Iterator[Finding | LscgError]:
    chunks = decode_blocks(read_blocks(name), name)
    if args.column is not None:
        return findings_in_column(words, chunks, name, args.column)
    if args.field is not None:
        return findings_in_field(words, chunks, name, args.field)
    return findings_in_text(words, chunks)
