"""The flags that name a language model."""

import argparse
import json
import math
from contextlib import suppress
from typing import Any

from lscg.llm import DEFAULT_TIMEOUT_S


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("language model")
    group.add_argument(
        "--llm",
        metavar="URL",
        help="an OpenAI-compatible server, with its key in LSCG_API_KEY (default: run here)",
    )
    group.add_argument(
        "--model",
        metavar="NAME",
        help="default: the server's only model, or here SmolLM2-1.7B-Instruct",
    )
    add_request_arguments(group, DEFAULT_TIMEOUT_S)


def add_request_arguments(parser: argparse._ActionsContainer, timeout_s: float | None) -> None:
    parser.add_argument(
        "--request",
        metavar="JSON",
        type=_json_object,
        help='fields to add to each request, where null removes one: {"top_p": 0.9, "seed": null}',
    )
    parser.add_argument(
        "--timeout",
        metavar="SECONDS",
        type=_seconds,
        default=timeout_s,
        help="the longest wait for one of a server's replies, with all its tries"
        + (f" (default: {timeout_s})" if timeout_s else ""),
    )


def _json_object(text: str) -> dict[str, Any]:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise argparse.ArgumentTypeError(f"not JSON: {error}") from None
    if not isinstance(fields, dict):
        raise argparse.ArgumentTypeError('not a JSON object, such as {"top_p": 0.9}')
    return fields


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < math.inf:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
