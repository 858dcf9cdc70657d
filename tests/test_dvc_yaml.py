"""A missing dependency leaves stale results, and a spare one wastes a run."""

import re

import grimp
import pytest
from ruamel.yaml import YAML

from tests.support import ROOT

STAGES = {
    f"{file}:{name}": stage
    for file in ("dvc.yaml", "studies/dvc.yaml", "studies/rules/dvc.yaml")
    for name, stage in YAML(typ="safe", pure=True).load(ROOT / file)["stages"].items()
}
# These validate, name paths or report errors: no change to them changes a result.
NO_EFFECT = {"lscg.errors"} | {
    f"pipeline.{name}" for name in ("command", "config", "paths", "schemas")
}
NO_EFFECT |= {"pipeline.params", "pipeline.model_params", "pipeline.studies.params"}
# These start servers, or show a run as it goes.
NO_EFFECT |= {"flows.artifacts", "flows.processes", "flows.runner"}
# The stages build their word lists in memory, and never read one from a file.
NO_EFFECT.add("lscg.words.lists")
PACKAGES = ("lscg", "pipeline", "flows")


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph(*PACKAGES, cache_dir=None)


def path_of(module):
    return module.replace(".", "/") + ".py"


def code_of(graph, module):
    seen, waiting = set(), {module}
    while waiting:
        seen.add(module := waiting.pop())
        waiting |= graph.find_modules_directly_imported_by(module)
        # Strategies are loaded by name, so their whole folder counts.
        if module == "lscg.strategies":
            waiting |= graph.find_children(module)
        waiting -= seen | NO_EFFECT
    paths = {"lscg/strategies" if ".strategies" in name else path_of(name) for name in seen}
    return {path for path in paths if (ROOT / path).exists()}


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_depends_on_exactly_the_code_it_imports(graph, name):
    declared = {path for path in STAGES[name]["deps"] if path.split("/")[0] in PACKAGES}
    assert declared == code_of(graph, STAGES[name]["cmd"].split()[-1])


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_depends_on_exactly_the_parameters_it_reads(name):
    source = (ROOT / path_of(STAGES[name]["cmd"].split()[-1])).read_text()
    source = re.sub(r'required\((params\.\w+), "\w+"\)', r"\1", source)
    read = set(re.findall(r"(?<![\w.])params\.(?!yaml)(\w+(?:\.\w+)?)", source))
    declared = STAGES[name].get("params", [])
    covering = {key: [d for d in declared if f"{key}.".startswith(f"{d}.")] for key in read}
    assert all(covering.values()), covering
    assert {key for keys in covering.values() for key in keys} == set(declared)
