"""Train the network of each ablation that has one."""

from lscg.focus.checkpoint import save_network
from pipeline import paths, schemas
from pipeline.command import run_command
from pipeline.embeddings import read_embeddings
from pipeline.params import Params
from pipeline.studies.variants import CORPORA
from pipeline.tables import read_table
from pipeline.training import train_on


def main(params: Params) -> None:
    commonnet = read_table(paths.STUDY_COMMONNET, schemas.COMMONNET)
    encoder = read_embeddings(paths.STUDY_EMBEDDINGS)
    for name, corpus_of in CORPORA.items():
        network, _ = train_on(corpus_of(commonnet), encoder, params.train)
        save_network(network, paths.study_network(name))


if __name__ == "__main__":
    run_command(main)
