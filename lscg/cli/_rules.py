"""The flags that name a pool of rules, and how a rule is printed."""

import argparse
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from lscg.cli._console import printable

if TYPE_CHECKING:
    from lscg.rules.pool import RulePool
    from lscg.rules.rule import Rule
    from lscg.rules.verdicts import Verdict

Item = TypeVar("Item")


def at_least(minimum: int) -> Callable[[str], int]:
    def parse(value: str) -> int:
        if not (value.isdecimal() and len(value) < 10 and int(value) >= minimum):
            raise argparse.ArgumentTypeError(f"{value!r} is not a whole number from {minimum} up")
        return int(value)

    return parse


def add_rule_arguments(
    parser: argparse.ArgumentParser, *, k: int | None, required: bool = True
) -> None:
    """Without a `k`, the command shortlists nothing and takes no checkpoint."""
    group = parser.add_argument_group("rules")
    group.add_argument(
        "--rules",
        metavar="FILE",
        type=Path,
        action="append",
        required=required,
        help="rules in prose: text, Markdown, CSV, TSV, xlsx, JSON or YAML; repeatable",
    )
    group.add_argument(
        "--rules-column",
        metavar="COLUMN",
        help="the column or field of the rules, by name or number",
    )
    if k is not None:
        group.add_argument(
            "-k",
            metavar="N",
            type=at_least(1),
            default=k,
            help=f"rules for each text (default {k})",
        )
        group.add_argument("--checkpoint", metavar="FILE", type=Path, help="from `lscg train`")
    group.add_argument(
        "--encoder",
        metavar="NAME",
        action="append",
        help="a sentence-transformers model or folder in place of the default two; repeatable",
    )
    group.add_argument("--no-rerank", action="store_true", help="faster, and a little worse")


def add_threshold_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threshold",
        metavar="P",
        type=_probability,
        help="a rule is violated from this probability up (default: 0.5, or the checkpoint's)",
    )


def _probability(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 1:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a probability from 0 to 1")


def pool_from(args: argparse.Namespace) -> "RulePool":
    from lscg.rules.pool import RulePool

    return RulePool.from_file(
        args.rules,
        column=args.rules_column,
        checkpoint=getattr(args, "checkpoint", None),
        encoders=args.encoder,
        rerank=not args.no_rerank,
    )


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    items = iter(items)
    while batch := list(islice(items, size)):
        yield batch


def rule_as_text(rule: "Rule") -> str:
    return printable(f"rule {rule.id}: {' '.join(rule.text.split())}")


def rule_as_json(rule: "Rule") -> dict[str, object]:
    return {"id": rule.id, "rule": rule.text, "context": rule.context}


def verdict_as_text(verdict: "Verdict") -> str:
    reason = f" ({verdict.reason})" if verdict.reason else ""
    return f"{verdict.status}{reason}: {rule_as_text(verdict.rule)}"


def verdict_as_json(verdict: "Verdict") -> dict[str, object]:
    return rule_as_json(verdict.rule) | {
        "status": verdict.status,
        "reason": verdict.reason,
        "probability": None if verdict.probability is None else round(verdict.probability, 4),
        "applies": verdict.applies,
    }
