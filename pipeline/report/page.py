"""Filling in the page. Every value is escaped, and nothing is loaded from elsewhere."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2
import pandas as pd

from pipeline.moderator.scoring import caveats
from pipeline.report import charts, paper, results
from pipeline.report.outcomes import FAILURES_PER_CELL, Failure
from pipeline.tasks import verdicts

_TEMPLATES = Path(__file__).parent / "templates"
_BESIDE = re.compile(r"(ci_low|ci_high|_std|_min|_max|^seeds)$")


def render_page(
    metrics: Mapping[str, results.Figures],
    tests: pd.DataFrame,
    failures: Sequence[Failure],
    *,
    all_failures: int,
    confidence: float,
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"image": _image, "thousands": "{:,}".format}
    script = (_TEMPLATES / "failures.js").read_text(encoding="utf-8")
    environment.globals |= {
        "metrics": metrics,
        "paper": paper,
        "charts": charts,
        "cells": results.cells,
        "by_size": results.by_size,
        "caveat": lambda figures: "; ".join(verdicts.caveats(figures)),
        "caveats": caveats,
        "own_columns": _own_columns,
    }
    return environment.get_template("page.html.j2").render(
        tests=[] if tests.empty else list(tests.groupby(["model", "size"])),
        failures=failures,
        failures_per_cell=FAILURES_PER_CELL,
        all_failures=all_failures,
        confidence=confidence,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _own_columns(strategies: results.Figures) -> list[str]:
    """Intervals and spreads stand beside their rates."""
    figures = {key: own for _, _, cell in results.cells(strategies) for key, own in cell.items()}
    keys = [*verdicts.SHOWN, "prompt_tokens"] if "said_invalid" in figures else figures
    return [k for k in keys if not (_BESIDE.search(k) or isinstance(figures[k], Mapping))]


def _image(svg: str) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
