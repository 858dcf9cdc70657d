"""A rewrite's row, before and after the judge."""

from typing import get_args

from pandera.pandas import Check, Column, DataFrameSchema

from pipeline import schemas
from pipeline.moderator.prompting import Status

ROW = DataFrameSchema(
    {
        "invalid": Column(bool),
        "pool_id": schemas.pool_id(),
        "source": schemas.text(),
        "status": schemas.one_of(*get_args(Status)),
        "text": Column(str),
    },
    name="rewrites",
)
_JUDGES_COLUMNS = {
    "infractions": schemas.words(minimum=0),
    # Missing where the judge was not asked, or failed.
    "score": Column(float, Check.in_range(0, 1), nullable=True),
    "reason": Column(str),
}
REWRITES = schemas.with_keys(ROW)
JUDGED = schemas.with_keys(ROW.add_columns(_JUDGES_COLUMNS))
