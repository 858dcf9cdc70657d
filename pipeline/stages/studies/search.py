"""Search the network's and the forest's settings. A stopped search resumes at its fold."""

import inspect
from pathlib import Path

from lscg.focus import head, network
from lscg.focus import training as contrastive
from lscg.focus.checkpoint import load_network
from pipeline import paths, schemas
from pipeline.filters import focusnet_pairs, focusnet_training
from pipeline.filters.embeddings import read_embeddings
from pipeline.params import Params
from pipeline.params.reading import required
from pipeline.studies import search, space
from pipeline.studies.progress import Progress
from pipeline.tables import read_table, read_words, write_json


def main(params: Params) -> None:
    settings = required(params.studies, "studies").search
    commonnet = read_table(paths.STUDY_COMMONNET, schemas.COMMONNET)
    vocabulary = read_words(paths.VOCABULARY)
    encoder, checkpoint = read_embeddings(paths.STUDY_EMBEDDINGS), paths.study_network("default")
    inputs = [paths.STUDY_COMMONNET, paths.STUDY_EMBEDDINGS]
    inputs += [
        Path(inspect.getfile(code))
        for code in (search, space, focusnet_pairs, focusnet_training, head, network, contrastive)
    ]

    progress = Progress(paths.SEARCH_PROGRESS, inputs)
    networks = search.search_network(
        commonnet, encoder, settings, params.train.batch_size, progress
    )

    # Validation sentences, which the network under the forest was not trained on.
    drawn = focusnet_pairs.draw_pairs(
        commonnet, vocabulary, part="validation", limit=len(commonnet), seed=settings.seed
    )
    concepts = commonnet.groupby("text")["words"].agg(lambda sets: sorted(set().union(*sets)))
    forests = search.search_forest(
        space.Space(encoder, load_network(checkpoint)).features(drawn, params.head.features),
        space.labels_of(drawn),
        [concepts[text] for text in drawn for _ in range(2)],
        settings,
        Progress(paths.SEARCH_PROGRESS, [*inputs, checkpoint, paths.VOCABULARY]),
    )
    about = settings.model_dump(include={"folds", "share", "epochs"})
    write_json(
        {**about, "network": _ranked(networks), "forest": _ranked(forests)}, paths.metrics("search")
    )


def _ranked(points: list[search.Point]) -> dict[str, search.Point]:
    """Best first. The rate is text, since metrics are rounded to fewer places than it has."""
    ranked = sorted(points, key=lambda point: -point["accuracy"])
    return {
        f"rank_{rank}": {k: str(v) if k == "learning_rate" else v for k, v in point.items()}
        for rank, point in enumerate(ranked, start=1)
    }
