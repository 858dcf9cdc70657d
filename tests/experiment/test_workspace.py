import shutil
from pathlib import Path

import pytest
import yaml

import lscg
from lscg.cli import main
from pipeline.command import load_params
from pipeline.engines.sglang_command import serve_flags
from pipeline.workspace import create_workspace


def test_the_papers_profile_is_one_switch_that_loses_nothing(workspace):
    before = Path("params.yaml").read_text()
    assert main(["profile", "paper"]) == main(["profile", "paper"]) == 0
    assert [file.read_text() for file in Path().glob("params.yaml.*")] == [before]
    params = load_params()
    assert (
        sum(len(grid.sizes) * grid.sentences for grid in params.word_checker.strategies.values())
        == 6 * 4 * 1000
    )
    assert [model.name for model in params.models] == [m.name for m in params.moderator.models]
    assert len(params.models) == 4
    for model in params.models + params.moderator.models:
        flags = " ".join(serve_flags(model, 1))
        assert ("--reasoning-parser deepseek-r1" in flags) == ("R1" in model.name)
        assert f"--tp-size {4 if '70B' in model.name else 1} " in flags
    assert (params.embed.encoder[-17:], params.judge.model) == ("all-mpnet-base-v2", "gpt-4.1")


@pytest.mark.parametrize(
    ("name", "message"), [("mine", "rag.top_k: "), ("other", "profiles/ has mine, paper")]
)
def test_a_wrong_profile_changes_nothing(workspace, capsys, name, message):
    before = Path("params.yaml").read_text()
    Path("profiles/mine.yaml").write_text("rag: {top_k: 0}")
    assert main(["profile", name]) == 2
    assert message in capsys.readouterr().err
    assert [file.read_text() for file in Path().glob("*params.yaml*")] == [before]


@pytest.mark.parametrize(("profile", "sentences"), [("sample", 40), ("cpu", 1000), ("paper", 1000)])
def test_init_writes_valid_parameters_once(tmp_path, monkeypatch, capsys, profile, sentences):
    folder = tmp_path / "my runs"
    assert main(["init", str(folder), "--profile", profile]) == 0
    assert main(["init", str(folder)]) == 2
    assert "is not an empty folder" in capsys.readouterr().err
    monkeypatch.chdir(folder)
    params = load_params()
    assert params.holdout.sentences == sentences
    assert (params.models[0].engine == "sglang") == (profile == "paper")


@pytest.mark.parametrize("command", ["plan", "serve", "results"])
def test_outside_a_workspace_a_command_says_where_to_go(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    assert main([command]) == 2
    assert "`lscg init`" in capsys.readouterr().err


def test_a_change_to_the_http_client_leaves_what_training_depends_on(tmp_path, monkeypatch):
    library = shutil.copytree(Path(lscg.__file__).parent, tmp_path / "installed/lscg")
    monkeypatch.setattr("pipeline.workspace._LIBRARY", library)

    def records_after_editing(module):
        with (library / module).open("a") as file:
            file.write("# edited")
        create_workspace(folder := tmp_path / Path(module).stem)
        stages = yaml.safe_load((folder / "dvc.yaml").read_text())["stages"]
        return {
            name: [(folder / dep).read_text() for dep in stages[name]["deps"] if "library/" in dep]
            for name in ("late", "word_checker")
        }

    first, second, third = map(records_after_editing, ["errors.py", "llm/http.py", "seeding.py"])
    assert first["late"] == second["late"] != third["late"]
    assert first["word_checker"] != second["word_checker"]
