"""Compare the models that `lscg rewrite` could use, and find the score to trust."""

from functools import partial

import pandas as pd

from lscg.rewrite.verified import rewrite_sentences
from lscg.words.wordlist import WordList
from pipeline import paths, schemas
from pipeline.engines.stored import stored_engine
from pipeline.judge.choice import open_judge
from pipeline.moderator import calibration
from pipeline.moderator.scoring import read_threshold
from pipeline.params import Params
from pipeline.params.models import Model
from pipeline.params.reading import required
from pipeline.store.replies import Store
from pipeline.tables import read_table, read_words, write_json

# Decides which sentences get the last round. Not the default, which this stage is to set.
_SEARCH_UNTIL = 0.5


def main(params: Params) -> None:
    settings = required(params.rewriters, "rewriters")
    cases = calibration.invalid_sentences(
        read_table(paths.SENTENCES, schemas.SENTENCES),
        read_table(paths.HOLDOUT, schemas.HOLDOUT),
        read_words(paths.VOCABULARY),
        count=max(settings.sentences, settings.threshold_sentences),
        size=settings.size,
        seed=settings.seed,
    )
    jobs = [(case.sentence, WordList(case.words, match="stem")) for case in cases.itertuples()]
    figures_of = partial(
        calibration.figures, precision=settings.precision, confidence=params.score.confidence
    )
    first, *others = settings.models
    judged = {first.title: _judged(first, jobs, params)}
    judged |= {model.title: _judged(model, jobs[: settings.sentences], params) for model in others}
    compared = {title: figures_of(own[: settings.sentences]) for title, own in judged.items()}
    write_json(
        {"models": compared, "threshold": figures_of(judged[first.title])},
        paths.metrics("rewriters"),
    )


def _judged(model: Model, jobs: list[tuple[str, WordList]], params: Params) -> pd.DataFrame:
    threshold = read_threshold()
    with Store(paths.STORE) as store:
        with stored_engine(store, model) as engine:
            rewrites = rewrite_sentences(
                jobs, engine, seed=params.moderator.seed, min_score=_SEARCH_UNTIL
            )
        return calibration.judged(rewrites, open_judge(params.judge, store), threshold)
