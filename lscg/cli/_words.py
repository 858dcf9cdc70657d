"""The flags that name a word list."""

import argparse
from pathlib import Path
from typing import get_args

from lscg.errors import LscgError
from lscg.words.entry import Entry
from lscg.words.lists import read_entries
from lscg.words.spellings import MatchMode
from lscg.words.wordlist import WordList


def add_word_list_arguments(parser: argparse.ArgumentParser, *, required: bool = True) -> None:
    group = parser.add_argument_group("word list")
    group.add_argument(
        "--words",
        metavar="LIST",
        type=Path,
        action="append",
        required=required,
        help="banned words: text, CSV, TSV, xlsx, JSON, YAML, Markdown or a Vale rule; repeatable",
    )
    group.add_argument(
        "--words-column", metavar="COLUMN", help="the lists' column of words, by name or number"
    )
    group.add_argument(
        "--allow",
        metavar="LIST",
        type=Path,
        action="append",
        default=[],
        help="words and phrases inside which nothing is reported; repeatable",
    )
    group.add_argument(
        "--allow-column", metavar="COLUMN", help="the allow-lists' column, by name or number"
    )
    group.add_argument(
        "--match",
        choices=get_args(MatchMode),
        default="inflection",
        help="whole words only, their inflected forms too (default), or any word of the same stem",
    )


def word_list_from(args: argparse.Namespace) -> WordList:
    banned = _entries(args.words, args.words_column, allow_list=False)
    allowed = _entries(args.allow, args.allow_column, allow_list=True)
    if allowed == banned and args.allow == args.words:
        raise LscgError("--allow reads the same entries as --words: name its --allow-column")
    return WordList(banned, allow=allowed, match=args.match)


def optional_word_list(args: argparse.Namespace) -> WordList | None:
    if not args.words and (args.allow or args.words_column or args.allow_column):
        raise LscgError("--allow and the word list's columns need --words")
    return word_list_from(args) if args.words else None


def _entries(paths: list[Path], column: str | None, *, allow_list: bool) -> list[Entry]:
    entries = []
    for path in paths:
        # Among several lists, the column is meant for those that have columns.
        plain = len(paths) > 1 and path.suffix.lower() == ".txt"
        entries += read_entries(path, column=None if plain else column, allow_list=allow_list)
    return entries
