"""`lscg results`"""

import argparse
from pathlib import Path

from lscg.cli._console import CLEAN
from pipeline.commands import require_workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", help="default: list")
    actions.add_parser("list", help="list the runs", allow_abbrev=False)
    table = actions.add_parser("table", help="print or export a table", allow_abbrev=False)
    show = actions.add_parser("show", help="show a sample's exchange", allow_abbrev=False)
    for action in (table, show):
        action.add_argument(
            "which",
            metavar="RUN",
            nargs="?",
            help="an id or its start, or a task's name for its latest run (default: the latest)",
        )
        action.add_argument("--model", metavar="NAME")
        action.add_argument("--strategy", metavar="NAME")
        action.add_argument("--size", type=int, metavar="N")
    table.add_argument("--samples", action="store_true", help="a row per sample, not per cell")
    table.add_argument("--output", type=Path, metavar="FILE", help="write a .csv or .parquet file")
    show.add_argument("--id", type=int, help="as in `table --samples` (default: the first)")


def run(args: argparse.Namespace) -> int:
    require_workspace()
    from pipeline.commands import run_lookup as results
    from pipeline.commands import table_output as export

    if args.action in (None, "list"):
        print(export.as_text(results.runs_table()))
        return CLEAN
    chosen = results.find_run(args.which)
    cells = results.find_cells(chosen, model=args.model, strategy=args.strategy, size=args.size)
    if args.action == "show":
        print(results.exchange(chosen, cells, args.id))
        return CLEAN
    results.describe(chosen)
    table = (results.samples_table if args.samples else results.cells_table)(chosen, cells)
    if args.output:
        export.write(table, args.output)
    else:
        print(export.as_text(table.drop(columns="calls", errors="ignore")))
    return CLEAN
