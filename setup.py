"""Puts the experiment into the wheel, as data for `lscg init`."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithTemplate(build_py):
    def run(self) -> None:
        super().run()
        if self.editable_mode:
            return
        template = Path(self.build_lib, "lscg/experiment")
        shutil.rmtree(template, ignore_errors=True)
        for name in Path("pipeline/template.txt").read_text().split():
            (template / name).parent.mkdir(parents=True, exist_ok=True)
            if Path(name).is_dir():
                shutil.copytree(name, template / name, ignore=shutil.ignore_patterns("__pycache__"))
            else:
                shutil.copy(name, template / name)


setup(cmdclass={"build_py": BuildWithTemplate})
