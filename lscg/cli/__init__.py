"""The `lscg` command. Each command's module has `add_arguments` and `run`."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module

from lscg.cli._console import ERROR, VIOLATIONS, notify
from lscg.errors import LscgError
from lscg.words.lists import ListWarning

_COMMANDS = {
    "check": "find banned words and broken rules in files, folders or standard input",
    "rewrite": "print a text with its banned words rewritten",
    "focus": "shortlist the rules that bind each line of a text",
    "generate": "do a task under a pool of rules",
    "train": "fit the rule filter to labelled pairs of text and rule",
}
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    args = _parser(arguments).parse_args(arguments)
    if sys.stdout is None:
        notify("error: standard output is closed")
        return ERROR
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", ListWarning)
            warnings.showwarning = lambda message, *_, **__: notify(f"warning: {message}")
            status: int = args.run(args)
        sys.stdout.flush()
    except LscgError as error:
        notify(f"error: {error}")
        return ERROR
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # A reader such as `head` has seen enough.
        _discard_output()
        return VIOLATIONS
    except OSError as error:
        notify(f"error: {error.filename or 'cannot write the output'}: {error.strerror}")
        _discard_output()
        return ERROR
    return status


def _parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lscg",
        description="Keep text free of banned words, and within a pool of rules.",
        epilog="Exit status: 0 clean, 1 violations, 2 error.",
        allow_abbrev=False,
    )
    if "--version" in arguments:
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=f"lscg {version('lscg')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    known = {name: (summary, f"{__name__}.{name}") for name, summary in _COMMANDS.items()}
    # Looking for the others would slow down every check.
    if not known.keys() & set(arguments[:1]):
        known |= _registered_commands()
    for name, (summary, module_name) in known.items():
        # An abbreviation that works today would break when a later flag shares it.
        command = commands.add_parser(
            name, help=summary, description=summary, epilog=parser.epilog, allow_abbrev=False
        )
        if name in arguments[:1]:
            module = import_module(module_name)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _registered_commands() -> dict[str, tuple[str, str]]:
    """Each one's summary and module."""
    from importlib.metadata import entry_points

    found = entry_points(group="lscg.commands")
    return {entry.name: (entry.load().SUMMARY, entry.module) for entry in found}


def _discard_output() -> None:
    """Python flushes standard output once more as it exits, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
