"""A profile is a file of whole sections of params.yaml. They are written in, so DVC sees them."""

from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from lscg.errors import LscgError
from lscg.textfile import read_text


def with_profile(params: Path, profile: Path) -> str:
    """The text of `params`, with the profile's sections in place of its own."""
    yaml = YAML()
    yaml.width = 200
    yaml.indent(sequence=4, offset=2)
    content = _sections(yaml, params)
    changed = {
        name: new for name, new in _sections(yaml, profile).items() if content.get(name) != new
    }
    if not changed:
        return read_text(params)
    content.update(changed)
    yaml.dump(content, text := StringIO())
    return text.getvalue()


def _sections(yaml: YAML, path: Path) -> Any:
    try:
        sections = yaml.load(read_text(path))
    except YAMLError as error:
        raise LscgError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(sections, dict):
        raise LscgError(f"{path} holds no sections")
    return sections
