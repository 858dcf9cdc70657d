"""`lscg guard`: a proxy that keeps a chat server's replies within words and rules."""

import argparse
import logging
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from lscg.cli._console import CLEAN, notify
from lscg.cli._log import log_shown, show_log
from lscg.cli._models import add_model_arguments
from lscg.cli._rules import add_rule_arguments, add_threshold_argument, at_least, pool_from
from lscg.cli._words import add_word_list_arguments, optional_word_list
from lscg.errors import LscgError

if TYPE_CHECKING:
    from starlette.applications import Starlette

_PACKAGES = ("starlette", "uvicorn", "prometheus_client")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Serve OpenAI's chat API in front of another server. No banned word reaches the client. "
        "The rules that bind a conversation are added to its prompt, and a model judges the reply. "
        "--timeout also limits each wait for the upstream server and for a check."
    )
    parser.add_argument("--upstream", metavar="URL", required=True, help="the chat server")
    parser.add_argument(
        "--on-violation",
        choices=["mask", "rewrite", "block", "log"],
        default="mask",
        help="what to do about a banned word (default mask). A broken rule is revised and then "
        "blocked, unless this is log",
    )
    parser.add_argument(
        "--revisions", metavar="N", type=at_least(0), default=2, help="before a block (default 2)"
    )
    parser.add_argument(
        "--fail-open", action="store_true", help="let a reply pass if its rules can't be checked"
    )
    add_word_list_arguments(parser, required=False)
    add_rule_arguments(parser, k=5, required=False)
    add_threshold_argument(parser)
    add_model_arguments(parser)
    server = parser.add_argument_group("server")
    server.add_argument("--host", default="127.0.0.1", help="default: loopback")
    for flag, least, default, meaning in [
        ("--port", 0, 8000, "0 takes a free one"),
        ("--workers", 1, 1, "processes, each with its own copy of the lists and models"),
        ("--max-requests", 1, 1000, "in flight in each worker; more get 503"),
        ("--max-body-mb", 1, 20, "of a request; a larger one gets 413"),
    ]:
        help_ = f"{meaning} (default {default})"
        server.add_argument(flag, metavar="N", type=at_least(least), default=default, help=help_)
    server.add_argument(
        "--audit-log", metavar="FILE", type=Path, help="append a line of JSON for each request"
    )
    server.add_argument(
        "--audit-text", action="store_true", help="put the messages and the reply in that log too"
    )


def run(args: argparse.Namespace) -> int:
    if not (args.words or args.rules):
        raise LscgError("give --words, --rules or both")
    if args.audit_text and not args.audit_log:
        raise LscgError("--audit-text needs --audit-log")
    if not all(map(find_spec, _PACKAGES)):
        raise LscgError("the proxy needs lscg[guard]: in lscg's folder, `pip install '.[guard]'`")
    from lscg.guard.proxy.serving import listening, serve

    # Also before several workers start, so that a mistake is said once and gives status 2.
    with log_shown():
        checked = [_app(args)]
    with listening(args.host, args.port) as listener:
        host = f"[{args.host}]" if ":" in args.host else args.host
        notify(f"guarding at http://{host}:{listener.getsockname()[1]}/v1")
        if args.workers == 1:
            serve(partial(_logging, checked.pop), listener, 1)
        else:
            checked.clear()
            serve(partial(_logging, partial(_app, args)), listener, args.workers)
    return CLEAN


def _logging(create: "Callable[[], Starlette]") -> "Starlette":
    """For the life of the process that serves."""
    show_log(logging.INFO)
    return create()


def _app(args: argparse.Namespace) -> "Starlette":
    from lscg.guard.checks import Checks, Policy, Settings, prepare
    from lscg.guard.proxy.app import create_app
    from lscg.guard.proxy.records import Records
    from lscg.guard.proxy.reloading import Source
    from lscg.guard.upstream import Upstream
    from lscg.rewrite.models import Models

    upstream = Upstream(args.upstream, args.timeout)
    models = Models(args.llm, args.model, args.request, args.timeout, is_shared=True)
    records = Records(args.audit_log, with_text=args.audit_text)
    words = Source("words", [*(args.words or ()), *args.allow], partial(optional_word_list, args))
    rule_files = [*(args.rules or ()), *filter(None, [args.checkpoint])]
    rules = Source("rules", rule_files, lambda: pool_from(args) if args.rules else None)
    policy = Policy(words.read(), rules.read())
    prepare(*policy)
    settings = Settings(
        args.on_violation, args.k, args.revisions, args.fail_open, args.timeout, args.threshold
    )
    checks = Checks(policy, settings, models)
    checks.prepare_judge()
    return create_app(
        checks,
        upstream,
        records,
        [words, rules],
        most_requests=args.max_requests,
        largest_body_mb=args.max_body_mb,
    )
