"""`lscg run`"""

import argparse
import json
from collections.abc import Callable
from typing import TypeVar

from lscg.cli._models import add_request_arguments
from lscg.cli._rules import at_least
from pipeline.commands import become

Item = TypeVar("Item")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "What is not given comes from params.yaml. A model or a strategy that is not there takes "
        "the settings of the first one that is."
    )
    parser.add_argument(
        "task",
        metavar="TASK",
        help="word-checker, language-moderator, word-extraction, rule-violations, a name under "
        "`tasks` in params.yaml, or a file of text, constraints and label",
    )
    add = parser.add_argument
    add(
        "--model",
        metavar="NAME",
        dest="models",
        action="append",
        help="a Hugging Face model, or one of the server's; repeatable",
    )
    add(
        "--llm",
        metavar="URL",
        dest="url",
        help="an OpenAI-compatible server, with its key in LSCG_API_KEY",
    )
    add_request_arguments(parser, None)
    add("--strategy", metavar="S,...", dest="strategies", type=_list_of(str), action="extend")
    add("--sizes", metavar="N,...", type=_list_of(at_least(1)), action="extend", help="pool sizes")
    add("--sentences", metavar="N", type=at_least(1), help="how many cases in each cell")
    add(
        "--pools",
        choices=["own", "shared"],
        help="for word-checker: a pool for each sentence, or a few that a model reads once",
    )
    add("--seeds", metavar="N", type=at_least(1), help="run each cell N times, and give the spread")
    add("--temperature", metavar="T", type=float)
    add("--answer-mode", choices=["constrained", "tagged"])
    add("--max-tokens", metavar="N", type=at_least(1), help="the longest reply")
    add(
        "--constraints",
        choices=["words", "rules"],
        default="words",
        help="what a file's constraints are (default: words)",
    )
    add("--format", choices=["text", "jsonl"], default="text")


def run(args: argparse.Namespace) -> int:
    become("flows.run", json.dumps({key: own for key, own in vars(args).items() if key != "run"}))


def _list_of(parse: Callable[[str], Item]) -> Callable[[str], list[Item]]:
    return lambda value: [parse(item.strip()) for item in value.split(",")]
