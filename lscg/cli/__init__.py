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
    "guard": "serve a proxy that keeps a chat server's replies within words and rules",
    "train": "fit the rule filter and the judge to labelled pairs of text and rule",
}
_EXPERIMENT_COMMANDS = {
    "init": "write a folder in which `dvc repro` runs the experiments",
    "run": "run and score a task's cells, and print a table",
    "results": "list runs, print or export a run's table, or show a sample's exchange",
    "plan": "print the calls and tokens that the experiments still need, and make none",
    "profile": "switch params.yaml to a profile, such as the paper's grid",
    "serve": "start Prefect on loopback, and serve the experiments and their schedule",
}
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if sys.stdout is None:
        notify("error: standard output is closed")
        return ERROR
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
        if sys.stdout is sys.__stdout__ and isinstance(raw := sys.stdout.buffer, io.RawIOBase):
            # Unbuffered, Python drops what a pipe or a disk does not take at once.
            sys.stdout = io.TextIOWrapper(
                io.BufferedWriter(raw), sys.stdout.encoding, sys.stdout.errors, line_buffering=True
            )
    try:
        args = _parser(arguments).parse_args(arguments)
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
        # A reader such as `head` has seen enough. What `check` had for it were violations.
        _discard_output()
        return VIOLATIONS if arguments[0] == "check" else ERROR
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
    for name, summary in (_COMMANDS | _EXPERIMENT_COMMANDS).items():
        # An abbreviation that works today would break when a later flag shares it.
        command = commands.add_parser(
            name, help=summary, description=summary, epilog=parser.epilog, allow_abbrev=False
        )
        if name in arguments[:1]:
            if name in _COMMANDS:
                module = import_module(f"{__name__}.{name}")
            else:
                from lscg.cli._experiment import load_command

                module = load_command(name, arguments)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser


def _discard_output() -> None:
    """Python flushes standard output once more as it exits, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
