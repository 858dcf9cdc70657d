import shutil
from pathlib import Path

import yaml

import lscg
from pipeline import workspace


def test_a_change_to_the_http_client_leaves_what_training_depends_on(tmp_path, monkeypatch):
    library = shutil.copytree(Path(lscg.__file__).parent, tmp_path / "installed/lscg")
    monkeypatch.setattr(workspace, "_LIBRARY", library)

    def records_after_editing(module):
        with (library / module).open("a") as file:
            file.write("# edited")
        workspace.create_workspace(folder := tmp_path / Path(module).stem)
        stages = yaml.safe_load((folder / "dvc.yaml").read_text())["stages"]
        return {
            name: [(folder / dep).read_text() for dep in stages[name]["deps"] if "library/" in dep]
            for name in ("late", "word_checker")
        }

    first, second, third = map(records_after_editing, ["errors.py", "llm/http.py", "seeding.py"])
    assert first["late"] == second["late"] != third["late"]
    assert first["word_checker"] != second["word_checker"]
