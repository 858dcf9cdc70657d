"""`lscg generate`: do a task under a pool of rules."""

import argparse
import json

from lscg.cli._console import CLEAN, ERROR, VIOLATIONS, notify, printable
from lscg.cli._log import log_shown
from lscg.cli._models import add_model_arguments
from lscg.cli._rules import (
    add_rule_arguments,
    add_threshold_argument,
    at_least,
    pool_from,
    rule_as_json,
    verdict_as_json,
    verdict_as_text,
)
from lscg.cli._words import add_word_list_arguments, optional_word_list
from lscg.rewrite.models import Models
from lscg.rules.generation import Answer, write_answer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Answer a task under the rules that bind it, check the answer, and revise it. The answer "
        "is sure to hold no forbidden word. Rules have no such guarantee: a model judges them."
    )
    parser.add_argument("task", metavar="TASK", help="what to write")
    add_rule_arguments(parser, k=5)
    add_word_list_arguments(parser, required=False)
    add_model_arguments(parser)
    add_threshold_argument(parser)
    parser.add_argument(
        "--revisions", metavar="N", type=at_least(0), default=2, help="the most to try (default 2)"
    )
    parser.add_argument(
        "--max-tokens", metavar="N", type=at_least(1), default=256, help="of a draft (default 256)"
    )
    parser.add_argument("--format", choices=["text", "jsonl"], default="text")


def run(args: argparse.Namespace) -> int:
    pool, words, models = (
        pool_from(args),
        optional_word_list(args),
        Models(args.llm, args.model, args.request, args.timeout),
    )
    with log_shown():
        answer = write_answer(
            args.task,
            pool,
            models,
            k=args.k,
            words=words,
            revisions=args.revisions,
            max_tokens=args.max_tokens,
            threshold=args.threshold,
        )
    shown = "\n".join(map(printable, answer.text.split("\n")))
    print(_as_json(args.task, answer) if args.format == "jsonl" else shown, flush=True)

    for verdict in answer.unresolved:
        notify(verdict_as_text(verdict))
    if answer.masked:
        notify("a forbidden word could not be reworded, and is masked")
    if answer.truncated:
        notify("warning: the answer was cut off; raise --max-tokens")
    notify(
        f"revisions: {answer.revisions}; rules checked: {len(answer.verdicts):,} of {len(pool):,}; "
        f"unresolved: {len(answer.unresolved)}. A model judged them, so this is no guarantee"
    )
    if models.error:
        notify(f"error: {models.error}")
        return ERROR
    return VIOLATIONS if answer.unresolved or answer.masked else CLEAN


def _as_json(task: str, answer: Answer) -> str:
    return json.dumps(
        {
            "task": task,
            "text": answer.text,
            "shortlist": list(map(rule_as_json, answer.shortlist)),
            "rules": list(map(verdict_as_json, answer.verdicts)),
            "revisions": answer.revisions,
            "masked": answer.masked,
            "truncated": answer.truncated,
        }
    )
