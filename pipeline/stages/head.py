"""FoCusNet, phase 3: fit the forest, and set its threshold on the validation sentences."""

from lscg.focus.checkpoint import load_network, save_head
from pipeline import paths, schemas
from pipeline.filters.embeddings import read_embeddings
from pipeline.filters.focusnet_head import fit_head
from pipeline.params import Params
from pipeline.tables import read_table, read_words, write_json


def main(params: Params) -> None:
    head, metrics = fit_head(
        read_table(paths.COMMONNET, schemas.COMMONNET),
        read_words(paths.VOCABULARY),
        read_embeddings(),
        load_network(paths.NETWORK),
        params.head,
    )
    save_head(head, paths.HEAD)
    write_json(metrics, paths.metrics("head"))
