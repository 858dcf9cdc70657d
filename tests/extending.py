"""The examples of docs/extending.md, as printed."""

import base64
import json
import re

from ruamel.yaml import YAML

from tests.support import ROOT, edit_params

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)


def follow_the_page(folder):
    yaml, tasks = YAML(typ="safe", pure=True), {}
    for kind, text in BLOCKS:
        if kind == "python":
            (folder / text.split()[1]).write_text(text)
        elif kind == "csv":
            (folder / "cases.csv").write_text(text)
        elif kind == "yaml":
            ((key, value),) = yaml.load(text).items()
            if key == "tasks":
                value = tasks = tasks | value
            elif key == "word_checker":
                key, value = "word_checker.strategies.spell", value["strategies"]["spell"]
            elif key == "models":
                value = [*yaml.load(folder / "params.yaml")["models"], *value]
            edit_params(folder, {key: value})


def assert_all_are_reported(folder):
    def metrics(name):
        return json.loads((folder / f"metrics/{name}.json").read_text())

    assert metrics("filters")["prefix"]["f100"]["recall"] > 0.7
    assert metrics("baselines")["prefix_alone"]["f10"]["accuracy"] > 0.7
    for model, strategies in metrics("word_checker").items():
        assert (strategies["spell"]["f10"]["n"], strategies["prefix"]["f10"]["n"]) == (8, 4)
        assert {cell["f3"]["n"] for cell in metrics("tasks/cases")[model].values()} == {3}
    cell = metrics("tasks/compose")["coin"]["simple"]["f3"]
    assert (cell["n"], cell["used_all"], cell["seeds"], cell["used_all_std"]) == (6, 0, 2, 0)

    page = (folder / "reports/report.html").read_text()
    for text in (
        "<td>spell<",
        "<td>prefix<",
        "prefix_alone",
        "Ours: coin",
        "compose: coin",
        "cases: coin",
    ):
        assert text in page
    charts = [base64.b64decode(own).decode() for own in re.findall('base64,(.*?)"', page)]
    for chart in ((folder / "metrics/plots/headline.svg").read_text(), charts[1]):
        for text in (">spell<", ">prefix<", "prefix alone", "compose with", "cases with"):
            assert text in chart
    assert "Word Checker with coin" in charts[1]
