"""Train FoCusNet as the paper describes it: its encoder, and a forest on the two vectors alone."""

from lscg.focus.checkpoint import save_head, save_network
from lscg.focus.embeddings import CachedEncoder
from lscg.focus.encoder import FrozenEncoder
from pipeline import paths, schemas
from pipeline.filters.focusnet_head import fit_head
from pipeline.filters.focusnet_training import train_on
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.tables import read_table, read_words, write_json

# The paper names no threshold, so the forest's own vote decides.
_MAJORITY = 0.5


def main(params: Params) -> None:
    name = required(params.chat_models, "chat_models").paper_encoder
    commonnet = read_table(paths.COMMONNET, schemas.COMMONNET)
    vocabulary = read_words(paths.VOCABULARY)
    texts = sorted(set(vocabulary).union(*commonnet["words"], commonnet["text"]))
    encoder = CachedEncoder(name, texts, FrozenEncoder(name, rounded=True).encode(texts))
    network, _ = train_on(commonnet, encoder, params.train)
    settings = params.head.with_({"features": "concat", "sentences": len(texts)})
    head, metrics = fit_head(commonnet, vocabulary, encoder, network, settings, threshold=_MAJORITY)
    save_network(network, paths.PAPER_NETWORK)
    save_head(head, paths.PAPER_HEAD)
    write_json(metrics, paths.metrics("paper_focusnet"))
