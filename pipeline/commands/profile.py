"""`lscg profile`"""

import argparse
import shutil
from itertools import count
from pathlib import Path

from lscg.atomic_write import replacing
from lscg.cli._console import CLEAN, notify
from lscg.errors import LscgError
from lscg.textfile import read_text
from pipeline import paths
from pipeline.commands import require_workspace

_FORESTS = {
    "concat": "the paper's, which reads the two vectors alone",
    "concat_cosine": "lscg's, which also reads the vectors' cosine. The paper's is far weaker: "
    "set head.features to concat for it",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="a file in profiles/, such as paper")


def run(args: argparse.Namespace) -> int:
    require_workspace()
    from pipeline.command import load_params
    from pipeline.params.profiles import with_profile

    profiles = {file.stem: file for file in sorted(Path("profiles").glob("*.yaml"))}
    if args.name not in profiles:
        raise LscgError(f"no profile {args.name!r}; profiles/ has {', '.join(profiles) or 'none'}")
    text = with_profile(paths.PARAMS, profiles[args.name])
    if text == read_text(paths.PARAMS):
        notify(f"params.yaml has the profile {args.name} already")
        return CLEAN
    with replacing(paths.PARAMS) as draft:
        draft.write_text(text, encoding="utf-8")
        features = load_params(draft).head.features
        backups = (Path(f"params.yaml.{number}.bak") for number in count(1))
        backup = shutil.copy(paths.PARAMS, next(file for file in backups if not file.exists()))
    notify(f"params.yaml now has the profile {args.name}. The old one is {backup}")
    notify(f"FoCusNet's forest is {_FORESTS[features]}")
    return CLEAN
