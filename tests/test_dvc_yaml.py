"""A missing dependency leaves stale results, and a spare one wastes a run."""

import re

import grimp
import pytest
from ruamel.yaml import YAML

from pipeline.params import BUILT_IN_FILTERS
from tests.support import ROOT

FILES = ("dvc.yaml", "studies/dvc.yaml", "studies/rules/dvc.yaml")
LATER_FILES = ("studies/chat/dvc.yaml", "studies/judge/dvc.yaml", "studies/guard/dvc.yaml")
STAGES = {
    f"{file}:{name}": stage.get("do", stage)
    for file in (*FILES, *LATER_FILES)
    for name, stage in YAML(typ="safe", pure=True).load(ROOT / file)["stages"].items()
}
PACKAGES = ("lscg", "pipeline", "flows")
# These validate, name paths, report errors or start servers: they change no result.
NO_EFFECT = ["lscg/errors.py", "pipeline/params", "pipeline/servers"]
NO_EFFECT += [
    f"pipeline/{name}.py" for name in ("__init__", "command", "paths", "plugins", "schemas")
]
# The stages build their word lists in memory, and never read one from a file.
NO_EFFECT.append("lscg/words/lists")
# What a task imports for its other half, which this stage never calls.
UNUSED = {
    "score": ["pipeline/store", "pipeline/judge", "pipeline/moderator/judging.py"],
    "flows.stage": ["pipeline/judge", "pipeline/moderator/judging.py"],
}
# The tasks whose grids a study's own task changes.
BUILDS_ON = {
    "studies/dvc.yaml:small_models": ["word_checker"],
    "studies/chat/dvc.yaml:part": ["word_checker", "chat_models"],
    "studies/chat/dvc.yaml:paper_part": ["word_checker", "chat_models"],
    "studies/chat/dvc.yaml:moderator": ["language_moderator"],
}


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph(*PACKAGES, cache_dir=None)


def path_of(module):
    path = module.replace(".", "/")
    return f"{path}/__init__.py" if (ROOT / path).is_dir() else f"{path}.py"


def within(path, *places):
    return any(f"{path}/".startswith(f"{place}/") for place in places)


def commands(stage):
    """For each command, its name, its module and those that it loads by name."""
    for command in [stage["cmd"]] if isinstance(stage["cmd"], str) else stage["cmd"]:
        name, *arguments = command.partition(" #")[0].split()[2:]
        module = name
        if name == "pipeline.stages":
            name, *arguments = arguments
            module = f"pipeline.stages.{name}"
        if name in ("rules.measure", "guard.answer", "flows.chat_models"):
            yield name, module, []
        elif name == "shortlist":
            yield name, module, [f"pipeline.filters.{own}" for own in BUILT_IN_FILTERS]
        else:
            tasks = [f"pipeline.tasks.{task.replace('-', '_')}" for task in arguments]
            yield name, module, ["pipeline.tasks.own" if "$" in task else task for task in tasks]


def code_of(graph, stage):
    paths = set()
    for name, module, by_name in commands(stage):
        seen, waiting = set(), {module, *by_name}
        while waiting:
            seen.add(module := waiting.pop())
            imported = graph.find_modules_directly_imported_by(module) - seen
            skipped = NO_EFFECT + UNUSED.get(name, [])
            waiting |= {other for other in imported if not within(path_of(other), *skipped)}
        paths |= set(map(path_of, seen))
    return paths


def declared_code(stage):
    return [path for path in stage["deps"] if within(path, *PACKAGES)]


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_depends_on_the_code_it_imports_and_on_no_other_folder(graph, name):
    declared, used = declared_code(STAGES[name]), code_of(graph, STAGES[name])
    assert sorted(path for path in used if not within(path, *declared)) == []
    assert [place for place in declared if not any(within(path, place) for path in used)] == []


@pytest.mark.parametrize("edited", ["pipeline/report", "lscg/llm/http.py", "flows", "lscg/cli"])
def test_nothing_that_leads_to_a_filter_depends_on(edited):
    names = "sources holdout pools commonnet embed embed_words rag train head late shortlist"
    stages = [stage for name, stage in STAGES.items() if name.partition(":")[2] in names.split()]
    assert len(stages) > len(names.split())
    assert not any(within(edited, *declared_code(stage)) for stage in stages)


def with_the_study_spelled_out(module):
    """The module's source, where `study.seed` reads `params.chat_models.seed`."""
    source = (ROOT / path_of(module)).read_text()
    before, named, after = source.partition('study = required(params.chat_models, "chat_models")')
    return before + re.sub(r"\bstudy\b", "params.chat_models", after) if named else source


@pytest.mark.parametrize("name", STAGES)
def test_a_stage_depends_on_the_parameters_it_reads(name):
    modules = [
        module
        for command, own, by_name in commands(STAGES[name])
        for module in (by_name if command == "flows.stage" else [own])
    ]
    modules += [f"pipeline.tasks.{task}" for task in BUILDS_ON.get(name, [])]
    source = "".join(map(with_the_study_spelled_out, modules))
    source = re.sub(r'required\((params\.\w+), "\w+"\)', r"\1", source)
    source = source.replace(".model_copy", "")
    read = set(re.findall(r"(?<![\w.])params\.(?!yaml|filter)(\w+(?:\.\w+)?)", source))
    # A task's own entry is passed to its module.
    declared = [key for key in STAGES[name].get("params", []) if key != "tasks.${key}"]
    declared = [key.removesuffix(".${key}") for key in declared]
    if "chat_models.every_part" in read:
        read.remove("chat_models.every_part")
        read |= {"chat_models.parts", "chat_models.paper_parts"}
    # The judge has a stage of its own, an extraction has no interval, and a part has its models.
    read -= {
        "dvc.yaml:moderator": {"judge"},
        "studies/dvc.yaml:extraction": {"score.confidence"},
        "studies/chat/dvc.yaml:part": {"models", "chat_models.paper_parts"},
        "studies/chat/dvc.yaml:paper_part": {"models", "chat_models.parts"},
    }.get(name, set())
    covering = {key: [d for d in declared if f"{key}.".startswith(f"{d}.")] for key in read}
    assert all(covering.values()), covering
    assert {key for keys in covering.values() for key in keys} == set(declared)


def test_the_pipelines_and_the_package_stay_small():
    assert sum(len((ROOT / file).read_text().splitlines()) for file in FILES) <= 670
    assert len(list(ROOT.glob("pipeline/*.py"))) <= 10
