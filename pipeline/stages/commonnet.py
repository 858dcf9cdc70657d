"""Build FoCusNet's training and validation rows."""

from pipeline import paths, schemas
from pipeline.data.commonnet import build_commonnet
from pipeline.params import Params
from pipeline.tables import read_table, write_table


def main(params: Params) -> None:
    table = build_commonnet(
        read_table(paths.SENTENCES, schemas.SENTENCES),
        read_table(paths.DEFINITIONS, schemas.DEFINITIONS),
        read_table(paths.HOLDOUT, schemas.HOLDOUT)["sentence"],
        definition_rows=params.commonnet.definitions,
        validation_share=params.commonnet.validation_share,
        seed=params.commonnet.seed,
    )
    write_table(table, paths.COMMONNET, schemas.COMMONNET)
