"""Train the network of each ablation that has one."""

from lscg.focus.checkpoint import save_network
from pipeline import paths, schemas
from pipeline.filters.embeddings import read_embeddings
from pipeline.filters.focusnet_training import train_on
from pipeline.params import Params
from pipeline.studies.variants import CORPORA
from pipeline.tables import read_table


def main(params: Params) -> None:
    commonnet = read_table(paths.STUDY_COMMONNET, schemas.COMMONNET)
    encoder = read_embeddings(paths.STUDY_EMBEDDINGS)
    for name, corpus_of in CORPORA.items():
        network, _ = train_on(corpus_of(commonnet), encoder, params.train)
        save_network(network, paths.study_network(name))
