"""`lscg init`"""

import argparse
from pathlib import Path

from lscg.cli._console import CLEAN, notify
from lscg.errors import LscgError
from pipeline import paths
from pipeline.commands import INSTALL_HINT, has_extra
from pipeline.workspace import create_project, upgrade


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--upgrade",
        action="store_true",
        help="give an existing workspace this version's code; its settings and data stay",
    )
    choice.add_argument(
        "--profile",
        choices=["sample", "cpu", "paper"],
        default="sample",
        help="sample (default): a bundled corpus, in minutes; cpu: CommonGen and small models, in "
        "up to an hour or so; paper: the paper's grid, on GPUs",
    )


def run(args: argparse.Namespace) -> int:
    if args.upgrade:
        backup = upgrade(args.folder)
        notify(f"upgraded {args.folder}; its old code is in {backup}. Run `dvc repro` there")
        return CLEAN
    if args.profile == "paper" and not has_extra():
        raise LscgError(f"the paper's profile needs the experiment's tools: {INSTALL_HINT}")
    create_project(args.folder, sample=args.profile == "sample")
    if args.profile == "paper":
        from pipeline.params.profiles import with_profile

        params = args.folder / paths.PARAMS
        params.write_text(with_profile(params, args.folder / "profiles/paper.yaml"), "utf-8")
    notify(f"wrote {args.folder} with the profile {args.profile}. Run `dvc repro` there")
    if args.profile == "sample":
        notify("its corpus is a small sample: `--profile cpu` takes the paper's data")
    if not has_extra():
        notify(f"warning: `dvc repro` needs the experiment's tools: {INSTALL_HINT}")
    return CLEAN
