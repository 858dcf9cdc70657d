"""Set Table 5's definitions aside, and build a CommonNet without them."""

from pipeline import paths, schemas
from pipeline.data.commonnet import build_commonnet
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.studies.probes import hold_out_probes
from pipeline.tables import read_table, write_json, write_table


def main(params: Params) -> None:
    probes, definitions = hold_out_probes(
        read_table(paths.DEFINITIONS, schemas.DEFINITIONS),
        read_table(paths.HYPERNYMS, schemas.DEFINITIONS),
        **required(params.studies, "studies").probes.model_dump(),
    )
    sentences = read_table(paths.SENTENCES, schemas.SENTENCES)
    commonnet = build_commonnet(
        sentences,
        definitions,
        read_table(paths.HOLDOUT, schemas.HOLDOUT)["sentence"],
        definition_rows=params.commonnet.definitions,
        validation_share=params.commonnet.validation_share,
        seed=params.commonnet.seed,
    )
    write_table(probes, paths.STUDY_PROBES, schemas.PROBES)
    write_table(commonnet, paths.STUDY_COMMONNET, schemas.COMMONNET)
    # The report names these, since it may show the studies beside a later run on another corpus.
    encoder = required(params.studies, "studies").encoder
    write_json(
        {"corpus": sentences["corpus"].iloc[0], "encoder": encoder}, paths.metrics("studies")
    )
