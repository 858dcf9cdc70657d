"""Prompt templates: the built-in ones, and a user's folder of replacements."""

from collections.abc import Mapping
from copy import copy
from itertools import product
from pathlib import Path
from typing import Self

import jinja2

from lscg.errors import LscgError, first_line
from lscg.textfile import read_text

_BUILT_IN = Path(__file__).parent / "prompts"
_SUFFIX = ".j2"

_CASE = {"sentence": "A dog runs.", "words": ["dog", "cat"]}
_TRIAL_VALUES: dict[str, dict[str, object]] = {
    "verdict": {"question": "Is it?", "reasoning": "It is."},
    "examples": {},
    "doubt": {"word": "swim", "match": "swam"},
    "jury": {**_CASE, "opinions": ["It is."]},
}


class Prompts:
    def __init__(self, folder: Path | None = None, *, built_in: Path = _BUILT_IN) -> None:
        """A file in `folder` replaces the built-in one of its name. Mistakes raise here."""
        self._files = {path.name: path for path in built_in.glob(f"*{_SUFFIX}")}
        if folder is not None:
            self._files |= self._replacements(folder)
        self._sources: dict[str, str] = {}
        self._add({path.stem: path for path in self._files.values()})
        # The included template first, so that its mistakes are reported under its own name.
        for name in ("question", *(path.stem for path in self._files.values())):
            values = _TRIAL_VALUES.get(name, _CASE)
            for constrained, pool_first in product((True, False), repeat=2):
                self.render(name, constrained=constrained, pool_first=pool_first, **values)

    def with_templates(self, templates: Mapping[str, str | Path]) -> Self:
        """A copy with more templates, or others of the same name."""
        extended = copy(self)
        extended._add(templates)
        return extended

    def render(self, name: str, **values: object) -> str:
        if (file := self._files.get(name + _SUFFIX)) is None:
            raise LscgError(f"there is no template {name!r}: add it to the strategy's `templates`")
        try:
            prompt = self._environment.get_template(name + _SUFFIX).render(values).strip()
        except jinja2.TemplateSyntaxError as error:
            at_fault = self._files.get(error.name or "", file)
            raise LscgError(f"{at_fault}, line {error.lineno}: {error.message}") from None
        # An expression in a template can raise anything.
        except Exception as error:
            raise LscgError(f"{file}: {first_line(error)}") from None
        if not prompt:
            raise LscgError(f"{file} gives an empty prompt")
        return prompt

    def _add(self, templates: Mapping[str, str | Path]) -> None:
        self._files, self._sources = dict(self._files), dict(self._sources)
        for stem, own in templates.items():
            name = stem + _SUFFIX
            self._files[name] = own if isinstance(own, Path) else Path(name)
            self._sources[name] = read_text(own) if isinstance(own, Path) else own
        self._environment = jinja2.Environment(
            loader=jinja2.DictLoader(self._sources),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
        )
        self._environment.globals["pool_first"] = False

    def _replacements(self, folder: Path) -> dict[str, Path]:
        if not folder.is_dir():
            raise LscgError(f"the prompt folder {folder} does not exist")
        stems = {path.stem for path in self._files.values()}
        # `cot.txt` is surely meant as a replacement, so it gets an error and is not passed over.
        files = {
            path.name: path
            for path in folder.glob("[!.]*")
            if path.suffix == _SUFFIX or path.stem in stems
        }
        known = ", ".join(sorted(self._files))
        if unknown := sorted(files.keys() - self._files.keys()):
            raise LscgError(
                f"{folder / unknown[0]} replaces no prompt; the names are {known}. A new one goes "
                "beside your strategy, which names it in `templates`"
            )
        if not files:
            raise LscgError(f"{folder} holds no prompt; the names are {known}")
        return files
