"""Reading and writing stages' outputs. A table is validated on its way in and on its way out."""

import json
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from pandera.errors import SchemaError, SchemaErrors
from pandera.pandas import DataFrameSchema

from lscg.errors import LscgError, first_line

_DECIMALS = 4


def read_table(path: Path, schema: DataFrameSchema) -> pd.DataFrame:
    if not path.exists():
        raise LscgError(f"{path} is missing: `dvc repro` makes it")
    try:
        table = pd.read_parquet(path)
    except ValueError as error:
        raise LscgError(f"{path} is not a Parquet file: {first_line(error)}") from error
    return _validated(table, schema, path)


def write_table(table: pd.DataFrame, path: Path, schema: DataFrameSchema) -> None:
    _validated(table, schema, path)
    path.parent.mkdir(parents=True, exist_ok=True)
    table.to_parquet(path, index=False)


def write_json(content: Mapping[str, object], path: Path) -> None:
    """Write nested figures, rounded so that `dvc metrics diff` shows no floating-point noise."""
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps(_rounded(content), indent=2, allow_nan=False)
    path.write_text(text + "\n", encoding="utf-8")


def _rounded(value: object) -> object:
    if isinstance(value, Mapping):
        return {key: _rounded(inner) for key, inner in value.items()}
    return round(value, _DECIMALS) if isinstance(value, float) else value


def _validated(table: pd.DataFrame, schema: DataFrameSchema, path: Path) -> pd.DataFrame:
    try:
        return schema.validate(table)
    except (SchemaError, SchemaErrors) as error:
        cause = " ".join(str(error).split())[:400]
        raise LscgError(f"{path} is not a valid {schema.name} table: {cause}") from error
