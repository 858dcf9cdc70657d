"""Tables 4 and 5: each variant on the test sentences and on the held-out definitions."""

import numpy as np
from numpy.typing import NDArray

from lscg.focus.checkpoint import load_network
from pipeline import paths, schemas
from pipeline.filters.embeddings import read_embeddings
from pipeline.filters.focusnet_pairs import draw_pairs
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.rates import score_verdicts
from pipeline.studies import detection, grounding
from pipeline.studies.space import Space, labels_of
from pipeline.studies.variants import CORPORA
from pipeline.tables import read_table, read_words, write_json


def main(params: Params) -> None:
    settings, head = required(params.studies, "studies").ablation, params.head
    commonnet = read_table(paths.STUDY_COMMONNET, schemas.COMMONNET)
    vocabulary = read_words(paths.VOCABULARY)
    holdout = read_table(paths.HOLDOUT, schemas.HOLDOUT)
    holdout = holdout.rename(columns={"sentence": "text", "concepts": "words"})
    holdout = holdout.assign(source="corpus", part="test")
    train = draw_pairs(commonnet, vocabulary, part="train", limit=head.sentences, seed=head.seed)
    test = draw_pairs(holdout, vocabulary, part="test", limit=len(holdout), seed=settings.seed)
    probes = grounding.with_candidates(
        read_table(paths.STUDY_PROBES, schemas.PROBES),
        vocabulary,
        count=settings.candidates,
        seed=settings.seed,
    )
    encoder = read_embeddings(paths.STUDY_EMBEDDINGS)
    spaces = {name: Space(encoder, load_network(paths.study_network(name))) for name in CORPORA}
    spaces |= {"knn_head": spaces["default"], "no_contrastive": Space(encoder, None)}

    def row(verdicts: NDArray[np.bool_], scores: NDArray[np.floating]) -> dict[str, float]:
        return {
            **score_verdicts(labels_of(test), verdicts, confidence=params.score.confidence),
            **grounding.retrieval_indices(probes, scores, confidence=params.score.confidence),
        }

    metrics = {}
    for name, space in spaces.items():
        verdicts = (
            detection.knn_verdicts(space, train, test, head, neighbours=settings.neighbours)
            if name == "knn_head"
            else detection.forest_verdicts(space, train, test, head)
        )
        metrics[name] = row(verdicts, grounding.cosines(space, probes))
    metrics["string_checker"] = row(
        detection.string_verdicts(test), grounding.string_matches(probes)
    )

    papers_head = head.model_copy(update={"features": "concat"})
    verdicts = detection.forest_verdicts(spaces["default"], train, test, papers_head)
    metrics["default"]["accuracy_without_cosine"] = float(np.mean(verdicts == labels_of(test)))
    write_json(metrics, paths.metrics("ablation"))
