"""`lscg rewrite`: print a text free of banned words."""

import argparse
import json
import os
import shutil
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import get_args

from lscg.atomic_write import replacing
from lscg.cli._console import CLEAN, ERROR, VIOLATIONS, notify
from lscg.cli._diff import unified_diff
from lscg.cli._documents import ALLOW_COMMENT, add_document_arguments, at_most, parsing
from lscg.cli._inputs import STDIN, read_blocks
from lscg.cli._log import log_shown
from lscg.cli._models import add_model_arguments
from lscg.cli._words import add_word_list_arguments, word_list_from
from lscg.documents.formats import format_of
from lscg.errors import LscgError
from lscg.rewrite.outcome import OnFailure, Rewrite
from lscg.textfile import Encoding, decode

_MOST_BYTES_OF_A_CHARACTER = 4
_SHOWN = 500


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help=f"a file, or {STDIN} for standard input")
    add_word_list_arguments(parser)
    add_model_arguments(parser)
    add_document_arguments(parser)
    parser.add_argument(
        "--on-failure",
        choices=get_args(OnFailure),
        help="blot out a word that can't be rewritten, or leave it; both exit with 1 "
        "(default: mask, and with --in-place fail)",
    )
    parser.add_argument(
        "--min-score",
        type=float,
        metavar="SCORE",
        help="only suggest a model's rewrite that scores under this, from 0 to 1 "
        "(default: calibrated)",
    )
    output = parser.add_mutually_exclusive_group()
    output.add_argument(
        "--format",
        choices=["text", "jsonl"],
        help="the text (default), or one JSON object for each line of the input",
    )
    output.add_argument("--diff", action="store_true", help="print a unified diff of the changes")
    output.add_argument("--in-place", action="store_true", help="replace the file, in one step")


def run(args: argparse.Namespace) -> int:
    from lscg.documents.document import MAX_LENGTH, lines_of
    from lscg.rewrite.documents import revise
    from lscg.rewrite.models import Models

    if args.in_place and not os.path.isfile(args.path):
        raise LscgError(f"--in-place needs a file, and {args.path} is none")
    words = word_list_from(args)
    models = Models(args.llm, args.model, args.request, args.timeout, args.min_score)
    raw = b"".join(
        at_most(_MOST_BYTES_OF_A_CHARACTER * MAX_LENGTH, read_blocks(args.path), args.path)
    )
    source, encoding = decode(raw, args.path)
    commented = enumerate(lines_of(source) if args.allow_comments else ())
    with log_shown(), parsing(args.path):
        [revision] = revise(
            [source],
            words,
            models.repair,
            unwrap=args.format != "jsonl",
            format_=format_of(args.path, args.input_format),
            allowed_lines=frozenset(number for number, line in commented if ALLOW_COMMENT in line),
        )
    lines = revision.by_line(args.on_failure or ("fail" if args.in_place else "mask"))

    if args.format == "jsonl":
        output = "".join(map(_as_json, lines)).encode()
    else:
        output = _encoded(lines, raw, encoding)
    if not args.in_place:
        sys.stdout.buffer.write(_diff(raw, output, encoding, args.path) if args.diff else output)
        sys.stdout.flush()
    elif output != raw:
        _replace(Path(args.path).resolve(), output)

    for number, line in enumerate(lines, 1):
        if line.reason:
            # The engine's error is said once, below.
            reason = "no answer" if line.reason == str(models.error) else line.reason
            notify(f"{args.path}:{number}: {line.status}: {reason}")
        if line.suggestion:
            notify(f"{args.path}:{number}: suggestion: {line.suggestion.strip()[:_SHOWN]!r}")
    if counts := Counter(line.status for line in lines if line.status != "unchanged"):
        notify("lines " + ", ".join(f"{status}: {count:,}" for status, count in counts.items()))
    if models.error:
        notify(f"error: {models.error}")
        return ERROR
    return VIOLATIONS if counts.keys() - {"rewritten"} else CLEAN


def _as_json(line: Rewrite) -> str:
    fields = asdict(line).items()
    bare = {name: own.rstrip("\r\n") if isinstance(own, str) else own for name, own in fields}
    return json.dumps(bare) + "\n"


def _encoded(lines: list[Rewrite], raw: bytes, encoding: Encoding) -> bytes:
    """In the input's encoding. Unchanged lines keep their bytes, even where it mixes encodings."""
    if all(line.status == "unchanged" for line in lines):
        return raw
    text = "".join(line.text for line in lines)
    try:
        if _is_wide(encoding):
            return encoding.encode(text)
        pairs = zip(lines, raw.removeprefix(encoding.mark).splitlines(True), strict=True)
        return encoding.mark + b"".join(
            old if line.status == "unchanged" else line.text.encode(encoding.codec)
            for line, old in pairs
        )
    except UnicodeEncodeError as error:
        lacking = error.object[error.start]
        notify(f"warning: the output is UTF-8, since {encoding.codec} has no {lacking!r}")
        return text.encode()


def _is_wide(encoding: Encoding) -> bool:
    return len("\n".encode(encoding.codec)) > 1


def _diff(old: bytes, new: bytes, encoding: Encoding, name: str) -> bytes:
    sides = [decode(raw, name)[0].encode() if _is_wide(encoding) else raw for raw in (old, new)]
    before, after = (side.splitlines(True) for side in sides)
    label = name.encode(errors="surrogateescape")
    return unified_diff(before, after, label)


def _replace(file: Path, content: bytes) -> None:
    with replacing(file) as draft:
        # Private until it has the file's own mode.
        draft.touch(0o600)
        draft.write_bytes(content)
        shutil.copymode(file, draft)
