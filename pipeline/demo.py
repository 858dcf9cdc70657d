"""A scratch copy of the pipeline that runs on the sample corpus."""

import shutil
from pathlib import Path

_WORKSPACE = Path(".demo")
_FOLDERS = ("lscg", "pipeline", "flows", "data/origins", "data/sample")


def create_workspace(checkout: Path, workspace: Path) -> None:
    for folder in _FOLDERS:
        shutil.copytree(checkout / folder, workspace / folder)
    for name in ("dvc.yaml", ".dvcignore"):
        shutil.copy(checkout / name, workspace)
    # The report depends on this folder. Its pipelines stay out, or DVC would miss their metrics.
    (workspace / "studies").mkdir()
    shutil.copy(checkout / "data/sample/params.yaml", workspace)
    # The checkout's DVC settings, less its remotes and its tie to git.
    (workspace / ".dvc").mkdir()
    (workspace / ".dvc/config").write_text(
        "[core]\n    no_scm = true\n    analytics = false\n    check_update = false\n"
    )


if __name__ == "__main__":
    shutil.rmtree(_WORKSPACE, ignore_errors=True)
    create_workspace(Path(), _WORKSPACE)
