"""`lscg check`: report every banned word, and a verdict on the rules that bind each line."""

import argparse
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from lscg.cli._console import CLEAN, ERROR, VIOLATIONS, notify
from lscg.cli._csv_input import findings_in_column
from lscg.cli._documents import ALLOW_COMMENT, add_document_arguments
from lscg.cli._excluding import exclusion
from lscg.cli._findings import Finding, findings_in_prose, findings_in_text
from lscg.cli._inputs import STDIN, files_under, read_blocks
from lscg.cli._jsonl_input import findings_in_field
from lscg.cli._models import add_model_arguments
from lscg.cli._records import Texts, lines_of
from lscg.cli._report import Tally, formatter
from lscg.cli._rules import add_rule_arguments, add_threshold_argument
from lscg.cli._words import add_word_list_arguments, optional_word_list
from lscg.documents.formats import format_of
from lscg.errors import LscgError
from lscg.textfile import NotText, decode_blocks
from lscg.words.wordlist import WordList

if TYPE_CHECKING:
    from lscg.cli._rule_check import RuleCheck

_RULE_FLAGS = (
    *("rules_column", "checkpoint", "encoder", "no_rerank", "conversations", "threshold"),
    *("llm", "model", "request"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths", metavar="PATH", nargs="+", help=f"a file, a folder, or {STDIN} for standard input"
    )
    add_word_list_arguments(parser, required=False)
    add_rule_arguments(parser, k=5, required=False)
    add_model_arguments(parser)
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--column", help="check only this column of CSV input, by name or number")
    part.add_argument(
        "--field", help="check only this field of JSON Lines input; a.b for a nested one"
    )
    part.add_argument(
        "--prose", action="store_true", help="check no code, addresses, keys or markup for words"
    )
    part.add_argument(
        "--conversations",
        action="store_true",
        help='judge each assistant turn by the rules, in JSON Lines of {"messages": [...]}',
    )
    add_threshold_argument(parser)
    add_document_arguments(parser)
    parser.add_argument(
        "--exclude",
        metavar="PATTERN",
        action="append",
        default=[],
        help="pass over these files and folders, written as in .gitignore; repeatable",
    )
    parser.add_argument("--gitignore", action="store_true", help="pass over what git ignores")
    parser.add_argument("--format", choices=["text", "jsonl"], default="text")
    parser.set_defaults(usage_error=parser.error)


def run(args: argparse.Namespace) -> int:
    if not (args.words or args.rules):
        args.usage_error("the following arguments are required: --words or --rules")
    words, rules = optional_word_list(args), _rule_check(args)
    as_line, tally = formatter(args.format, terminal=sys.stdout.isatty()), Tally()

    def fail(error: LscgError) -> None:
        tally.errors += 1
        notify(f"error: {error}")

    lists = [*(args.words or ()), *args.allow, *(args.rules or ())]
    is_excluded = exclusion(args.exclude, gitignore=args.gitignore)
    for name in files_under(args.paths, ignore=lists, is_excluded=is_excluded, on_error=fail):
        before, texts = tally.matches, Texts()
        try:
            for finding in _findings(words, name, args, texts if rules else None):
                if isinstance(finding, LscgError):
                    fail(finding)
                else:
                    tally.matches += 1
                    sys.stdout.write(as_line(name, finding) + "\n")
            tally.checked += 1
        except NotText as error:
            if name in args.paths:
                fail(error)
            else:
                tally.skipped += 1
                notify(f"skipped {name}: binary file")
        except LscgError as error:
            fail(error)
        tally.with_matches += tally.matches > before
        if rules:
            rules.report(name, rules.places(name, texts, fail))
    sys.stdout.flush()
    if rules and rules.models.error:
        fail(rules.models.error)
    notify("; ".join(str(part) for part in (words and tally, rules) if part))
    clean = not tally.matches and (rules is None or rules.passed)
    return ERROR if tally.errors else CLEAN if clean else VIOLATIONS


def _rule_check(args: argparse.Namespace) -> "RuleCheck | None":
    if not args.rules:
        if given := [flag for flag in _RULE_FLAGS if getattr(args, flag)]:
            raise LscgError(f"--{given[0].replace('_', '-')} needs --rules")
        return None
    # Imported late, so that a check of words alone starts quickly.
    from lscg.cli._rule_check import RuleCheck

    return RuleCheck(args)


def _findings(
    words: WordList | None, name: str, args: argparse.Namespace, texts: Texts | None
) -> Iterable[Finding | LscgError]:
    chunks: Iterable[str] = decode_blocks(read_blocks(name), name)
    if not args.allow_comments:
        return _findings_in(words, chunks, name, args, texts)
    # The comment may come after the match, so the whole input is read first.
    lines = list(lines_of(chunks, name))
    allowed = {line.line for line in lines if ALLOW_COMMENT in line.raw}
    found = _findings_in(words, ["".join(line.raw for line in lines)], name, args, texts)
    kept = [own for own in found if isinstance(own, LscgError) or own.line not in allowed]
    if texts:
        texts[:] = [(line, text) for line, text in texts if line not in allowed]
    return kept


def _findings_in(
    words: WordList | None,
    chunks: Iterable[str],
    name: str,
    args: argparse.Namespace,
    texts: Texts | None,
) -> Iterable[Finding | LscgError]:
    if args.column is not None:
        return findings_in_column(words, chunks, name, args.column, texts)
    if args.field is not None:
        return findings_in_field(words, chunks, name, args.field, texts)
    if texts is not None:
        chunks = list(chunks)
        texts += [(line.line, line.raw.rstrip("\r\n")) for line in lines_of(chunks, name)]
    if not words:
        return ()
    format_ = format_of(name, "jsonl" if args.conversations else args.input_format)
    if args.prose:
        return findings_in_prose(words, chunks, name, format_)
    return findings_in_text(words, chunks, is_json=format_.is_json)
