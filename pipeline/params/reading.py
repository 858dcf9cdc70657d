"""Reading a YAML file into a validated model, with errors that name the key."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Self, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PositiveInt, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from lscg.errors import LscgError
from lscg.textfile import read_text


class Section(BaseModel):
    # Strict, so that `true` or "8" is never taken for a number.
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    def with_(self, changes: Mapping[str, object]) -> Self:
        """A changed copy that is validated, as `model_copy`'s is not."""
        return self.model_validate({**self.model_dump(), **changes})


Config = TypeVar("Config", bound=Section)


def distinct(values: list[object], what: str = "value") -> list[object]:
    if len(set(values)) < len(values):
        raise ValueError(f"{values} repeats a {what}")
    return values


Name = Annotated[str, Field(min_length=1)]
Key = Annotated[str, Field(pattern=r"^\w[\w-]*$")]
"""It becomes the name of a stage and of its files."""
Positive = Annotated[float, Field(gt=0)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Sizes = Annotated[
    list[PositiveInt], Field(min_length=1), AfterValidator(lambda sizes: distinct(sizes, "size"))
]


def required(section: Config | None, name: str) -> Config:
    if section is None:
        raise LscgError(f"params.yaml has no section {name}: copy it from lscg's own params.yaml")
    return section


def read_config(path: Path, shape: type[Config]) -> Config:
    try:
        # YAML 1.2, as DVC reads it: 1e-4 is a number, and a repeated key is an error.
        content = YAML(typ="safe", pure=True).load(read_text(path))
    except YAMLError as error:
        raise LscgError(f"{path} is not valid YAML: {error}") from None
    try:
        return shape.model_validate(content)
    except ValidationError as error:
        raise LscgError(f"in {path}:{described(error)}") from None


def described(error: ValidationError) -> str:
    problems = error.errors()
    return "".join(f"\n  {_describe(problem, problems)}" for problem in problems)


def _describe(problem: ErrorDetails, problems: list[ErrorDetails]) -> str:
    where = problem["loc"]
    if problem["type"] == "extra_forbidden":
        missing = [
            str(other["loc"][-1])
            for other in problems
            if other["type"] == "missing" and other["loc"][:-1] == where[:-1]
        ]
        close = difflib.get_close_matches(str(where[-1]), missing, n=1)
        what = "unknown key" + (f" (did you mean {close[0]}?)" if close else "")
    elif problem["type"] == "missing":
        what = "missing"
    elif problem["type"] == "value_error":
        what = problem["msg"].removeprefix("Value error, ")
    else:
        what = f"{problem['msg']}, not {problem['input']!r}"
    key = ".".join(str(part) for part in where if part != "[key]")
    return f"{key}: {what}" if key else what
