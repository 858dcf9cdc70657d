"""Reading and writing stages' outputs. A table is validated on its way in and on its way out."""

import json
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from pandera.errors import SchemaError, SchemaErrors
from pandera.pandas import DataFrameSchema

from lscg.errors import LscgError, first_line
from pipeline import paths, schemas

_DECIMALS = 4


def read_table(path: Path, schema: DataFrameSchema, rows: int | None = None) -> pd.DataFrame:
    """The whole table, or its first `rows`."""
    if not path.exists():
        raise LscgError(f"{path} is missing: `dvc repro` makes it")
    try:
        table = pd.read_parquet(path)
    except ValueError as error:
        raise LscgError(f"{path} is not a Parquet file: {first_line(error)}") from error
    return validated(table.iloc[:rows], schema, path)


def write_table(table: pd.DataFrame, path: Path, schema: DataFrameSchema) -> None:
    validated(table, schema, path)
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_parquet(path, index=False)


def read_words(path: Path) -> list[str]:
    return list(read_table(path, schemas.WORDS)["word"])


def write_plot(points: pd.DataFrame, name: str) -> None:
    """The data of a chart of `dvc plots`."""
    path = paths.plot(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    points.round(_DECIMALS).to_csv(path, index=False, lineterminator="\n")


def write_curve(epochs: list[dict[str, float]], name: str) -> None:
    write_plot(pd.DataFrame({"epoch": n, **row} for n, row in enumerate(epochs, start=1)), name)


def write_json(content: Mapping[str, object], path: Path) -> None:
    """Write nested figures, rounded so that `dvc metrics diff` shows no floating-point noise."""
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps(rounded(content), indent=2, allow_nan=False)
    path.write_text(text + "\n", encoding="utf-8")


def rounded(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: rounded(inner) for key, inner in value.items()}
    return round(value, _DECIMALS) if isinstance(value, float) else value


def validated(table: pd.DataFrame, schema: DataFrameSchema, path: object) -> pd.DataFrame:
    try:
        return schema.validate(table)
    except (SchemaError, SchemaErrors) as error:
        cause = " ".join(str(error).split())[:400]
        raise LscgError(f"{path} is not a valid {schema.name} table: {cause}") from error
