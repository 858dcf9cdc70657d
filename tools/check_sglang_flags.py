"""Run in SGLang's environment: parse each list of flags in the JSON object on standard input."""

import argparse
import json
import runpy
import sys
from pathlib import Path


class Parser(argparse.ArgumentParser):
    def error(self, message):
        raise ValueError(message)


if (Path(sys.prefix) / ".installed").read_text().strip() != "gpu":
    runpy.run_path(str(Path(__file__).parent / "sglang-cpu/launch.py"))

from sglang.srt.server_args import ServerArgs  # noqa: E402

# No abbreviations: `--p 1` would move the server off the port that lscg waits at.
parser = Parser(allow_abbrev=False)
ServerArgs.add_cli_args(parser)
for model, flags in json.load(sys.stdin).items():
    try:
        parser.parse_args(flags)
    except ValueError as error:
        sys.exit(f"{model}: {error}")
